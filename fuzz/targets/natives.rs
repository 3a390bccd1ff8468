//! libFuzzer around [`prt_fuzz::natives`].

#![no_main]

prt_fuzz::target!(natives);
