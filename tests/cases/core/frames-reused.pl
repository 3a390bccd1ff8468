# A sub's frames serve one call after another, and nothing of an earlier call may show.
use strict;
use warnings;
use feature qw(say refaliasing current_sub state);
no warnings qw(experimental::refaliasing redefine);

package Noisy { sub new { bless { name => $_[1] }, $_[0] } sub DESTROY { print "gone $_[0]{name}\n" } }

sub fresh { my ($early) = @_; my $x; return $x // 'unset' if $early; my $y; $x = $y .= 'set'; return $x }
say join ' ', map { fresh($_) } 0, 1, 0, 1;

sub again { my $turns = 0; AGAIN: return 'left' if $turns++; my $late; $late .= 'x'; print "$late\n"; goto AGAIN }
say again() for 1, 2;

# Each depth of each closure has the right captures, in whatever order they are called.
my @counters = map { my $total = $_; sub { my $depth = shift; $total++; $depth ? __SUB__->($depth - 1) + $total : 0 } } 10, 20;
say join ' ', map { $counters[ $_ % 2 ]->($_) } 3, 1, 4, 0, 5;

{
    my $held = Noisy->new('captured');
    my $walk = sub { $_[0] ? __SUB__->($_[0] - 1) : $held->{name} };
    say $walk->(3);
}
say 'after the closure';

{
    my ($name, $other) = ('own', 'other');
    my $swap = sub { my $before = $name; \$name = \$other if shift; "$before $name" };
    say $swap->($_) for 0, 1, 0;
}

sub replaced { 'first' }
my $kept = \&replaced;
say $kept->();
undef &replaced;
say eval { $kept->() } // 'undefined';
eval 'sub replaced { my @all = (2, @_); "second @all" }';
say $kept->(3);

my $self_ending;
$self_ending = do { my $object = Noisy->new('running'); sub { undef $self_ending; "still $object->{name}" } };
say $self_ending->();

# What an expression holds when a `return` cuts it short goes with the call.
sub cut { Noisy->new('operand') . do { return 'cut' } }
say cut();
my %by_object;
sub remembered { my $key = shift; $by_object{ $key->{self} } //= 'value' }
for (1, 2) { { my $key = { self => $by_object{object} //= Noisy->new('key') }; say remembered($key) } }
%by_object = ();
say 'after the key';

sub matches_first { my $text = shift; my ($pattern) = @_; $text =~ $pattern; return $1 }
'outer' =~ /(out)/;
say matches_first('inner', qr/(in)/), " $1";

package Constant { sub DESTROY { print eval { $_[0] = 1; 1 } ? "changed\n" : "read-only\n"; &keep } sub keep { state $calls; $main::kept = $_[0] unless $calls++ } }
{ my $object = bless [], 'Constant' }
say ref $main::kept;
undef $main::kept;
