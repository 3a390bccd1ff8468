package Sub::Name;

use strict;
use Exporter 'import';
require Sub::Util;

our $VERSION = '0.28';
our @EXPORT  = 'subname';

*subname = \&Sub::Util::set_subname;

1;
