//! A frozen structure: thawed, and then dumped, cloned and frozen again.

use crate::sealed::Driver;
use std::cell::RefCell;

const CLASSES: &str = r#"
use Clone; use Data::Dumper; use Storable qw(dclone freeze nfreeze thaw);
package Hooked { sub STORABLE_freeze { 'state', [1], \2 } sub STORABLE_thaw { } }
package Attached { sub STORABLE_freeze { 'state' } sub STORABLE_attach { bless [] } }
package Shown { use overload '""' => sub { 'shown' }, fallback => 1 }
package Tied { sub AUTOLOAD { } sub FETCHSIZE { 1 } *TIEHASH = *TIEARRAY = *TIESCALAR = sub { bless [] } }
"#;

const THAW: &str = "sub { my $data = thaw(shift) or return; Dumper($data); Clone::clone($data); freeze($data) }";

const FREEZE: &str = r#"
my $cycle = { name => "\x{100}", "\x{e9}\x{100}" => undef };
builtin::weaken($cycle->{self} = $cycle);
tie my @array, 'Tied'; tie my %hash, 'Tied'; tie my $scalar, 'Tied';
my @samples = (
    $cycle, 1, -300, 2**40, 1.5, 'x' x 300, v1.2.3, !!1, !!0, qr/a(b)/i, \\undef, [1, [2]], \@array, \%hash, \$scalar,
    map { my $class = $_; map { bless $_, $class } [], {}, \my $x } qw(Plain Hooked Attached Shown),
);
sub { my $sample = $samples[$_[0] / 2] // return; ($_[0] % 2 ? \&freeze : \&nfreeze)->([$sample, $sample]) }
"#;

pub fn run(input: &[u8]) {
    thread_local!(static SUB: RefCell<Driver> = RefCell::new(Driver::new(&[CLASSES, THAW].concat())));
    SUB.with_borrow_mut(|sub| sub.call([input]));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut freezer = Driver::new(&[CLASSES, FREEZE].concat());
    (0..).map_while(|number| Some(freezer.call([number.to_string().as_bytes()])?.as_str()?.bytes().into())).collect()
}
