//! libFuzzer around [`prt_fuzz::regex`].

#![no_main]

prt_fuzz::target!(regex);
