//! `prt`: runs Perl as `perl` does, and has subcommands that compile, build and explain programs.
//!
//! Rust's own start-up is skipped, since it would ignore `SIGPIPE`, where perl keeps what it inherits.
#![no_main]

mod commands;
mod outside;
mod perl;

use prt_host::{
    Heap,
    process::{Process, Words},
};

#[global_allocator]
// SAFETY: prt starts no thread, and its signal handlers only set a flag.
static HEAP: Heap = unsafe { Heap::new() };

#[unsafe(no_mangle)]
extern "C" fn main(_: i32, args: Words, environment: Words) -> i32 {
    // SAFETY: these are the lists that the process started with.
    let process = unsafe { Process::new(args, environment) };
    let is_subcommand = process.args.first().is_some_and(|first| commands::is_subcommand(first));
    if is_subcommand { commands::main(&process) } else { perl::main(&process) }.into()
}
