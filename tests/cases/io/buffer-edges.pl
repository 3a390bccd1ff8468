# Records and lists that straddle the end of a buffer.
use v5.36;

sub slurp ($layer) { open my $in, "<$layer", 'data' or die $!; local $/; <$in> }

for my $layer ('', ':utf8', ':crlf', ':encoding(UTF-8)') {
    open my $out, ">$layer", 'data' or die $!;
    my $expected = '';
    for my $n (1 .. 3000) {
        my @items = ($n, 'x' x ($n % 40), $n / 8, $n % 7 ? 'e' : "\xe9", $n % 3 ? "EN" : "END\n\n\n", "\n");
        local ($,, $\) = ($n % 2 ? '-' : undef, $n % 5 ? undef : 'D');
        print $out @items;
        $expected .= join($, // '', @items) . ($\ // '');
    }
    close $out or die $!;
    print "$layer ", slurp($layer) eq $expected ? 'same' : 'differs';
    for my $ending ("\n", "\n\n", '', 'END', 'xxx', "N\nD", "\xe9") {
        open my $in, "<$layer", 'data' or die $!;
        local $/ = $ending;
        my $sum = 0;
        $sum = ($sum * 31 + length) % 1000000007 while <$in>;
        print " $.:$sum";
    }
    print "\n";
}

open my $closed, '>', 'data' or die $!;
print $closed 'x';
close $closed;
no warnings;
say print({$closed} ()) ? 'printed' : 'refused';
