use strict;
use warnings;
my $text = "\n\na\nb\n\n\n\nc--d---e\nlast";
open my $out, '>', 'f' or die $!;
print $out $text;
close $out;
for my $source ('f', \$text) {
    for my $separator ("\n", '', '--', 'd', undef, \7) {
        local $/ = $separator;
        open my $in, '<', $source or die $!;
        my @records = <$in>;
        s/\n/N/g for @records;
        print join('|', @records), " ($.)\n";
    }
}
open $out, '>', 'long' or die $!;
print $out 'x' x $_, "\n" for 8190 .. 8193, 200_000;
close $out;
open my $in, '<', 'long' or die $!;
print length, ' ', tell($in), ' ', (eof() ? 'end' : 'more'), "\n" while @ARGV = 'f' and defined($_ = <$in>);
eval { <$in>; die "stop" };
print $@ =~ /(<\S+> line \d+)/, "\n";
close $in;
print "$.\n";
open $in, '<', '/dev/null' or die $!;
local $/;
print defined(scalar <$in>) ? "empty\n" : "undef\n" for 1, 2;
