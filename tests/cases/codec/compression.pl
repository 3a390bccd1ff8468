use strict; use warnings; use Compress::Raw::Zlib; use Compress::Raw::Bzip2;
my $text = join ' ', map { $_ * $_ % 1009 } 1 .. 40_000;
print join(' ', crc32('abc'), crc32('c', crc32('ab')), crc32('xabc', undef, 1), adler32(\'abc'),
    Compress::Raw::Zlib::crc32_combine(crc32('a'), crc32('bc'), 2), Compress::Raw::Zlib::adler32_combine(adler32('a'), adler32('bc'), 2)), "\n";
for my $options ([], [ WindowBits => -15 ], [ -WindowBits => WANT_GZIP ], [ Dictionary => '1 4 9 16' ], [ WindowBits => -12, Dictionary => '1 4 9' ]) {
    my ($deflater, $status) = Compress::Raw::Zlib::Deflate->new(@$options, AppendOutput => 1, CRC32 => 1, Level => 9);
    $deflater->deflate(substr($text, 0, 999), my $packed);
    $deflater->deflateParams(Level => 1);
    $deflater->deflate(\substr($text, 999), \$packed);
    print join(',', 0 + $status, "$status", 0 + $deflater->flush($packed), $deflater->crc32, $deflater->total_in, $deflater->total_out == length $packed), ' ';
    for my $limits (0, 1) {
        my $inflater = Compress::Raw::Zlib::Inflate->new({ @$options, LimitOutput => $limits, ADLER32 => 1 });
        my ($input, $all, $calls) = ("${packed}rest", '');
        do { $status = $inflater->inflate($input, my $piece); $all .= $piece; $calls++ } while $status == Z_OK || $status == Z_BUF_ERROR;
        print join(',', $status, $all eq $text, $input, $calls > 1, $inflater->adler32, $inflater->total_out), ' ';
    }
    print "\n";
}
my $inflater = Compress::Raw::Zlib::Inflate->new(WindowBits => WANT_GZIP_OR_ZLIB, ConsumeInput => 0);
print $inflater->inflate(pack('H*', '1f8b08000000000000034b4c4a0600c241243503000000'), my $out), " $out\n";
$inflater->inflateReset;
print $inflater->inflate('not compressed', $out), ': ', $inflater->msg, "\n";
print join(',', map { $_ // 'undef' } Compress::Raw::Zlib::Deflate->new(Level => 12)), "\n";
my $deflater = Compress::Raw::Zlib::Deflate->new(AppendOutput => 1);
my $packed; $deflater->deflate('lost', $packed); $deflater->flush($packed, Z_FULL_FLUSH); $deflater->deflate('found', $packed); $deflater->flush($packed, Z_SYNC_FLUSH);
$inflater = Compress::Raw::Zlib::Inflate->new;
$inflater->inflate(my $head = substr($packed, 0, 2, ''), $out);
print 0 + $inflater->inflateSync($packed), 0 + $inflater->inflate($packed, $out), " $out\n";
eval { $_->() } // print $@ =~ s/ at .*//sr, "\n" for sub { $inflater->inflate('fixed', $out) }, sub { $deflater->deflate([], $out) }, sub { crc32("\x{100}") };

my $bzip = Compress::Raw::Bzip2->new;
$packed = '';
print join(',', $bzip->bzdeflate($text, $packed), $bzip->bzflush($packed), $bzip->bzclose($packed), crc32($packed), $bzip->uncompressedBytes), "\n";
for my $limits (0, 1) {
    my ($bunzip, $status) = Compress::Raw::Bunzip2->new(1, 1, 0, 0, $limits);
    my ($input, $all) = "${packed}rest";
    $status = $bunzip->bzinflate($input, $all) while $status == BZ_OK;
    print join(',', $status, $all eq $text, $input, $bunzip->compressedBytes), "\n";
}
print Compress::Raw::Bunzip2->new->bzinflate(my $junk = 'junk', $out), ' ', (Compress::Raw::Bzip2->new(1, 10))[1], "\n";
