use strict; use warnings; use Encode qw(:all);
$SIG{__WARN__} = sub { print 'warned: ', $_[0] =~ s/ at .*//sr, "\n" };
sub show { print join(' ', map { defined ? s/([^ -~])/sprintf '<%X>', ord $1/ger : 'undef' } @_), "\n" }
sub attempt { my @result = eval { $_[0]->() }; show($@ ? 'died: ' . $@ =~ s/ at .*//sr : @result) }
show(map { resolve_alias($_) // 'none' } qw(UTF-8 utf8 UTF8 utf_8 latin1 Latin-9  ISO-Latin-2  ISO_8859-15 ISO8859-1 US-ASCII ANSI_X3.4-1968 windows-1252 WinLatin1
    ibm437 utf16le UCS-2 ucs-4le Shift_JIS sjis EUC-JP GB2312 gbk big5 ks_c_5601-1987 macintosh KOI8-R en_US.UTF-8 nonesuch));
show(map { find_encoding($_)->mime_name } qw(utf8 latin1 cp1251 cp850 shiftjis UTF-16LE MacRoman));
show(find_mime_encoding('utf-8')->name, scalar find_mime_encoding('utf8'), ref find_encoding('UTF-8'), ref find_encoding('latin1'));
my $text = "a\x{e9}\x{20ac}\x{416}\x{6771}\x{ac00}\x{301c}\x{1f600}";
for my $name (qw(UTF-8 UTF-16 UTF-16LE UTF-32LE UCS-2BE ascii latin1 latin9 cp1252 koi8-r cp437 MacRoman shiftjis euc-kr cp936 big5)) {
    show($name, encode($name, $text), decode($name, encode($name, $text)));
}
show(map { (encode($_, "\x{6771}\x{301c}"), decode($_, "\xa1\xc1\xb0\xa1\xa1\xa4")) } qw(euc-jp cp949 euc-cn));
# Each single-byte set, as a sum of its characters.
for my $name (map("iso-8859-$_", 1 .. 11, 13 .. 16), map("cp$_", 874, 1250 .. 1258, 437, 737, 775, 850, 852, 855, 857, 858, 860 .. 863, 865, 866, 869), qw(koi8-r koi8-u MacRoman MacCyrillic)) {
    my $all = decode($name, join '', map chr, 128 .. 255);
    print "$name:", unpack('%32W*', $all), '/', unpack('%32C*', encode($name, $all)), ' ';
}
print "\n";
for my $check (FB_CROAK, FB_QUIET, FB_WARN, FB_PERLQQ, FB_HTMLCREF, FB_XMLCREF, FB_QUIET | STOP_AT_PARTIAL, PERLQQ | STOP_AT_PARTIAL, sub {"[@_]"}) {
    attempt(sub { my $s = "a\x{e9}\x{263a}b"; (encode('latin1', $s, $check), $s) });
    attempt(sub { my $s = "a\xe2\x82b\xffc\xe2\x82"; (decode('UTF-8', $s, $check), $s) });
    attempt(sub { my $s = "a\x81b"; (decode('cp1252', $s, $check), $s) });
}
show(decode($_, "\xed\xa0\x80 \xef\xbf\xbe \xf4\x90\x80\x80 \xc0\x80 \x80\x80 \xef\xb7\x90 \xef\xbf\xbd")) for 'UTF-8', 'utf8';
attempt(sub { no warnings; encode($_, "\x{d800}\x{fffe}") }) for 'UTF-8', 'utf8';
show(decode('UTF-16', "\xff\xfea\0"), decode('UTF-16', "\0a"), decode('UTF-32', "\0\0\xfe\xff\0\0\0a"), decode('shiftjis', "\xb1\x82"));
my $stream = find_encoding('UTF-16')->renew;
show($stream->encode('a'), $stream->encode('b'), encode('UTF-8', undef), decode_utf8("\xc3\xa9"), encode_utf8("\xe9"), is_utf8(decode('ascii', 'a')));
attempt($_) for sub { decode('UTF-8', "\x{100}") }, sub { encode('nonesuch', 'a') }, sub { my $s = "\xe9"; (from_to($s, 'latin1', 'UTF-8'), $s) },
    sub { my $s = "\xc3\xa9"; (_utf8_on($s), "$s", _utf8_off($s), $s) };
package Rot { our @ISA = 'Encode::Encoding'; __PACKAGE__->Define('Rot13', 'caesar'); sub encode { $_[1] =~ tr/a-z/n-za-m/r } }
Encode::define_alias(qr/\Amine-(\d+)\z/ => '"iso-8859-$1"');
show(encode('caesar', 'abc'), find_encoding('rot13')->name, resolve_alias('mine-5'));
