# A site that has just failed takes a glance first, and the common classes come from ranges.
use v5.36;
binmode STDOUT, ":utf8";

my @lines = ('', 'x', 'timeout', 'no', '#timeout', "\x{100} TIMEOUT", 'a long line before the timeout at last', 'time', "caf\xe9", "a\nb");
push @lines, map { utf8::upgrade(my $copy = $_); $copy } @lines;
for my $test (
    sub { /timeout/ }, sub { /^#/ }, sub { /timeout/i }, sub { /(\w+)out\b/ }, sub { /\xe9/ }, sub { /^b/m }, sub { /(?<=time)out/ },
    sub { /(?<!a)x|no/ }, sub { /\Gt/ }, sub { /^$/ }, sub { 'time' =~ /time/; // },
) {
    say join '', map { scalar($test->()) ? 1 : 0, scalar(() = $test->()) } @lines;
}
'kept' =~ /(kept)/;
print /(zz)/ ? '' : $1 for @lines[ 0 .. 2 ];
print "\n";

for my $class (qw(\w \W \s \S \d \D [^\w] [\W\d] [^\S\n] [[:word:]] [[:^space:]])) {
    my @sums = map {
        my $pattern = "(?^$_:$class)";
        map { utf8::upgrade(my $text = $_); map { unpack '%32W*', join '', /$pattern/g } $_, $text } join '', map { chr } 0 .. 255;
    } '', qw(u a);
    say "$class @sums";
}
say join '|', map { split /,/ } "a,\x{100},,b,,", 'a field of more than sixteen bytes,x';
say join '|', map { split /, /, $_, -1 } 'a, b,, c,', 'a, ', ',', "\x{100}, , x";
say join '|', split /\xe9/, "\x{100}\xe9\xe8\xe9x";
my $many = join '', map { chr 2 * $_ } 100 .. 200;
say join ' ', map { scalar(() = join('', map { chr } 150 .. 450) =~ /$_/g) } "[$many]", "[^$many]", "(?i)[$many]", "[$many\\d]";
say map { /^.a literal of more than sixteen bytes/ ? 1 : 0 } map {"xa literal of more than sixteen $_"} qw(bytes bytez byte);
