package Tie::Hash::NamedCapture;

use strict;
use opgroup 'regex';

require XSLoader;

our $VERSION = '0.14';

XSLoader::load('Tie::Hash::NamedCapture');

1;
