package IPC::SysV;
use strict;
use opgroup 'sys';
use Exporter 'import';
require XSLoader;
XSLoader::load('IPC::SysV');

our $VERSION = '2.09';
our %EXPORT_TAGS;
push @{ $EXPORT_TAGS{all} }, 'ftok';
our @EXPORT_OK = @{ $EXPORT_TAGS{all} };

1;
