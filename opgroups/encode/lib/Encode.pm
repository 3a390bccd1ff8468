package Encode;

use strict;
use opgroup 'encode';
use Exporter 'import';
require Encode::Encoding;
require XSLoader;
XSLoader::load('Encode');

use constant {
    DIE_ON_ERR => 1, WARN_ON_ERR => 2, RETURN_ON_ERR => 4, LEAVE_SRC => 8, ONLY_PRAGMA_WARNINGS => 0x10, PERLQQ => 0x100,
    HTMLCREF => 0x200, XMLCREF => 0x400, STOP_AT_PARTIAL => 0x800, FB_DEFAULT => 0, FB_CROAK => 1, FB_QUIET => 4, FB_WARN => 6,
    FB_PERLQQ => 0x108, FB_HTMLCREF => 0x208, FB_XMLCREF => 0x408, DEBUG => !!0,
};

our $VERSION = '3.24';
our @ISA     = 'Exporter';
our @EXPORT  = qw(decode decode_utf8 encode encode_utf8 str2bytes bytes2str encodings find_encoding find_mime_encoding
    clone_encoding);
my @fallbacks = qw(FB_DEFAULT FB_CROAK FB_QUIET FB_WARN FB_PERLQQ FB_HTMLCREF FB_XMLCREF);
my @flags     = qw(DIE_ON_ERR WARN_ON_ERR RETURN_ON_ERR LEAVE_SRC PERLQQ HTMLCREF XMLCREF STOP_AT_PARTIAL);
our @EXPORT_OK   = (qw(_utf8_off _utf8_on define_encoding from_to is_utf8 perlio_ok resolve_alias), @flags, @fallbacks);
our %EXPORT_TAGS = (all => [ @EXPORT, @EXPORT_OK ], default => \@EXPORT, fallbacks => \@fallbacks, fallback_all => [ @fallbacks, @flags ]);

# The objects that exist, by name; and by each name that has been asked for, what it gave.
our (%Encoding, %_found);

# These are written in Perl, and come from the machine's library.
our %ExtModule = (
    'UTF-7' => 'Encode::Unicode::UTF7', gsm0338 => 'Encode::GSM0338',
    'MIME-Header-ISO_2022_JP' => 'Encode::MIME::Header::ISO_2022_JP',
    map({ $_ => 'Encode::MIME::Header' } qw(MIME-Header MIME-B MIME-Q)),
    map({ $_ => 'Encode::JP::JIS7' } qw(7bit-jis iso-2022-jp iso-2022-jp-1)),
);

my %index_of;
@index_of{ _native_names() } = 0 .. 999;
_native($_) for qw(utf8 utf-8-strict ascii iso-8859-1);

sub _native {
    my ($name) = @_;
    my $index = $index_of{$name} // return undef;
    my $class = $index < 2 ? 'Encode::utf8' : $name =~ /\AU/ ? 'Encode::Unicode' : 'Encode::XS';
    return $Encoding{$name} = bless { Name => $name, _index => $index, $index == 1 ? (strict_utf8 => 1) : () }, $class;
}

sub _defined {
    my ($name) = @_;
    builtin::load_module($ExtModule{$name}) if !$Encoding{$name} && $ExtModule{$name};
    return $Encoding{$name} // _native($name);
}

sub encodings {
    my (undef, @modules) = @_;
    my %names = (%Encoding, @modules ? %index_of : (), @modules && $modules[0] eq ':all' ? %ExtModule : ());
    return sort { lc $a cmp lc $b } grep { $_ ne 'Guess' } keys %names;
}

sub find_encoding ($;$) { _find($_[0]) }
sub getEncoding         { _find($_[1]) }

sub _find {
    my ($name) = @_;
    return $name if !defined $name || ref $name && $name->can('renew');
    return $_found{$name} if $_found{$name};
    my $tidy  = $name =~ s/\s+//gr;
    my $found = $tidy eq 'UTF-8' && !@Encode::Alias::Alias ? $Encoding{'utf-8-strict'} : _defined($tidy) // _defined(lc $tidy);
    $found //= do { require Encode::Alias; Encode::Alias::find_alias(__PACKAGE__, $tidy) };
    return $found ? $_found{$name} = $found : ();
}

sub _require_encoding {
    my (undef, $name) = @_;
    return _find($name) // do {
        require Carp;
        Carp::croak(defined $name ? "Unknown encoding '$name'" : 'Encoding name should not be undef');
    };
}

sub find_mime_encoding ($;$) {
    my $encoding = _find($_[0]);
    return $encoding && lc($encoding->mime_name // '') eq lc $_[0] && $encoding->name ne 'utf8' ? $encoding : ();
}

sub define_encoding {
    my ($object, $name, @aliases) = @_;
    $Encoding{$name} = $object;
    %_found = ();
    define_alias($_ => $object) for lc $name ne $name ? lc $name : (), @aliases;
    return $object;
}

sub define_alias { require Encode::Alias; goto &Encode::Alias::define_alias }

sub resolve_alias ($)  { (_find($_[0]) // return)->name }
sub clone_encoding ($) { my $object = _find($_[0]) // return; bless {%$object}, ref $object }
sub perlio_ok          { my $object = _find($_[0]); $object && $object->can('perlio_ok') ? $object->perlio_ok : 0 }

sub from_to ($$$;$) {
    my (undef, $from, $to, $check) = @_;
    ($from, $to) = map { Encode->_require_encoding($_) } $from, $to;
    my $text = $from->decode($_[0] // return undef);
    $_[0] = $to->encode($text, $check // 0);
    return $check && !ref $check && !($check & LEAVE_SRC) && length $text ? undef : length $_[0];
}

*str2bytes = \&encode;
*bytes2str = \&decode;

@Encode::XS::ISA   = 'Encode::Encoding';
@Encode::utf8::ISA = @Encode::Unicode::ISA = 'Encode::XS';

1;
