//! The streams behind Compress::Raw::Bzip2. Its Perl half looks after buffers and totals.

use crate::arguments;
use alloc::{boxed::Box, vec::Vec};
use libbz2_rs_sys as bz;
use libprt::{Args, Interp, NativeSub, Res, Value};

const STEP: usize = 1 << 15;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Compress::Raw::Bzip2::_new_stream", new_stream),
    NativeSub::new("Compress::Raw::Bzip2::_run", run),
];

/// Invariant: the library has set it up for the direction that it names, at an address that does not change.
struct Stream {
    raw: Box<bz::bz_stream>,
    compresses: bool,
}

impl Stream {
    /// A compressor with this block size and work factor, or without them, a decompressor.
    fn new(settings: Option<(i32, i32)>) -> Result<Self, i32> {
        // SAFETY: all its fields are numbers, raw pointers or optional functions, and zeros ask for Rust's allocator.
        let mut raw: Box<bz::bz_stream> = Box::new(unsafe { core::mem::zeroed() });
        // SAFETY: `raw` is such a stream, and the library checks the settings.
        let status = unsafe {
            match settings {
                Some((block_size, work_factor)) => bz::BZ2_bzCompressInit(&mut *raw, block_size, 0, work_factor),
                None => bz::BZ2_bzDecompressInit(&mut *raw, 0, 0),
            }
        };
        if status == bz::BZ_OK { Ok(Self { raw, compresses: settings.is_some() }) } else { Err(status) }
    }

    /// Calls the library once, moves past the input that it took, and says whether it filled the room that it had.
    fn step(&mut self, input: &mut &[u8], out: &mut Vec<u8>, action: i32) -> (i32, bool) {
        let (start, offered) = (out.len(), input.len().min(1 << 30));
        out.resize(start + STEP, 0);
        (self.raw.next_in, self.raw.avail_in) = (input.as_ptr().cast(), offered as u32);
        (self.raw.next_out, self.raw.avail_out) = (out[start..].as_mut_ptr().cast(), STEP as u32);
        // SAFETY: the invariant, and both buffers are as long as the stream has just been told.
        let status = unsafe {
            if self.compresses {
                bz::BZ2_bzCompress(&mut *self.raw, action)
            } else {
                bz::BZ2_bzDecompress(&mut *self.raw)
            }
        };
        *input = &input[offered - self.raw.avail_in as usize..];
        out.truncate(start + STEP - self.raw.avail_out as usize);
        (status, self.raw.avail_out == 0)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the invariant.
        unsafe {
            if self.compresses {
                bz::BZ2_bzCompressEnd(&mut *self.raw)
            } else {
                bz::BZ2_bzDecompressEnd(&mut *self.raw)
            }
        };
    }
}

/// `(BLOCK_SIZE, WORK_FACTOR)` or `()`: a stream, or the status of the failure.
fn new_stream(ip: &mut Interp, args: Args) -> Res<Value> {
    let settings =
        if args.is_empty() { None } else { Some((ip.arg_int(args, 0)? as i32, ip.arg_int(args, 1)? as i32)) };
    Ok(Stream::new(settings).map_or_else(Value::from, arguments::wrap))
}

/// `(STREAM, BYTES, ACTION, IS_LIMITED)`: the library's status, the output, and how many bytes were used.
fn run(ip: &mut Interp, args: Args) -> Res<Value> {
    let (input, action) = (arguments::bytes(ip, args, 1)?, ip.arg_int(args, 2)? as i32);
    let (is_limited, mut rest, mut out) = (ip.is_true(&ip.arg(args, 3))?, input.bytes(), Vec::new());
    let status = arguments::with_content(ip, args, "Compress::Raw::Bzip2", |stream: &mut Stream| {
        loop {
            if stream.compresses && action == bz::BZ_RUN && rest.is_empty() {
                return bz::BZ_RUN_OK;
            }
            match stream.step(&mut rest, &mut out, action) {
                (bz::BZ_FLUSH_OK | bz::BZ_FINISH_OK, _) => {}
                (bz::BZ_RUN_OK, _) if action == bz::BZ_RUN => {}
                (bz::BZ_OK, is_full) if !is_limited && (is_full || !rest.is_empty()) => {}
                (status, _) => return status,
            }
        }
    })?;
    Ok(ip.push_all([status.into(), out.as_slice().into(), (input.len() - rest.len()).into()]))
}
