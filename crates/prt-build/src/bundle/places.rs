//! Where files are on the build machine, and what an image calls them instead.

use anyhow::{Context, Result, ensure};
use libprt::bytecode::image::Asset;
use prt_os::bundled::components;
use std::{
    env,
    ffi::OsStr,
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// An image is read whole at each start, so it is no place for more.
const ASSET_LIMIT: u64 = 1 << 30;

pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub struct Places {
    /// The folder in which the build started.
    pub current: PathBuf,
    /// The script's folder.
    pub home: PathBuf,
    /// What `@INC` held before the program ran.
    pub libraries: Vec<PathBuf>,
}

impl Places {
    pub fn new(script: &[u8]) -> Result<Self> {
        let current = env::current_dir().context("cannot find the current folder")?;
        let mut places = Self { home: PathBuf::new(), current, libraries: Vec::new() };
        places.home = places.absolute(as_path(script)).parent().unwrap_or(Path::new("/")).into();
        Ok(places)
    }

    /// With the links in its folder resolved, as `FindBin` resolves them.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        let path = self.current.join(path);
        let resolved = path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
        resolved.unwrap_or(path)
    }

    /// The name of the asset that stands for this file.
    pub fn asset_name(&self, path: &Path) -> Vec<u8> {
        let path = self.absolute(path);
        let in_library = |library: &PathBuf| Some(Path::new(Asset::LIBRARY).join(path.strip_prefix(library).ok()?));
        if let Some(name) = self.libraries.iter().find_map(in_library).filter(|_| !path.starts_with(&self.home)) {
            return name.as_os_str().as_bytes().into();
        }
        let [home, path] = [&self.home, &path].map(|path| components(path.as_os_str().as_bytes()));
        let shared = home.iter().zip(&path).take_while(|(ours, theirs)| ours == theirs).count();
        [&vec![&b".."[..]; home.len() - shared], &path[shared..]].concat().join(&b'/')
    }

    /// Whether the file is part of the program's own project: under the script's folder, or beside it.
    pub fn is_near(&self, path: &Path) -> bool {
        let name = self.asset_name(path);
        let is_in_system_folder = self.home.parent().is_none_or(|parent| parent.parent().is_none());
        !name.starts_with(if is_in_system_folder { b"../".as_slice() } else { b"../../" })
    }
}

/// The path and content of each file that `--asset` names, or that is under a folder which it names.
pub fn read_assets(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let (mut assets, mut total) = (Vec::new(), 0);
    for path in paths {
        let context = || format!("cannot read the asset {}", path.display());
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.with_context(context)?;
            if !entry.file_type().is_dir() {
                ensure!(entry.file_type().is_file(), "the asset {} is not a plain file", entry.path().display());
                total += entry.metadata().with_context(context)?.len();
                ensure!(total <= ASSET_LIMIT, "with {}, the assets pass the limit of 1 GiB", entry.path().display());
                assets.push((entry.path().into(), fs::read(entry.path()).with_context(context)?));
            }
        }
    }
    Ok(assets)
}
