# Properties, names, boundaries, extended classes and normalization.
use strict;
use warnings;
use utf8;
use charnames ':full', ':short', ':alias' => { smile => 'WHITE SMILING FACE' };
use Unicode::Normalize qw(NFC NFD NFKD compose reorder checkNFC);
binmode STDOUT, ':utf8';

sub InVowels { "61\n65\n+utf8::InGreek\n-3B2\n" }

my $text = "aZ7 é\N{GREEK SMALL LETTER ALPHA}\N{greek:beta}Ж٣\N{smile}漢";
for my $property (qw(Lu Greek Script=Cyrl IsHan InArabic So Nd Bidi_Class=AN Alphabetic=N InVowels ^L ea=W)) {
    print "$property: ", $text =~ /\p{$property}/g, "\n";
}
print $text =~ /(?[ \p{L} & ![a-z] - \p{Greek} + \d ])/g, "\n";
print "late\n" if 'q' =~ /\p{IsLate}/;
sub IsLate {'71'}

print join('|', split /\b{wb}/, "Don't  pay 3.50, ok?"), "\n";
print join('|', split /\b{sb}/, 'One. Two? Three'), "\n";
print join(' ', map { /^(*sr:\w+)$/ ? 'run' : 'mixed' } 'paypal', "p\N{CYRILLIC SMALL LETTER A}ypal", '漢かな', 'a1٣'), "\n";

print join('; ', map { charnames::viacode($_) } 10, 0x263A, 'U+AC00'), "\n";
print join(' ', map { charnames::vianame($_) // 'none' } 'NBSP', 'DIGIT ONE', 'digit one', 'smile', '-A'), "\n";
print join(' ', map { sprintf '%vX', $_ } NFD('é한'), NFC("e\x{301}"), NFKD('ﬁ²'), compose(reorder("a\x{301}\x{323}"))), "\n";
print checkNFC('é') ? "composed\n" : "not composed\n";

'abc' =~ /b/;
print defined ${^MATCH} ? "set\n" : "unset\n";
'abc' =~ /(?<it>b)/p;
print "${^PREMATCH}-${^MATCH}-${^POSTMATCH} ", ref tied %+, "\n";

print join(' ', map { length } "\x{915}\x{94D}\x{937}\x{93F}\x{600}1\r\n\x{1F468}\x{200D}\x{1F469}e\x{301}" =~ /\X/g), "\n";

# A key keeps the UTF-8 flag that gives it Unicode's rules.
my %count = ('été' => 1);
$count{$_}++ for 'naïve';
print join(' ', map { uc } sort keys %count), "\n";
printf "%vX\n", uc "\x{3B1}\x{345}\x{301}";
