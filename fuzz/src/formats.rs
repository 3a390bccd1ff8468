//! A template and its data, with tabs between them, for `pack`, `unpack` and `sprintf`.

use crate::sealed::Driver;
use std::cell::RefCell;

const DRIVER: &str = r#"
use warnings;
sub {
    my ($template, @data) = @_;
    utf8::decode($_) for $template, @data;
    push @data, 0, -1, 2.5, "\x{100}b", 9**9**9, ~0;
    my $packed = eval { pack $template, @data };
    for my $subject ($data[0], $packed // ()) {
        eval { my @all = unpack $template, $subject; my $first = unpack $template, $subject };
    }
    sprintf $template, @data;
}
"#;

pub fn run(input: &[u8]) {
    thread_local!(static SUB: RefCell<Driver> = RefCell::new(Driver::new(DRIVER)));
    // Such counts are within the limits, and take seconds or gigabytes.
    if input.split(|byte| !byte.is_ascii_digit()).any(|digits| (5..=11).contains(&digits.len())) {
        return;
    }
    SUB.with_borrow_mut(|sub| sub.call(input.split(|&byte| byte == b'\t')));
}

/// The quoted strings in the cases for these functions.
pub fn seeds() -> Vec<Vec<u8>> {
    let text = ["pack", "sprintf"].map(|name| crate::read(format!("tests/cases/string/{name}.pl"))).concat();
    let quoted = text.lines().flat_map(|line| line.split(['\'', '"']).skip(1).step_by(2));
    quoted.map(|template| format!("{template}\t\x02\0abcdefgh é\t3\t65").into()).collect()
}
