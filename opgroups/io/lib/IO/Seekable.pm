package IO::Seekable;
use strict;
use IO::Handle qw(SEEK_SET SEEK_CUR SEEK_END);

our $VERSION = '1.55';
our @ISA     = 'Exporter';
our @EXPORT  = qw(SEEK_SET SEEK_CUR SEEK_END);

sub seek    { CORE::seek $_[0], $_[1], $_[2] }
sub sysseek { CORE::sysseek $_[0], $_[1], $_[2] }
sub tell    { CORE::tell $_[0] }
sub getpos  { my $position = CORE::tell $_[0]; $position < 0 ? undef : $position }
sub setpos  { defined $_[1] && CORE::seek($_[0], $_[1], SEEK_SET) ? '0 but true' : undef }

1;
