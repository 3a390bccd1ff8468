# Quoted-printable text whose blanks and escapes fall on each column around the end of a line.
use v5.36;
use Digest::MD5 'md5_hex';
use MIME::QuotedPrint;

for my $tail ('', "\n", " \n", "  x\n", "\xe9\n", "=\t", ' ' x 90 . 'x') {
    my @texts = map { 'a' x $_ . $tail } 70 .. 78, 148 .. 153;
    say join ' ', map { substr md5_hex(@$_), 0, 8 } [ map { encode_qp $_ } @texts ], [ map { encode_qp $_, "\r\n", 1 } @texts ],
        [ map { encode_qp $_, '' } @texts ], [ map { decode_qp encode_qp $_ } @texts ];
}
say decode_qp "a=41=4=zz==41 \nb=\nc=";
