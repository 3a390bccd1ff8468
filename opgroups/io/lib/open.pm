package open;
use strict;
use opgroup 'io';

our $VERSION = '1.13';

sub _locale_layer {
    my $locale = $ENV{LC_ALL} || $ENV{LC_CTYPE} || $ENV{LANG} || '';
    return index(lc $locale, 'utf') >= 0 ? ':encoding(UTF-8)' : '';
}

# Loading these now is what gets them into a built program.
sub _load_layers {
    my ($layers) = @_;
    builtin::load_module('PerlIO::via') if index($layers, 'via(') >= 0;
    return if index($layers, 'encoding(') < 0 || grep { index($layers, "($_)") >= 0 } qw(utf-8 utf8 latin1 iso-8859-1 ascii);
    builtin::load_module('PerlIO::encoding');
}

sub import {
    my (undef, @args) = @_;
    my ($input, $output, $applies_to_standard) = @^H{ 'open<', 'open>' };
    while (defined(my $word = shift @args)) {
        if ($word eq ':std') { $applies_to_standard = 1; next }
        my ($direction, $layers) = grep($word eq $_, qw(IN OUT IO)) ? ($word, shift @args) : ('IO', $word);
        $layers = _locale_layer() if $layers eq ':locale' || $layers eq 'locale';
        $applies_to_standard ||= $word eq ':locale';
        $layers = ":encoding($layers)" if index($layers, ':') < 0 && !PerlIO::Layer->find($layers) && length $layers;
        _load_layers(lc $layers);
        $input  = $layers if $direction ne 'OUT';
        $output = $layers if $direction ne 'IN';
    }
    $^H{'open<'} = $input  if defined $input;
    $^H{'open>'} = $output if defined $output;
    ${^OPEN} = ($input // '') . "\0" . ($output // '');
    return unless $applies_to_standard;
    binmode STDIN, $input if $input;
    if ($output) { binmode $_, $output for \*STDOUT, \*STDERR }
}

1;
