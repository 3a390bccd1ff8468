//! The `codec` op group: Base64 and quoted-printable, digests, and compression.

#![no_std]

extern crate alloc;

mod arguments;
mod bzip2;
mod digest;
mod hasher;
mod mime;
mod packing;
mod zlib;

pub use packing::{pack, unpack};

use libprt::{Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Codec,
    ops: &[],
    modules: &[
        NativeModule { name: "MIME::Base64", subs: mime::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Digest::MD5", subs: digest::MD5_SUBS, boot: digest::boot_md5 },
        NativeModule { name: "Digest::SHA", subs: digest::SHA_SUBS, boot: digest::boot_sha },
        NativeModule { name: "Compress::Raw::Zlib", subs: zlib::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Compress::Raw::Bzip2", subs: bzip2::SUBS, boot: |_| Ok(()) },
    ],
    install: |ip| {
        ip.services.unpack = Some(unpack);
        Ok(())
    },
    special: |_, _, _| {},
};
