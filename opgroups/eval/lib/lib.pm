package lib;

use strict;

our $VERSION  = '0.65';
our @ORIG_INC = @INC;

sub import {
    my (undef, @folders) = @_;
    if (grep { !length } @folders) {
        require Carp;
        Carp::carp('Empty compile time value given to use lib');
    }
    my %seen;
    @INC = grep { !$seen{ $_ // '' }++ } @folders, @INC;
    return;
}

sub unimport {
    my (undef, @folders) = @_;
    my %is_removed = map { $_ => 1 } @folders;
    @INC = grep { !$is_removed{$_} } @INC;
    return;
}

1;
