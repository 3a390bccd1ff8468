package Encode::TW;

# Encode itself has these encodings.

use strict;
require Encode;

our $VERSION = '2.20';

1;
