//! libFuzzer around [`prt_fuzz::storable`].

#![no_main]

prt_fuzz::target!(storable);
