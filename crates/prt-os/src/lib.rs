//! What the op groups that call the operating system share: errors, C data, descriptors, tables of constants
//! and the files that an image carries.
//!
//! Invariant: it keeps no state, so each loaded group can carry its own copy.
#![no_std]

extern crate alloc;

pub mod bundled;
mod compact;
mod constants;
mod data;
mod descriptor;
mod errno;
mod page;

pub use compact::Compact;
pub use constants::Constants;
pub use data::{CText, Plain, TextPointer, c_bytes, c_list, give_entry};
pub use descriptor::{Fd, read, read_file, wait_for, write, write_all};
pub use errno::{Errno, Os, OsInterp, check};

pub use page::Page;
