package Compress::Raw::Zlib;

use strict;
use opgroup 'codec';
use Exporter 'import';
require Compress::Raw::Buffers;
require Scalar::Util;
require XSLoader;
XSLoader::load('Compress::Raw::Zlib');

our $VERSION      = '2.222';
our $XS_VERSION   = $VERSION;
our @ISA          = 'Exporter';
our $gzip_os_code = 3;

my %constants;

BEGIN {
    %constants = (
        Z_NO_FLUSH => 0, Z_PARTIAL_FLUSH => 1, Z_SYNC_FLUSH => 2, Z_FULL_FLUSH => 3, Z_FINISH => 4, Z_BLOCK => 5, Z_TREES => 6,
        Z_OK => 0, Z_STREAM_END => 1, Z_NEED_DICT => 2, Z_ERRNO => -1, Z_STREAM_ERROR => -2, Z_DATA_ERROR => -3, Z_MEM_ERROR => -4,
        Z_BUF_ERROR => -5, Z_VERSION_ERROR => -6, Z_NO_COMPRESSION => 0, Z_BEST_SPEED => 1, Z_BEST_COMPRESSION => 9,
        Z_DEFAULT_COMPRESSION => -1, Z_DEFAULT_STRATEGY => 0, Z_FILTERED => 1, Z_HUFFMAN_ONLY => 2, Z_RLE => 3, Z_FIXED => 4,
        Z_BINARY => 0, Z_ASCII => 1, Z_UNKNOWN => 2, Z_DEFLATED => 8, Z_NULL => 0, MAX_MEM_LEVEL => 9, MAX_WBITS => 15,
        DEF_WBITS => 15, OS_CODE => 3, WANT_GZIP => 16, WANT_GZIP_OR_ZLIB => 32, ZLIB_VERSION => '1.3.1', ZLIB_VERNUM => 0x1310,
        ZLIBNG_VERSION => '', map { ("ZLIBNG_$_" => 0) } qw(VERNUM VER_MAJOR VER_MINOR VER_REVISION VER_STATUS VER_MODIFIED),
    );
}
use constant \%constants;
use constant { FLAG_APPEND => 1, FLAG_CRC => 2, FLAG_ADLER => 4, FLAG_CONSUME_INPUT => 8, FLAG_LIMIT_OUTPUT => 16 };

our @EXPORT      = (keys %constants, qw(crc32 adler32));
our %EXPORT_TAGS = (
    flush    => [qw(Z_NO_FLUSH Z_PARTIAL_FLUSH Z_SYNC_FLUSH Z_FULL_FLUSH Z_FINISH Z_BLOCK)],
    level    => [qw(Z_NO_COMPRESSION Z_BEST_SPEED Z_BEST_COMPRESSION Z_DEFAULT_COMPRESSION)],
    strategy => [qw(Z_FILTERED Z_HUFFMAN_ONLY Z_RLE Z_FIXED Z_DEFAULT_STRATEGY)],
    status   => [qw(Z_OK Z_STREAM_END Z_NEED_DICT Z_ERRNO Z_STREAM_ERROR Z_DATA_ERROR Z_MEM_ERROR Z_BUF_ERROR Z_VERSION_ERROR)],
);
our %DEFLATE_CONSTANTS = %EXPORT_TAGS;
our @DEFLATE_CONSTANTS = keys %constants;

sub zlib_version     {ZLIB_VERSION}
sub zlibng_version   {''}
sub zlibCompileFlags {0xA9}
sub is_zlib_native   {0}
sub is_zlibng_native {0}
sub is_zlibng_compat {0}
sub is_zlibng        {0}

my @messages = ('', 'stream end', 'need dictionary', 'incompatible version', 'buffer error', 'insufficient memory', 'data error',
    'stream error', 'file error');
my @statuses = map { Scalar::Util::dualvar($_, $messages[$_]) } 0 .. 2, -6 .. -1;

*_croak = \&Compress::Raw::Buffers::croak;

# Options come as a list or a hash, in any case, and with or without a dash.
sub _options {
    my ($user, $defaults, @given) = @_;
    @given = %{ $given[0] } if @given == 1 && ref $given[0] eq 'HASH';
    @given % 2 == 0 or _croak("$user: Expected even number of parameters, got " . @given);
    my %options = %$defaults;
    for my ($name, $value) (@given) {
        my $key = lc $name =~ tr/-//dr;
        exists $options{$key} or _croak("$user: unknown key value(s) " . $name =~ tr/-//dr);
        $options{$key} = $value // $options{$key};
    }
    ($options{bufsize} // 1) >= 1 or _croak("$user: Bufsize must be >= 1, you specified $options{bufsize}");
    return \%options;
}

my %shared_options = (appendoutput => 0, crc32 => 0, adler32 => 0, bufsize => 4096, windowbits => MAX_WBITS, dictionary => '');

sub _flags {
    my ($options, $flags) = (@_, 0);
    my $flag = 1;
    for (qw(appendoutput crc32 adler32 consumeinput limitoutput)) {
        $flags |= $flag if $options->{$_};
        $flag <<= 1;
    }
    return $flags;
}

# WANT_GZIP and WANT_GZIP_OR_ZLIB alone mean the largest window.
sub _window { $_[0] > 0 && !($_[0] & MAX_WBITS) ? $_[0] + MAX_WBITS : $_[0] }

sub Compress::Raw::Zlib::Deflate::new {
    my (undef, @given) = @_;
    my %defaults = (%shared_options, level => Z_DEFAULT_COMPRESSION, method => Z_DEFLATED, memlevel => MAX_MEM_LEVEL, strategy => 0);
    my $options  = _options('Compress::Raw::Zlib::Deflate::new', \%defaults, @given);
    $options->{windowbits} = _window($options->{windowbits});
    return _deflateInit(_flags($options), @$options{qw(level method windowbits memlevel strategy bufsize dictionary)});
}

sub Compress::Raw::Zlib::Inflate::new {
    my (undef, @given) = @_;
    my $options = _options('Compress::Raw::Zlib::Inflate::new', { %shared_options, consumeinput => 1, limitoutput => 0 }, @given);
    return _inflateInit(_flags($options), _window($options->{windowbits}), @$options{qw(bufsize dictionary)});
}

sub Compress::Raw::Zlib::InflateScan::new {
    _croak('Compress::Raw::Zlib::InflateScan is not supported, so nothing can be merged into a compressed stream');
}

sub _deflateInit {
    my %self;
    @self{qw(flags level method window memory strategy bufsize dictionary)} = @_;
    $self{dict_adler} = adler32($self{dictionary}, 1) if length $self{dictionary};
    return _open(\%self, 'deflate');
}

sub _inflateInit {
    my %self;
    @self{qw(flags window bufsize dictionary)} = @_;
    $self{consumes} = $self{flags} & (FLAG_CONSUME_INPUT | FLAG_LIMIT_OUTPUT);
    return _open(\%self, 'inflate');
}

sub _open {
    my ($self, $kind) = @_;
    $self->{appends} = $self->{flags} & FLAG_APPEND;
    my $status = _reset(bless $self, "Compress::Raw::Zlib::${kind}Stream");
    undef $self if $status != Z_OK;
    return wantarray ? ($self, $status) : $self;
}

sub _reset {
    my ($self) = @_;
    my $dictionary = $self->{dictionary} // '';
    $self->{stream}
        = !exists $self->{method}       ? _new_inflater($self->{window}, $dictionary)
        : $self->{method} == Z_DEFLATED ? _new_deflater(@$self{qw(level window memory strategy)}, $dictionary)
        :                                 undef;
    @$self{qw(crc32 adler32 plain packed held msg)} = (0, $self->{flags} & FLAG_ADLER ? 1 : 0, 0, 0, '', undef);
    return $statuses[ $self->{status} = $self->{stream} ? Z_OK : Z_STREAM_ERROR ];
}

sub _count {
    my ($self, $plain, $packed_length, $status) = @_;
    $self->{crc32}   = crc32($plain, $self->{crc32})     if $self->{flags} & FLAG_CRC;
    $self->{adler32} = adler32($plain, $self->{adler32}) if $self->{flags} & FLAG_ADLER;
    $self->{plain}  += length $plain;
    $self->{packed} += $packed_length;
    return $statuses[ $self->{status} = $status ];
}

for my $kind (qw(deflate inflate)) {
    my %field_of = (
        map({ $_ => $_ } qw(crc32 adler32 status msg dict_adler)), get_Bufsize => 'bufsize', compressedBytes => 'packed',
        uncompressedBytes => 'plain',
        $kind eq 'deflate'
        ? (total_in => 'plain',  total_out => 'packed', get_Level => 'level', get_Strategy => 'strategy')
        : (total_in => 'packed', total_out => 'plain',  inflateCount => 'last_count'),
    );
    no strict 'refs';
    my $class = "Compress::Raw::Zlib::${kind}Stream";
    for my ($method, $field) (%field_of) {
        *{"${class}::$method"} = sub { $_[0]{$field} // ($field eq 'msg' ? undef : 0) };
    }
    *{"${class}::${kind}Reset"} = \&_reset;
    *{"${class}::$_"} = sub { _croak("Cannot freeze $class object\n") } for qw(STORABLE_freeze STORABLE_thaw);
}

sub _compress {
    my ($self, $input, $output, $flush, $user) = @_;
    my ($status, $bytes) = _deflate($self->{stream}, $input, $flush);
    Compress::Raw::Buffers::deliver($self, $output, $self->{held} . $bytes, $user);
    $self->{held} = '';
    return _count($self, $input, length $bytes, $status);
}

sub Compress::Raw::Zlib::deflateStream::deflate {
    my ($self, $plain) = @_;
    # Programs write many short lines, and most of those give no output yet.
    if ($self->{appends} && !ref $plain && defined $_[2] && !ref $_[2] && utf8::downgrade($plain //= '', 1)) {
        my ($status, $bytes) = _deflate($self->{stream}, $plain, Z_NO_FLUSH);
        ($_[2], $self->{held}) = ($_[2] . $self->{held}, '') if length $self->{held};
        $_[2] .= $bytes;
        return _count($self, $plain, length $bytes, $status);
    }
    my $input = Compress::Raw::Buffers::bytes(Compress::Raw::Buffers::reference($_[1], 'deflate'), 'Compress::Raw::Zlib::Deflate::deflate');
    return _compress($_[0], $input, Compress::Raw::Buffers::reference($_[2], 'deflate'), Z_NO_FLUSH, 'deflate');
}

sub Compress::Raw::Zlib::deflateStream::flush {
    return _compress($_[0], '', Compress::Raw::Buffers::reference($_[1], 'flush'), $_[2] // Z_FINISH, 'flush');
}

sub Compress::Raw::Zlib::deflateStream::deflateParams {
    my ($self, @given) = @_;
    my $options = _options('Compress::Raw::Zlib::Inflate::deflateParams', { map { $_ => $self->{$_} } qw(level strategy bufsize) }, @given);
    # What came before is compressed at the old level, and is given out by the next call.
    my (undef, $bytes) = _deflate($self->{stream}, '', Z_BLOCK);
    $self->{held} .= $bytes;
    my $is_set = _set_level($self->{stream}, $options->{level});
    @$self{ keys %$options } = values %$options if $is_set;
    return _count($self, '', length $bytes, $is_set ? Z_OK : Z_STREAM_ERROR);
}

# These only tune how hard the compressor searches, which the level decides here.
sub Compress::Raw::Zlib::deflateStream::deflateTune {Z_OK}

sub Compress::Raw::Zlib::inflateStream::inflate {
    my $self = $_[0];
    my ($input, $output) = map { Compress::Raw::Buffers::reference($_, 'inflate') } @_[ 1, 2 ];
    Compress::Raw::Buffers::check_consumable($self, $input, 'Compress::Raw::Zlib::Inflate::inflate');
    my $limit = $self->{flags} & FLAG_LIMIT_OUTPUT && $self->{bufsize};
    (my ($status, $bytes, $used), $self->{msg})
        = _inflate($self->{stream}, Compress::Raw::Buffers::bytes($input, 'Compress::Raw::Zlib::Inflate::inflate'), $limit);
    Compress::Raw::Buffers::deliver($self, $output, $bytes, 'inflate');
    substr $$input, 0, $used, '' if $self->{consumes} && $used;
    $self->{last_count} = length $bytes;
    return _count($self, $bytes, $used, $status);
}

# A full flush ends in an empty stored block, after which the data is a raw stream of its own.
sub Compress::Raw::Zlib::inflateStream::inflateSync {
    my ($self, $input) = ($_[0], Compress::Raw::Buffers::reference($_[1], 'inflateSync'));
    my $bytes = $self->{held} . Compress::Raw::Buffers::bytes($input, 'Compress::Raw::Zlib::Inflate::Sync');
    my $at    = index $bytes, "\0\0\xFF\xFF";
    ($self->{held}, $$input) = $at < 0 ? (substr($bytes, -3), '') : ('', substr $bytes, $at + 4);
    $self->{stream} = _new_inflater(-15, '') if $at >= 0;
    return $statuses[ $self->{status} = $at < 0 ? Z_DATA_ERROR : Z_OK ];
}

sub Compress::Raw::Zlib::inflateStream::get_Append { !!$_[0]{appends} }
sub Compress::Raw::Zlib::inflateStream::set_Append { (my $was, $_[0]{appends}) = (!!$_[0]{appends}, $_[1]); $was }

1;
