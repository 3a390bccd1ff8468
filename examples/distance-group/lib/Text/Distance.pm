package Text::Distance;

use strict;
use warnings;
use opgroup 'distance';
use Exporter 'import';
require XSLoader;

our @EXPORT_OK = 'distance';

XSLoader::load('Text::Distance');

1;
