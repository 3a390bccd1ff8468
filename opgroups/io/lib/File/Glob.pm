package File::Glob;
use strict;
use opgroup 'io';
use Exporter ();
require XSLoader;
XSLoader::load('File::Glob');

our $VERSION = '1.42';
our %EXPORT_TAGS;
push @{ $EXPORT_TAGS{bsd_glob} }, 'bsd_glob';
$EXPORT_TAGS{glob} = $EXPORT_TAGS{bsd_glob};
@EXPORT_TAGS{qw(case globally)} = ([], []);
our @EXPORT_OK = (@{ $EXPORT_TAGS{glob} }, 'csh_glob');

sub import {
    no strict 'refs';
    *{ caller() . '::glob' } = \&bsd_glob_override if grep $_ eq ':bsd_glob', @_;
    goto &Exporter::import;
}

1;
