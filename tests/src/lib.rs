//! What the tests and `xtask` share: the real `prt`, an empty folder to run it in, and the Perl cases.

mod case;
mod sandbox;

pub use case::Case;
pub use sandbox::{Outcome, Sandbox};

use escargot::CargoBuild;
use std::{
    env,
    path::{self, Path, PathBuf},
    sync::LazyLock,
};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in a workspace")
}

/// The executable that the variable `PRT` names, or else this checkout's, brought up to date.
pub fn prt() -> &'static Path {
    // With the whole workspace chosen, features unify as they did for the tests, and nothing is compiled twice.
    static PRT: LazyLock<PathBuf> = LazyLock::new(|| named_or(CargoBuild::new().arg("--workspace").current_release()));
    &PRT
}

/// The same, built as it is shipped.
pub fn release_prt() -> &'static Path {
    static PRT: LazyLock<PathBuf> = LazyLock::new(|| {
        env::var_os("PRT").is_none().then(|| eprintln!("Bringing the release build of prt up to date"));
        named_or(CargoBuild::new().package("prt").release())
    });
    &PRT
}

fn named_or(build: CargoBuild) -> PathBuf {
    match env::var_os("PRT") {
        Some(path) => path::absolute(repository().join(path)).expect("PRT is a path"),
        None => {
            build.manifest_path(repository().join("Cargo.toml")).bin("prt").run().expect("prt builds").path().into()
        }
    }
}
