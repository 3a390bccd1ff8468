use v5.36;
use Time::Piece;

$SIG{__WARN__} = sub { };
for my ($text, $format) (
    '2020-03-04 05:06:07', '%F %T', '03/04/69 5:06', '%D %R', 'thu, 1 JANUARY 1998 12:30:00 am', '%a, %e %B %Y %r',
    'Sep 2001 11 PM', '%h %Y %I %p', '2001-02-03T04:05:06-0130', '%Y-%m-%dT%H:%M:%S%z', '2001 04 +02:00', '%Y %H %z',
    '1999 060', '%Y %j', '86400', '%s', '2001%02', '%Y%%%m', '2001-02', '%Y-%m-%d', '2001 and more', '%Y', '2001-13', '%Y-%m',
    '2001   GMT', '%Y %Z', '2001/02', '%Y-%m', 'Smarch', '%b', "2001\x{5e74}2", "%Y\x{5e74}%m",
) {
    say eval { Time::Piece->strptime($text, $format)->datetime } // 'error';
}
