# Attributes, lexical subs, lvalue subs, overloaded literals, and keywords as subs.
use feature qw(say state);
sub error { eval { $_[0]->(); 1 } ? 'no error' : $@ =~ s/ at \S+ line \d+.*//sr }

sub MODIFY_CODE_ATTRIBUTES   { say "code: @_[2 .. $#_]";   () }
sub MODIFY_SCALAR_ATTRIBUTES { say "scalar: @_[2 .. $#_]"; grep { $_ eq 'Bad' } @_[ 2 .. $#_ ] }
sub routed : Path(/x) : method { }
for (1, 2) { my $v : Watched = $_; say $v }
say error(sub { my $v : Bad });
say attributes::get(\&routed);

say early();
my sub helper { 'helper' }
sub early { helper() }
for my $n (1, 2) {
    my sub odd;
    my sub even { $_[0] ? odd($_[0] - 1) : "even$n" }
    sub odd { $_[0] ? even($_[0] - 1) : "odd$n" }
    say even(3);
}

my $text = 'abcd';
sub same : lvalue   { ${ \shift } }
sub middle : lvalue { substr $text, 1, 2 }
sub sum : lvalue    { length $text }
sub none : lvalue   { }
same(middle) = '-';
say $text;
say error($_) for sub { sum = 1 }, sub { none = 1 };

use overload ();
{
    BEGIN { overload::constant(integer => sub { "<$_[0]>" }, q => sub { uc $_[1] }) }
    say 1_0, 'a', 2.5;
}

BEGIN { *shout = \&CORE::uc }
say shout('quiet'), ' ', &CORE::join('-', 1, 2), ' ', prototype 'CORE::push';

local $SIG{__WARN__} = sub { print $_[0] =~ s/ at .*/./sr, "\n" };
eval 'use warnings; sub fixed () { 1 } sub fixed ($) { 2 } sub odd_one (x) { } sub outer { my $v; sub inner { $v } }';
