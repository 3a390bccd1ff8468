@Dog::ISA = 'Animal'; $Dog::VERSION = '1.50';
sub Animal::speak { 'noise' }
my $dog = bless [], 'Dog';
print join(',', map { $_ // 'undef' } $dog->isa('Animal'), Dog->isa('Cat'), UNIVERSAL::isa($dog, 'ARRAY'), UNIVERSAL::isa({}, 'HASH'),
    UNIVERSAL::isa(undef, 'Dog'), UNIVERSAL::isa('text', 'HASH'), $dog->DOES('Animal'), $dog->can('speak')->(), Dog->VERSION), "\n";
print join(',', map { $_ ? 1 : 0 } scalar Dog->can('fly'), scalar UNIVERSAL::can([], 'isa'), scalar Nowhere->can('isa'), scalar Dog->can('Animal::speak')), "\n";
for my $check ([ Dog => 1.5 ], [ Dog => '1.6' ], [ Dog => v1.600.1 ], [ Dog => 'x' ], [ Animal => 1 ], [ Absent => 1 ]) {
    print eval { $check->[0]->VERSION($check->[1]) } // $@ =~ s/ at .*//sr, "\n";
}
