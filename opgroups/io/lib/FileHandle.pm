package FileHandle;
use strict;
use IO::File;

our $VERSION   = '2.05';
our @ISA       = 'IO::File';
our @EXPORT    = @Fcntl::EXPORT;
our @EXPORT_OK = 'pipe';

sub pipe {
    my ($reader, $writer) = map FileHandle->new, 1, 2;
    return CORE::pipe($reader, $writer) ? ($reader, $writer) : undef;
}

1;
