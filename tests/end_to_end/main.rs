//! Runs the real `prt`, and the runtimes, shared libraries and executables that it makes.
//!
//! The first test that builds has cargo make the runtime and groups, which are then kept in `target/prt-cache`.

mod building;
mod bundling;
mod explaining;
mod generated;
mod images;
mod inspecting;
mod installing;
mod limits;
mod loading;
mod losses;
mod outside;
mod pmc;
mod runtimes;
mod saving;
mod switches;

use object::{Object, ObjectSection, read::elf::NativeElfFile};
use prt_tests::Sandbox;
use serde_json::Value;

const HELLO: &str = "use strict;\nprint \"Hello, @ARGV!\\n\";\n";

/// A folder with `app.pl`, and `app` built from it.
fn built(source: &str, options: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[("app.pl", source)]);
    sandbox.prt(&[&["build", "app.pl", "-o", "app"], options].concat()).ok();
    sandbox
}

/// What `prt groups --json` says.
fn report(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    serde_json::from_str(&sandbox.prt(&[&["groups", "--json"], args].concat()).ok()).unwrap()
}

fn group_names(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    report(sandbox, args).iter().map(|group| group["name"].as_str().unwrap().into()).collect()
}

/// A runtime as another build of prt would have made it.
fn with_another_fingerprint(mut runtime: Vec<u8>) -> Vec<u8> {
    let file = NativeElfFile::parse(runtime.as_slice()).unwrap();
    let (stamp, _) = file.section_by_name(".prt.runtime").unwrap().file_range().unwrap();
    runtime[stamp as usize] ^= 1;
    runtime
}
