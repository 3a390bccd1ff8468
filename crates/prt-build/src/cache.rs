//! Finds each artifact among those that came with prt, or makes it at its first use and keeps it.
//!
//! Invariant: the artifacts on one shelf have one fingerprint, so each runtime there loads each group there.

use crate::{
    Artifact, FileKind,
    executable::stock_runtimes,
    workspace::{SOURCE_HASH, TARGET, Workspace, own_fingerprint},
    write_whole,
};
use anyhow::{Context, Result, ensure};
use libprt::Group;
use std::{
    env,
    fs::{self, File, TryLockError},
    path::{self, Path, PathBuf},
};

/// Where a package of prt has its artifacts, from the folder above the executable's.
const PREBUILT: &str = "lib/prt";

/// A folder of artifacts.
struct Shelf(PathBuf);

impl Shelf {
    fn fingerprint(&self) -> Option<u64> {
        fs::read_to_string(self.0.join("fingerprint")).ok()?.parse().ok()
    }

    /// Empties it, unless it has this fingerprint already.
    fn dedicate(&self, fingerprint: u64) -> Result<()> {
        if self.fingerprint() == Some(fingerprint) {
            return Ok(());
        }
        if self.fingerprint().is_some() {
            fs::remove_dir_all(&self.0)?;
        }
        fs::create_dir_all(&self.0)?;
        write_whole(&self.0.join("fingerprint"), fingerprint.to_string().as_bytes(), FileKind::Data)
    }

    fn path(&self, artifact: Artifact) -> PathBuf {
        self.0.join(artifact.file_name())
    }

    /// All of them or none. What has an outside crate in it is never taken as up to date: cargo judges that.
    fn read(&self, artifacts: &[Artifact]) -> Option<Made> {
        let read =
            |&artifact: &Artifact| fs::read(self.path(artifact)).ok().filter(|_| artifact.outside_crates().is_empty());
        Some(Made { files: artifacts.iter().map(read).collect::<Option<_>>()?, fingerprint: self.fingerprint()? })
    }
}

/// The bytes of some artifacts, and what they have in common.
pub struct Made {
    pub files: Vec<Vec<u8>>,
    pub fingerprint: u64,
}

pub struct Cache {
    prebuilt: Option<Shelf>,
    /// The folder that `PRT_CACHE_DIR` names, or else `prt` in the user's cache folder.
    root: Option<PathBuf>,
}

impl Cache {
    pub fn open() -> Self {
        let prebuilt = env::current_exe().ok().and_then(|prt| Some(Shelf(prt.parent()?.parent()?.join(PREBUILT))));
        let chosen = env::var_os("PRT_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("prt"))).and_then(|root| path::absolute(root).ok());
        Self { prebuilt: prebuilt.filter(|shelf| shelf.fingerprint() == Some(own_fingerprint())), root }
    }

    /// Holds the artifacts that were made here, from this prt's source.
    fn shelf(&self) -> Option<Shelf> {
        Some(Shelf(self.root.as_ref()?.join(format!("{TARGET}-{SOURCE_HASH}"))))
    }

    /// Each of `artifacts`, with the `preferred` fingerprint if there is a choice. Those that are not here are built.
    pub fn get(&self, artifacts: &[Artifact], preferred: Option<u64>) -> Result<Made> {
        let prebuilt = self.prebuilt.as_ref().filter(|_| preferred.is_none_or(|wanted| wanted == own_fingerprint()));
        if let Some(made) = prebuilt.into_iter().chain(&self.shelf()).find_map(|shelf| shelf.read(artifacts)) {
            return Ok(made);
        }
        if artifacts.is_empty() {
            return Ok(Made { files: Vec::new(), fingerprint: preferred.unwrap_or_default() });
        }
        let (root, shelf) = self.root.as_ref().zip(self.shelf()).context("no cache folder: set PRT_CACHE_DIR")?;
        let _lock = lock(root).with_context(|| format!("cannot use {} (see PRT_CACHE_DIR)", root.display()))?;
        let workspace = Workspace::open(root)?;
        shelf.dedicate(workspace.fingerprint)?;
        let missing: Vec<_> = artifacts.iter().copied().filter(|&artifact| shelf.read(&[artifact]).is_none()).collect();
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().map(|artifact| artifact.file_name()).collect();
            eprintln!("prt: making {}. This is done once, and kept in {}", names.join(", "), root.display());
            for (&artifact, built) in missing.iter().zip(workspace.build(&missing)?) {
                write_whole(&shelf.path(artifact), &fs::read(built)?, FileKind::Executable)?;
            }
        }
        let files = artifacts.iter().map(|&artifact| fs::read(shelf.path(artifact))).collect::<Result<_, _>>()?;
        Ok(Made { files, fingerprint: workspace.fingerprint })
    }

    /// The size in bytes of an artifact that is at hand.
    pub fn size(&self, artifact: Artifact) -> Option<u64> {
        let size = |shelf: &Shelf| Some(fs::metadata(shelf.path(artifact)).ok()?.len());
        self.prebuilt.iter().chain(&self.shelf()).find_map(size)
    }

    /// Writes under an installation's `prefix` what lets `prt build` work without Rust: the stock runtimes, and every group.
    pub fn write_prebuilt(&self, prefix: &Path) -> Result<()> {
        let runtimes = stock_runtimes().map(|linked| Artifact::Runtime { linked, outside: &[], is_static: false });
        let shelf = Shelf(prefix.join(PREBUILT));
        let artifacts: Vec<_> = runtimes.into_iter().chain(Group::optional().map(Artifact::Library)).collect();
        let made = self.get(&artifacts, None)?;
        ensure!(made.fingerprint == own_fingerprint(), "this prt was built by another Rust than is installed now");
        shelf.dedicate(made.fingerprint)?;
        for (&artifact, bytes) in artifacts.iter().zip(&made.files) {
            write_whole(&shelf.path(artifact), bytes, FileKind::Executable)?;
        }
        Ok(())
    }
}

fn lock(root: &Path) -> Result<File> {
    fs::create_dir_all(root)?;
    let lock = File::create(root.join("lock"))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        eprintln!("prt: waiting for another prt that is building in {}", root.display());
    }
    lock.lock()?;
    Ok(lock)
}
