package Time::Piece::Parser;

# Time::Piece's strptime.

use strict;

our @CARP_NOT = 'Time::Piece';

my %composite = (
    D => '%m/%d/%y', x => '%m/%d/%y', F => '%Y-%m-%d', R => '%H:%M', T => '%H:%M:%S', X => '%H:%M:%S', r => '%I:%M:%S %p',
    c => '%a %b %e %H:%M:%S %Y', '+' => '%a %b %e %H:%M:%S %Y', h => '%b', n => ' ', t => ' ',
);

# The field, how many digits it may have, its range, and what to add.
my %numeric = (
    S => [ sec => 2, 0, 60 ], M => [ min => 2, 0, 59 ], (map { $_ => [ hour => 2, 0, 24 ] } qw(H k)),
    (map { $_ => [ hour => 2, 0, 12 ] } qw(I l)), (map { $_ => [ mday => 2, 0, 31 ] } qw(d e)), m => [ mon => 2, 1, 12, -1 ],
    Y => [ year => 4, 0, 9999, -1900 ], y => [ short_year => 2, 0, 99 ], C => [ century => 2, 19, 99 ], j => [ yday => 3, 1, 366 ],
    (map { $_ => [ unused => 2, 0, 53 ] } qw(U V W)), (map { $_ => [ unused => 1, 0, 7 ] } qw(u w)), f => [ unused => 99, 0, 9**9**9 ],
);

$_->[1] = qr/\G ?(\d{1,$_->[1]})/ for values %numeric;

my @fields = qw(sec min hour mday mon year);

# The steps of the format that was used last.
my ($known_format, @steps) = '';

sub parse {
    my ($class, $text, @rest) = @_;
    my %options  = ref $rest[-1] eq 'HASH' ? %{ pop @rest } : ();
    my $format   = $rest[0] // '%a, %d %b %Y %H:%M:%S %Z';
    my $defaults = $options{defaults} // {};
    my $is_local = $options{islocal} || (grep { builtin::blessed($_) && $_->[Time::Piece::c_islocal()] } $class, $defaults) ? 1 : 0;

    my %found = (sec => 0, min => 0, hour => 0, mday => 1, mon => 0, year => 70);
    ref $defaults eq 'HASH' ? (%found = (%found, %$defaults)) : (@found{@fields} = @$defaults);
    $found{year} -= 1900 if ref $defaults eq 'HASH' && $found{year} >= 1000;

    if ($format ne $known_format) {
        ($known_format, @steps) = ($format, $format =~ s{%[EO]?(.)}{$composite{$1} // "%$1"}gesr =~ /%.|\s+|./gs);
    }
    for ($text) {
        pos = 0;
        for my $step (@steps) {
            last if pos == length;
            _read($step, \%found) or Time::Piece::_croak('Error parsing time');
        }
        warn 'Garbage at end of string in strptime: ', substr($_, pos), "\n" if pos() < length;
    }
    if (defined $found{short_year} || $found{century}) {
        $found{year} = ($found{short_year} // 0) + 100 * ($found{century} ? $found{century} - 19 : $found{short_year} < 69);
    }
    @found{qw(mon mday)} = (0, $found{yday}) if $found{yday};
    my $epoch = $found{epoch} // Time::Piece::_epoch_of($is_local && !defined $found{offset}, @found{@fields}) - ($found{offset} // 0);
    return scalar $class->_mktime($epoch, $is_local);
}

# Takes what one step of the format asks for from $_.
sub _read {
    my ($step, $found) = @_;
    return /\G\s*/gc || 1 if $step =~ /\A\s/;
    return substr($_, pos()++, 1) eq substr $step, -1 if length $step == 1 || $step eq '%%';
    my $letter = substr $step, 1;
    if (my $rule = $numeric{$letter}) {
        my ($field, $digits, $least, $most, $shift) = @$rule;
        /$digits/gc && $1 >= $least && $1 <= $most or return 0;
        $found->{$field} = $1 + ($shift // 0);
    }
    elsif ($letter =~ /[aAbB]/) {
        my $kind  = lc $letter eq 'a' ? 'day' : 'mon';
        my @names = map { @{ $Time::Piece::names{"$_${kind}_list"} } } 'full', '';
        my $at    = 0;
        $at++ while $at < @names && !/\G\Q$names[$at]/gci;
        $found->{$kind} = $at % (@names / 2);
        return $at < @names;
    }
    elsif (lc $letter eq 'p') {
        /\G([ap])m/gci && $found->{hour} <= 12 or return 0;
        $found->{hour} = $found->{hour} % 12 + (lc $1 eq 'p' ? 12 : 0);
    }
    elsif ($letter eq 'z') {
        /\G(?:([-+])(\d\d):?(\d\d)?|Z)/gc or return 0;
        $found->{offset} = $1 ? "${1}60" * (60 * $2 + ($3 // 0)) : 0;
    }
    elsif ($letter eq 'Z') {
        $found->{offset} //= 0 if /\G([A-Z]+)/gc && ($1 eq 'GMT' || $1 eq 'UTC');
    }
    else {
        $letter eq 's' && /\G(-?\d+)/gc or return 0;
        $found->{epoch} = $1;
    }
    return 1;
}

1;
