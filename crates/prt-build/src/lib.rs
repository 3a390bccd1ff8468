//! Makes what users ship: images, executables, custom runtimes and the shared libraries of op groups.
//!
//! Invariants:
//! - Making an executable takes no linker. Only an [`Artifact`] does, and each is made once and kept in the [`Cache`].
//! - The same input gives the same bytes, and they hold no path of the machine that made them.

mod bundle;
mod cache;
mod elf;
mod executable;
mod output;
mod outside;
mod workspace;
mod wrapper;

pub use bundle::{Failed, Program, bundle};
pub use cache::{Cache, Made};
pub use executable::{Executable, Linking, link};
pub use output::{FileKind, write_whole};
pub use outside::OutsideCrate;
pub use workspace::own_fingerprint;
pub use wrapper::Artifact;
