//! What follows an image's checksum: decoded, verified and run.

use crate::sealed;
use libprt::bytecode::image::{Image, Unit};

/// The magic number and the version, and then the checksum.
const HEADER: [usize; 2] = [12, 8];

pub fn run(body: &[u8]) {
    let checksum = xxhash_rust::xxh64::xxh64(body, 0).to_le_bytes();
    if let Ok(image) = Image::from_bytes(&[&Image::default().to_bytes()[..HEADER[0]], &checksum, body].concat()) {
        sealed::run_program(|ip| ip.load_image(image));
    }
}

/// Those seeds of [`crate::source`] that compile.
pub fn seeds() -> Vec<Vec<u8>> {
    let record = |source: &Vec<u8>| {
        let mut ip = sealed::interpreter();
        prt_eval::start_recording(&mut ip);
        prt_eval::compile_program(&mut ip, b"a", source).ok()?;
        let record = prt_eval::take_records(&mut ip).into_iter().find(|record| record.is_program)?;
        let image = Image { program: Unit::new(Vec::new(), record.path, &record.steps), ..Image::default() };
        Some(image.to_bytes().split_off(HEADER.iter().sum()))
    };
    crate::source::seeds().iter().filter_map(record).collect()
}
