//! Runs one Perl rule in two independent interpreters, on two threads: `cargo run -p prt-embed --example two_threads`.

use prt_embed::{Datum, Error, Perl};
use std::thread;

const RULE: &str = r#"
    my $total = 0;
    sub add { $total += Host::price($_) for @_; sprintf '%d cents', $total }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tills = [3, 4].map(|rate| thread::spawn(move || till(rate)));
    for till in tills {
        println!("{:?}", till.join().expect("the thread does not panic")?);
    }
    Ok(())
}

fn till(cents_per_letter: i64) -> Result<Datum, Error> {
    let mut perl = Perl::new(&[&prt_eval::GROUP, &prt_string::GROUP])?;
    perl.define("Host::price", move |args| match args {
        [Datum::Text(item)] => Ok(Datum::Int(item.len() as i64 * cents_per_letter)),
        _ => Err("price takes the name of an item".into()),
    });
    perl.eval(RULE)?;
    perl.call("add", &["tea".into(), "scones".into()])
}
