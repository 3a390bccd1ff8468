package Errno;
use strict;
use opgroup 'io';
use Exporter 'import';
require XSLoader;
XSLoader::load('Errno');

our $VERSION = '1.38';
our %EXPORT_TAGS;
our @EXPORT_OK = @{ $EXPORT_TAGS{POSIX} };

1;
