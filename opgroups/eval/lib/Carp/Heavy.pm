package Carp::Heavy;

# Older modules load this for subs that are in Carp itself.

require Carp;

our $VERSION = '1.54';

1;
