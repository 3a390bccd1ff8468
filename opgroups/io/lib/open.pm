package open;
use strict;
use opgroup 'io';

our $VERSION = '1.13';

sub _locale_layer {
    my $locale = $ENV{LC_ALL} || $ENV{LC_CTYPE} || $ENV{LANG} || '';
    return index(lc $locale, 'utf') >= 0 ? ':encoding(UTF-8)' : '';
}

sub import {
    my (undef, @args) = @_;
    my ($input, $output, $applies_to_standard) = @^H{ 'open<', 'open>' };
    while (defined(my $word = shift @args)) {
        if ($word eq ':std') { $applies_to_standard = 1; next }
        my ($direction, $layers) = grep($word eq $_, qw(IN OUT IO)) ? ($word, shift @args) : ('IO', $word);
        $layers = _locale_layer() if $layers eq ':locale' || $layers eq 'locale';
        $applies_to_standard ||= $word eq ':locale';
        $input  = $layers if $direction ne 'OUT';
        $output = $layers if $direction ne 'IN';
    }
    $^H{'open<'} = $input  if defined $input;
    $^H{'open>'} = $output if defined $output;
    return unless $applies_to_standard;
    binmode STDIN, $input if $input;
    if ($output) { binmode $_, $output for \*STDOUT, \*STDERR }
}

1;
