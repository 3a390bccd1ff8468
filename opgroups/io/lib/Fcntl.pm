package Fcntl;
use strict;
use opgroup 'io';
use Exporter 'import';
require XSLoader;
XSLoader::load('Fcntl');

our $VERSION = '1.20';
our %EXPORT_TAGS;
our @EXPORT = @{ delete $EXPORT_TAGS{DEFAULT} };
push @{ $EXPORT_TAGS{mode} }, qw(S_IFMT S_IMODE S_ISREG S_ISDIR S_ISLNK S_ISBLK S_ISCHR S_ISFIFO S_ISSOCK);
our @EXPORT_OK = map @$_, values %EXPORT_TAGS;

sub S_IFMT   { @_ ? $_[0] & _S_IFMT() : _S_IFMT() }
sub S_IMODE  { $_[0] & 07777 }
sub S_ISREG  { S_IFMT($_[0]) == S_IFREG() }
sub S_ISDIR  { S_IFMT($_[0]) == S_IFDIR() }
sub S_ISLNK  { S_IFMT($_[0]) == S_IFLNK() }
sub S_ISBLK  { S_IFMT($_[0]) == S_IFBLK() }
sub S_ISCHR  { S_IFMT($_[0]) == S_IFCHR() }
sub S_ISFIFO { S_IFMT($_[0]) == S_IFIFO() }
sub S_ISSOCK { S_IFMT($_[0]) == S_IFSOCK() }

1;
