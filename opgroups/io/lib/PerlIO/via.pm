package PerlIO::via;

# The :via(Class) layer. The io group drives a layer that is written in Perl through these methods:
#
#   _push(ARGUMENT, BELOW, MODE)    the object, its name, and whether it deals in UTF-8; nothing on failure
#   _fill                           more input, or undef at the end
#   _write(BYTES, IS_FLUSH)         bytes for the handle below, or undef on failure
#   _seek(UNREAD, OFFSET, WHENCE), _tell(UNREAD)
#   _pop(UNREAD)                    bytes to give back to the handle below

use strict;
use IO::Handle ();

our $VERSION = '0.19';

sub _push {
    my ($layer, $name, $below, $mode) = @_;
    my ($class) = grep { $_->can('PUSHED') } "PerlIO::via::$name", $name;
    if (!$class) {
        warnings::warnif('layer', "Cannot find package '$name'") if $INC{'warnings.pm'};
        $! = 38;    # ENOSYS
        return;
    }
    my $object = $class->PUSHED($mode, $below);
    return if !ref $object && $object != 0;
    my $self = bless { object => ref $object ? $object : $class, below => $below }, $layer;
    return $self, "via($class)", scalar $self->_optional('UTF8', 0);
}

sub _optional {
    my ($self, $name, @args) = @_;
    my $method = $self->{object}->can($name) or return;
    local ($., $,, $\);
    return scalar $self->{object}->$method(@args, $self->{below});
}

sub _fill {
    my ($self) = @_;
    return scalar $self->_optional('FILL') if $self->{object}->can('FILL');
    my $buffer = '';
    return $self->{object}->READ($buffer, 4096, $self->{below}) > 0 ? $buffer : undef;
}

sub _write {
    my ($self, $bytes, $is_flush) = @_;
    return undef if length $bytes && ($self->_optional('WRITE', $bytes) // -1) < 0;
    return $is_flush && $self->_optional('FLUSH') ? undef : '';
}

sub _seek { ($_[0]->_optional('SEEK', $_[2], $_[3]) // -1) >= 0 }
sub _tell { $_[0]->_optional('TELL') // -1 }

sub _pop {
    my ($self) = @_;
    $self->_optional($_) for $self->{is_popped}++ ? () : qw(FLUSH CLOSE POPPED);
    return '';
}

sub DESTROY { $_[0]->_pop }

1;
