package Template::Stash::XS;

# The Template Toolkit chooses this class when it is installed, and has no way back to the one that it speeds up.

use parent 'Template::Stash';

our $VERSION = $Template::Stash::VERSION;

1;
