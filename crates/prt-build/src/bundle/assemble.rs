//! Puts what was compiled together as an image.
//!
//! Invariant: an absolute path says where the build machine keeps a file, so the image has another name in its place.

use super::{
    Program,
    discover::Found,
    places::{Places, as_path},
};
use libprt::{
    Group,
    bytecode::{
        Body, Constant, PoolEntry, Step,
        image::{Asset, Blob, Image, Need, Unit},
    },
};
use memchr::memmem;
use prt_eval::Record;
use prt_os::bundled::components;
use std::{
    collections::{BTreeMap, HashSet},
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// About the size of the `codec` group, which compressing has to save if the program has no other use for it.
const UNPACKER_BYTES: usize = 256 << 10;

struct Assembly<'a> {
    places: &'a Places,
    image: Image,
    assets: BTreeMap<Vec<u8>, Asset>,
    /// The modules can find assets from their own paths, which must therefore keep their folders.
    keeps_folders: bool,
}

pub fn image(program: &Program, places: &Places, found: Found, assets: Vec<(PathBuf, Vec<u8>)>) -> Image {
    let keeps_folders = !assets.is_empty();
    let mut assembly = Assembly { places, image: Image::default(), assets: BTreeMap::new(), keeps_folders };
    assets.into_iter().for_each(|(path, content)| assembly.add_asked_asset(&path, content, program));
    found.nearby.iter().for_each(|path| assembly.add_perl_file(path));
    assembly.add_plug_in_folders(&found);
    assembly.add_manual(program, &found);

    let unwanted: Vec<_> = found.records.iter().flat_map(|record| record.excluded_outside_groups.clone()).collect();
    let mut names = HashSet::new();
    let mut eager_modules = 0;
    for (index, record) in found.records.into_iter().enumerate() {
        if index <= found.eager {
            eager_modules = assembly.image.modules.len() + usize::from(index < found.eager);
        }
        if record.name.clone().is_none_or(|name| record.is_program || names.insert(name)) {
            assembly.add_record(record);
        }
    }
    if !assembly.assets.is_empty() {
        assembly.need([Group::Io], "a bundled file", "");
    }
    // A socket is a handle, which `io` makes.
    let implied = program.with.contains(&Group::Net).then_some(Group::Io);
    assembly.need(program.with.iter().copied().chain(implied), "--with", "");

    let mut image = Image { assets: assembly.assets.into_values().collect(), ..assembly.image };
    image.outside_groups.retain(|group| !unwanted.contains(&group.name));
    image.excluded.retain(|group| !program.with.contains(group));
    image.excluded.extend(program.without);
    image.excluded.sort();
    image.excluded.dedup();
    compress(&mut image, eager_modules);
    image
}

/// Compresses the assets and the modules, but not the first `eager` of those: unpacking them would delay every start.
fn compress(image: &mut Image, eager: usize) {
    let is_free = image.groups().has(Group::Codec);
    let modules = image.modules.iter_mut().skip(eager).map(|module| &mut module.content);
    let blobs: Vec<_> = modules.chain(image.assets.iter_mut().map(|asset| &mut asset.content)).collect();
    let price = if is_free { 0 } else { UNPACKER_BYTES };
    if image.excluded.contains(&Group::Codec) || blobs.iter().map(|blob| blob.stored_len()).sum::<usize>() <= price {
        return;
    }
    let pairs: Vec<_> = blobs.into_iter().filter_map(|blob| Some((blob.packed(prt_codec::pack)?, blob))).collect();
    if pairs.iter().map(|(packed, blob)| blob.stored_len() - packed.stored_len()).sum::<usize>() > price {
        pairs.into_iter().for_each(|(packed, blob)| *blob = packed);
        image.needs.push(Need {
            group: Group::Codec,
            cause: "compressed modules and files".into(),
            file: String::new(),
            line: 0,
        });
    }
}

impl Assembly<'_> {
    fn need(&mut self, groups: impl IntoIterator<Item = Group>, cause: &str, file: &str) {
        let need = |group| Need { group, cause: cause.into(), file: file.into(), line: 1 };
        self.image.needs.extend(groups.into_iter().map(need));
    }

    /// Nothing is known of what source will do.
    fn need_compiler(&mut self, file: &[u8]) {
        let groups = Group::optional().filter(|&group| group == Group::Eval || group.is_general());
        self.need(groups, "a file carried as source", &String::from_utf8_lossy(file));
    }

    fn add_record(&mut self, mut record: Record) {
        let (old, path) = (record.path.clone(), self.stored_path(&record));
        let rename = |file: String| if file.as_bytes() == old { String::from_utf8_lossy(&path).into() } else { file };
        for mut need in record.needs {
            need.file = rename(need.file);
            if record.name.is_some() || !self.image.needs.contains(&need) {
                self.image.needs.push(need);
            }
        }
        for mut group in record.outside_groups {
            group.file = rename(group.file);
            self.image.outside_groups.push(group);
        }
        self.image.excluded.extend(record.excluded);
        if record.named.iter().any(|named| named.file.starts_with(b"/")) {
            self.need_compiler(&path);
        }
        let Some(name) = record.name.map(|name| if record.is_program { path.clone() } else { name }) else { return };
        if name.starts_with(b"/") && !record.is_program {
            // The program will compute this path anew.
            return self.add_perl_file(as_path(&name));
        }
        let unit = match record.source {
            Some(text) => {
                self.need_compiler(&path);
                Unit { name, path, is_source: true, content: text.into() }
            }
            None => {
                replace_path(&mut record.steps, &old, &path);
                Unit::new(name, path, &record.steps)
            }
        };

        if record.is_program { self.image.program = unit } else { self.image.modules.push(unit) }
    }

    fn stored_path(&self, record: &Record) -> Vec<u8> {
        let path = as_path(&record.path);
        match &record.name {
            Some(_) if self.keeps_folders && self.places.absolute(path).is_file() => {
                [Asset::HOME.as_bytes(), b"/", &self.places.asset_name(path)].concat()
            }
            Some(name) if path.is_absolute() && name.starts_with(b"/") => {
                path.file_name().unwrap_or_default().as_bytes().into()
            }
            Some(name) if path.is_absolute() => name.clone(),
            _ => record.path.clone(),
        }
    }

    fn add_asset(&mut self, name: Vec<u8>, content: Vec<u8>, follows_current_folder: bool) {
        let content = Blob::from(content);
        self.assets.entry(name.clone()).or_insert(Asset { name, follows_current_folder, content });
    }

    /// `--asset`. A relative path also goes on leading to it from the current folder.
    fn add_asked_asset(&mut self, path: &Path, content: Vec<u8>, program: &Program) {
        let (name, as_given) = (self.places.asset_name(path), components(path.as_os_str().as_bytes()).join(&b'/'));
        if name == self.places.asset_name(as_path(program.path)) {
            self.add_asset(Asset::SCRIPT.into(), content.clone(), false);
        }
        if path.is_relative() && as_given != name {
            self.add_asset(as_given.clone(), content.clone(), true);
        }
        self.add_asset(name.clone(), content, as_given == name);
    }

    /// A file that `require` or `do` is given the path of. One that is not the program's own stays on its machine.
    fn add_perl_file(&mut self, path: &Path) {
        if let (true, Ok(text)) = (self.places.is_near(path), fs::read(path)) {
            self.add_asset(self.places.asset_name(path), text, false);
        }
        self.need_compiler(path.file_name().unwrap_or_default().as_bytes());
    }

    /// Lets a program that lists folders see a file for each of its own modules.
    fn add_plug_in_folders(&mut self, found: &Found) {
        let mut needs = found.records.iter().flat_map(|record| &record.needs);
        if !needs.any(|need| matches!(&*need.cause, "opendir" | "glob")) {
            return;
        }
        for record in &found.records {
            let path = as_path(&record.path);
            let folder =
                found.own_folders.iter().find(|folder| path.starts_with(folder.strip_prefix(".").unwrap_or(folder)));
            let module = record.name.as_ref().and_then(|name| name.strip_suffix(b".pm"));
            if let (Some(folder), Some(module)) = (folder, module.filter(|_| path.is_file())) {
                let text = format!("package {};\n", String::from_utf8_lossy(module).replace('/', "::"));
                self.add_asset(self.places.asset_name(path), text.into(), folder.is_relative());
            }
        }
    }

    /// Keeps the script's POD where `pod2usage` looks for it.
    fn add_manual(&mut self, program: &Program, found: &Found) {
        let mut is_pod = false;
        let lines = program.text.split_inclusive(|&byte| byte == b'\n').filter(|line| {
            let was_pod = is_pod;
            if matches!(line, [b'=', b'a'..=b'z', ..]) {
                is_pod = !line.starts_with(b"=cut");
            }
            is_pod || was_pod
        });
        let manual = lines.flat_map(|line| if line.starts_with(b"=cut") { b"=cut\n\n" } else { line }).copied();
        let manual: Vec<u8> = manual.collect();
        if !manual.is_empty() && found.records.iter().any(|record| record.name.as_deref() == Some(b"Pod/Usage.pm")) {
            self.add_asset(Asset::SCRIPT.into(), manual.clone(), false);
            self.add_asset(self.places.asset_name(as_path(program.path)), manual, true);
        }
    }
}

/// Rewrites a file's path in its warnings and literals, where `__FILE__` has become one.
fn replace_path(steps: &mut [Step], old: &[u8], new: &[u8]) {
    let finder = memmem::Finder::new(old);
    let replace = |text: &mut Vec<u8>| {
        if let Some(at) = finder.find(text) {
            text.splice(at..at + old.len(), new.iter().copied());
        }
    };
    for step in steps.iter_mut().filter(|_| old != new) {
        match step {
            Step::Warn { message, .. } => replace(message),
            Step::Sub(sub) => {
                let Body::Ready(chunk) = &mut sub.body else { continue };
                for entry in &mut chunk.constants {
                    // A short relative path may well be part of an unrelated string.
                    if let PoolEntry::Literal(Constant::Str(text)) = entry
                        && (text.bytes == old || old.starts_with(b"/"))
                    {
                        replace(&mut text.bytes);
                    }
                }
            }
            _ => {}
        }
    }
}
