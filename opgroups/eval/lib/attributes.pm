package attributes;

# The compiler turns each attribute list into a call of import, or of _applied where it must yield the referent.

use strict;

our $VERSION     = '0.37';
our @EXPORT_OK   = qw(get reftype);
our %EXPORT_TAGS = (ALL => \@EXPORT_OK);

sub reftype { builtin::reftype($_[0]) }

sub _croak { require Carp; goto &Carp::croak }

sub _warn {
    my ($category, $message) = @_;
    require warnings;
    warnings::warnif($category, $message);
}

sub _applied { my ($package, $referent, @names) = @_; __PACKAGE__->import($package, $referent, @names); $referent }

sub import {
    if (@_ < 3 || !ref $_[2]) {
        require Exporter;
        goto &Exporter::import;
    }
    my (undef, $package, $referent, @names) = @_;
    my $type    = reftype($referent);
    my @foreign = grep { !_apply_built_in($referent, $type, $_) } @names;
    my @unknown = @foreign;
    if (@foreign && length $package && (my $handler = UNIVERSAL::can($package, "MODIFY_${type}_ATTRIBUTES"))) {
        @unknown = $handler->($package, $referent, @foreign);
        my @reserved = @unknown ? () : grep { $_ ge 'a' && $_ lt '{' && _is_lower_case($_) } @foreign;
        _warn(reserved => "$type package attribute" . _plural(@reserved) . ' may clash with future reserved word'
                . _plural(@reserved) . ': ' . join ' : ', @reserved) if @reserved;
    }
    _croak("Invalid $type attribute" . _plural(@unknown) . ': ' . join ' : ', @unknown) if @unknown;
}

sub _plural { @_ > 1 ? 's' : '' }

sub _is_lower_case {
    my ($name) = Internals::split_on('(', $_[0]);
    return !grep { $_ lt 'a' || $_ gt 'z' } Internals::split_on('', $name);
}

# Says whether the attribute was one of the language's own.
sub _apply_built_in {
    my ($referent, $type, $attribute) = @_;
    if ($type ne 'CODE') {
        _croak('A variable may not be unshared') if $attribute eq '-shared';
        return $attribute eq 'shared';
    }
    my ($name, @rest) = Internals::split_on('(', $attribute);
    if ($name eq 'prototype' && @rest) {
        my @characters = Internals::split_on('', join '(', @rest);
        _croak('Unterminated attribute parameter in attribute list') if pop @characters ne ')';
        my ($old, $new) = (prototype $referent, join '', @characters);
        my $sub = Internals::sub_name($referent);
        _warn(illegalproto => "Illegal character in prototype for $sub : $new")
            if grep { $_ ge 'a' && $_ le 'z' } @characters;
        _warn(prototype => "Prototype mismatch: sub $sub" . (defined $old ? " ($old)" : ': none') . " vs ($new)")
            if ($old // '') ne $new;
        Internals::sub_attribute($referent, prototype => $new);
        return 1;
    }
    my ($flag) = grep { $attribute eq $_ || $attribute eq "-$_" } qw(lvalue method const) or return 0;
    my $is_on = $attribute eq $flag;
    if ($flag eq 'const') {
        _warn(misc => 'Useless use of attribute "const"') if $is_on;
    }
    elsif (Internals::sub_attribute($referent, $flag, $is_on) != $is_on && $flag eq 'lvalue' && defined &$referent) {
        _warn(misc => 'lvalue attribute ' . ($is_on ? 'applied to' : 'removed from') . ' already-defined subroutine');
    }
    return 1;
}

sub get : prototype($) {
    _croak('Usage: attributes::get $ref') if @_ != 1 || !ref $_[0];
    my ($referent) = @_;
    my ($type, $package, @built_in) = (reftype($referent), scalar caller);
    if ($type eq 'CODE') {
        my @path = Internals::split_on('::', Internals::sub_name($referent));
        $package  = join '::', @path[ 0 .. $#path - 1 ] if @path > 1;
        @built_in = grep { Internals::sub_attribute($referent, $_) } qw(lvalue method);
    }
    my $handler = UNIVERSAL::can($package, "FETCH_${type}_ATTRIBUTES");
    return (@built_in, $handler ? $handler->($package, $referent) : ());
}

1;
