use strict;
use warnings;
$SIG{__WARN__} = sub { print 'warning: ', $_[0] =~ /^(.*?) at /, "\n" };
sub codes { join ' ', map { sprintf '%x', ord } split //, $_[0] }
sub raw { open my $in, '<:raw', 'f' or die $!; local $/; scalar <$in> }
for my $layers ('', ':utf8', ':encoding(UTF-8)', ':encoding(latin1)', ':crlf', ':crlf:utf8') {
    open my $out, ">$layers", 'f' or die $!;
    print join(',', PerlIO::get_layers($out)), "\n";
    print $out "\xe9\n", "\x{263a}\n";
    close $out;
    open my $in, "<$layers", 'f' or die $!;
    read $in, my $start, 2;
    print codes(raw()), ' / ', codes($start), ' / ', codes(scalar <$in>), "\n";
}
open my $in, '<:encoding(UTF-8)', \"bad \xff byte\n" or die $!;
print scalar <$in>;
print open($in, '<:nonesuch', 'f') ? "opened\n" : "refused\n";
{
    use open IO => ':utf8';
    open $in, '<', \"\xc3\xa9" or die $!;
    print codes(getc $in), "\n";
}
