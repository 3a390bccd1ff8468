//! The Rust halves of the group's modules. Their Perl halves are in `lib/`.

mod hires;
mod posix;
mod strptime;

use libprt::NativeModule;

pub const MODULES: &[NativeModule] = &[
    NativeModule { name: "I18N::Langinfo", subs: posix::LANGINFO, boot: posix::boot_langinfo },
    NativeModule { name: "IPC::SysV", subs: crate::ipc::SUBS, boot: crate::ipc::boot },
    NativeModule { name: "POSIX", subs: &[], boot: posix::boot },
    NativeModule { name: "Sys::Hostname", subs: posix::HOSTNAME, boot: |_| Ok(()) },
    NativeModule { name: "Time::HiRes", subs: hires::SUBS, boot: hires::boot },
    NativeModule { name: "Time::Piece::Parser", subs: strptime::SUBS, boot: |_| Ok(()) },
];
