package re;

# The functions are the regex group's, and exist without this module.

use strict;

our $VERSION   = '0.48';
our @EXPORT_OK = qw(is_regexp regexp_pattern regname regnames regnames_count);

my %hint_of = (taint => 0x0010_0000, eval => 0x0020_0000);

my %is_charset  = map { $_ => 1 } qw(a d l u);
my %is_modifier = (%is_charset, map { $_ => 1 } qw(i m n p s x));

sub import {
    my (undef, @names) = @_;
    for my $name (@names) {
        if (exists $hint_of{$name}) {
            $^H |= $hint_of{$name};
        }
        elsif ($name eq 'strict') {
            require warnings;
            warnings::warnif('experimental::re_strict', q{"use re 'strict'" is experimental});
            warnings->import('regexp');
            _keep_modifiers(sub { $_ ne '!' }, '!');
        }
        elsif ($name eq 'debug' || $name eq 'debugcolor') {
            require Carp;
            Carp::carp(qq{use re "$name" has no effect under prt});
        }
        elsif (my @letters = _modifiers($name)) {
            my $replaces_charset = grep { $is_charset{$_} } @letters;
            my %is_new           = map  { $_ => 1 } @letters;
            _keep_modifiers(sub { !$is_new{$_} && !($replaces_charset && $is_charset{$_}) }, @letters);
        }
        elsif (grep { $_ eq $name } @EXPORT_OK) {
            require Exporter;
            Exporter::export('re', scalar caller, $name);
        }
        else {
            require Carp;
            Carp::croak(qq{use re "$name" is not supported});
        }
    }
}

sub unimport {
    my (undef, @names) = @_;
    for my $name (@names) {
        my %is_dropped = map { $_ => 1 } $name eq 'strict' ? '!' : _modifiers($name);
        _keep_modifiers(sub { !$is_dropped{$_} }) if %is_dropped;
        $^H &= ~($hint_of{$name} // 0);
    }
}

# The letters of an argument such as '/xms'.
sub _modifiers {
    my ($slash, @letters) = Internals::split_on('', shift);
    return if $slash ne '/';
    for my $letter (grep { !$is_modifier{$_} } @letters) {
        require Carp;
        Carp::carp(qq{Unknown regular expression flag "$letter"});
        return;
    }
    return @letters;
}

sub _keep_modifiers {
    my ($is_kept, @added) = @_;
    $^H{'re/modifiers'} = join '', (grep { $is_kept->() } Internals::split_on('', $^H{'re/modifiers'} // '')), @added;
}

1;
