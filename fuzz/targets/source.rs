//! libFuzzer around [`prt_fuzz::source`].

#![no_main]

prt_fuzz::target!(source);
