package Params::Util;

# Each test gives back its argument, or undef if that is not what it asks for.

use strict;
use Exporter 'import';
use Scalar::Util qw(blessed looks_like_number reftype);
require overload;

our $VERSION   = '1.102';
our @EXPORT_OK = qw(
    _STRING _IDENTIFIER _CLASS _CLASSISA _CLASSDOES _SUBCLASS _DRIVER _NUMBER _POSINT _NONNEGINT _SCALAR _SCALAR0 _ARRAY _ARRAY0
    _ARRAYLIKE _HASH _HASH0 _HASHLIKE _CODE _CODELIKE _INVOCANT _REGEX _INSTANCE _INSTANCEDOES _SET _SET0 _HANDLE
);
our %EXPORT_TAGS = (ALL => \@EXPORT_OK);

sub _text_like { my ($text, $pattern) = @_; defined $text && !ref $text && $text =~ $pattern ? $text : undef }
sub _acts_as   { (reftype($_[0]) // '') eq $_[1] || blessed($_[0]) && overload::Method($_[0], $_[2]) ? $_[0] : undef }

sub _STRING ($)     { _text_like($_[0], qr/./s) }
sub _IDENTIFIER ($) { _text_like($_[0], qr/\A[^\W\d]\w*\z/) }
sub _CLASS ($)      { _text_like($_[0], qr/\A[^\W\d]\w*(?:::\w+)*\z/) }
sub _POSINT ($)     { _text_like($_[0], qr/\A[1-9]\d*$/) }
sub _NONNEGINT ($)  { _text_like($_[0], qr/\A(?:0|[1-9]\d*)$/) }
sub _NUMBER ($)     { !ref $_[0] && looks_like_number($_[0]) ? $_[0] : undef }

sub _CLASSISA ($$)  { _CLASS($_[0]) && $_[0]->isa($_[1])  ? $_[0] : undef }
sub _CLASSDOES ($$) { _CLASS($_[0]) && $_[0]->DOES($_[1]) ? $_[0] : undef }
sub _SUBCLASS ($$)  { &_CLASSISA && $_[0] ne $_[1]        ? $_[0] : undef }
sub _DRIVER ($$)    { my ($class, $base) = @_; _CLASS($class) && eval { builtin::load_module($class) } ? _SUBCLASS($class, $base) : undef }

sub _SCALAR0 ($) { ref $_[0] eq 'SCALAR'          ? $_[0] : undef }
sub _SCALAR ($)  { &_SCALAR0 && length ${ $_[0] } ? $_[0] : undef }
sub _ARRAY0 ($)  { ref $_[0] eq 'ARRAY'           ? $_[0] : undef }
sub _ARRAY ($)   { &_ARRAY0 && @{ $_[0] }         ? $_[0] : undef }
sub _HASH0 ($)   { ref $_[0] eq 'HASH'            ? $_[0] : undef }
sub _HASH ($)    { &_HASH0 && %{ $_[0] }          ? $_[0] : undef }
sub _CODE ($)    { ref $_[0] eq 'CODE'            ? $_[0] : undef }
sub _REGEX ($)   { ref $_[0] eq 'Regexp'          ? $_[0] : undef }

sub _ARRAYLIKE ($) { _acts_as($_[0], 'ARRAY', '@{}') }
sub _HASHLIKE ($)  { _acts_as($_[0], 'HASH',  '%{}') }
sub _CODELIKE ($)  { _acts_as($_[0], 'CODE',  '&{}') }

sub _INVOCANT ($)      { defined blessed($_[0]) || _CLASS($_[0])         ? $_[0] : undef }
sub _INSTANCE ($$)     { defined blessed($_[0]) && $_[0]->isa($_[1])  ? $_[0] : undef }
sub _INSTANCEDOES ($$) { defined blessed($_[0]) && $_[0]->DOES($_[1]) ? $_[0] : undef }

sub _SET0 ($$) { my ($set, $class) = @_; _ARRAY0($set) && !grep({ !defined _INSTANCE($_, $class) } @$set) ? $set : undef }
sub _SET ($$)  { _ARRAY($_[0]) && &_SET0 }

sub _HANDLE ($) {
    my ($handle) = @_;
    return $handle if ref $handle eq 'GLOB';
    return defined blessed($handle) && (grep { $handle->isa($_) } qw(IO::Handle Tie::Handle IO::Scalar IO::String)) ? $handle : undef;
}

1;
