use strict; use warnings;
use MIME::Base64 qw(encode_base64 decode_base64 encode_base64url decode_base64url encoded_base64_length decoded_base64_length);
use MIME::QuotedPrint; use Digest::MD5 qw(md5 md5_hex md5_base64); use Digest::SHA;
sub show { print join('|', map { s/([^ -~])/sprintf '<%X>', ord $1/ger } @_), "\n" }
my $bytes = join '', map chr, 0 .. 255;
show(encode_base64($_), encode_base64($_, ''), encode_base64url($_), encoded_base64_length($_)) for '', 'a', "\xfb\xff", 'x' x 57, 'x' x 58;
show(map { (decode_base64($_), decoded_base64_length($_)) } 'YQ', "Y W\nJj!", 'YQ==YQ==', 'Y', 'YWJjZ'), show(decode_base64url('-_8'));
show(encode_qp($_), encode_qp($_, "\r\n", 1), encode_qp($_, ''), decode_qp(encode_qp($_)) eq $_)
    for '', "a=b \t\nc \xe9 ", 'x' x 76 . "\n", 'x' x 77 . "\n", 'x' x 74 . "\xe9y\n", 'x' x 73 . "\xe9\n", 'x' x 150, "a\r\n\n";
show(decode_qp("a=3d=\r\nb =  \nc \t\r\n=zz=4 "), eval { encode_base64("\x{100}") } // $@ =~ s/ at .*//sr);
show(md5_hex(''), md5_base64('a', 'b'), unpack('H*', md5($bytes)), Digest::MD5->new->add('a')->clone->add('b')->b64digest);
my @context = Digest::MD5->new->add($bytes, 'tail')->context;
show(@context, Digest::MD5->new->context(@context)->add('more')->hexdigest eq md5_hex($bytes, 'tailmore'));
open my $file, '>:raw', 'data' or die; print $file "a\r\n01\r1"; close $file;
open $file, '<', 'data' or die; open NAMED, '<', 'data' or die;
show(Digest::MD5->new->addfile($file)->hexdigest, Digest::MD5->new->addfile(*NAMED)->hexdigest, map { Digest::SHA->new->addfile('data', $_)->hexdigest } qw(b U 0));
for my $algorithm (1, 224, 256, 384, 512, 512224, 512256) {
    my ($hex, $hmac) = map { Digest::SHA->can($_) } "sha${algorithm}_hex", "hmac_sha${algorithm}_base64";
    my $sha = Digest::SHA->new("SHA-$algorithm")->add_bits('101')->add($bytes)->add_bits("\xf0", 6);
    show($sha->algorithm, $sha->hashsize, md5_hex(map { $hex->('y' x $_) } 0 .. 260), $hmac->('da', 'ta', 'key'), $hmac->('data', $bytes),
        Digest::SHA->putstate($sha->getstate)->b64digest, $sha->b64digest, $sha->hexdigest eq $hex->());
}
print Digest::SHA->new(256)->add('abc')->getstate, Digest::SHA->new(7) // 'none', "\n";
