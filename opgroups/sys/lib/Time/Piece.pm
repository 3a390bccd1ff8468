package Time::Piece;

# An object holds what localtime gives, then the epoch, and whether it is in the local zone.

use strict;
use POSIX ();
use Time::Seconds;
use constant {
    c_sec => 0, c_min => 1, c_hour => 2, c_mday => 3, c_mon => 4, c_year => 5, c_wday => 6, c_yday => 7, c_isdst => 8, c_epoch => 9,
    c_islocal => 10,
};
use overload '""' => 'cdate', cmp => 'str_compare', '<=>' => 'compare', '+' => 'add', '-' => 'subtract', fallback => undef;

our $VERSION     = '1.41';
our @EXPORT      = qw(localtime gmtime);
our %EXPORT_TAGS = (':override' => 'internal');

our %names = (
    day_list      => [qw(Sun Mon Tue Wed Thu Fri Sat)],
    fullday_list  => [qw(Sunday Monday Tuesday Wednesday Thursday Friday Saturday)],
    mon_list      => [qw(Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec)],
    fullmon_list  => [qw(January February March April May June July August September October November December)],
);
my %separators = (date_separator => '-', time_separator => ':');

sub import {
    my ($class, @wanted) = @_;
    my %is_wanted = map { $_ => 1 } @wanted, @EXPORT;
    $class->export(delete $is_wanted{':override'} ? 'CORE::GLOBAL' : scalar caller, keys %is_wanted);
}

sub export {
    my ($class, $target, @methods) = @_;
    no strict 'refs';
    no warnings 'redefine';
    for my $method (@methods) {
        *{"${target}::$method"} = sub { $class->$method(@_) };
    }
}

sub _croak { require Carp; Carp::croak(@_) }

sub localtime { _from_arguments(1, @_) }
sub gmtime    { _from_arguments(0, @_) }

sub _from_arguments {
    my ($is_local, @given) = @_;
    my $class = defined $given[0] && length $given[0] && UNIVERSAL::isa($given[0], __PACKAGE__) ? shift @given : __PACKAGE__;
    return $class->_mktime($given[0] // time, $is_local);
}

sub new {
    my ($class, $time) = @_;
    return scalar $class->_mktime($time // (ref $class ? $class : time), ref $class ? $class->[c_islocal] : 1);
}

# The time is an epoch, another object, or an array of fields. In list context it gives only the fields.
sub _mktime {
    my ($class, $time, $is_local) = @_;
    $time = ref $time eq 'ARRAY' ? _epoch_of($is_local, @$time) : $time->can('epoch') ? $time->epoch : 0 + "$time" if ref $time;
    my @fields = $is_local ? CORE::localtime $time : CORE::gmtime $time;
    return wantarray ? @fields : bless [ @fields, $time, $is_local ], ref $class || $class;
}

# Fields out of range carry over.
sub _epoch_of {
    my ($is_local, $second, $minute, $hour, $day, $month, $year) = @_;
    return 0 + POSIX::mktime($second, $minute, $hour, $day, $month, $year, 0, 0, -1) if $is_local;
    # Counted from March, a year ends with its leap day.
    $year += 1900 + ($month - 2 - ($month - 2) % 12) / 12;
    my $leap_days = ($year - $year % 4) / 4 - ($year - $year % 100) / 100 + ($year - $year % 400) / 400;
    my $days      = 365 * $year + $leap_days + int((($month - 2) % 12 * 153 + 2) / 5) + $day - 719_469;
    return int((($days * 24 + $hour) * 60 + $minute) * 60 + $second);
}

sub to_gmtime    { scalar $_[0]->_mktime($_[0], 0) }
sub to_localtime { scalar $_[0]->_mktime($_[0], 1) }

{
    no strict 'refs';
    my @accessors = (
        [qw(sec second)], [qw(min minute)], ['hour'], [qw(mday day_of_month)], ['_mon'], ['_year'], [qw(_wday day_of_week)],
        [qw(yday day_of_year)], [qw(isdst daylight_savings)], ['epoch'],
    );
    for my $field (0 .. $#accessors) {
        *$_ = sub { $_[0][$field] } for @{ $accessors[$field] };
    }
    my %named = (monname => 'mon', month => 'mon', fullmonth => 'fullmon', wdayname => 'day', day => 'day', fullday => 'fullday');
    for my ($method, $list) (%named) {
        my $field = $list =~ /mon/ ? c_mon : c_wday;
        *$method = sub { my ($self, @given) = @_; (@given ? \@given : $names{"${list}_list"})->[ $self->[$field] ] };
    }
    for my $list (keys %names) {
        *$list = sub {
            shift if UNIVERSAL::isa($_[0], __PACKAGE__);
            my @old = @{ $names{$list} };
            $names{$list} = [@_] if @_;
            return @old;
        };
    }
    for my $kind (keys %separators) {
        *$kind = sub {
            shift if UNIVERSAL::isa($_[0], __PACKAGE__);
            (my $old, $separators{$kind}) = ($separators{$kind}, @_ ? $_[0] : $separators{$kind});
            return $old;
        };
    }
}

sub mon  { $_[0][c_mon] + 1 }
sub year { $_[0][c_year] + 1900 }
sub yy   { sprintf '%02d', $_[0][c_year] % 100 }
sub wday { $_[0][c_wday] + 1 }
sub week { 0 + $_[0]->strftime('%V') }

sub _joined { my ($separator, @numbers) = @_; join $separator, map { sprintf '%02d', $_ } @numbers }

sub hms { _joined($_[1] // $separators{time_separator}, @{ $_[0] }[ c_hour, c_min, c_sec ]) }
sub ymd { _joined($_[1] // $separators{date_separator}, $_[0]->year, $_[0]->mon,  $_[0]->mday) }
sub mdy { _joined($_[1] // $separators{date_separator}, $_[0]->mon,  $_[0]->mday, $_[0]->year) }
sub dmy { _joined($_[1] // $separators{date_separator}, $_[0]->mday, $_[0]->mon,  $_[0]->year) }
*Time::Piece::time = \&hms;
*date = \&ymd;

sub datetime {
    my ($self, %given) = @_;
    return $self->ymd($given{date}) . ($given{T} // 'T') . $self->hms($given{time});
}

sub cdate { scalar($_[0][c_islocal] ? CORE::localtime $_[0][c_epoch] : CORE::gmtime $_[0][c_epoch]) }

sub tzoffset       { Time::Seconds->new(_epoch_of(0, @{ $_[0] }) - int $_[0][c_epoch]) }
sub julian_day     { 2_440_587.5 + $_[0][c_epoch] / ONE_DAY }
sub mjd            { $_[0]->julian_day - 2_400_000.5 }
sub is_leap_year   { my $year = $_[0]->year; $year % 4 == 0 && ($year % 100 || $year % 400 == 0) ? 1 : 0 }
sub month_last_day { (CORE::gmtime _epoch_of(0, 0, 0, 0, 0, $_[0]->mon, $_[0][c_year]))[c_mday] }

sub strftime {
    my ($self, $format) = @_;
    $format //= '%a, %d %b %Y %H:%M:%S %Z';
    my %own = (s => $self->[c_epoch], r => '%H:%M:%S', $self->[c_islocal] ? () : (Z => 'UTC', z => '+0000'));
    return POSIX::strftime($format =~ s{%(.)}{$own{$1} // "%$1"}ger, @$self[ c_sec .. c_isdst ]);
}

sub strptime { require Time::Piece::Parser; goto &Time::Piece::Parser::parse }

sub use_locale {
    my %format_of = (day_list => '%a', fullday_list => '%A', mon_list => '%b', fullmon_list => '%B');
    for my ($list, $format) (%format_of) {
        # The second of January 2000 was a Sunday.
        $names{$list} = [ map { POSIX::strftime($format, 0, 0, 0, $list =~ /day/ ? (2 + $_, 0) : (1, $_), 100) } keys @{ $names{$list} } ];
    }
    return;
}

sub str_compare { ($_[2] ? -1 : 1) * ($_[0]->cdate cmp(UNIVERSAL::isa($_[1], __PACKAGE__) ? $_[1]->cdate : $_[1])) }
sub compare     { ($_[2] ? -1 : 1) * ($_[0]->epoch <=> (UNIVERSAL::isa($_[1], __PACKAGE__) ? $_[1]->epoch : $_[1])) }

sub add {
    my ($self, $seconds) = @_;
    $seconds = $seconds->seconds if UNIVERSAL::isa($seconds, 'Time::Seconds');
    _croak("Invalid rhs of addition: $seconds") if ref $seconds && !overload::Method($seconds, '0+');
    return scalar $self->_mktime($self->epoch + $seconds, $self->[c_islocal]);
}

sub subtract {
    my ($self, $other, $is_swapped) = @_;
    return $other - "$self" if $is_swapped;
    return Time::Seconds->new($self->epoch - $other->epoch) if UNIVERSAL::isa($other, __PACKAGE__);
    return $self->add(0 - $other);
}

sub add_days   { $_[0]->add($_[1] * ONE_DAY) }
sub add_years  { $_[0]->add_months($_[1] * 12) }

sub add_months {
    my ($self, $count) = @_;
    _croak('add_months requires a number of months') if !defined $count;
    return scalar $self->_mktime([ @$self[ c_sec .. c_mday ], $self->[c_mon] + $count, $self->[c_year] ], $self->[c_islocal]);
}

sub truncate {
    my ($self, %given) = @_;
    my $unit    = $given{to} // '';
    my $cleared = { second => 0, minute => 1, hour => 2, day => 3, month => 4, quarter => 4, year => 5 }->{$unit}
        // _croak("Invalid value of 'to' parameter: $unit");
    my @fields = ((0, 0, 0, 1, 0)[ 0 .. $cleared - 1 ], @$self[ $cleared .. c_year ]);
    $fields[c_mon] -= $fields[c_mon] % 3 if $unit eq 'quarter';
    return scalar $self->_mktime(\@fields, $self->[c_islocal]);
}

1;
