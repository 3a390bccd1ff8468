use strict;
use warnings;
$SIG{__WARN__} = sub { print 'warning: ', $_[0] =~ /^(.*?) at /, "\n" };
for (qw(a b)) { open my $out, '>', $_ or die $!; print $out "$_ 1\n$_ 2\n" }
@ARGV = qw(a missing b);
while (<>) { chomp; print "$ARGV $. $_", (eof) ? ' eof' : '', "\n" }
@ARGV = qw(a b);
while (<>) { print "$. $_"; close ARGV if eof }
@ARGV = qw(a b);
while (<>) { print "last: $_" if eof() }
{
    local ($^I, @ARGV) = ('.bak', qw(a b));
    print uc while <>;
}
@ARGV = qw(a b a.bak);
print <>;
print join(' ', grep { $_ ne 'argv.pl' } glob '*'), "\n";
