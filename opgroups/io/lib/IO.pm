package IO;
use strict;
use IO::Handle ();

our $VERSION = '1.55';

sub import {
    my (undef, @names) = @_;
    require "IO/$_.pm" for @names ? @names : qw(Handle Seekable File Pipe Socket Dir);
}

1;
