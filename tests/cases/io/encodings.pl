# Encodings that come from Encode, alone and under :crlf.
use strict;
use warnings;
$SIG{__WARN__} = sub { print 'warning: ', $_[0] =~ s/( at |\.\n).*//sr, "\n" };

for my $layers (':encoding(UTF-16)', ':raw:encoding(UTF-16LE):crlf', ':encoding(shiftjis)') {
    open my $out, ">$layers", 'text' or die $!;
    print $out "a\x{4e00}\n" for 1 .. 5000;
    close $out or die $!;
    open my $in, "<$layers", 'text' or die $!;
    my %lines;
    $lines{ sprintf '%vx', $_ }++ while <$in>;
    print join(' ', -s 'text', %lines, $.), "\n";
}
open my $out, '>:encoding(cp1252)', \my $bytes or die $!;
print $out "\x{20ac}\x{4e00}";
close $out;
print unpack('H*', $bytes), "\n";
