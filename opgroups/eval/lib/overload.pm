package overload;

# A class's handler for + is its method "(+". The method "((" marks a class that overloads, and the scalar beside the
# method "()" holds its fallback. StrVal is built in.

use strict qw(vars subs);

our $VERSION = '1.40';
our %ops     = (
    with_assign      => '+ - * / % ** << >> x .',
    assign           => '+= -= *= /= %= **= <<= >>= x= .=',
    num_comparison   => '< <= > >= == !=',
    '3way_comparison' => '<=> cmp',
    str_comparison   => 'lt le gt ge eq ne',
    binary           => '& &= | |= ^ ^= &. &.= |. |.= ^. ^.=',
    unary            => 'neg ! ~ ~.',
    mutators         => '++ --',
    func             => 'atan2 cos sin exp abs log sqrt int',
    conversion       => 'bool "" 0+ qr',
    iterators        => '<>',
    filetest         => '-X',
    dereferencing    => '${} @{} %{} &{} *{}',
    matching         => '~~',
    special          => 'nomethod fallback =',
);
my %is_operator = map { $_ => 1 } map { Internals::split_on(' ', $_) } values %ops;

sub nil { }

sub import { shift; OVERLOAD(scalar caller, @_) }

sub OVERLOAD {
    my ($package, %handlers) = @_;
    no warnings 'redefine';
    *{"${package}::(("} = \&nil;
    for my $operator (keys %handlers) {
        my $handler = $handlers{$operator};
        if ($operator eq 'fallback') {
            ${"${package}::()"} = $handler;
            *{"${package}::()"} = \&nil;
            next;
        }
        warnings::warnif('overload', "overload arg '$operator' is invalid") if !$is_operator{$operator};
        ${"${package}::($operator"} = ref $handler ? undef : $handler;
        *{"${package}::($operator"} = ref $handler ? \&$handler : _by_name($package, $operator, $handler);
    }
}

# A handler that is a method's name is looked up in the object's own class.
sub _by_name {
    my ($package, $operator, $name) = @_;
    return sub {
        my $method = UNIVERSAL::can($_[0], $name) || UNIVERSAL::can($_[0], 'AUTOLOAD') && return shift->$name(@_);
        goto &$method if $method;
        my (undef, $file, $line) = caller;
        die qq{Can't resolve method "$name" overloading "$operator" in package "$package" at $file line $line.\n};
    };
}

sub unimport {
    my (undef, @operators) = @_;
    my $package = caller;
    delete ${"${package}::"}{ $_ eq 'fallback' ? '()' : "($_" } for @operators;
}

sub Overloaded { !!(UNIVERSAL::can($_[0], '((') || UNIVERSAL::can($_[0], '()')) }

sub Method {
    my ($invocant, $operator) = @_;
    my $handler = UNIVERSAL::can($invocant, "($operator") or return undef;
    my ($owner) = grep { exists &{"${_}::($operator"} } @{ mro::get_linear_isa(ref $invocant || $invocant) };
    my $name = $owner && ${"${owner}::($operator"};
    return defined $name ? UNIVERSAL::can($invocant, $name) : $handler;
}

sub AddrRef { StrVal($_[0]) }

my %literal_hint = (integer => 0x1000, float => 0x2000, binary => 0x4000, q => 0x8000, qr => 0x1_0000);

sub constant {
    while (my ($kind, $handler) = _next_pair(\@_)) {
        if (!$literal_hint{$kind}) {
            warnings::warnif('overload', "'$kind' is not an overloadable type");
        }
        elsif ((builtin::reftype($handler) // '') ne 'CODE') {
            warnings::warnif('overload', "'" . ($handler // 'undef') . "' is not a code reference");
        }
        else {
            $^H{$kind} = $handler;
            $^H |= $literal_hint{$kind};
        }
    }
}

sub remove_constant {
    while (my ($kind) = _next_pair(\@_)) {
        delete $^H{$kind};
        $^H &= ~($literal_hint{$kind} // 0);
    }
}

sub _next_pair {
    my ($list) = @_;
    warnings::warnif('overload', 'Odd number of arguments for overload::constant') if @$list == 1;
    return @$list > 1 ? (shift @$list, shift @$list) : ();
}

use warnings::register;

1;
