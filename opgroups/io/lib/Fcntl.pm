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

# Few programs want these, so they get no sub until it is called.
my %rare = (
    DN_ACCESS => 1, DN_ATTRIB => 32, DN_CREATE => 4, DN_DELETE => 8, DN_MODIFY => 2, DN_MULTISHOT => 2147483648,
    DN_RENAME => 16, FAPPEND => 1024, FASYNC => 8192, FNDELAY => 2048, FNONBLOCK => 2048, F_EXLCK => 4, F_GETLK64 => 5,
    F_GETSIG => 11, F_SETLK64 => 6, F_SETLKW64 => 7, F_SETSIG => 10, F_SHLCK => 8, LOCK_MAND => 32, LOCK_READ => 64,
    LOCK_RW => 192, LOCK_WRITE => 128,
);

# Only other systems have these. Portable code imports them, and then tries them under eval.
my @foreign = qw(
    FCREAT FDEFER FDSYNC FEXCL FLARGEFILE FRSYNC FSYNC FTRUNC F_ADD_SEALS F_ALLOCSP F_ALLOCSP64 F_COMPAT F_DUP2FD
    F_FREESP F_FREESP64 F_FSYNC F_FSYNC64 F_GET_SEALS F_NODNY F_POSIX F_RDACC F_RDDNY F_RWACC F_RWDNY
    F_SEAL_FUTURE_WRITE F_SEAL_GROW F_SEAL_SEAL F_SEAL_SHRINK F_SEAL_WRITE F_SHARE F_UNSHARE F_WRACC F_WRDNY O_ALIAS
    O_ALT_IO O_DEFER O_EVTONLY O_EXLOCK O_IGNORE_CTTY O_NOINHERIT O_NOLINK O_NOSIGPIPE O_NOTRANS O_RANDOM O_RAW O_RSRC
    O_SEQUENTIAL O_SHLOCK O_SYMLINK O_TEMPORARY O_TTY_INIT S_ENFMT S_IFWHT S_ISTXT S_ISWHT
);
push @EXPORT_OK, keys %rare, @foreign;
() = \&$_ for keys %rare;
$EXPORT_TAGS{Fcompat} = [qw(FAPPEND FASYNC FCREAT FDEFER FDSYNC FEXCL FLARGEFILE FNDELAY FNONBLOCK FRSYNC FSYNC FTRUNC)];

sub AUTOLOAD {
    my $name = (Internals::split_on('::', our $AUTOLOAD))[-1];
    return $rare{$name} // do {
        my (undef, $file, $line) = caller;
        die grep({ $_ eq $name } @foreign)
            ? "Your vendor has not defined Fcntl macro $name, used at $file line $line\n"
            : "$name is not a valid Fcntl macro at $file line $line\n";
    };
}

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
