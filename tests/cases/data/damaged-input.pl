# Damaged input may be refused, but must never end the program.
use strict; use warnings; use Storable qw(freeze nfreeze thaw); use Encode qw(decode encode); use Compress::Raw::Zlib; use Compress::Raw::Bzip2;
use MIME::Base64; use MIME::QuotedPrint; use Config;
$SIG{__WARN__} = sub { };
srand 1;
sub damaged { my ($bytes) = @_; substr $bytes, rand length $bytes, 1, chr rand(rand 2 < 1 ? 40 : 256) for 0 .. rand 3; $bytes }
sub Hooked::STORABLE_freeze { 'text', [1] } sub Hooked::STORABLE_thaw { }
my @cells = (1, 'x' x 300);
my $data = [ \@cells, \$cells[1], { a => \1, "\x{100}" => undef }, bless({}, 'Hooked'), bless([], 'Plain'), qr/a/i, v1.2, 1.5, 2**40 ];
my @images = (freeze($data), nfreeze($data));
my $text = join ' ', map { chr(0x3040 + $_) . $_ } 1 .. 40;
my @encodings = qw(UTF-8 utf8 UTF-16 UTF-32LE UCS-2BE shiftjis euc-jp cp949 cp936 big5-hkscs cp1252);
my ($deflater, $bzip, $deflated, $bzipped) = (scalar Compress::Raw::Zlib::Deflate->new(AppendOutput => 1), scalar Compress::Raw::Bzip2->new, '', '');
$deflater->deflate($images[0], $deflated); $deflater->flush($deflated);
$bzip->bzdeflate($images[0], $bzipped); $bzip->bzclose($bzipped);
my $rounds = 0;
for (1 .. 1500) {
    # Perl's own Storable trusts the lengths in an image.
    eval { thaw damaged($images[ $_ % 2 ]) } if $Config{archname} =~ /prt/;
    my $encoding = $encodings[ $_ % @encodings ];
    eval { encode($encoding, decode($encoding, damaged(encode($encoding, $text)))) };
    Compress::Raw::Zlib::Inflate->new->inflate(my $input = damaged($deflated), my $output);
    Compress::Raw::Bunzip2->new->bzinflate($input = damaged($bzipped), $output) if $_ % 10 == 0;
    decode_base64(damaged(encode_base64($deflated))); decode_qp(damaged(encode_qp($deflated)));
    $rounds++;
}
print "$rounds rounds\n";
