package Encode::Alias;

# The other names of encodings: those that a program defines, and then the usual ones.

use strict;
use Exporter 'import';
require Encode;

our $VERSION = '2.25';
our @EXPORT  = qw(define_alias find_alias);

# Pairs of a name, pattern or sub and what it leads to, newest first.
our @Alias;

my @latin = (undef, 1 .. 4, 9, 10, 13 .. 16);
my %windows = (latin1 => 1252, latin2 => 1250, cyrillic => 1251, greek => 1253, turkish => 1254, hebrew => 1255, arabic => 1256,
    baltic => 1257, vietnamese => 1258);

# Each is in lower case, with nothing but letters and digits.
my %usual = (
    (map { $_ => 'ascii' } qw(usascii ascii c 646 ansix341968 iso646us iso646)), utf8 => 'utf-8-strict', utf8strict => 'utf-8-strict',
    utf7 => 'UTF-7', unicode11utf7 => 'UTF-7', ucs2 => 'UCS-2BE', ucs2be => 'UCS-2BE', iso106461 => 'UCS-2BE', ucs2le => 'UCS-2LE',
    cyrillic => 'iso-8859-5', arabic => 'iso-8859-6', greek => 'iso-8859-7', hebrew => 'iso-8859-8', iso88598i => 'iso-8859-8',
    thai => 'iso-8859-11', tis620 => 'iso-8859-11', koi8r => 'koi8-r', koi8u => 'koi8-u',
    (map { $_ => 'MacRoman' } qw(macroman macintosh xmacroman)), maccyrillic => 'MacCyrillic', xmaccyrillic => 'MacCyrillic',
    (map { $_ => 'shiftjis' } qw(shiftjis sjis xsjis)), windows31j => 'cp932', (map { $_ => 'euc-jp' } qw(eucjp xeucjp ujis)),
    jis => '7bit-jis', iso2022jp => 'iso-2022-jp', euckr => 'euc-kr', (map { $_ => 'cp949' } qw(uhc xwindows949 ksc56011987)),
    euccn => 'euc-cn', gb2312 => 'euc-cn', gb231280 => 'euc-cn', gbk => 'cp936', big5hkscs => 'big5-hkscs', hkscsbig5 => 'big5-hkscs',
    (map { $_ => 'big5-eten' } qw(big5 big5eten big5et tcabig5)), mimeheader => 'MIME-Header', mimeb => 'MIME-B', mimeq => 'MIME-Q',
);

sub _usual {
    local $_ = lc($_[0]) =~ tr/a-z0-9//cdr;
    return $usual{$_}
        // ( /\A(?:iso)?8859(\d+?)(?:19[89]\d)?\z/          ? "iso-8859-$1"
            : /\A(?:iso)?l(?:atin)?(\d+)\z/                 ? $latin[$1] && "iso-8859-$latin[$1]"
            : /\Autf(16|32)([bl]e)?\z/                      ? "UTF-$1" . uc($2 // '')
            : /\Aucs4([bl]e)?\z/                            ? 'UTF-32' . uc($1 // '')
            : /\A(?:x?cp|ibm|ms|(?:x?windows|win))0*(\d+)\z/ ? "cp$1"
            : /\Awin(\w+)\z/                                ? $windows{$1} && "cp$windows{$1}"
            :                                                 undef);
}

sub find_alias {
    my (undef, $name) = @_;
    for (my $at = 0; $at < @Alias; $at += 2) {
        my ($alias, $target) = @Alias[ $at, $at + 1 ];
        my $found
            = ref $alias eq 'CODE' ? $alias->($name)
            : ref $alias           ? _expand($target, $name, $alias)
            : lc $alias eq lc $name ? $target
            :                         undef;
        next if !defined $found || $found eq $name;
        return Encode::_find($found) // next;
    }
    my $usual = _usual($name) // _usual($name =~ s/\A(ja|ko|zh)_\w\w\.euc\z/'euc' . { qw(ja jp ko kr zh cn) }->{$1}/er =~ s/\A\w\w_\w\w\.//r) // return undef;
    return Encode::_defined($usual);
}

# The target of a pattern is written as a Perl string, which may use its groups.
sub _expand {
    my ($target, $name, $pattern) = @_;
    my @groups = $name =~ $pattern or return undef;
    return $target if ref $target;
    $target =~ s/\A\s*(["'])(.*)\1\s*\z/$2/s;
    $target =~ s{\$(\d)|\$\{(\d)\}}{$groups[ ($1 // $2) - 1 ] // ''}ge;
    return $target =~ s/\\([LU])(.*?)(?:\\E|\z)/$1 eq 'L' ? lc $2 : uc $2/ger;
}

sub define_alias {
    unshift @Alias, shift, shift while @_;
    %Encode::_found = ();
}

sub undef_aliases { @Alias = %Encode::_found = () }
sub init_aliases  { undef_aliases() }

1;
