package Time::Seconds;

use strict;
use Exporter 'import';
use constant {
    ONE_MINUTE => 60, ONE_HOUR => 3_600, ONE_DAY => 86_400, ONE_WEEK => 604_800, ONE_MONTH => 2_629_744, ONE_YEAR => 31_556_930,
    ONE_FINANCIAL_MONTH => 2_592_000, LEAP_YEAR => 31_622_400, NON_LEAP_YEAR => 31_536_000, cs_sec => 0, cs_mon => 1,
};
use overload '0+' => 'seconds', '""' => 'seconds', '<=>' => 'compare', '+' => 'add', '-' => 'subtract', fallback => 1;

our $VERSION   = '1.41';
our @EXPORT    = qw(LEAP_YEAR NON_LEAP_YEAR ONE_DAY ONE_FINANCIAL_MONTH ONE_HOUR ONE_MINUTE ONE_MONTH ONE_WEEK ONE_YEAR);
our @EXPORT_OK = qw(cs_sec cs_mon);

sub new { bless \(my $seconds = $_[1] // 0), ref $_[0] || $_[0] }

sub _operands {
    my ($self, $other, $is_swapped) = @_;
    if (ref $other && !UNIVERSAL::isa($other, 'Time::Seconds')) {
        die "Can't use non Seconds object in operator overload";
    }
    my @seconds = ($$self, ref $other ? $$other : $other);
    return $is_swapped ? reverse @seconds : @seconds;
}

sub compare  { my ($left, $right) = &_operands; $left <=> $right }
sub add      { my ($left, $right) = &_operands; Time::Seconds->new($left + $right) }
sub subtract { my ($left, $right) = &_operands; Time::Seconds->new($left - $right) }
sub copy     { Time::Seconds->new(${ $_[0] }) }

sub seconds          { ${ $_[0] } }
sub minutes          { $_[0]->seconds / 60 }
sub hours            { $_[0]->minutes / 60 }
sub days             { $_[0]->hours / 24 }
sub weeks            { $_[0]->days / 7 }
sub months           { $_[0]->days / 30.4368541 }
sub financial_months { $_[0]->days / 30 }
sub years            { $_[0]->days / 365.24225 }

sub pretty {
    my ($left, @parts) = abs ${ $_[0] };
    for my ($length, $unit) (ONE_DAY, 'day', ONE_HOUR, 'hour', ONE_MINUTE, 'minute', 1, 'second') {
        my $count = int($left / $length);
        $left -= $count * $length;
        push @parts, "$count $unit" . ($count == 1 ? '' : 's') if $count || @parts || $length == 1;
    }
    return (${ $_[0] } < 0 ? 'minus ' : '') . join ', ', @parts;
}

1;
