//! Runs programs in a folder of their own, apart from the user's Perl settings and cache.

use crate::{prt, repository};
use std::{
    ffi::OsStr,
    fs,
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
};
use tempfile::TempDir;

/// An empty folder, which is removed when this is dropped.
pub struct Sandbox(TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self(TempDir::new().expect("a temporary folder can be made"))
    }
}

impl Sandbox {
    /// With these files in it, each a path and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::default();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let cache =
            if option_env!("PRT_MEMCHECK").is_some() { "target/prt-cache-memcheck" } else { "target/prt-cache" };
        command.current_dir(self.0.path()).env("PRT_CACHE_DIR", repository().join(cache));
        for variable in ["PERL5LIB", "PERLLIB", "PERL5OPT", "PRT_GROUP_PATH"] {
            command.env_remove(variable);
        }
        command
    }

    /// The same behind the words of the variable `PRT_WRAPPER`, such as `valgrind`.
    pub fn wrapped(&self, program: impl AsRef<OsStr>) -> Command {
        let wrapper = std::env::var("PRT_WRAPPER").unwrap_or_default();
        let mut words = wrapper.split_whitespace().map(OsStr::new).chain([program.as_ref()]);
        let mut command = self.command(words.next().unwrap());
        command.args(words);
        command
    }

    pub fn prt(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.command(prt()).args(args), "")
    }

    /// Runs an executable that is in the folder.
    pub fn run(&self, name: &str, args: &[&str]) -> Outcome {
        Outcome::of(self.command(self.path(name)).args(args), "")
    }
}

/// How a program ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
        let output = command.stdin(stdin).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { status: output.status, stdout: output.stdout, stderr: String::from_utf8_lossy(&output.stderr).into() }
    }

    /// Asserts success, and gives the standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0)
    }

    /// Asserts the exit status, and gives the standard output.
    #[track_caller]
    pub fn exits(self, status: i32) -> String {
        assert_eq!(self.status.code(), Some(status), "standard error was:\n{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }

    /// Asserts an orderly failure whose message has `cause` in it, and gives the standard output.
    #[track_caller]
    pub fn fails(self, cause: &str) -> String {
        assert!(self.status.code().is_some_and(|status| status != 0), "expected a failure, got {self:?}");
        assert!(self.stderr.contains(cause), "expected {cause:?} in:\n{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }
}
