package Clone;

use strict;
use opgroup 'data';
use Exporter 'import';
require XSLoader;
XSLoader::load('Clone');

our $VERSION   = '0.47';
our @ISA       = 'Exporter';
our @EXPORT_OK = 'clone';

1;
