//! What the tests and `xtask` share: the real `prt`, an empty folder to run it in, and the Perl cases.

mod case;
mod sandbox;

pub use case::Case;
pub use sandbox::{Outcome, Sandbox};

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
    static PRT: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("PRT") {
        Some(path) => path::absolute(repository().join(path)).expect("PRT is a path"),
        None => {
            // With the whole workspace chosen, features unify as they did for the tests, and nothing is compiled twice.
            let build = escargot::CargoBuild::new().manifest_path(repository().join("Cargo.toml")).arg("--workspace");
            build.bin("prt").current_release().run().expect("prt builds").path().into()
        }
    });
    &PRT
}
