package IO::File;
use strict;
use Fcntl;
use IO::Seekable;

our $VERSION = '1.55';
our @ISA     = qw(IO::Handle IO::Seekable Exporter);
our @EXPORT  = (@IO::Seekable::EXPORT, @Fcntl::EXPORT);

sub new {
    my $handle = IO::Handle::new(shift);
    return !@_ || IO::File::open($handle, @_) ? $handle : undef;
}

sub new_tmpfile {
    my $handle = IO::Handle::new(shift);
    return CORE::open($handle, '+>', undef) ? $handle : undef;
}

sub open {
    my ($handle, $file, $mode, $permissions) = @_;
    return CORE::open($handle, $file) if @_ < 3;
    return sysopen($handle, $file, $mode, $permissions // 0666) if $mode eq 0 + $mode;
    return CORE::open($handle, IO::Handle::_open_mode_string($mode), $file);
}

sub binmode { @_ > 1 ? CORE::binmode($_[0], $_[1]) : CORE::binmode($_[0]) }

1;
