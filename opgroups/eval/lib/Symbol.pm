package Symbol;

use strict qw(vars subs);
require Exporter;

our $VERSION   = '1.09';
our @ISA       = ('Exporter');
our @EXPORT    = qw(gensym ungensym qualify qualify_to_ref);
our @EXPORT_OK = qw(delete_package geniosym);

my $count      = 0;
my %is_in_main = map { $_ => 1 } qw(ARGV ARGVOUT ENV INC SIG STDERR STDIN STDOUT _);

sub gensym : prototype() {
    my $name = 'GEN' . $count++;
    my $glob = \*{"Symbol::$name"};
    delete $Symbol::{$name};
    return $glob;
}

sub geniosym : prototype() {
    my $glob = gensym;
    select select $glob;    # which gives it a handle
    return *$glob{IO};
}

sub ungensym : prototype($) { }

sub qualify : prototype($;$) {
    my ($name, $package) = @_;
    return $name if ref $name || grep { (() = Internals::split_on($_, $name)) > 1 } '::', "'";
    my ($first, $letter, @rest) = Internals::split_on('', $name);
    $name = join '', $letter ^ '@', @rest if defined $letter && $first eq '^';    # a control character
    my $is_word = $name ge 'A' && $name lt '[' || $name ge 'a' && $name lt '{';
    return ($is_word && !$is_in_main{$name} ? $package // caller : 'main') . "::$name";
}

sub qualify_to_ref : prototype($;$) { \*{ qualify($_[0], $_[1] // scalar caller) } }

sub delete_package : prototype($) {
    my @path  = grep {length} Internals::split_on('::', $_[0]);
    my $leaf  = pop(@path) . '::';
    my $outer = join '::', 'main', @path, '';
    return if !exists $$outer{$leaf};
    undef *{"$outer$leaf$_"} for keys %{"$outer$leaf"};
    %{"$outer$leaf"} = ();
    delete $$outer{$leaf};
}

1;
