//! The Perl cases: each `cases/AREA/NAME.pl` must exit with 0 and print what perl printed, which is in `NAME.out`.

use crate::{Outcome, Sandbox, repository};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Clone)]
pub struct Case {
    /// `AREA/NAME`
    pub name: String,
    pub script: PathBuf,
    pub expected: PathBuf,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let folder = repository().join("tests/cases");
        let files = WalkDir::new(&folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
        let case = |script: PathBuf| Self {
            name: script.strip_prefix(&folder).unwrap().with_extension("").display().to_string(),
            expected: script.with_extension("out"),
            script,
        };
        files.filter(|file| file.extension().is_some_and(|extension| extension == "pl")).map(case).collect()
    }

    /// `NAME.pl`, which is what the case is called while it runs.
    pub fn file_name(&self) -> &str {
        self.script.file_name().and_then(|name| name.to_str()).unwrap()
    }

    /// A folder with nothing but the script in it.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::default();
        sandbox.write(self.file_name(), std::fs::read(&self.script).unwrap());
        sandbox
    }

    /// Runs the source with `interpreter`: prt, or a real perl.
    pub fn run(&self, interpreter: &Path) -> Outcome {
        let sandbox = self.sandbox();
        Outcome::of(sandbox.wrapped(interpreter).arg(self.file_name()), "")
    }
}
