package constant;

use strict qw(vars subs);
use warnings::register;

our $VERSION = '1.33';
our %declared;

my %is_in_main = map { $_ => 1 } qw(STDIN STDOUT STDERR ARGV ARGVOUT ENV INC SIG);

sub import {
    my (undef, $first, @values) = @_;
    return if @_ < 2;
    my $package = caller;
    return _define($package, $first, @values) if !ref $first;
    _croak("Invalid reference type '" . ref($first) . "' not 'HASH'") if ref $first ne 'HASH';
    _define($package, $_, $first->{$_}) for keys %$first;
}

sub _define {
    my ($package, $name, @values) = @_;
    _croak("Can't use undef as constant name") if !defined $name;
    my @path = Internals::split_on('::', $name);
    $name    = pop @path;
    $package = join '::', @path if @path;
    _check_name($package, $name);
    my $full_name = "${package}::$name";
    $declared{$full_name}++;
    *$full_name = Internals::constant_sub($full_name, @values);
}

sub _check_name {
    my ($package, $name) = @_;
    _croak("Constant name '$name' is forced into main::")  if $is_in_main{$name}  && $package ne 'main';
    _croak("Constant name '$name' begins with '__'")       if $name ge '__'       && $name lt '_`';
    _croak("Constant name '$name' is invalid")             if $name eq '' || $name eq '0' || $name eq '1';
    _croak("Constant name '$name' is invalid or has invalid characters") if $name lt 'A';
}

sub _croak { require Carp; Carp::croak(@_) }

1;
