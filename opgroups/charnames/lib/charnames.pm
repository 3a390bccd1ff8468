package charnames;

use strict;
use warnings;
use opgroup 'charnames';

require XSLoader;

our $VERSION = '1.50';

XSLoader::load('charnames');

sub _carp  { require Carp; goto &Carp::carp }
sub _croak { require Carp; goto &Carp::croak }

sub import {
    my (undef, @arguments) = @_;
    my @options;
    while (defined(my $argument = shift @arguments)) {
        if ($argument eq ':alias') {
            _croak(':alias needs an argument in charnames') if !@arguments;
            my $aliases = shift @arguments;
            _croak('Only HASH reference supported as argument to :alias') if ref $aliases && ref $aliases ne 'HASH';
            push @options, ':full' if !ref $aliases && !@arguments && !@options;
            _add_aliases(ref $aliases ? %$aliases : _read_aliases($aliases));
        }
        elsif ($argument =~ /\A:(?!(?:full|short|loose)\z)/) {
            warn "unsupported special '$argument' in charnames";
        }
        else {
            push @options, $argument;
        }
    }
    delete $^H{charnames};
    $^H{'charnames/options'} = join ',', @options;
}

sub _read_aliases {
    my ($name) = @_;
    _croak(":alias cannot use existing pragma $name (reversed order?)") if $name =~ /\A:(?:full|short|loose)\z/;
    my $file = $name =~ m{\A/} ? $name : "unicore/${name}_alias.pl";
    my @pairs = do $file;
    _croak("$file cannot be used as alias file for charnames") if @pairs == 1 && !defined $pairs[0];
    _croak("$file did not return a (valid) list of alias pairs") if @pairs % 2;
    return @pairs;
}

sub _add_aliases {
    my %aliases = @_;
    for my $name (keys %aliases) {
        my $meaning = $aliases{$name} // next;
        $^H{"charnames/alias/$name"} = $meaning =~ /\A(?:[Uu]\+|0[xX])([[:xdigit:]]+)\z/ ? hex $1 : $meaning;
    }
}

sub viacode {
    return _carp('charnames::viacode() expects one argument') if @_ != 1;
    my ($number) = @_;
    my $code = $number =~ /\A[1-9][0-9]*\z/ ? $number : $number =~ /\A(?:[Uu]\+|0[xX])?([[:xdigit:]]+)\z/ ? hex $1 : undef;
    return _carp(qq{unexpected arg "$number" to charnames::viacode()}) if !defined $code;
    my $name = _name_of($code);
    return $name if defined $name;
    my $hints = (caller 0)[10] // {};
    for my $key (keys %$hints) {
        return $1 if $key =~ m{\Acharnames/alias/(.*)}s && $hints->{$key} eq $code;
    }
    return;
}

sub vianame {
    return _carp('charnames::vianame() expects one name argument') if @_ != 1;
    return chr hex $1 if $_[0] =~ /\AU\+([[:xdigit:]]+)\z/;
    my $text = _text_of($_[0], (caller 0)[10]);
    return defined $text ? ord $text : undef;
}

sub string_vianame {
    return _carp('charnames::string_vianame() expects one name argument') if @_ != 1;
    my $text = $_[0] =~ /\AU\+([[:xdigit:]]+)\z/ ? chr hex $1 : _text_of($_[0], (caller 0)[10]);
    utf8::upgrade($text) if defined $text;
    return $text;
}

1;
