package Cwd;
use strict;
use opgroup 'io';
use Exporter 'import';
require XSLoader;
XSLoader::load('Cwd');

our $VERSION   = '3.94';
our @ISA       = 'Exporter';
our @EXPORT    = qw(cwd getcwd fastcwd fastgetcwd);
our @EXPORT_OK = qw(chdir abs_path fast_abs_path realpath fast_realpath);

*$_ = \&getcwd   for \(*cwd, *fastcwd, *fastgetcwd);
*$_ = \&abs_path for \(*realpath, *fast_abs_path, *fast_realpath);

# Like the op, but it keeps $ENV{PWD} up to date.
sub chdir {
    (@_ ? CORE::chdir($_[0]) : CORE::chdir()) or return 0;
    $ENV{PWD} = getcwd();
    return 1;
}

1;
