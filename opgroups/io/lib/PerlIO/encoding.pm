package PerlIO::encoding;

# The :encoding(NAME) layer, for the encodings that the io group does not know itself. PerlIO::via describes the methods.

use strict;
use warnings ();
use IO::Handle ();

our $VERSION = '0.31';

# Encode's PERLQQ, WARN_ON_ERR, ONLY_PRAGMA_WARNINGS and STOP_AT_PARTIAL.
our $fallback = 0x912;

sub _push {
    my ($layer, $name, $below) = @_;
    require Encode;
    my $encoding = Encode::find_encoding($name);
    if (!$encoding) {
        my (undef, $file, $line) = caller;
        warn qq(Cannot find encoding "$name" at $file line $line.\n);
        $! = 22;    # EINVAL
        return;
    }
    binmode $below, ':bytes';
    # By default the codec stops at an error (RETURN_ON_ERR), so that the warning can name the program's own line.
    my $check = (($fallback == 0x912 ? 4 : $fallback) | 0x800) & ~8;
    my $self  = bless { codec => $encoding->renew, below => $below, check => $check, partial => '' }, $layer;
    return $self, 'encoding(' . $encoding->name . ')', 1;
}

sub _fill {
    my ($self) = @_;
    my $more = IO::Handle::_read_some($self->{below});
    return undef if !length $more && !length $self->{partial};
    $self->{partial} .= $more;
    my $text = $self->{codec}->decode($self->{partial}, $self->{check});
    # What is left over may be the start of a character, unless it is too long for that.
    while (length $self->{partial} > (length $more ? 4 : 0)) {
        my $shown = sprintf '\x%02X', ord substr $self->{partial}, 0, 1, '';
        warnings::warnif('utf8', $self->{codec}->name . qq( "$shown" does not map to Unicode));
        $text .= $shown . $self->{codec}->decode($self->{partial}, $self->{check});
    }
    utf8::encode($text);
    return $text;
}

sub _write {
    my ($self, $text) = @_;
    return '' if !length $text;
    utf8::decode($text);
    my $bytes = $self->{codec}->encode($text, $self->{check});
    while (length $text) {
        my $shown = sprintf '\x{%04x}', ord substr $text, 0, 1, '';
        warnings::warnif('utf8', qq("$shown" does not map to ) . $self->{codec}->name);
        $bytes .= $self->{codec}->encode($text = $shown . $text, $self->{check});
    }
    return $bytes;
}

# The bytes of the file that have been taken from it, but not yet given to the program.
sub _pop { $_[0]->_write($_[1]) . $_[0]{partial} }

sub _tell {
    local $.;
    return tell($_[0]{below}) - length $_[0]->_pop($_[1]);
}

sub _seek {
    my ($self, $unread, $offset, $whence) = @_;
    $offset -= length $self->_pop($unread) if $whence == 1;
    $self->{partial} = '';
    local $.;
    return seek $self->{below}, $offset, $whence;
}

1;
