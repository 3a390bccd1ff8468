//! The Rust halves of the group's modules. Their Perl halves are in `lib/`.

pub mod errno;
mod fcntl;
mod file_glob;
mod file_spec;
mod handle;
mod paths;
mod poll;

use libprt::{NativeModule, NativeSub};

pub const MODULES: &[NativeModule] = &[
    NativeModule { name: "Cwd", subs: paths::SUBS, boot: |_| Ok(()) },
    NativeModule { name: "Errno", subs: &[], boot: errno::boot },
    NativeModule { name: "Fcntl", subs: &[], boot: fcntl::boot },
    NativeModule { name: "File::Glob", subs: file_glob::SUBS, boot: file_glob::boot },
    NativeModule { name: "File::Spec::Unix", subs: file_spec::SUBS, boot: |_| Ok(()) },
    NativeModule { name: "IO", subs: handle::SUBS, boot: poll::boot },
];

/// What perl has without loading a module.
pub const BUILT_IN: &[NativeSub] = &[
    NativeSub::new("PerlIO::get_layers", handle::get_layers),
    NativeSub::new("PerlIO::Layer::find", handle::find_layer),
];
