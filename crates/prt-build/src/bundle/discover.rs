//! Compiles a program, and then every file that it is likely to load as it runs.

use super::{
    Program, child,
    mentions::{self, Mention},
    places::{Places, as_path},
};
use libprt::{Group, Interp, Res, Value, die};
use prt_eval::{Ahead, Named, Record};
use std::{
    collections::{HashSet, VecDeque},
    env,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// All that a program may load.
#[derive(Default)]
pub struct Found {
    pub records: Vec<Record>,
    /// How many of them are loaded at each start.
    pub eager: usize,
    /// Perl files that are loaded by their paths.
    pub nearby: Vec<PathBuf>,
    /// The folders that the program adds to `@INC`, as it spells them.
    pub own_folders: Vec<PathBuf>,
}

struct Search<'a> {
    places: &'a Places,
    found: Found,
    /// The names of the files that have been compiled or tried.
    done: HashSet<Vec<u8>>,
    namespaces: HashSet<Vec<u8>>,
    modules: VecDeque<Named>,
    /// Files that are not modules come last, since they count on the module of their package.
    other_files: VecDeque<Named>,
    /// These count once the program is seen to compute what it loads.
    mentions: Vec<Mention>,
    computes_loads: bool,
}

pub fn compile(ip: &mut Interp, program: &Program, places: &mut Places) -> Res<Found> {
    let given = search_path(ip)?;
    places.libraries = given.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    // Dropping the code now could run destructors that the modules below still count on.
    let _code = prt_eval::compile_program(ip, program.path, program.text)?;
    let own_folders = search_path(ip)?.into_iter().filter(|folder| !given.contains(folder)).collect();
    let (done, namespaces, modules, other_files, mentions) = Default::default();
    let found = Found { own_folders, ..Found::default() };
    let mut search = Search { places, found, done, namespaces, modules, other_files, mentions, computes_loads: false };
    // A `BEGIN` block may have left the folder that relative entries of `@INC` start from.
    let _ = env::set_current_dir(&places.current);
    search.absorb(ip)?;
    search.found.eager = search.found.records.len();
    program.modules.iter().try_for_each(|module| search.add_asked(ip, module))?;
    // Any module in a folder that the program itself adds may be loaded under a computed name.
    let own_files = search.found.own_folders.iter().flat_map(|folder| modules_under(folder, Path::new("")));
    search.modules.extend(own_files.filter(|named| named.file.ends_with(b".pm")));
    while let Some(name) = search.modules.pop_front().or_else(|| search.other_files.pop_front()) {
        search.add_optional(ip, &name)?;
    }
    Ok(search.found)
}

impl Search<'_> {
    /// `--module`, whose name may end in `::*`.
    fn add_asked(&mut self, ip: &mut Interp, module: &str) -> Res<()> {
        if let Some(namespace) = module.strip_suffix("::*") {
            let modules = modules_in_namespace(ip, namespace.replace("::", "/").as_bytes())?;
            if modules.is_empty() {
                die!(ip, "Can't locate any module under {namespace} in @INC, for --module {module}\n");
            }
            modules.into_iter().for_each(|named| self.queue(named));
            return Ok(());
        }
        let file = if module.contains(['/', '.']) { module.into() } else { module.replace("::", "/") + ".pm" };
        if self.is_new(file.as_bytes()) {
            match prt_eval::compile_ahead(ip, &Vec::from(file.as_bytes()).into())? {
                Ahead::Compiled => {}
                Ahead::NotFound => die!(ip, "Can't locate {file} in @INC, for --module {module}\n"),
                Ahead::Failed { error, .. } => die!(ip, "{error}Compilation failed for --module {module}\n"),
            }
        }
        self.absorb(ip)
    }

    fn is_new(&mut self, name: &[u8]) -> bool {
        !Interp::has_built_in_module(name) && self.done.insert(name.into())
    }

    /// Compiles a file that the program may never load, so that failing to is no reason to stop.
    fn add_optional(&mut self, ip: &mut Interp, named: &Named) -> Res<()> {
        if !self.is_new(&named.file) {
            return Ok(());
        }
        let outcome = child::quietly(|| {
            let outcome = prt_eval::compile_ahead(ip, named);
            outcome.and_then(|ahead| ip.services.io.map_or(Ok(()), |io| (io.flush_all)(ip)).map(|()| ahead))
        });
        let file = as_path(&named.file).display();
        match outcome {
            Ok(Ahead::Compiled | Ahead::NotFound) => {}
            Ok(Ahead::Failed { error, record }) => {
                forget_failures(ip)?;
                let error = error.to_text();
                let why = error.lines().next().unwrap_or_default();
                // Loading it fails either way, so it is not worth the compiler's room.
                let lacks_a_module = why.starts_with("Can't locate") && why.contains(" in @INC");
                if self.is_own(&record) {
                    let fate = if lacks_a_module { "is left out" } else { "is carried as source" };
                    eprintln!("prt: {file} {fate}, since it does not compile: {why}");
                }
                if !lacks_a_module {
                    self.add_record(ip, *record)?;
                }
            }
            Err(exit) => {
                ip.conclude(Err(exit));
                eprintln!("prt: {file} is left out, since it exits while it is compiled");
            }
        }
        self.absorb(ip)
    }

    /// Takes in what has been compiled, and queues what that may load.
    fn absorb(&mut self, ip: &mut Interp) -> Res<()> {
        prt_eval::take_records(ip).into_iter().try_for_each(|record| self.add_record(ip, record))
    }

    fn add_record(&mut self, ip: &mut Interp, record: Record) -> Res<()> {
        self.done.extend(record.name.clone().filter(|_| !record.is_program));
        self.computes_loads |= record.needs.iter().any(|need| need.group == Group::Eval);
        record.named.iter().for_each(|named| self.queue(named.clone()));
        let mut due = Vec::new();
        if record.name.is_some() {
            mentions::scan(&record, self.is_own(&record), &mut |mention, is_sure| {
                if is_sure { due.push(mention) } else { self.mentions.push(mention) }
            });
        }
        if self.computes_loads {
            due.append(&mut self.mentions);
        }
        self.found.records.push(record);
        due.into_iter().try_for_each(|mention| self.follow(ip, mention))
    }

    fn queue(&mut self, named: Named) {
        match named.file.as_slice() {
            // What an absolute path names belongs to the machine that runs the program.
            [b'/', ..] => {}
            [.., b'.', b'p', b'm'] => self.modules.push_back(named),
            _ => self.other_files.push_back(named),
        }
    }

    fn follow(&mut self, ip: &mut Interp, mention: Mention) -> Res<()> {
        match mention {
            Mention::File(name) => self.queue(name.into()),
            Mention::Namespace(folder) if self.namespaces.insert(folder.clone()) => {
                modules_in_namespace(ip, &folder)?.into_iter().for_each(|named| self.queue(named));
            }
            Mention::Namespace(_) => {}
            Mention::Nearby(name) => {
                let path = self.places.home.join(as_path(&name));
                self.found.nearby.extend(path.is_file().then_some(path));
            }
        }
        Ok(())
    }

    /// Whether it is the script or a module of the script's own, rather than a library's.
    fn is_own(&self, record: &Record) -> bool {
        let is_on_disk = record.name.as_ref() != Some(&record.path) || as_path(&record.path).is_file();
        let path = self.places.absolute(as_path(&record.path));
        let is_in_library = self.places.libraries.iter().any(|library| path.starts_with(library));
        record.is_program || (is_on_disk && (path.starts_with(&self.places.home) || !is_in_library))
    }
}

/// Lets each file that failed be tried again, so that the next to use it fails for the same cause.
fn forget_failures(ip: &mut Interp) -> Res<()> {
    let loaded = ip.glob("INC").hash();
    for name in ip.hash_keys(&loaded)? {
        if ip.hash_get(&loaded, &name)?.is_undef() {
            ip.hash_delete(&loaded, &name)?;
        }
    }
    Ok(())
}

fn search_path(ip: &mut Interp) -> Res<Vec<PathBuf>> {
    let places = ip.glob("INC").array();
    Ok(ip.array_values(&places)?.iter().filter_map(Value::as_str).map(|place| as_path(place.bytes()).into()).collect())
}

/// The `require` name of each module under `folder` of any library, ours included.
fn modules_in_namespace(ip: &mut Interp, folder: &[u8]) -> Res<Vec<Named>> {
    let ours =
        prt_eval::own_modules().map(|(name, _)| name).filter(|name| Path::new(name).starts_with(as_path(folder)));
    let libraries = search_path(ip)?;
    Ok(ours
        .map(|name| Vec::from(name).into())
        .chain(libraries.iter().flat_map(|library| modules_under(library, as_path(folder))))
        .collect())
}

/// The `require` name of each module or `.pl` file under `folder` of `library`, in order.
fn modules_under(library: &Path, folder: &Path) -> Vec<Named> {
    let is_package = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let entries = WalkDir::new(library.join(folder)).min_depth(1).follow_links(true).sort_by_file_name();
    let entries = entries.into_iter().filter_entry(|entry| {
        let name = entry.file_name().as_bytes();
        if entry.file_type().is_dir() {
            is_package(name)
        } else {
            name.strip_suffix(b".pm").or(name.strip_suffix(b".pl")).is_some_and(is_package)
        }
    });
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| Some(file.path().strip_prefix(library).ok()?.as_os_str().as_bytes().to_vec().into()))
        .collect()
}
