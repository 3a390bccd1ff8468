# Uses the PMC types in this folder as Perl's own arrays and hashes.
use v5.36;
use FindBin;
use lib $FindBin::Bin;
use pmc qw(FixedPMCArray IntArray RingBuffer LruHash);

my $fixed = FixedPMCArray->new;
say $fixed ? 'full' : 'empty';
@$fixed[ 0, 1 ] = ('a', 2);
say "@$fixed: ", $fixed->get_integer_keyed_int(1) + 1;

my $squares = IntArray->new;
push @$squares, map { $_ * $_ } 1 .. 5;
$_++ for @$squares;
say join(' ', sort { $b <=> $a } @$squares), ' = ', $squares->sum;

my $recent = RingBuffer->new(3);
push @$recent, $_ for 'a' .. 'e';
say scalar(@$recent), " of @$recent, last $recent->[-1], first ", shift @$recent;

my $cache = LruHash->new(2);
@$cache{qw(x y)} = (1, 2);
$cache->{x}++;
$cache->{z} = 3;
say join ', ', map {"$_=$cache->{$_}"} sort keys %$cache;
