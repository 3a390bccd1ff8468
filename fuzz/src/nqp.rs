//! NQP source: checked and lowered, and then each class is put through the usual operations.

use crate::sealed;
use std::fs;

const EXERCISE: &str = r#"
for my $class (map { /^(\w+)::$/ && $1 ne 'main' && $1->can('new') ? $1 : () } keys %::) {
    for my $use (
        sub { tie my @a, $class, 3; eval { $a[$_] = $_ } for -1 .. 4; eval { push @a, "@a" }; shift @a; @a = () },
        sub { tie my %h, $class, 3; eval { $h{$_} = $_ } for 0 .. 4; my @all = %h; delete $h{3}; %h = () },
        sub { tie my $x, $class, 3; $x = 1; $x .= $x },
        sub { my $object = $class->new(3); eval { $object->$_(1) } for keys %{"${class}::"} },
    ) { eval { $use->() } }
}
"#;

pub fn run(input: &[u8]) {
    sealed::run_program(|ip| {
        let compile = ip.services.compiler.expect("the eval group is present").compile_source;
        let classes = compile(ip, b"Fuzz.nqp", input, false)?;
        ip.call(&classes, &[])?;
        compile(ip, b"exercise.pl", EXERCISE.as_bytes(), true)
    });
}

pub fn seeds() -> Vec<Vec<u8>> {
    let files = fs::read_dir(prt_tests::repository().join("examples/pmc")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|end| end == "nqp")).map(|file| crate::read(file).into()).collect()
}
