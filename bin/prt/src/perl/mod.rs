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

pub const SWITCHES: &str = "  -e CODE, -E CODE   Run CODE; -E turns on the newest features and builtins
  -I DIR             Look for modules in DIR first
  -MNAME, -mNAME     \"use NAME;\" or \"use NAME ();\" before the program
  -c                 Only compile, and run BEGIN and CHECK blocks
  -w, -W, -X         Turn warnings on by default, on everywhere, or off everywhere
  -n, -p             Run the program for each line of input; -p prints the line
  -a, -F/PATTERN/    Split each line into @F
  -l[OCTAL]          Remove line ends from input, and add them to output
  -0[OCTAL], -g      Set the input record separator; -g reads whole files
  -i[EXTENSION]      Edit the files of <> in place
  -C[LETTERS]        Treat standard streams (S), files (D) or arguments (A) as UTF-8
  -s                 Turn -name=value arguments into variables
  -S                 Look for the script on PATH
  -x[DIR]            Skip the text before the #! line, and change to DIR
  -v, -V[:NAME]      Show the version of the language, or the configuration";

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
    if switches.shows_help {
        let usage = "Usage: prt [perl's switches] [--] [programfile] [arguments]";
        let more = "Run \"prt --help\" for the subcommands that compile and build programs.";
        return Ok(writeln!(io::stdout(), "\n{usage}\n{SWITCHES}\n\n{more}\n").map_or(1, |()| 0));
    }
    switches.read_environment(process.variable("PERL5OPT").unwrap_or_default(), process.variable("PERL_UNICODE"))?;
    if let Some(names) = switches.shows_configuration.take() {
        switches.code = Some(switches::configuration_program(&names).into());
    }
    let found;
    let (path, text) = match switches.code.take() {
        Some(_) if switches.skips_to_first_line.is_some() => return Err("No Perl script found in input".into()),
        Some(code) => (&b"-e"[..], code),
        None => {
            let path = args.split_off_first().copied().unwrap_or(b"-");
            found = if switches.searches_path { on_path(process, path)? } else { path.into() };
            (found.as_slice(), read(&found)?)
        }
    };
    if text.starts_with(image::MAGIC) {
        return run_image(process, &switches, path, args, &text);
    }
    let script = Script::new(path, text, &mut switches)?;
    if let Some(folder) = switches.skips_to_first_line.as_deref().filter(|folder| !folder.is_empty()) {
        std::env::set_current_dir(OsStr::from_bytes(folder))
            .map_err(|error| Refusal::from_os(format!("Can't chdir to {}", String::from_utf8_lossy(folder)), &error))?;
    }
    if switches.edits_in_place && args.is_empty() && switches.forced_warnings != Some(false) {
        process::write_error(b"-i used with no filenames on the command line, reading from STDIN.\n");
    }
    if let Some([program, words @ ..]) = script.other_interpreter.as_deref() {
        let words = words.iter().map(Vec::as_slice).chain([path]).chain(args.iter().copied());
        let error = Command::new(OsStr::from_bytes(program)).args(words.map(OsStr::from_bytes)).exec();
        return Err(Refusal::from_os(format!("Can't exec {}", String::from_utf8_lossy(program)), &error));
    }
    let (mut ip, started) = interpreter(process, path, args, &switches.folders);
    ip.forced_warnings = switches.forced_warnings;
    let code = started
        .and_then(|()| seed_from_environment(&mut ip, process))
        .and_then(|()| prt_eval::compile_program(&mut ip, path, &script.text));
    drop(script);
    Ok(conclude(ip, code, &switches, path))
}

/// An interpreter with every group, and whether they all started.
pub fn interpreter(process: &Process, path: &[u8], args: &[&[u8]], folders: &[Vec<u8>]) -> (Box<Interp>, Res<()>) {
    let mut ip = without_groups(process, path, args);
    ip.load_outside_group = crate::outside::load;
    let started = prt_runtime::LINKED.iter().try_for_each(|group| ip.add_group(group));
    prt_runtime::flush_on_exhaustion(&mut ip, &crate::HEAP);
    let started = started.and_then(|()| add_folders(&mut ip, folders));
    (ip, started)
}

fn without_groups(process: &Process, path: &[u8], args: &[&[u8]]) -> Box<Interp> {
    process.interpreter(process::executable().as_deref().unwrap_or(process.name), path, args)
}

fn add_folders(ip: &mut Interp, folders: &[Vec<u8>]) -> Res<()> {
    prt_eval::set_search_path(ip, &folders.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// `PERL_RAND_SEED` makes `rand` give the same numbers in each run.
fn seed_from_environment(ip: &mut Interp, process: &Process) -> Res<()> {
    let seed = process.variable("PERL_RAND_SEED").and_then(|digits| str::from_utf8(digits).ok()?.parse::<u64>().ok());
    let Some(seed) = seed.filter(|&seed| seed != 0) else { return Ok(()) };
    let base = ip.height();
    ip.push(seed.into());
    ip.call_op(libprt::Op::Srand, &libprt::OpSite::default(), base, libprt::Want::Void).map(drop)
}

/// `-S`
fn on_path(process: &Process, name: &[u8]) -> Result<Vec<u8>, Refusal> {
    if name.contains(&b'/') {
        return Ok(name.into());
    }
    let folders = process.variable("PATH").unwrap_or_default().split(|&byte| byte == b':');
    let mut paths = folders.map(|folder| [if folder.is_empty() { b"." } else { folder }, b"/", name].concat());
    paths
        .find(|path| std::path::Path::new(OsStr::from_bytes(path)).is_file())
        .ok_or_else(|| format!("Can't find {} on PATH.", String::from_utf8_lossy(name)).into())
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
    let code = add_folders(&mut ip, &switches.folders)
        .and_then(|()| prt_runtime::start(&mut ip, &crate::HEAP, &outside, image));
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
