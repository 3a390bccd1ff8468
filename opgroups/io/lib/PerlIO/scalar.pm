package PerlIO::scalar;    # The layers are built into the io group, so there is nothing more to load.
use opgroup 'io';

our $VERSION = '0.32';

1;
