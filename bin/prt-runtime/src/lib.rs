//! The slim runtime: libprt, plus the op groups that Cargo features link in.
//!
//! It runs the image in its own payload or, having none, the one that its first argument names. The executable around
//! this library is one call of [`prt_host::bare_runtime!`], which `prt-build` generates and builds in a workspace of its
//! own: in this one, feature unification would bring `std` in.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::{boxed::Box, vec, vec::Vec};
use core::fmt::Display;
use libprt::{
    Code, Group, Interp, OpGroup, Res, SleepingGroup, Str,
    bytecode::{GroupSet, image::Image},
};
use prt_host::{
    Heap,
    library::{Loader, Named},
    payload::Payload,
    process::{self, Process},
};

/// The groups that are linked in.
pub static LINKED: &[&OpGroup] = &[
    #[cfg(feature = "io")]
    &prt_io::GROUP,
    #[cfg(feature = "net")]
    &prt_net::GROUP,
    #[cfg(feature = "sys")]
    &prt_sys::GROUP,
    #[cfg(feature = "string")]
    &prt_string::GROUP,
    #[cfg(feature = "regex")]
    &prt_regex_ops::GROUP,
    #[cfg(feature = "list")]
    &prt_list::GROUP,
    #[cfg(feature = "lang")]
    &prt_lang::GROUP,
    #[cfg(feature = "pmc")]
    &prt_pmc::GROUP,
    #[cfg(feature = "format")]
    &prt_format::GROUP,
    #[cfg(feature = "charnames")]
    &prt_charnames::GROUP,
    #[cfg(feature = "unicode")]
    &prt_unicode::GROUP,
    #[cfg(feature = "eval")]
    &prt_eval::GROUP,
    #[cfg(feature = "inspect")]
    &prt_inspect::GROUP,
    #[cfg(feature = "data")]
    &prt_data::GROUP,
    #[cfg(feature = "encode")]
    &prt_encode::GROUP,
    #[cfg(feature = "codec")]
    &prt_codec::GROUP,
];

/// Runs the program, and gives its exit status.
pub fn main(process: &Process, loader: &Loader) -> u8 {
    run(process, loader).unwrap_or_else(|message| {
        process::write_error(&[process.name, b": ", message.bytes(), b"\n"].concat());
        255
    })
}

fn run(process: &Process, loader: &Loader) -> Result<u8, Str> {
    let payload = Payload::own();
    let (name, args, image) = match (payload, process.args.as_slice()) {
        (Some(payload), args) => (process.name, args, decode(payload.image())?),
        (None, [path, args @ ..]) => {
            let refuse = |why: &dyn Display| Str::from(format_args!("{}: {why}", Str::new(path, false)));
            let bytes = prt_host::read_file(path).map_err(|errno| refuse(&errno))?;
            (*path, args, decode(&bytes).map_err(|why| refuse(&why))?)
        }
        (None, []) => {
            return Err("this prt runtime holds no program: give it an image from 'prt compile' to run".into());
        }
    };
    let linked: GroupSet = LINKED.iter().map(|group| group.group).collect();
    let (mut names, mut sleeping_groups, loader) = (image.outside_names(), Vec::new(), *loader);
    let wake = &*Box::leak(Box::new(move |ip: &mut Interp, group| wake(ip, group, &loader)));
    for group in (image.groups() - linked).groups() {
        match payload.and_then(|payload| payload.packed_library(group.name())) {
            Some(packed) => sleeping_groups.push(SleepingGroup { group, modules: packed.modules, wake }),
            None => names.push(group.name()),
        }
    }
    let loaded = loader.load(&names, payload)?;
    let mut ip = process.interpreter(b"prt", name, args);
    ip.sleeping_groups = sleeping_groups;
    let outcome = start(&mut ip, loader.heap, &loaded, image).and_then(|code| ip.run_program(code));
    let status = ip.finish(outcome);
    // The process is about to end, which frees everything at once.
    core::mem::forget(ip);
    Ok(status)
}

#[cold]
fn wake(ip: &mut Interp, group: Group, loader: &Loader) -> Res<()> {
    let (name, unpack) = (group.name(), ip.services.unpack);
    let library = Payload::own().and_then(|payload| payload.packed_library(name)).and_then(|packed| {
        let mut library = vec![0; packed.len];
        unpack?(packed.stream, &mut library).then_some(library)
    });
    let load = |library: Vec<u8>| loader.load_embedded(name, &library, group as usize, &mut Vec::new());
    match library.ok_or("it is damaged".into()).and_then(load) {
        Ok(group) => add_loaded(ip, group),
        Err(why) => {
            ip.write_error(&format_args!("cannot load the op group '{name}': {why}\n").into());
            Err(ip.exit(255))
        }
    }
}

fn decode(bytes: &[u8]) -> Result<Image, Str> {
    Image::from_bytes(bytes).map_err(|error| format_args!("{error}").into())
}

/// Adds the linked and `loaded` groups, except those that the image leaves out, and replays the image's compilation.
pub fn start(ip: &mut Interp, heap: &Heap, loaded: &[Named], mut image: Image) -> Res<Code> {
    ip.assets = core::mem::take(&mut image.assets);
    for group in LINKED.iter().filter(|group| !image.excluded.contains(&group.group)) {
        ip.add_group(group)?;
    }
    loaded.iter().try_for_each(|&group| add_loaded(ip, group))?;
    flush_on_exhaustion(ip, heap);
    ip.load_image(image)
}

/// Keeps what has been printed from being lost if memory runs out.
pub fn flush_on_exhaustion(ip: &mut Interp, heap: &Heap) {
    if let Some(io) = ip.services.io {
        heap.on_exhaustion((io.last_flush)(ip));
    }
}

pub fn add_loaded(ip: &mut Interp, (name, group): Named) -> Res<()> {
    if group.group == Group::Core {
        ip.outside_groups.push(name.into());
    }
    ip.add_group(group)
}
