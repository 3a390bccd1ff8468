package Data::Dumper;

use strict qw(vars subs);
use opgroup 'data';
use Exporter 'import';
require XSLoader;
XSLoader::load('Data::Dumper');

our $VERSION   = '2.192';
our @ISA       = 'Exporter';
our @EXPORT    = 'Dumper';
our @EXPORT_OK = 'DumperX';

# Each setting has a variable and a method of this name, and a field in the object.
my @settings = (
    [ Indent => indent => 2 ], [ Trailingcomma => trailingcomma => 0 ], [ Purity => purity => 0 ], [ Pad => pad => '' ],
    [ Varname => varname => 'VAR' ], [ Useqq => useqq => 0 ], [ Terse => terse => 0 ], [ Freezer => freezer => '' ],
    [ Toaster => toaster => '' ], [ Deepcopy => deepcopy => 0 ], [ Quotekeys => quotekeys => 1 ], [ Bless => bless => 'bless' ],
    [ Maxdepth => maxdepth => 0 ], [ Pair => pair => ' => ' ], [ Useperl => useperl => 0 ], [ Sortkeys => sortkeys => 0 ],
    [ Deparse => deparse => 0 ], [ Sparseseen => noseen => 0 ], [ Maxrecurse => maxrecurse => 1000 ],
);

for (@settings) {
    my ($name, $field, $default) = @$_;
    $$name //= $default;
    push @$_, \*$name;
    *$name = sub { @_ < 2 ? $_[0]{$field} : do { $_[0]{$field} = $_[1]; $_[0] } } if $name ne 'Indent';
}

sub _croak { require Carp; Carp::croak(@_) }

sub new {
    my ($class, $values, $names) = @_;
    ref $values eq 'ARRAY' or _croak('Usage:  PACKAGE->new(ARRAYREF, [ARRAYREF])');
    my $self = { todump => $values, names => ref $names eq 'ARRAY' ? $names : [], seen => {} };
    $self->{ $_->[1] } = ${ *{ $_->[3] } } for @settings;
    return Indent(bless($self, $class), $self->{indent});
}

sub Indent {
    my ($self, $indent) = @_;
    return $self->{indent} if @_ < 2;
    @$self{qw(indent xpad sep)} = ($indent, $indent ? ('  ', "\n") : ('', ''));
    return $self;
}

sub Values { _list('todump', 'Values', @_) }
sub Names  { _list('names',  'Names',  @_) }

sub _list {
    my ($field, $method, $self, $list) = @_;
    return @{ $self->{$field} } if !defined $list;
    ref $list eq 'ARRAY' or _croak("Argument to $method, if provided, must be array ref");
    $self->{$field} = [@$list];
    return $self;
}

sub Seen {
    my ($self, $named) = @_;
    return map {@$_} values %{ $self->{seen} } if ref $named ne 'HASH';
    for my $name (keys %$named) {
        my $reference = $named->{$name};
        if (!ref $reference) {
            require Carp;
            Carp::carp(defined $reference ? "Only refs supported, ignoring non-ref item \$$name" : "Value of ref must be defined; ignoring undefined item \$$name");
            next;
        }
        my ($sigil, @rest) = Internals::split_on('', $name);
        $sigil = $sigil eq '*' ? { ARRAY => '\@', HASH => '\%', CODE => '\&' }->{ ref $reference } // '$' : $sigil eq '$' ? '$' : "\$$sigil";
        $self->{seen}{ builtin::refaddr($reference) } = [ join('', $sigil, @rest), $reference ];
    }
    return $self;
}

sub Reset { $_[0]{seen} = {}; $_[0] }

sub Dump { ref $_[0] ? _dump_all($_[0], 1) : _dump_all(shift->new(@_), 0) }
*Dumpxs = \&Dump;

sub Dumpperl {
    my $self = ref $_[0] ? shift : shift->new(@_);
    local $self->{useperl} = 1;
    return _dump_all($self, 1);
}

sub Dumper { Data::Dumper->Dump([@_]) }
*DumperX = \&Dumper;

sub _source_of { builtin::load_module('B::Deparse')->new->coderef2text($_[0]) }

1;
