use strict; use warnings;
use Hash::Util qw(lock_keys unlock_keys lock_keys_plus lock_value unlock_value lock_hash unlock_hash lock_hash_recurse
    legal_keys hidden_keys all_keys hash_locked hv_store);
use Hash::Util::FieldHash ':all';
sub attempt { print eval { $_[0]->(); 1 } ? "ok\n" : $@ =~ s/ at .*//sr . "\n" }
my %h = (a => 1, b => 2);
lock_keys(%h, qw(a b c));
attempt($_) for sub { $h{x} = 1 }, sub { my $v = $h{x} }, sub { exists $h{x} }, sub { delete $h{x} }, sub { $h{c} = 3 },
    sub { delete $h{a} }, sub { $h{x}{y} };
print join('|', sort(keys %h), '-', sort(legal_keys(%h)), '-', hidden_keys(%h), hash_locked(%h)), "\n";
lock_value(%h, 'b');
attempt($_) for sub { $h{b}++ }, sub { delete $h{b} }, sub { unlock_value(%h, 'b'); %h = (a => 5) }, sub { %h = (z => 1) };
all_keys(%h, my @seen, my @hidden);
print "@seen / @{[ sort @hidden ]}\n";
unlock_keys(%h); $h{new} = 1; lock_keys_plus(%h, 'more');
print join(',', sort(legal_keys(%h))), "\n";
attempt(sub { my %o = (k => 1); lock_keys(%o, 'j') });
my %deep = (in => { v => 1 }); lock_hash_recurse(%deep);
attempt($_) for sub { $deep{in}{v} = 2 }, sub { $deep{in}{w} = 2 }, sub { unlock_hash(%deep); $deep{in} = 1 };
hv_store(my %alias, 'k', my $target); $target = 'through'; print "$alias{k}\n";

fieldhash my %field; idhash my %by_id;
my $kept = {};
{ my $object = []; $field{$object}{deep} = 1; $field{$kept} = $by_id{$object} = 2; print scalar(keys %field), "\n" }
print scalar(keys %field), scalar(keys %by_id), " ", $field{ id $kept }, " ", id_2obj(id $kept) == $kept, "\n";
{ my %plain; { my $object = {}; register($object, \%plain); $plain{ id $object } = 1 } print scalar(keys %plain), "\n" }
