//! What the fuzzers run. Each target is a module with `run`, which must not panic whatever its input, and `seeds`.
//!
//! Invariant: an input reaches no file, process or socket. See [`sealed`].

pub mod formats;
pub mod heap;
pub mod image;
pub mod natives;
pub mod nqp;
pub mod regex;
mod sealed;
pub mod source;
pub mod storable;

use std::fs;

/// Makes an executable of the target in `$module`.
#[macro_export]
macro_rules! target {
    ($module:ident) => {
        #[global_allocator]
        static HEAP: $crate::heap::Watchful = $crate::heap::Watchful;

        libfuzzer_sys::fuzz_target!(
            init: $crate::plant(stringify!($module), $crate::$module::seeds),
            |input: &[u8]| $crate::$module::run(input)
        );
    };
}

/// Fills the target's corpus, if it is empty.
pub fn plant(target: &str, seeds: fn() -> Vec<Vec<u8>>) {
    let corpus = prt_tests::repository().join("fuzz/corpus").join(target);
    if fs::read_dir(&corpus).is_ok_and(|mut entries| entries.next().is_none()) {
        for (number, seed) in seeds().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).expect("the corpus can be written");
        }
    }
}

/// The text of a file in the repository.
fn read(path: impl AsRef<std::path::Path>) -> String {
    String::from_utf8_lossy(&fs::read(prt_tests::repository().join(path)).expect("the file is in the repository"))
        .into()
}

#[test]
fn each_target_runs_its_seeds() {
    type Target = (fn() -> Vec<Vec<u8>>, fn(&[u8]));
    let targets: [Target; _] = [
        (formats::seeds, formats::run),
        (image::seeds, image::run),
        (natives::seeds, natives::run),
        (nqp::seeds, nqp::run),
        (regex::seeds, regex::run),
        (source::seeds, source::run),
        (storable::seeds, storable::run),
    ];
    let run_all = move || {
        for (seeds, run) in targets {
            let seeds = seeds();
            assert!(seeds.len() > 3);
            seeds.iter().for_each(|seed| run(seed));
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run_all).unwrap().join().unwrap();
}
