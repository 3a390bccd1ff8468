package Sub::Util;

use strict;
use opgroup 'list';
require Exporter;
require XSLoader;

our $VERSION   = '1.70';
our @ISA       = ('Exporter');
our @EXPORT_OK = qw(prototype set_prototype subname set_subname);

XSLoader::load('Sub::Util');

sub prototype { CORE::prototype($_[0]) }

1;
