package File::Spec;

use strict;
require File::Spec::Unix;

our $VERSION = '3.95';
our @ISA     = 'File::Spec::Unix';

1;
