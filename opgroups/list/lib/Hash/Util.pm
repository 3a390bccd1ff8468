package Hash::Util;

use strict;
use opgroup 'list';
use Exporter 'import';
use Hash::Util::FieldHash qw(fieldhash fieldhashes);
require XSLoader;
XSLoader::load('Hash::Util');

our $VERSION   = '0.32';
our @EXPORT_OK = qw(
    fieldhash fieldhashes all_keys legal_keys hidden_keys legal_ref_keys hidden_ref_keys hv_store
    lock_keys unlock_keys lock_keys_plus lock_value unlock_value lock_hash unlock_hash lock_hash_recurse unlock_hash_recurse
    lock_ref_keys unlock_ref_keys lock_ref_keys_plus lock_ref_value unlock_ref_value lock_hashref unlock_hashref
    lock_hashref_recurse unlock_hashref_recurse hash_locked hash_unlocked hashref_locked hashref_unlocked
    hash_seed hash_value hash_traversal_mask bucket_stats bucket_stats_formatted bucket_info bucket_array bucket_ratio
    used_buckets num_buckets
);

sub _croak { require Carp; Carp::croak(@_) }

sub lock_ref_keys {
    my ($hash, @allowed) = @_;
    Internals::hv_clear_placeholders(%$hash);
    if (@allowed) {
        my %is_allowed = map { $_ => 1 } @allowed;
        $is_allowed{$_} or _croak("Hash has key '$_' which is not in the new key set") for keys %$hash;
    }
    return lock_ref_keys_plus($hash, @allowed);
}

# A key that is deleted from a restricted hash stays allowed.
sub lock_ref_keys_plus {
    my ($hash, @allowed) = @_;
    Internals::hv_clear_placeholders(%$hash);
    my @absent = grep { !exists $hash->{$_} } @allowed;
    Internals::SvREADONLY(%$hash, 0);
    @$hash{@absent} = ();
    Internals::SvREADONLY(%$hash, 1);
    delete @$hash{@absent};
    return $hash;
}

sub unlock_ref_keys { Internals::SvREADONLY(%{ $_[0] }, 0); $_[0] }

sub lock_ref_value {
    my ($hash, $key) = @_;
    hashref_locked($hash) or _croak('Cannot usefully lock values in an unlocked hash');
    Internals::SvREADONLY($hash->{$key}, 1);
    return $hash;
}

sub unlock_ref_value { Internals::SvREADONLY($_[0]{ $_[1] }, 0); $_[0] }

sub lock_hashref {
    my ($hash, $recurses) = @_;
    lock_ref_keys($hash);
    for my $value (values %$hash) {
        lock_hashref($value, 1) if $recurses && (builtin::reftype($value) // '') eq 'HASH';
        Internals::SvREADONLY($value, 1);
    }
    return $hash;
}

sub unlock_hashref {
    my ($hash, $recurses) = @_;
    for my $value (values %$hash) {
        unlock_hashref($value, 1) if $recurses && (builtin::reftype($value) // '') eq 'HASH';
        Internals::SvREADONLY($value, 0);
    }
    return unlock_ref_keys($hash);
}

sub lock_hashref_recurse   { lock_hashref($_[0], 1) }
sub unlock_hashref_recurse { unlock_hashref($_[0], 1) }
sub hashref_locked         { Internals::SvREADONLY(%{ $_[0] }) }
sub hashref_unlocked       { !hashref_locked($_[0]) }
sub legal_ref_keys ($)     { (keys %{ $_[0] }, hidden_ref_keys($_[0])) }

sub lock_keys (\%;@)         { lock_ref_keys(@_) }
sub lock_keys_plus (\%;@)    { lock_ref_keys_plus(@_) }
sub unlock_keys (\%)         { unlock_ref_keys(@_) }
sub lock_value (\%$)         { lock_ref_value(@_) }
sub unlock_value (\%$)       { unlock_ref_value(@_) }
sub lock_hash (\%)           { lock_hashref(@_) }
sub unlock_hash (\%)         { unlock_hashref(@_) }
sub lock_hash_recurse (\%)   { lock_hashref_recurse(@_) }
sub unlock_hash_recurse (\%) { unlock_hashref_recurse(@_) }
sub hash_locked (\%)         { hashref_locked(@_) }
sub hash_unlocked (\%)       { hashref_unlocked(@_) }
sub legal_keys (\%)          { legal_ref_keys($_[0]) }
sub hidden_keys (\%)         { hidden_ref_keys($_[0]) }

sub all_keys (\%\@\@) {
    my ($hash, $visible, $hidden) = @_;
    @$visible = keys %$hash;
    @$hidden  = hidden_ref_keys($hash);
    return $hash;
}

# Each entry of prt's hashes has a slot to itself, in the order of insertion.
sub used_buckets (\%) { scalar keys %{ $_[0] } }
sub bucket_ratio (\%) { %{ $_[0] } ? &used_buckets . '/' . &num_buckets : 0 }

sub bucket_info {
    my ($used, $all) = (&used_buckets, &num_buckets);
    return ($used, $all, $used, $all - $used, $used || ());
}

sub bucket_array { [ map({ [$_] } keys %{ $_[0] }), &num_buckets - &used_buckets || () ] }

for my $name (qw(hash_seed hash_value hash_traversal_mask bucket_stats bucket_stats_formatted)) {
    no strict 'refs';
    *$name = sub { _croak("Hash::Util::$name is not supported: prt's hashes keep their order and have no chains") };
}

1;
