use strict;
use warnings;
use POSIX qw(strftime mktime tzset);
print scalar(gmtime $_), ' | ', join(',', gmtime $_), "\n" for 0, -1.5, 951_782_400, 2**33;
for my $zone ('UTC0', 'EST5EDT,M3.2.0,M11.1.0', 'IST-5:30') {
    local $ENV{TZ} = $zone;
    tzset;
    my @fields = localtime 1_720_000_000;
    print "@fields ", mktime(@fields), ' ', strftime('%a %F %T %Z %z %j', @fields), "\n";
}
print strftime('%F %A', 0, 0, 0, 31, 1, 123), '[', strftime('', gmtime 0), "]\n";
print time - $^T < 60 ? "recent\n" : "stale\n", scalar(() = times), "\n";
