# The quick ways of reading, printing and editing give what the general ones do.
use strict;

open my $out, '>', \my $text or die;
{
    local ($,, $\) = ('-', "!\n");
    print $out 1, 2.5, 'a', 99_999_999, 100_000_000, 0, -7 for 1, 2;
    print $out 'wide', "\x{e9}", [] && 'last';
}
printf $out "%d %s %5s|%-3d|%+d %x %.1f %03d\n", 12, 34, 'ab', 5, 6, 255, 3, 7;
substr($text, 0, 1) = 'one';
print $out "over\n";
seek $out, 1, 0;
print $out 'N';
print $text;

open my $in, '<', \$text or die;
read $in, my $front, 3;
my ($character, $line) = (getc $in, scalar <$in>);
my $copy = $line;
print chomp($line), chomp($line), chop($line), " $front $character $line $copy";
$text = "changed\n" x 20;
print scalar <$in>, eof $in ? "end\n" : "more\n";

my $wide = "caf\x{e9} \x{4e00}\x{4e01} and some more \x{3b1}\x{3b2}\x{3b3}";
print join(' ', map { sprintf '%vx', substr $wide, $_->[0], $_->[1] } [3, 1], [5, 2], [20, 9], [25, 1], [-2, 1], [0, 0]), "\n";
print join(' ', substr(1234567, -3), length(-1.5), 'ab' x 3, 'x' x 0, length('abc' x 100), lc 'AbC', uc "a\xe9z" eq "A\xe9Z", ucfirst 'zz'), "\n";
print join(' ', unpack('H*', pack 'n2 C* ', 1, 65538, 255, '7', 1.5), unpack('H*', pack 'H3 h3 B9 b*', 'abc', '12f', '101', '0110')), "\n";
print join(' ', map { $_ + 0 } '12', '1.50', '7.', '.5', '1.2.3', '123456789012345', '007'), "\n";

for my $length (0, 15, 16, 240, 255, 256, 257) {
    my ($long, $joined) = ('x' x $length, '');
    $joined .= "$_\x{e9}$long" . 12 . -3.5 for 'a', "\x{100}";
    $joined .= $joined . join "\x{101}", "\xe9", $long, 7;
    print length $joined, utf8::is_utf8("$long\xe9") ? '' : ' ', unpack('%32W*', $joined), ' ', $long, $length, "\n";
}

# A blessed handle is read quickly only for as long as its class overloads nothing, and tell follows the buffer.
{
    open my $source, '<', \"one\ntwo\nthree\nfour\n" or die;
    bless $source, 'Lines';
    print scalar <$source> for 1, 2;
    require overload;
    overload::OVERLOAD('Lines', '<>' => sub { "overloaded\n" });
    print scalar <$source>;

    open my $file, '+>', undef or die;
    print $file "ab\ncd\nef\n";
    seek $file, 0, 0;
    my @places = map { scalar <$file>; tell $file } 1, 2;
    print $file "xy\nzz\n";
    push @places, tell $file;
    seek $file, 1, 0;
    print "@places ", getc $file, tell $file, "\n";
}

# An overlong form does not turn into the character that it hides.
{
    no warnings;
    open my $overlong, '<:utf8', \"\xC1\xAF" or die;
    read $overlong, my $text, 1;
    print utf8::downgrade($text, 1) ? "laundered\n" : "kept\n";
}
