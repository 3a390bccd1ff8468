use strict; use warnings;
# These modules are not part of perl: record this case with PERL5LIB naming a library that has them.
BEGIN { $ENV{PERL_PARAMS_UTIL_PP} = 1 }
use Params::Util ':ALL';
package Base { sub base { } }
package Callable { use overload '&{}' => sub { sub { } }, fallback => 1; our @ISA = 'Base' }
my @samples = (undef, '', 0, 12, '1.5', 'a', 'A::b', \'', \'x', [], [1], {}, { 1, 2 }, sub { }, qr/x/, \*STDOUT, bless([], 'Callable'), [ bless [], 'Callable' ], 'Callable');
for my $name (sort grep { !/DRIVER/ } @Params::Util::EXPORT_OK) {
    my $test = Params::Util->can($name);
    print "$name ", map({ my $result = $test->($_, (prototype($test) // '') eq '$$' ? 'Base' : ()); ref $result || length $result ? 1 : 0 } @samples), "\n";
}
