//! Writes a file whole or not at all.

use anyhow::{Context, Result};
use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

#[derive(Clone, Copy)]
pub enum FileKind {
    Data,
    Executable,
}

/// Replaces `path` in one step, so a failure leaves what was there, and a program that runs from it goes on running.
pub fn write_whole(path: &Path, bytes: &[u8], kind: FileKind) -> Result<()> {
    replace(path, bytes, kind).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8], kind: FileKind) -> io::Result<()> {
    // A link stays a link, and a device or a pipe is written to rather than replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mode = match kind {
        FileKind::Data => 0o666,
        FileKind::Executable => 0o777,
    };
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
