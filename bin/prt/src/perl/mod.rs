//! prt as `perl`: runs the script, `-e` code or image that the command line names (perlrun).

mod script;
mod switches;

pub use script::Script;
pub use switches::{Refusal, Switches};

use libprt::{
    Interp, Res,
    bytecode::image::{self, Image},
};
use prt_host::process::{self, Process};
use std::{
    ffi::OsStr,
    fs,
    io::{self, Read, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    process::Command,
};

const VERSION: &str = concat!(
    "\nThis is perl 5, version 44, subversion 0 (v5.44.0), as implemented by prt ",
    env!("CARGO_PKG_VERSION"),
    ".\n\nRun \"prt --help\" for its switches and subcommands.\n\n"
);

/// Gives the exit status.
pub fn main(process: &Process) -> u8 {
    run(process).unwrap_or_else(|refusal| {
        process::write_error(format!("{refusal}\n").as_bytes());
        refusal.status
    })
}

fn run(process: &Process) -> Result<u8, Refusal> {
    let mut switches = Switches::default();
    let mut args = switches.read_arguments(&process.args)?;
    if switches.shows_version {
        return Ok(io::stdout().write_all(VERSION.as_bytes()).map_or(1, |()| 0));
    }
    switches.read_environment(process.variable("PERL5OPT").unwrap_or_default())?;
    let (path, text) = match switches.code.take() {
        Some(code) => (&b"-e"[..], code),
        None => {
            let path = args.split_off_first().copied().unwrap_or(b"-");
            (path, read(path)?)
        }
    };
    if text.starts_with(image::MAGIC) {
        return run_image(process, &switches, path, args, &text);
    }
    let script = Script::new(text, &mut switches)?;
    if let Some([program, words @ ..]) = script.other_interpreter.as_deref() {
        let words = words.iter().map(Vec::as_slice).chain([path]).chain(args.iter().copied());
        let error = Command::new(OsStr::from_bytes(program)).args(words.map(OsStr::from_bytes)).exec();
        return Err(Refusal::from_os(format!("Can't exec {}", String::from_utf8_lossy(program)), &error));
    }
    let (mut ip, started) = interpreter(process, path, args, &switches.folders);
    let code = started.and_then(|()| prt_eval::compile_program(&mut ip, path, &script.text));
    drop(script);
    Ok(conclude(ip, code, &switches, path))
}

/// An interpreter with every group, and whether they all started.
pub fn interpreter(process: &Process, path: &[u8], args: &[&[u8]], folders: &[Vec<u8>]) -> (Box<Interp>, Res<()>) {
    let mut ip = without_groups(process, path, args);
    ip.load_outside_group = crate::outside::load;
    let started = prt_runtime::LINKED.iter().try_for_each(|group| ip.add_group(group));
    let started = started.and_then(|()| add_folders(&mut ip, folders));
    (ip, started)
}

fn without_groups(process: &Process, path: &[u8], args: &[&[u8]]) -> Box<Interp> {
    process.interpreter(process::executable().as_deref().unwrap_or(process.name), path, args)
}

fn add_folders(ip: &mut Interp, folders: &[Vec<u8>]) -> Res<()> {
    prt_eval::set_search_path(ip, &folders.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn read(path: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut text = Vec::new();
    let result =
        if path == b"-" { io::stdin().read_to_end(&mut text).map(|_| text) } else { fs::read(OsStr::from_bytes(path)) };
    result.map_err(|error| {
        Refusal::from_os(format!("Can't open perl script \"{}\"", String::from_utf8_lossy(path)), &error)
    })
}

fn run_image(process: &Process, switches: &Switches, path: &[u8], args: &[&[u8]], bytes: &[u8]) -> Result<u8, Refusal> {
    let name = String::from_utf8_lossy(path);
    if switches.changes_source() {
        return Err(format!("{name} is compiled already, so of perl's switches only -c and -I apply to it").into());
    }
    let image = Image::from_bytes(bytes).map_err(|error| format!("Can't run {name}: {error}"))?;
    let outside = crate::outside::loader().load(&image.outside_names(), None);
    let outside = outside.map_err(|error| format!("Can't run {name}: {error}"))?;
    let mut ip = without_groups(process, path, args);
    let code = add_folders(&mut ip, &switches.folders).and_then(|()| prt_runtime::start(&mut ip, &outside, image));
    Ok(conclude(ip, code, switches, path))
}

/// Runs or only checks a program, and gives its exit status.
fn conclude(ip: Box<Interp>, code: Res<libprt::Code>, switches: &Switches, path: &[u8]) -> u8 {
    // The process is about to end, which frees everything at once.
    let ip = Box::leak(ip);
    if !switches.only_checks {
        let outcome = code.and_then(|code| ip.run_program(code));
        return ip.finish(outcome);
    }
    let outcome = code.and_then(|_code| ip.run_checks());
    let status = ip.conclude(outcome).unwrap_or(0);
    if status == 0 {
        process::write_error(&[path, b" syntax OK\n"].concat());
    }
    ip.services.io.map(|io| (io.finish)(ip));
    status as u8
}
