package PerlIO;    # The layers are built into the io group, so there is nothing more to load.
use opgroup 'io';

our $VERSION = '1.12';

1;
