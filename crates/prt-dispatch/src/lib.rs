//! Where libprt's dispatch loop is compiled.
//!
//! A runtime is compiled for size, which has the optimiser ignore how often code runs. Cargo sets that for a whole
//! crate, so the loop, whose source is `inline`, becomes machine code in this one, which is compiled for speed.
#![no_std]

pub static LOOP: libprt::DispatchLoop = libprt::DispatchLoop::HERE;
