use strict; use warnings; use Scalar::Util 'weaken'; use Symbol;
$SIG{__WARN__} = sub { print "warned: @_" if $_[0] !~ /goto/ };

# A glob that is localized by an assignment keeps its other slots.
our ($kept, @kept) = (1, 2);
sub topic { local *_ = \my $own; $_ = 'own'; "@_ $_" }
sub through { local *OUT = $_[0]; print OUT "through\n" }
{ local *kept = sub {3}; print "$kept @kept ", kept(), ' ', topic(4, 5), "\n" }
{ local *OUT = *STDOUT; through(\*OUT) }
print defined &kept ? "leaked\n" : "restored\n";

# A closure keeps a variable that it only names.
my $weak;
my $closure = do { my $named; weaken($weak = \$named); sub { $named if 0; 1 } };
print $weak ? "alive\n" : "freed\n";

# After one subscript in a pattern, braces are another.
my $fonts = { F => { 100 => 'x' } };
print qr/$$fonts{F}{100}/, "\n";

for my $way (0, 1, 2) {
    if    ($way == 0) { goto INNER }
    elsif ($way == 1) { INNER: print "in by way $way\n" }
    else              { goto INNER }
}

sub TIEHANDLE { bless [] }
my $handle = gensym; tie *$handle, 'main';
print join(' ', ref tied $$handle, '1.5e16' + 0, '1.5e15' / 1, '1.5e17' / 1, '-2e18' * 1), "\n";
$Other::name = $Other::name = 1; undef $Other::{name};

# Objects are found for destruction even among globs that lead back to themselves.
sub DESTROY { }
our %loop = (copy => *loop);

# A loop that runs to its end has a false value, and one that `last` leaves has none.
print join(',', map { scalar(() = $_->()) } sub { for (1) { } }, sub { for (1) {last} }, sub { while ('a' =~ /b/) { } }), "\n";

my ($name, $long) = ('spaced', 1.5e15);
print "$ {name} ", (sub { 0 + $_[0] eq $_[0] })->($long), "\n";
{
    package Literal;
    our $unit = 'early';
    use overload '/' => sub { $unit };
    BEGIN { $unit = 'compiled'; overload::constant(integer => sub { bless [] }) }
    print 7 / 2, "\n";
}
sub MODIFY_SCALAR_ATTRIBUTES { print "$_[2]\n"; () }
sub Named { }
my $marked :Named(1);

open my $file, '>', 'layers' or die;
binmode $file, ':pop' while 1 < (() = PerlIO::get_layers($file));
binmode $file, ':perlio:utf8';
print join(' ', PerlIO::get_layers($file)), "\n";

$! = 2;
{ local $!; print 0 + $!, ' ' }
no warnings;
utf8::downgrade(my $code = sub { }); utf8::downgrade(my $number = 5);
print  ref $code, ' ', builtin::created_as_number($number), "\n";

# List::Util's blocks see the arguments of the sub around them.
use List::Util qw(first any reduce);
sub pick { my $start = shift; (first { $_ > $_[0] } $start .. 9), (any { $_ == $_[1] } 7), reduce { "$a@_$b" } 1, 2 }
print join(',', pick(1, 4, 7)), "\n";

package Flag { use overload '++' => sub { $_[0] = 'replaced' }, '""' => sub {'flag'} }
my $flag = bless [], 'Flag';
print ++$flag, "\n";

sub Old::Style::new {'found'}
print "Old'Style"->new, "\n";

# A handle that is tied to itself is destroyed like any other object.
package Own { sub TIEHANDLE { $_[1] } sub PRINT { print "own $_[1]\n" } sub DESTROY { print "closed\n" } }
for my $own (sub { gensym }, sub { \do { local *OWN } }) {
    my $self = bless $own->(), 'Own';
    tie *$self, 'Own', $self;
    print $self 'print';
}
use constant 'NOTHING';
print scalar(NOTHING) // 'undef', "\n";

sub TIEHASH { bless [] }
sub MODIFY_HASH_ATTRIBUTES { tie %{ $_[1] }, 'main'; () }
my %tied :Tied;
print ref tied %tied, "\n";
print join("|", 1, do { for (; 0;) { } }, 2), "\n";

package Dotted v6.0.2 { }
print "$Dotted::VERSION ", Dotted->VERSION, ' ', Dotted->VERSION(6), eval { Dotted->VERSION('6.1.0') } ? " new\n" : " old\n";
