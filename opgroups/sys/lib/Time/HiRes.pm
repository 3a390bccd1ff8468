package Time::HiRes;
use strict;
use opgroup 'sys';
use Exporter 'import';
require XSLoader;
XSLoader::load('Time::HiRes');

our $VERSION = '1.9778';
our %EXPORT_TAGS;
our @EXPORT_OK = (
    @{ $EXPORT_TAGS{constants} },
    qw(alarm clock clock_getres clock_gettime clock_nanosleep getitimer gettimeofday lstat nanosleep setitimer sleep stat time tv_interval
        ualarm usleep utime)
);

sub clock_nanosleep {
    my ($clock, $nanoseconds, $flags) = @_;
    $nanoseconds -= 1e9 * clock_gettime($clock) if ($flags // 0) & TIMER_ABSTIME();
    return $nanoseconds > 0 ? nanosleep($nanoseconds) : 0;
}

sub tv_interval {
    my ($start, $end) = @_;
    $end //= [ gettimeofday() ];
    return $end->[0] - $start->[0] + ($end->[1] - $start->[1]) / 1_000_000;
}

1;
