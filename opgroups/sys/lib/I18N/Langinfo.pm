package I18N::Langinfo;
use strict;
use opgroup 'sys';
use Exporter 'import';
require XSLoader;
XSLoader::load('I18N::Langinfo');

our $VERSION   = '0.24';
our @EXPORT    = 'langinfo';
our %EXPORT_TAGS;
our @EXPORT_OK = @{ delete $EXPORT_TAGS{items} };

1;
