package Unicode::Normalize;

use strict;
use warnings;
no warnings 'utf8';
use opgroup 'unicode';

require Exporter;
require XSLoader;

our $VERSION     = '1.32';
our @ISA         = ('Exporter');
our @EXPORT      = qw(NFC NFD NFKC NFKD);
our %EXPORT_TAGS = (
    normalize => [ @EXPORT, qw(normalize decompose reorder compose) ],
    check     => [qw(checkNFD checkNFKD checkNFC checkNFKC check)],
    fast      => [qw(FCD checkFCD FCC checkFCC composeContiguous)],
);
our @EXPORT_OK = (
    (map {@$_} values %EXPORT_TAGS),
    qw(getCanon getCompat getComposite getCombinClass isExclusion isSingleton isNonStDecomp isComp2nd isComp_Ex),
    qw(isNFD_NO isNFC_NO isNFC_MAYBE isNFKD_NO isNFKC_NO isNFKC_MAYBE splitOnLastStarter normalize_partial),
    qw(NFC_partial NFD_partial NFKC_partial NFKD_partial),
);
$EXPORT_TAGS{all} = \@EXPORT_OK;

XSLoader::load('Unicode::Normalize');

sub _codes { unpack 'W*', $_[0] }
sub _text  { my $text = pack 'W*', @_; utf8::upgrade($text); $text }

sub _changed {
    my ($form, $code) = @_;
    my $text = $form->(chr $code);
    return $text eq chr $code ? undef : $text;
}

sub getCanon ($)  { _changed(\&NFD,  $_[0]) }
sub getCompat ($) { _changed(\&NFKD, $_[0]) }

sub isNFD_NO ($)  { defined getCanon($_[0]) }
sub isNFKD_NO ($) { defined getCompat($_[0]) }
sub isNFC_NO ($)  { defined _changed(\&NFC,  $_[0]) }
sub isNFKC_NO ($) { defined _changed(\&NFKC, $_[0]) }
sub isComp_Ex ($) { isNFC_NO($_[0]) }

sub isSingleton ($)   { isComp_Ex($_[0]) && length(NFC(chr $_[0])) == 1 }
sub isNonStDecomp ($) { isComp_Ex($_[0]) && !isSingleton($_[0]) && getCombinClass(ord getCanon($_[0])) != 0 }
sub isExclusion ($)   { isComp_Ex($_[0]) && !isSingleton($_[0]) && !isNonStDecomp($_[0]) }

my %is_second;

sub isComp2nd ($) {
    if (!%is_second) {
        for my $code (0xC0 .. 0x33FF, 0xAC00 .. 0xAE4B, 0x10000 .. 0x16FFF) {
            my $parts = getCanon($code);
            $is_second{ ord substr $parts, -1 } = 1 if defined $parts && !isComp_Ex($code);
        }
    }
    return !!$is_second{ $_[0] };
}

sub isNFC_MAYBE ($)  { isComp2nd($_[0]) }
sub isNFKC_MAYBE ($) { isComp2nd($_[0]) }

sub decompose ($;$) {
    my ($text, $is_compatible) = @_;
    return join '', _text(), map { $is_compatible ? NFKD(chr) : NFD(chr) } _codes($text);
}

sub reorder ($) {
    my (@done, @marks);
    for my $code (_codes($_[0]), undef) {
        if (defined $code && getCombinClass($code)) {
            push @marks, $code;
            next;
        }
        push @done, (sort { getCombinClass($a) <=> getCombinClass($b) } splice @marks), $code // ();
    }
    return _text(@done);
}

sub _compose {
    my ($text, $only_neighbours) = @_;
    my (@done, $starter);
    for my $code (_codes($text)) {
        my $class      = getCombinClass($code);
        my $is_reached = defined $starter && ($starter == $#done || !$only_neighbours && getCombinClass($done[-1]) < $class);
        if ($is_reached and my $composite = getComposite($done[$starter], $code)) {
            $done[$starter] = $composite;
            next;
        }
        push @done, $code;
        $starter = $#done if !$class;
    }
    return _text(@done);
}

sub compose ($)           { _compose($_[0], 0) }
sub composeContiguous ($) { _compose($_[0], 1) }

sub FCD ($) { &checkFCD($_[0]) ? $_[0] : NFD($_[0]) }
sub FCC ($) { composeContiguous(NFD($_[0])) }

# The answer is undef where a quick check would have to say "maybe".
sub _check_composed {
    my ($text, $is_excluded) = @_;
    my @codes = _codes($text);
    return !!0 if reorder($text) ne $text || grep { $is_excluded->($_) } @codes;
    return (grep { $_ >= 0x300 && isComp2nd($_) } @codes) ? undef : !!1;
}

sub checkNFD ($)  { NFD($_[0]) eq $_[0] }
sub checkNFKD ($) { NFKD($_[0]) eq $_[0] }
sub checkNFC ($)  { _check_composed($_[0], \&isNFC_NO) }
sub checkNFKC ($) { _check_composed($_[0], \&isNFKC_NO) }
sub checkFCD ($)  { decompose($_[0]) eq NFD($_[0]) }
sub checkFCC ($)  { checkFCD($_[0]) && checkNFC($_[0]) }

sub _sub_for {
    my ($prefix, $form, $caller) = @_;
    return __PACKAGE__->can($prefix . ($2 // "NF$1")) if $form =~ /\A(?:(?:NF)?(K?[CD])|(FC[CD]))\z/;
    require Carp;
    Carp::croak("Unicode::Normalize::$caller: invalid form name: $form");
}

sub normalize ($$) { _sub_for('',      $_[0], 'normalize')->($_[1]) }
sub check ($$)     { _sub_for('check', $_[0], 'check')->($_[1]) }

sub splitOnLastStarter {
    my @codes = _codes($_[0]);
    my $at    = $#codes;
    $at-- while $at > 0 && getCombinClass($codes[$at]);
    return _text(@codes[ 0 .. $at - 1 ]), _text(@codes ? @codes[ $at .. $#codes ] : ());
}

sub normalize_partial ($$) {
    (my $done, $_[1]) = splitOnLastStarter(normalize($_[0], $_[1]));
    return $done;
}

sub NFD_partial ($)  { normalize_partial('NFD',  $_[0]) }
sub NFC_partial ($)  { normalize_partial('NFC',  $_[0]) }
sub NFKD_partial ($) { normalize_partial('NFKD', $_[0]) }
sub NFKC_partial ($) { normalize_partial('NFKC', $_[0]) }

1;
