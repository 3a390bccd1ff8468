//! Rewrites the files of `<>` in place while `$^I` is set.
//!
//! Invariant: the original stays as it is until its replacement is complete.

use crate::{ffi, handle::Handle, open, state::State, stream::Access, target::Target};
use alloc::{boxed::Box, vec::Vec};
use libprt::{Glob, Interp, Res, Str, Warning, die};
use prt_os::{CText, Errno, OsInterp, check};

pub struct Edit {
    /// As `@ARGV` had it.
    name: Str,
    original: CText,
    replacement: CText,
    /// The folder that was current when the edit began.
    folder: Str,
    /// The handle to select again afterwards.
    selected: Glob,
    /// A forked child leaves the edit to its parent.
    owner: i32,
}

impl Drop for Edit {
    fn drop(&mut self) {
        if self.owner == ffi::getpid() {
            ffi::unlink(self.replacement.pointer());
        }
    }
}

/// Selects `output`, on a new file beside the one that `input` has just opened.
pub fn start(ip: &mut Interp, input: &Target, output: &Target, name: &Str) -> Res<bool> {
    let Some(status) = input.fd().and_then(ffi::fstat).ok().filter(|status| ffi::is_kind(status, libc::S_IFREG)) else {
        ip.warn(Warning::Inplace, format_args!("Can't do inplace edit: {name} is not a regular file"))?;
        return Ok(false);
    };
    let directory = &name.bytes()[..memchr::memrchr(b'/', name.bytes()).map_or(0, |slash| slash + 1)];
    let (fd, replacement) = match ffi::create_unique(directory) {
        Ok(created) => created,
        Err(errno) => return ip.warn(Warning::Inplace, format_args!("Cannot make temp name: {errno}")).map(|()| false),
    };
    // Only root may give a file away, and others keep the new one as their own.
    ffi::fchown(fd.number(), status.st_uid, status.st_gid);
    ffi::fchmod(fd.number(), status.st_mode);
    // The program may change directory before the file is finished.
    let folder = ffi::real_path(&CText::new(b".")).unwrap_or_default().describe();

    let (original, replacement, state) =
        (anchored(&folder, name.bytes()), anchored(&folder, replacement.bytes()), State::of(ip));
    let edit = Edit {
        name: name.clone(),
        original,
        replacement,
        folder,
        selected: state.selected.get(),
        owner: ffi::getpid(),
    };
    if !open::attach_descriptor(ip, output, fd, Access::WRITE)? {
        return Ok(false);
    }
    output.handle.edit.set(Some(Box::new(edit)));
    state.selected.set(ip.glob("ARGVOUT"));
    Ok(true)
}

/// If `output` is rewriting a file, has its work replace the original, or else discards it.
pub fn finish(ip: &mut Interp, output: &Handle, keep: bool) -> Res<()> {
    let Some(edit) = output.edit.take() else { return Ok(()) };
    let (name, suffix) = (&edit.name, ip.global("\t")?.describe());
    State::of(ip).selected.set(edit.selected.clone());
    if output.is_open() && !output.close(ip)? {
        let errno = Errno(ip.errno);
        die!(ip, "Failed to close in-place work file for {name}: {errno}");
    } else if !keep || edit.owner != ffi::getpid() {
        return Ok(());
    }
    if let Some(backup) = backup_path(&edit, suffix.bytes())
        && let Err(errno) = check(ffi::rename(edit.original.pointer(), backup.pointer()))
    {
        ip.errno = errno.0;
        die!(ip, "Can't rename {name} to {}: {errno}, skipping file", Str::new(backup.bytes(), false));
    }
    if let Err(errno) = check(ffi::rename(edit.replacement.pointer(), edit.original.pointer())) {
        ip.errno = errno.0;
        die!(ip, "Cannot complete in-place edit of {name}: failed to rename work file: {errno}");
    }
    Ok(())
}

/// `pattern` is a suffix, or a name in which `*` stands for the file's own.
fn backup_path(edit: &Edit, pattern: &[u8]) -> Option<CText> {
    match pattern {
        b"" | b"*" => None,
        _ if pattern.contains(&b'*') => Some(anchored(
            &edit.folder,
            &pattern.split(|&byte| byte == b'*').collect::<Vec<_>>().join(edit.name.bytes()),
        )),
        _ => Some(CText::joined(&[edit.original.bytes(), pattern])),
    }
}

fn anchored(folder: &Str, path: &[u8]) -> CText {
    CText::joined(&[if path.starts_with(b"/") { b"" } else { folder.bytes() }, b"/", path])
}
