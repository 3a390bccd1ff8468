//! Keeps each artifact from its first use on.
//!
//! Invariant: the artifacts in one folder have one fingerprint, so each runtime there loads each group there.

use crate::{
    Artifact, FileKind,
    workspace::{SOURCE_HASH, TARGET, Workspace},
    write_whole,
};
use anyhow::{Context, Result};
use std::{
    env,
    fs::{self, File, TryLockError},
    path::{self, PathBuf},
};

/// The folder that `PRT_CACHE_DIR` names, or else `prt` in the user's cache folder.
pub struct Cache {
    root: PathBuf,
    /// Holds the artifacts of this prt's source.
    shelf: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let chosen = env::var_os("PRT_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let root =
            chosen.or_else(|| Some(dirs::cache_dir()?.join("prt"))).context("no cache folder: set PRT_CACHE_DIR")?;
        let root = path::absolute(root)?;
        Ok(Self { shelf: root.join(format!("{TARGET}-{SOURCE_HASH}")), root })
    }

    /// The bytes of each of `artifacts`. Those that are not here yet are built.
    pub fn get(&self, artifacts: &[Artifact]) -> Result<Vec<Vec<u8>>> {
        let read = || artifacts.iter().map(|&artifact| fs::read(self.path(artifact))).collect::<Result<_, _>>();
        read().or_else(|_| {
            self.fill(artifacts)?;
            read().with_context(|| format!("cannot read from {}", self.shelf.display()))
        })
    }

    /// The size in bytes of an artifact that has been built.
    pub fn size(&self, artifact: Artifact) -> Option<u64> {
        fs::metadata(self.path(artifact)).ok().map(|file| file.len())
    }

    /// That of the artifacts which have been built.
    pub fn fingerprint(&self) -> Option<u64> {
        fs::read_to_string(self.shelf.join("fingerprint")).ok()?.parse().ok()
    }

    fn path(&self, artifact: Artifact) -> PathBuf {
        self.shelf.join(artifact.file_name())
    }

    fn fill(&self, artifacts: &[Artifact]) -> Result<()> {
        let _lock = self.lock().with_context(|| format!("cannot use {} (see PRT_CACHE_DIR)", self.root.display()))?;
        let workspace = Workspace::open(&self.root)?;
        if self.fingerprint() != Some(workspace.fingerprint) {
            // Whatever is here came from another compiler.
            fs::remove_dir_all(&self.shelf)?;
            fs::create_dir(&self.shelf)?;
            write_whole(&self.shelf.join("fingerprint"), workspace.fingerprint.to_string().as_bytes(), FileKind::Data)?;
        }
        let missing: Vec<_> = artifacts.iter().copied().filter(|&artifact| self.size(artifact).is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = missing.iter().map(|artifact| artifact.file_name()).collect();
        eprintln!("prt: making {}. This is done once, and kept in {}", names.join(", "), self.root.display());
        for (&artifact, built) in missing.iter().zip(workspace.build(&missing)?) {
            write_whole(&self.path(artifact), &fs::read(built)?, FileKind::Executable)?;
        }
        Ok(())
    }

    fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.root)?;
        let lock = File::create(self.root.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            eprintln!("prt: waiting for another prt that is building in {}", self.root.display());
        }
        lock.lock()?;
        fs::create_dir_all(&self.shelf)?;
        Ok(lock)
    }
}
