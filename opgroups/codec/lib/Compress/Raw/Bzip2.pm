package Compress::Raw::Bzip2;

use strict;
use opgroup 'codec';
use Exporter 'import';
require Compress::Raw::Buffers;
require Scalar::Util;
require XSLoader;
XSLoader::load('Compress::Raw::Bzip2');

our $VERSION    = '2.218';
our $XS_VERSION = $VERSION;
our @ISA        = 'Exporter';

my %constants;

BEGIN {
    %constants = (
        BZ_RUN => 0, BZ_FLUSH => 1, BZ_FINISH => 2, BZ_OK => 0, BZ_RUN_OK => 1, BZ_FLUSH_OK => 2, BZ_FINISH_OK => 3,
        BZ_STREAM_END => 4, BZ_SEQUENCE_ERROR => -1, BZ_PARAM_ERROR => -2, BZ_MEM_ERROR => -3, BZ_DATA_ERROR => -4,
        BZ_DATA_ERROR_MAGIC => -5, BZ_IO_ERROR => -6, BZ_UNEXPECTED_EOF => -7, BZ_OUTBUFF_FULL => -8, BZ_CONFIG_ERROR => -9,
    );
}
use constant \%constants;
our @EXPORT = keys %constants;

my @messages = ('', 'Run Ok', 'Flush Ok', 'Finish Ok', 'Stream End', 'Config Error', 'Output Buffer Full', 'Unexpected EOF',
    'IO Error', 'Data Error Magic', 'Data Error', 'Memory Error', 'Param Error', 'Sequence Error');
my @statuses = map { Scalar::Util::dualvar($_, $messages[$_]) } 0 .. 4, -9 .. -1;

sub bzlibversion {'1.0.8, 13-Jul-2019'}

sub _open {
    my ($class, $stream, %self) = @_;
    my $self = ref $stream ? bless { %self, stream => $stream, plain => 0, packed => 0, status => 0, last_count => 0 }, $class : undef;
    return wantarray ? ($self, $statuses[ $self ? BZ_OK : $stream ]) : $self;
}

sub new {
    my ($class, $appends, $block_size, $work_factor) = @_;
    return _open($class, _new_stream($block_size // 1, $work_factor // 0), appends => $appends // 1);
}

sub Compress::Raw::Bunzip2::new {
    my ($class, $appends, $consumes, undef, undef, $limits) = @_;
    return _open($class, _new_stream(), appends => $appends // 1, consumes => $limits || ($consumes // 1), limits => $limits);
}

sub _compress {
    my ($self, $input, $output, $action, $user) = @_;
    my ($status, $bytes, $used) = _run($self->{stream}, $input, $action);
    Compress::Raw::Buffers::deliver($self, $output, $bytes, $user);
    $self->{plain}  += $used;
    $self->{packed} += length $bytes;
    return $statuses[$status];
}

sub bzdeflate {
    my $input = Compress::Raw::Buffers::bytes(Compress::Raw::Buffers::reference($_[1], 'deflate'), 'Compress::Raw::Bzip2::bzdeflate');
    return _compress($_[0], $input, Compress::Raw::Buffers::reference($_[2], 'deflate'), BZ_RUN, 'deflate');
}

sub bzflush { _compress($_[0], '', Compress::Raw::Buffers::reference($_[1], 'close'), BZ_FLUSH,  'close') }
sub bzclose { _compress($_[0], '', Compress::Raw::Buffers::reference($_[1], 'close'), BZ_FINISH, 'close') }

sub Compress::Raw::Bunzip2::bzinflate {
    my $self = $_[0];
    my ($input, $output) = map { Compress::Raw::Buffers::reference($_, 'bzinflate') } @_[ 1, 2 ];
    Compress::Raw::Buffers::check_consumable($self, $input);
    my ($status, $bytes, $used)
        = _run($self->{stream}, Compress::Raw::Buffers::bytes($input, 'Compress::Raw::Bzip2::bzinflate'), BZ_RUN, $self->{limits});
    Compress::Raw::Buffers::deliver($self, $output, $bytes, 'bzinflate');
    substr $$input, 0, $used, '' if $self->{consumes} && $used;
    $self->{packed} += $used;
    $self->{plain}  += $self->{last_count} = length $bytes;
    return $statuses[ $self->{status} = $status ];
}

sub compressedBytes   { $_[0]{packed} }
sub uncompressedBytes { $_[0]{plain} }
sub total_in_lo32     { $_[0]{plain} & 0xFFFF_FFFF }
sub total_out_lo32    { $_[0]{packed} & 0xFFFF_FFFF }
sub STORABLE_freeze   { Compress::Raw::Buffers::croak('Cannot freeze ' . ref($_[0]) . " object\n") }

sub Compress::Raw::Bunzip2::status       { $_[0]{status} }
sub Compress::Raw::Bunzip2::inflateCount { $_[0]{last_count} }
*Compress::Raw::Bunzip2::compressedBytes   = \&compressedBytes;
*Compress::Raw::Bunzip2::uncompressedBytes = \&uncompressedBytes;
*Compress::Raw::Bunzip2::total_in_lo32     = \&total_out_lo32;
*Compress::Raw::Bunzip2::total_out_lo32    = \&total_in_lo32;
*Compress::Raw::Bunzip2::STORABLE_freeze   = \&STORABLE_freeze;

1;
