# Strings of every length and kind around the limits of the ops' fast paths.
use v5.36;
no warnings;
no feature 'bitwise';

sub digest (@texts) {
    my $sum = 0;
    $sum = ($sum * 131 + $_) % 1000000007 for map { (unpack('W*', $_), 1000) } @texts;
    return $sum;
}
sub wide :prototype($) ($text) { utf8::upgrade($text); $text }

my @narrow = map { chr } 0 .. 255;
my @all    = map { chr } 0 .. 0x900, 0x1E9E, 0x2010 .. 0x2030, 0x2126, 0x2C00, 0x3000 .. 0x3005, 0x9FFF, 0xA640, 0x10400;
for my ($name, $op) (uc => sub { uc shift }, lc => sub { lc shift }, fc => sub { fc shift }, ucfirst => sub { ucfirst shift },
    lcfirst => sub { lcfirst shift }, quotemeta => sub { quotemeta shift })
{
    say "$name: ", join ' ', map { digest(map { $op->($_) } @$_) } [ map {"$_\xe9a$_"} @narrow ],
        [ map { wide "$_\x{416}a$_\x{3b1}" } @all ], [ map { substr 'The Quick @[`{ Brown Fox_ ' x 2, 0, $_ } 0 .. 50 ];
}
{ no feature 'unicode_strings'; say digest(uc "caf\xe9", lc "CAF\xc9", uc wide "caf\xe9", quotemeta "\xe9") }
{ use bytes; say digest(uc wide("\x{e9}a")) }

my $letters = join '', 'a' .. 'z', 'A' .. 'Z';
say 'reverse: ', digest map { scalar reverse(substr $letters, 0, $_), scalar reverse("\x{100}" . substr $letters, 0, $_) } 0 .. 52;
say 'repeat: ', digest map { my $text = $_; map { $text x $_ } 0 .. 20, 129 } '', 'a', 'ab', "\x{100}", "abc\xe9", $letters;
say 'bits: ', digest map { my $text = substr $letters, $_; $text & $letters, $text | $letters, $text ^ $letters, ~$text } 0 .. 40;
say 'unpack: ', digest map { unpack "b$_ X B$_ h$_ H$_", join '', reverse @narrow } 1 .. 33, '*';
say 'widths: ', digest map { sprintf '%*s|%-3s|%vd|%3vd', $_, ("\x{10400}" x 12) x 2, ("1.2\x{300}") x 2 } 0 .. 14;
say 'rindex: ', join ' ', map { rindex +('dot' . $_ x 40) x 1, 'dot' } 'd', 'do', 'a long gap before the next d';

my @mixed = ('', 'a', 'ab', "a\xe9", "a\xe9b", "\xff", 'b' x 20, 'b' x 20 . "\x80");
say 'order: ', join ' ', map { my $text = $_; join '', map { 1 + ($text cmp wide $_), 1 + (wide($_) cmp $text) } @mixed, "\x{100}" } @mixed;

for my $text (join('', @narrow) . 'aaa--bbb  a-a', wide(join '', @all[ 90 .. 300, -20 .. -1 ]) . 'aa--') {
    my @copies = ($text) x 8;
    my @counts = (
        $copies[0] =~ tr/a-z/A-Z/,   $copies[1] =~ tr/\xe0-\xff/\x00-\x1f/, $copies[2] =~ tr/a-z//s,
        $copies[3] =~ tr/ab-/xx/sd,  $copies[4] =~ tr/a-z/\0/cs,            $copies[5] =~ tr/\xe9\x{100}\x{3001}/ea,/,
        $copies[6] =~ tr/\xbf-\xc0/a/s, $copies[7] =~ tr/a-c/\x{100}-\x{102}/,
    );
    say "tr: @counts ", digest @copies;
}

say join ' ', map { $_, -$_ } 0.1, 0.01, 0.001, 1e-4, 0.1 + 0.2, 1 / 3, 0.09999999999999999, 0.99999999999999994, 9.9999999999999995e-5;
say join ' ', 99999999999999.95, 9.9999999999999982, 12345678901234.25, 12345678901234.75, 1e14 + 0.5, 0.00099999999999999991;
my $seed = 1;
say 'floats: ', digest map { $seed = $seed * 48271 % 2147483647; '' . $seed / 7 * 10**($_ % 24 - 16) } 1 .. 3000;

my $queue = "\x{416}a \xe9b" x 20;
say 'eaten: ', join ' ', map { substr $queue, 0, $_, ''; length $queue } 0 .. 14;
say 'vec: ', join ' ', map { vec wide($_), 20, 8 } $letters, "\xe9" x 30;
say 'long: ', join '', map { my $text = 'a' x 40 . $_; map { 1 + ($text cmp wide 'a' x 40 . $_), 0 + ($text eq wide 'a' x 40 . $_) } @mixed } @mixed;
say 'index: ', digest map { my $text = 'ab`' x ($_ / 3) . 'a' x ($_ % 3) . 'acb'; join ",", map { index $text, $_ } qw(acb cb ac a`b acbx) } 0 .. 110;
