package Devel::Peek;

# Shows a value from the inside, on standard error. Only what prt has is shown: a plain scalar has no body of its own.

use strict;
use warnings;
no warnings 'recursion';
no overloading;
use B ();
use Exporter 'import';

our $VERSION   = '1.36';
our @EXPORT    = qw(Dump DumpArray);
our @EXPORT_OK = 'SvREFCNT';

my %KINDS = (AV => 'PVAV', HV => 'PVHV', CV => 'PVCV', GV => 'PVGV', IO => 'PVIO');
my @FLAGS = (
    OBJECT => B::SVs_OBJECT(), GMG => B::SVs_GMG(), SMG => B::SVs_SMG(), RMG => B::SVs_RMG(), IOK => B::SVf_IOK(),
    NOK => B::SVf_NOK(), POK => B::SVf_POK(), ROK => B::SVf_ROK(), READONLY => B::SVf_READONLY(), UTF8 => B::SVf_UTF8(),
);

# The reference count at each address. What it lacks is held only by its container.
our $counts;

BEGIN { require XSLoader; XSLoader::load('Devel::Peek') }

sub DumpArray {
    printf STDERR "Dumping %d element%s\n", scalar @_, @_ == 1 ? '' : 's';
    for my $index (0 .. $#_) {
        print STDERR "Elt #$index\n";
        Dump($_[$index]);
    }
}

sub _print {
    local ($\, $,, $counts) = (undef, undef, $_[2]);
    print STDERR map {"$_\n"} _lines($_[0], $_[1], $_[1]);
}

# $_[0] refers to the thing. $limit elements are shown, to $depth levels.
sub _lines {
    my ($limit, $depth) = @_[ 1, 2 ];
    my $count   = $counts->{ builtin::refaddr($_[0]) } // 1;
    my $sv      = B::svref_2object($_[0]);
    my ($class, $flags) = (B::class($sv), $sv->FLAGS);
    my @set     = map { $FLAGS[ 2 * $_ ] } grep { $flags & $FLAGS[ 2 * $_ + 1 ] } 0 .. $#FLAGS / 2;
    my @fields  = ("REFCNT = $count", 'FLAGS = (' . join(',', @set) . ')');
    push @fields, 'STASH = ' . B::cstring(ref $_[0]) if builtin::blessed($_[0]);
    my $inner = sub { $depth > 0 ? _lines($_[0], $limit, $depth - 1) : () };
    push @fields, (__PACKAGE__->can("_fields_of_$class") // \&_fields_of_scalar)->($sv, $_[0], $limit, $inner);
    return sprintf('SV = %s at 0x%x', $KINDS{$class} // $class, $$sv), map {"  $_"} @fields;
}

sub _fields_of_scalar {
    my ($sv, $scalar, undef, $inner) = @_;
    return 'PV = ' . B::cstring("$$scalar") if B::class($sv) eq 'REGEXP';
    if ($sv->ROK) {
        return sprintf('RV = 0x%x', builtin::refaddr($$scalar)), builtin::is_weak($$scalar) ? 'WEAKREF' : (), $inner->($$scalar);
    }
    my @fields = ($sv->IOK ? 'IV = ' . $sv->IV : (), $sv->NOK ? 'NV = ' . $sv->NV : ());
    return @fields unless $sv->POK;
    my $characters = utf8::is_utf8($$scalar) ? ' [UTF8 ' . B::perlstring($$scalar) . ']' : '';
    return @fields, 'PV = ' . B::cstring($$scalar) . $characters, 'CUR = ' . $sv->CUR;
}

sub _fields_of_AV {
    my (undef, $array, $limit, $inner) = @_;
    my @shown = 0 .. (@$array < $limit ? @$array : $limit) - 1;
    return "FILL = $#$array", map { ("Elt No. $_", exists $array->[$_] ? $inner->(\$array->[$_]) : ()) } @shown;
}

sub _fields_of_HV {
    my (undef, $hash, $limit, $inner) = @_;
    my @keys = keys %$hash;
    return 'KEYS = ' . @keys, map { ('Elt ' . B::perlstring($_), $inner->(\$hash->{$_})) } splice @keys, 0, $limit;
}

sub _fields_of_CV {
    my ($sub, $code) = @_;
    my @fields = defined prototype $code ? 'PROTOTYPE = ' . B::cstring(prototype $code) : ();
    push @fields, 'GVGV::GV = ' . B::cstring($sub->GV->STASH->NAME) . ' :: ' . B::cstring($sub->GV->NAME);
    return @fields, defined $sub->FILE ? ('FILE = ' . B::cstring($sub->FILE), 'LINE = ' . $sub->START->line) : defined &$code ? 'XSUB' : ();
}

sub _fields_of_GV {
    my ($glob) = @_;
    my @slots = map { sprintf '%s = 0x%x', $_, ${ $glob->$_ } } qw(SV IO FORM AV HV CV);
    return 'NAME = ' . B::cstring($glob->NAME), 'GvSTASH = ' . B::cstring($glob->STASH->NAME), @slots;
}

sub _fields_of_IO { 'FILENO = ' . (fileno $_[1] // -1) }

1;
