//! libFuzzer around [`prt_fuzz::nqp`].

#![no_main]

prt_fuzz::target!(nqp);
