package Storable;

use strict;
use opgroup 'data';
use Exporter 'import';
require XSLoader;
XSLoader::load('Storable');

our $VERSION   = '3.41';
our @ISA       = 'Exporter';
our @EXPORT    = qw(store retrieve);
our @EXPORT_OK = qw(nstore store_fd nstore_fd fd_retrieve retrieve_fd freeze nfreeze thaw dclone lock_store lock_nstore
    lock_retrieve file_magic read_magic BLESS_OK TIE_OK FLAGS_COMPAT stack_depth stack_depth_hash);

sub BLESS_OK ()        {2}
sub TIE_OK ()          {4}
sub FLAGS_COMPAT ()    {6}
sub CAN_FLOCK ()       {1}
sub BIN_MAJOR ()       {2}
sub BIN_MINOR ()       {12}
sub BIN_WRITE_MINOR () {11}
sub BIN_VERSION_NV       {'2.012'}
sub BIN_WRITE_VERSION_NV {'2.011'}

our $flags                //= FLAGS_COMPAT;
our $accept_future_minor  //= 1;
our $downgrade_restricted //= 1;
our ($Eval, $forgive_me, $is_storing, $is_retrieving);

# Only the size of the stack limits the depth.
our ($recursion_limit, $recursion_limit_hash) = (-1, -1);
sub stack_depth      { $recursion_limit      = $_[0] if $_[0]; $recursion_limit }
sub stack_depth_hash { $recursion_limit_hash = $_[0] if $_[0]; $recursion_limit_hash }

my $was_network_order;
sub last_op_in_netorder { !!$was_network_order }
sub is_storing          { !!$is_storing }
sub is_retrieving       { !!$is_retrieving }

sub _croak { require Carp; Carp::croak(@_) }

sub _image {
    my ($data, $in_network_order, $is_cloning) = @_;
    ref $data or _croak('not a reference');
    local $is_storing = 1;
    return _write($data, $was_network_order = $in_network_order, $is_cloning);
}

sub _data {
    my ($image, $permits, $is_cloning, $more) = @_;
    local $is_retrieving = 1;
    (my $data, $was_network_order) = _read($image, $permits // $flags, $is_cloning, $more);
    return $data;
}

sub freeze  { _image($_[0], 0) }
sub nfreeze { _image($_[0], 1) }
sub thaw    { defined $_[0] ? _data($_[0], $_[1]) : undef }

sub dclone ($) { ref $_[0] ? _data(_image($_[0], 0, 1), FLAGS_COMPAT, 1) : _croak('Not a reference') }

sub store       { _store(0, 0, @_) }
sub nstore      { _store(1, 0, @_) }
sub lock_store  { _store(0, 1, @_) }
sub lock_nstore { _store(1, 1, @_) }
sub store_fd    { _store_fd(0, @_) }
sub nstore_fd   { _store_fd(1, @_) }

# The image is made first, so that data which cannot be stored leaves the file as it was.
sub _store {
    my ($in_network_order, $locks, $data, $file) = @_;
    @_ == 4 or _croak('wrong argument number');
    my $image = _image($data, $in_network_order);
    open my $handle, $locks ? '>>:raw' : '>:raw', $file or _croak($locks ? "can't write into $file: $!" : "can't create $file: $!");
    flock $handle, 2 and truncate $handle, 0 or _croak("can't get exclusive lock on $file: $!") if $locks;
    return _print($handle, $image) && close $handle ? 1 : undef;
}

sub _store_fd {
    my ($in_network_order, $data, $handle) = @_;
    defined fileno $handle or _croak('not a valid file descriptor');
    return _print($handle, _image($data, $in_network_order));
}

sub _print {
    my ($handle, $image) = @_;
    local ($,, $\);
    return print {$handle} 'pst0', $image;
}

sub retrieve      { _retrieve(0, @_) }
sub lock_retrieve { _retrieve(1, @_) }

sub _retrieve {
    my ($locks, $file, $permits) = @_;
    open my $handle, '<:raw', $file or _croak("can't open $file: $!");
    flock $handle, 1 or _croak("can't get shared lock on $file: $!") if $locks;
    _check_mark($handle);
    my $image = '';
    1 while read $handle, $image, 1 << 20, length $image;
    return _data($image, $permits);
}

# It reads no further than the image goes, since another may follow.
sub fd_retrieve {
    my ($handle, $permits) = @_;
    defined fileno $handle or _croak('not a valid file descriptor');
    _check_mark($handle);
    return _data('', $permits, 0, sub {
        my $bytes = '';
        while ((my $left = $_[0] - length $bytes) > 0) {
            read $handle, $bytes, $left < 1 << 20 ? $left : 1 << 20, length $bytes or last;
        }
        return $bytes;
    });
}
*retrieve_fd = \&fd_retrieve;

sub _check_mark {
    read($_[0], my $mark, 4) == 4 or _croak('Magic number checking on storable file failed');
    $mark eq 'pst0' or _croak('File is not a perl storable');
}

sub file_magic {
    my ($file) = @_;
    open my $handle, '<:raw', $file or _croak("Can't open '$file': $!");
    defined read $handle, my $start, 32 or _croak("Can't read from '$file': $!");
    my $facts = read_magic($start, 1);
    $facts->{file} = $file if $facts;
    return $facts;
}

sub read_magic {
    my ($start, $is_file) = @_;
    my @bytes    = Internals::split_on('', $start);
    my $has_mark = @bytes > 4 && join('', @bytes[ 0 .. 3 ]) eq 'pst0';
    return undef if @bytes < 2 || $is_file && !$has_mark;
    my $size  = $has_mark ? 4 : 0;
    my $next  = sub { Internals::code_point($bytes[ $size++ ] // '') };
    my $first = $next->();
    my %facts = (major => $first >> 1, netorder => $first & 1, minor => $next->());
    return undef if $facts{major} > 4;
    @facts{qw(version version_nv)} = ("$facts{major}.$facts{minor}", $facts{major} + $facts{minor} / 1000);
    if (!$facts{netorder}) {
        $facts{byteorder} = join '', map { $bytes[ $size++ ] // '' } 1 .. $next->() // 0;
        $facts{$_} = $next->() // return undef for qw(intsize longsize ptrsize), $facts{minor} > 1 ? 'nvsize' : ();
    }
    return { %facts, hdrsize => $size };
}

sub _source_of { builtin::load_module('B::Deparse')->new->coderef2text($_[0]) }

sub _make_sub {
    my $source = "sub $_[0]";
    return \$source if !$Eval && $forgive_me;
    $Eval or _croak(q{Can't eval, please set $Storable::Eval to a true value});
    my $code = ref $Eval eq 'CODE' ? $Eval->($source) : _evaluate($source);
    return ref $code eq 'CODE' ? $code : _croak("code $source did not evaluate to a subroutine reference");
}

1;
