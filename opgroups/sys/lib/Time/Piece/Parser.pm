package Time::Piece::Parser;

# Time::Piece's strptime.

use strict;

our @CARP_NOT = 'Time::Piece';

require XSLoader;
XSLoader::load('Time::Piece::Parser');

my @fields = qw(sec min hour mday mon year);

sub parse {
    my ($class, $text, @rest) = @_;
    my %options  = ref $rest[-1] eq 'HASH' ? %{ pop @rest } : ();
    my $format   = $rest[0] // '%a, %d %b %Y %H:%M:%S %Z';
    my $defaults = $options{defaults} // {};
    my $is_local = $options{islocal} || (grep { builtin::blessed($_) && $_->[Time::Piece::c_islocal()] } $class, $defaults) ? 1 : 0;

    my %found = (sec => 0, min => 0, hour => 0, mday => 1, mon => 0, year => 70);
    ref $defaults eq 'HASH' ? (%found = (%found, %$defaults)) : (@found{@fields} = @$defaults);
    $found{year} -= 1900 if ref $defaults eq 'HASH' && $found{year} >= 1000;

    my $rest = _scan($text, $format, \%found, @Time::Piece::names{qw(fullday_list day_list fullmon_list mon_list)})
        // Time::Piece::_croak('Error parsing time');
    warn "Garbage at end of string in strptime: $rest\n" if length $rest;
    if (defined $found{short_year} || $found{century}) {
        $found{year} = ($found{short_year} // 0) + 100 * ($found{century} ? $found{century} - 19 : $found{short_year} < 69);
    }
    @found{qw(mon mday)} = (0, $found{yday}) if $found{yday};
    my $epoch = $found{epoch} // Time::Piece::_epoch_of($is_local && !defined $found{offset}, @found{@fields}) - ($found{offset} // 0);
    return scalar $class->_mktime($epoch, $is_local);
}

1;
