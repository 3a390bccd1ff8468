package base;

use strict qw(vars subs);

our $VERSION = '2.27';

sub import {
    my (undef, @wanted) = @_;
    my ($child, @bases) = scalar caller;
    for my $base (@wanted) {
        warn "Class '$child' tried to inherit from itself\n" if $base eq $child;
        next if grep { $_->isa($base) } $child, @bases;
        _load($base);
        push @bases, $base;
    }
    push @{"${child}::ISA"}, @bases;
    my @with_fields = grep { $fields::attr{$_} && @{ $fields::attr{$_} } > 1 } @bases;
    _croak("Can't multiply inherit fields") if @with_fields > 1;
    _inherit_fields($child, @with_fields)   if @with_fields;
}

# A base class needs no file of its own, as long as something has defined it.
sub _load {
    my ($base) = @_;
    my $file = join('/', Internals::split_on('::', $base)) . '.pm';
    local $@;
    return if eval { builtin::load_module($base); 1 };
    my ($before, $after) = ref $@ ? () : Internals::split_on("Can't locate $file in \@INC", $@);
    die $@ if !defined $after || $before ne '' || exists $INC{$file};
    return if %{"${base}::"};
    _croak(qq{Base class package "$base" is empty.\n}
            . "    (Perhaps you need to 'use' the module which defines that package first,\n"
            . "    or make that module available in \@INC (\@INC contains: @INC).\n");
}

# The `fields` pragma numbers a class's fields in its %FIELDS, and keeps their flags by number in %fields::attr.
sub _inherit_fields {
    my ($child,   $base)      = @_;
    my ($private, $inherited) = (2, 4);
    my ($from,    $to)        = ($fields::attr{$base}, $fields::attr{$child} ||= [1]);
    $to->[$_] = $from->[$_] && $from->[$_] & $private ? $private | $inherited : $inherited | ($from->[$_] // 0) for 1 .. $#$from;
    $to->[0] = @$from;
    my $numbers = \%{"${base}::FIELDS"};
    ${"${child}::FIELDS"}{$_} = $numbers->{$_} for grep { !($from->[ $numbers->{$_} ] & $private) } keys %$numbers;
}

sub _croak { require Carp; Carp::croak(@_) }

1;
