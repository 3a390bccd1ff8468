package Encode::Encoding;

# The base class of encodings.

use strict;

our $VERSION = '2.08';

sub Define {
    my ($object, $name, @aliases) = @_;
    require Encode;
    Encode::define_encoding(ref $object ? $object : bless({ Name => $name }, $object), $name, @aliases);
}

sub name { $_[0]{Name} }

sub mime_name {
    my $name = $_[0]->name;
    my %irregular = (
        ascii => 'US-ASCII', utf8 => 'UTF-8', 'utf-8-strict' => 'UTF-8', shiftjis => 'Shift_JIS', cp936 => 'GBK',
        'big5-hkscs' => 'Big5-HKSCS', 'iso-8859-11' => undef, cp858 => undef,
    );
    return exists $irregular{$name}                ? $irregular{$name}
        : $name =~ /\A(?:iso-|UTF-|euc-|koi8-)/    ? uc $name
        : $name =~ /\Acp(125\d)\z/                 ? "windows-$1"
        : $name =~ /\Acp(437|775|8[56]\d)\z/       ? "IBM$1"
        :                                            undef;
}

# A copy for one stream, which may keep its own state.
sub renew { bless { %{ $_[0] }, renewed => $_[0]->renewed + 1 }, ref $_[0] }

sub renewed     { $_[0]{renewed} // 0 }
sub needs_lines {0}
sub perlio_ok   {1}

sub encode { _croak($_[0], 'encode') }
sub decode { _croak($_[0], 'decode') }
sub _croak { require Carp; Carp::croak((ref $_[0] || $_[0]) . "->$_[1]() not defined!") }

*new_sequence = \&renew;

1;
