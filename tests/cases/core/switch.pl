# given, when and smartmatch.
use feature qw(say switch);
no warnings;

sub kind {
    given ($_[0]) {
        when (undef)       { 'undef' }
        when ([ 1, 2, 3 ]) { 'small' }
        when (/^a/)        { print 'a-word '; continue }
        when ({ apple => 1 }) { 'fruit' }
        when ($_ > 100)    { break }
        default            { 'other' }
    }
}
say join '|', kind($_) for undef, 2, '2.0', 'apple', 'avocado', 500;
for (1 .. 3) { say "two" when 2; say "not two: $_" }

my @cycle; push @cycle, \@cycle;
my %h = (a => 1, b => 2);
say join '', map { $_ ? 1 : 0 } 1 ~~ '1.0', '1' ~~ '1.0', [ 1, [2] ] ~~ [ 1, [ 2, 3 ] ], [ 1, 2 ] ~~ [ 1, [ 2, 3 ] ],
    %h ~~ { b => 0, a => 0 }, /b/ ~~ %h, [ 2, 4 ] ~~ sub { $_[0] % 2 == 0 }, undef ~~ [ 1, undef ], @cycle ~~ @cycle;
eval { 1 ~~ bless [] };
say $@ =~ s/ at .*//sr;
