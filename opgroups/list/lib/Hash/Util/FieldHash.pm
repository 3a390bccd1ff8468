package Hash::Util::FieldHash;

use strict;
use opgroup 'list';
use Exporter 'import';
require XSLoader;
XSLoader::load('Hash::Util::FieldHash');

our $VERSION     = '1.27';
our @EXPORT_OK   = qw(fieldhash fieldhashes idhash idhashes id id_2obj register);
our %EXPORT_TAGS = (all => \@EXPORT_OK);

# Gives each converted hash's table of weak references to the objects whose death removes an entry.
_convert(\my %owners_of, 1);
_convert(\my %registered, 1);

sub fieldhash (\%) { $owners_of{ $_[0] } //= _convert($_[0], 1); $_[0] }
sub idhash (\%)    { $owners_of{ $_[0] } //= _convert($_[0], 0); $_[0] }
sub fieldhashes    { my @hashes = map { &fieldhash($_) } @_; wantarray ? @hashes : $hashes[-1] }
sub idhashes       { my @hashes = map { &idhash($_) } @_;    wantarray ? @hashes : $hashes[-1] }

sub register ($@) {
    my ($object, @hashes) = @_;
    ref $object or do { require Carp; Carp::croak('Attempt to register a non-ref') };
    $registered{$object} = 1;
    for my $hash (\%registered, @hashes) {
        my $owners = $owners_of{$hash} //= _convert($hash, 0);
        builtin::weaken($owners->{ id($object) } = $object);
    }
    return $object;
}

sub id_2obj ($) {
    my ($id) = @_;
    return defined $id ? (grep {defined} map { $_->{$id} } values %owners_of)[0] // undef : undef;
}

1;
