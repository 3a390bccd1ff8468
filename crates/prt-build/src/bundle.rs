//! Compiles a program, and the modules that it can load, into one image.

use crate::{
    anonymize::hide_script_folder,
    child::{self, Failed},
};
use anyhow::Result;
use libprt::{
    Group, Interp, Res, Str,
    bytecode::image::{Image, Need},
    die,
};
use prt_eval::Ahead;
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};
use walkdir::WalkDir;

/// A program's source, and what its author adds to what the compiler can see.
pub struct Program<'a> {
    /// What messages call it.
    pub path: &'a [u8],
    pub text: &'a [u8],
    /// More modules to carry, as `Text::Abbrev` or as `require` would name their files.
    pub modules: &'a [String],
    pub with: &'a [Group],
    pub without: &'a [Group],
}

/// Compiles `program` in a child process, with the interpreter that `start` makes there. Its `BEGIN` blocks run.
pub fn bundle(program: &Program, start: impl FnOnce() -> (Box<Interp>, Res<()>)) -> Result<Image> {
    let bytes = child::run(|| {
        let (mut ip, started) = start();
        prt_eval::start_recording(&mut ip);
        let outcome = started.and_then(|()| compile(&mut ip, program));
        let status = ip.conclude(outcome);
        ip.services.io.map(|io| (io.finish)(&mut ip));
        status.map_or_else(|| Ok(prt_eval::finish_recording(&mut ip).to_bytes()), |status| Err(Failed(status as u8)))
    })?;
    let mut image = Image::from_bytes(&bytes)?;
    hide_script_folder(&mut image)?;
    // A socket is a handle, which `io` makes.
    let implied = program.with.contains(&Group::Net).then_some(&Group::Io);
    let asked = |&group| Need { group, cause: "--with".into(), file: String::new(), line: 0 };
    image.needs.extend(program.with.iter().chain(implied).map(asked));
    image.excluded.retain(|group| !program.with.contains(group));
    image.excluded.extend(program.without);
    Ok(image)
}

fn compile(ip: &mut Interp, program: &Program) -> Res<()> {
    let given_folders = search_path(ip)?;
    // Dropping the code now could run destructors that the modules below still count on.
    let _code = prt_eval::compile_program(ip, program.path, program.text)?;
    for module in program.modules {
        let is_file = module.contains(['/', '.']);
        let file = if is_file { module.clone() } else { module.replace("::", "/") + ".pm" };
        match prt_eval::compile_ahead(ip, file.as_bytes())? {
            Ahead::Compiled => {}
            Ahead::NotFound => die!(ip, "Can't locate {file} in @INC, for --module {module}\n"),
            Ahead::Failed { error, .. } => die!(ip, "{error}Compilation failed for --module {module}\n"),
        }
    }
    // Any module in a folder that the program itself adds may be loaded under a computed name.
    let own_folders = search_path(ip)?.into_iter().filter(|folder| !given_folders.contains(folder));
    let mut files: Vec<_> =
        own_folders.flat_map(|folder| modules_under(Path::new(OsStr::from_bytes(&folder)))).collect();
    loop {
        files.extend(prt_eval::unloaded_files(ip));
        if files.is_empty() {
            return Ok(());
        }
        files.drain(..).for_each(|file| compile_optional(ip, &file));
    }
}

/// Compiles a file that the program may never load, so that failing to is no reason to stop.
fn compile_optional(ip: &mut Interp, file: &[u8]) {
    let why = match prt_eval::compile_ahead(ip, file) {
        Ok(Ahead::Compiled | Ahead::NotFound) => return,
        Ok(Ahead::Failed { error, .. }) => error,
        Err(exit) => {
            ip.conclude(Err(exit));
            Str::from("it exits while it is compiled")
        }
    };
    let (file, why) = (String::from_utf8_lossy(file), why.to_text());
    eprintln!("prt: {file} is left out, and loading it will die: {}", why.lines().next().unwrap_or_default());
}

fn search_path(ip: &mut Interp) -> Res<Vec<Vec<u8>>> {
    let places = ip.glob("INC").array();
    Ok(ip.array_values(&places)?.iter().filter_map(|place| Some(place.as_str()?.bytes().into())).collect())
}

/// The `require` name of each module in `folder`, in order.
fn modules_under(folder: &Path) -> Vec<Vec<u8>> {
    let is_package = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let entries =
        WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let name = entry.file_name().as_bytes();
            if entry.file_type().is_dir() {
                is_package(name)
            } else {
                name.strip_suffix(b".pm").is_some_and(is_package)
            }
        });
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some(file.path().strip_prefix(folder).ok()?.as_os_str().as_bytes().into())).collect()
}
