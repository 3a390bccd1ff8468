//! One call of a built-in module's sub: two bytes choose it, and each later byte an argument. After a zero, the rest of
//! the input is one more.

use crate::sealed::Driver;
use std::cell::RefCell;

const DRIVER: &str = r#"
use warnings;
my @modules = qw(
    B Clone Compress::Raw::Bzip2 Compress::Raw::Zlib Data::Dumper Digest::MD5 Digest::SHA Encode Hash::Util List::Util
    MIME::Base64 MIME::QuotedPrint Params::Util Scalar::Util Storable Sub::Util Tie::Hash::NamedCapture
    Unicode::Normalize builtin charnames mro re utf8 version
);
eval "require $_" or die $@ for @modules;
sub subs_under { map { /::$/ ? subs_under("$_[0]$_") : defined &{"$_[0]$_"} ? \&{"$_[0]$_"} : () } keys %{ $_[0] } }
my @subs = (
    map(subs_under("${_}::"), @modules, 'UNIVERSAL'),
    map \&{"CORE::$_"}, qw(chr hex index join lc length oct ord quotemeta reverse rindex splice substr uc ucfirst vec),
);
my @makers = map { eval "sub { $_ }" } split /\n/, <<'END';
undef
''
0
1
-1
2.5
256
2**62
~0
-2**63
9**9**9
-sin 9**9**9
"\x{100}\x{D800}\x{110000}\x{7FFFFFFFFFFF}"
"\xff\xc3"
'UTF-16LE'
'shiftjis'
'utf8'
'Plain'
v1.2
*{ \do { local *GLOB } }
\do { local *GLOB }
\my $variable
\1
[]
[1, undef, [2]]
+{ key => 1 }
sub { @_ }
sub { die }
qr/(?<name>a)/
bless [], 'Plain'
B::svref_2object(sub { 1 })
B::svref_2object(\1)
Compress::Raw::Bunzip2->new
scalar Compress::Raw::Zlib::Deflate->new
scalar Compress::Raw::Zlib::Inflate->new
Digest::MD5->new
Digest::SHA->new(256)
Encode::find_encoding('euc-jp')
version->new('1.2.3')
END
sub {
    my ($number, $choices, @text) = unpack 'v Z* a*', shift;
    my $sub = $subs[$number % @subs];
    my @args = map { $_ > 200 ? @text : $makers[$_ % @makers]->() } unpack 'C6', $choices;
    my @results = eval { &$sub(@args, grep length, @text) };
    utf8::decode($text[0]);
    my $result = &$sub(@args, @text);
}
"#;

pub fn run(input: &[u8]) {
    thread_local!(static SUB: RefCell<Driver> = RefCell::new(Driver::new(DRIVER)));
    SUB.with_borrow_mut(|sub| sub.call([input]));
}

pub fn seeds() -> Vec<Vec<u8>> {
    (0..1000_u16).map(|number| [&number.to_le_bytes()[..], &[1 + (number % 40) as u8], b"\0text"].concat()).collect()
}
