//! libFuzzer around [`prt_fuzz::formats`].

#![no_main]

prt_fuzz::target!(formats);
