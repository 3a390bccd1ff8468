//! Compiles a program, and the modules that it can load, into one image.

mod assemble;
mod child;
mod discover;
mod mentions;
mod places;

pub use child::Failed;

use anyhow::Result;
use libprt::{Group, Interp, Res, bytecode::image::Image};
use places::{Places, read_assets};
use std::path::PathBuf;

/// A program's source, and what its author adds to what the compiler can see.
pub struct Program<'a> {
    /// What messages call it.
    pub path: &'a [u8],
    pub text: &'a [u8],
    /// More modules to carry, as `Text::Abbrev` or as `require` would name their files.
    pub modules: &'a [String],
    /// Files and folders to carry.
    pub assets: &'a [PathBuf],
    pub with: &'a [Group],
    pub without: &'a [Group],
}

/// Compiles `program` in a child process, with the interpreter that `start` makes there. Its `BEGIN` blocks run.
pub fn bundle(program: &Program, start: impl FnOnce() -> (Box<Interp>, Res<()>)) -> Result<Image> {
    let (assets, mut places) = (read_assets(program.assets)?, Places::new(program.path)?);
    let bytes = child::run(|| {
        let (mut ip, started) = start();
        prt_eval::start_recording(&mut ip);
        let mut found = None;
        let outcome = started.and_then(|()| discover::compile(&mut ip, program, &mut places));
        let status = ip.conclude(outcome.map(|compiled| found = Some(compiled)));
        ip.services.io.map(|io| (io.finish)(&mut ip));
        let found = found.ok_or(Failed(status.unwrap_or_default() as u8))?;
        Ok(assemble::image(program, &places, found, assets).to_bytes())
    })?;
    Ok(Image::from_bytes(&bytes)?)
}
