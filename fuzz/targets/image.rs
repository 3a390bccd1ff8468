//! libFuzzer around [`prt_fuzz::image`].

#![no_main]

prt_fuzz::target!(image);
