package Scalar::Util;

use strict;
use opgroup 'list';
require Exporter;
require XSLoader;

# Programs call List::Util's subs after loading only this module.
require List::Util;

our $VERSION   = '1.70';
our @ISA       = ('Exporter');
our @EXPORT_OK = qw(
    blessed refaddr reftype weaken unweaken isweak
    dualvar isdual isvstring looks_like_number openhandle readonly set_prototype tainted
);

XSLoader::load('Scalar::Util');

1;
