package B::Deparse;

use strict;
use opgroup 'inspect';
use B ();
require XSLoader;

our $VERSION = '1.85';

XSLoader::load('B::Deparse');

sub _check_options { die "B::Deparse has no option $_\n" for grep { index($_, '-s') != 0 && $_ ne '-q' } @_ }

sub new {
    my ($class, @options) = @_;
    _check_options(@options);
    return bless {}, $class;
}

sub compile {
    _check_options(@_);
    return sub { utf8::encode(my $text = _text(undef)); print STDOUT $text };
}

# The text always states the pragmas that it needs, so it holds under any.
sub ambient_pragmas { }

sub coderef2text {
    my (undef, $code) = @_;
    (builtin::reftype($code) // '') eq 'CODE' or do { require Carp; Carp::croak('Usage: ->coderef2text(CODEREF)') };
    my $flags = B::svref_2object($code)->CvFLAGS;
    if ($flags & B::CVf_CONST()) {
        my @values = map { !defined ? 'undef' : ref ? die("B::Deparse cannot show a constant reference\n") : builtin::created_as_number($_) ? $_ : B::perlstring($_) } $code->();
        return '() { ' . join(', ', @values) . ' }';
    }
    return _text($code) if defined &$code && !($flags & B::CVf_ISXSUB());
    return defined prototype $code ? '(' . prototype($code) . ') ;' : ';';
}

1;
