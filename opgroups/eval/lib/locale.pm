package locale;

# Patterns and the case functions follow LC_CTYPE. Sorting and numbers keep to the C locale.

use strict;
use feature ();

our $VERSION   = '1.13';
our $hint_bits = 0x4;

my %is_category = map { (":$_" => 1) } qw(characters collate ctype messages monetary numeric time);

sub import {
    my (undef, @categories) = @_;
    my $has_characters = !@categories;
    $^H &= ~$hint_bits;
    for my $category (map { lc } @categories) {
        my $is_excluded = $category =~ s/\A:(?:not_|!)/:/;
        $category =~ s/\A:lc_/:/;
        if (!$is_category{$category}) {
            require Carp;
            Carp::croak("Unknown parameter '$category' to 'use locale'");
        }
        my $is_characters = $category eq ':ctype' || $category eq ':characters';
        $has_characters ||= $is_excluded ? @categories == 1 && !$is_characters : $is_characters;
        feature->import('unicode_strings') if $is_excluded && $category eq ':characters';
    }
    $^H |= $hint_bits if $has_characters;
}

sub unimport { $^H &= ~$hint_bits }

1;
