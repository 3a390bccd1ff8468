use strict; use warnings; use Time::Piece; use Time::Seconds;
BEGIN { $ENV{TZ} = 'EST5EDT,M3.2.0,M11.1.0' }
sub show { print join('|', @_), "\n" }
for my $t (scalar gmtime(1e9), scalar localtime(1e9), scalar gmtime(-86400 * 306), Time::Piece->new(951_868_799)) {
    show(map { $t->$_ } qw(sec min hour mday mon _mon monname fullmonth year yy wday day fullday yday isdst epoch hms ymd mdy dmy datetime cdate
        tzoffset week is_leap_year month_last_day strftime), );
    show(sprintf('%.4f', $t->julian_day), $t->strftime('%c|%x|%X|%Z|%z|%s|%%Z|%j'), $t->ymd('/'), $t->day(qw(a b c d e f g)), $t->datetime(T => ' '), ref(scalar $t->new));
    show($t + ONE_DAY, $t - 60, $t->add_months(-13), $t->add_years(1), map { $t->truncate(to => $_)->datetime } qw(minute day quarter year));
}
my ($early, $late) = map { scalar gmtime $_ } 0, 90_061;
my $span = $late - $early;
show(ref $span, $span, $span->pretty, $span->hours, $span->months, $span + 1, 5 - $span, $early < $late, $early eq "$early", 100 <=> $early, scalar(my @list = gmtime 0));
show(map { Time::Seconds->new($_)->pretty } 0, 59, -3725, 86400);
show(map { my $t = Time::Piece->strptime(@$_); $t->datetime . $t->strftime(' %Z') } [ '2001-02-30', '%F' ], [ '70 45', '%y %j' ], [ '12 AM', '%I %p' ],
    ['Sun, 09 Sep 2001 01:46:40 UTC'], [ '2001-09-09T01:02:03+0130', '%FT%T%z' ], [ '2001', '%Y' ], [ '5 march 68', '%e %B %y' ], [ '1000000000', '%s' ], [ '20010909', '%Y%m%d' ]);
show(localtime->strptime('2001-07-01 12', '%F %H')->epoch, Time::Piece->strptime('15 Mar', '%d %b', { defaults => { year => 2023, hour => 4 } }),
    eval { Time::Piece->strptime('x', '%Y') } // $@ =~ s/ at .*//sr);
