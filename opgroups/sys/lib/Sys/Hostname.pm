package Sys::Hostname;
use strict;
use opgroup 'sys';
use Exporter 'import';
require XSLoader;
XSLoader::load('Sys::Hostname');

our $VERSION = '1.25';
our @EXPORT  = 'hostname';

1;
