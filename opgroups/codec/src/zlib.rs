//! The streams and checksums behind Compress::Raw::Zlib. Its Perl half looks after buffers, options and totals.

use crate::arguments;
use alloc::vec::Vec;
use libprt::{Args, Interp, NativeSub, Res, Value, die};
use zlib_rs::{
    Deflate, DeflateConfig, DeflateError, DeflateFlush, Inflate, InflateError, InflateFlush, ReturnCode, Status,
    Strategy,
};

const CLASS: &str = "Compress::Raw::Zlib";
/// How much output one call of the library may give.
const STEP: usize = 1 << 16;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Compress::Raw::Zlib::crc32", |ip, args| checksum(ip, args, "crc32", 0, zlib_rs::crc32::crc32)),
    NativeSub::new("Compress::Raw::Zlib::adler32", |ip, args| {
        checksum(ip, args, "adler32", 1, zlib_rs::adler32::adler32)
    }),
    NativeSub::new("Compress::Raw::Zlib::crc32_combine", |ip, args| combine(ip, args, zlib_rs::crc32::crc32_combine)),
    NativeSub::new("Compress::Raw::Zlib::adler32_combine", |ip, args| {
        combine(ip, args, zlib_rs::adler32::adler32_combine)
    }),
    NativeSub::new("Compress::Raw::Zlib::_new_deflater", new_deflater),
    NativeSub::new("Compress::Raw::Zlib::_deflate", deflate),
    NativeSub::new("Compress::Raw::Zlib::_set_level", |ip, args| {
        let level = ip.arg_int(args, 1)? as i32;
        arguments::with_content(ip, args, CLASS, |deflater: &mut Deflater| {
            deflater.deferred_level = None;
            deflater.stream.set_level(level).is_ok().into()
        })
    }),
    NativeSub::new("Compress::Raw::Zlib::_new_inflater", new_inflater),
    NativeSub::new("Compress::Raw::Zlib::_inflate", inflate),
];

/// `(BUFFER, SO_FAR, OFFSET)`, where the buffer may be a reference to one.
fn checksum(ip: &mut Interp, args: Args, name: &str, initial: u32, update: fn(u32, &[u8]) -> u32) -> Res<Value> {
    let given = ip.take_arg(args, 0);
    let buffer = given.as_ref().map_or_else(|| Ok(given.clone()), |cell| ip.get(cell))?;
    if buffer.is_reference() {
        die!(ip, "{name}: buffer parameter is not a SCALAR reference");
    }
    let mut bytes = buffer.describe();
    if !bytes.downgrade() {
        die!(ip, "Wide character in {CLASS}::{name}");
    }
    let mut optional =
        |index| if ip.arg(args, index).is_undef() { Ok(None) } else { ip.arg_int(args, index).map(Some) };
    let (so_far, offset) = (optional(1)?.map_or(initial, |sum| sum as u32), optional(2)?.unwrap_or(0));
    let Some(bytes) = bytes.bytes().get(offset as usize..) else { die!(ip, "Offset out of range in {CLASS}::{name}") };
    Ok(update(so_far, bytes).into())
}

fn combine(ip: &mut Interp, args: Args, join: fn(u32, u32, u64) -> u32) -> Res<Value> {
    Ok(join(ip.arg_int(args, 0)? as u32, ip.arg_int(args, 1)? as u32, ip.arg_int(args, 2)?.max(0) as u64).into())
}

/// `(LEVEL, WINDOW_BITS, MEMORY_LEVEL, STRATEGY, DICTIONARY)`: undef if a setting is out of range.
fn new_deflater(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut number = |index| ip.arg_int(args, index).map(|number| number.clamp(-99, 99) as i32);
    let (level, window_bits, mem_level, strategy) =
        (number(0)?, number(1)?, number(2)?, Strategy::try_from(number(3)?));
    let (-1..=9, -15..=-9 | 8..=15 | 25..=31, 1..=9, Ok(strategy)) = (level, window_bits, mem_level, strategy) else {
        return Ok(Value::UNDEF);
    };
    let mut stream =
        Deflate::new_with_config(DeflateConfig { level, window_bits, mem_level, strategy, ..DeflateConfig::default() });
    let dictionary = arguments::bytes(ip, args, 4)?;
    let is_ready = dictionary.is_empty() || stream.set_dictionary(dictionary.bytes()).is_ok();
    let is_plain = matches!(level, -1 | 4..=8) && strategy == Strategy::Default && dictionary.is_empty();
    Ok(is_ready.then(|| arguments::wrap(Deflater { stream, deferred_level: is_plain.then_some(level) })).into())
}

/// `(STREAM, BYTES, FLUSH)`: zlib's status, and the output.
fn deflate(ip: &mut Interp, args: Args) -> Res<Value> {
    let (input, flush) = (arguments::bytes(ip, args, 1)?, DeflateFlush::try_from(ip.arg_int(args, 2)? as i32));
    let mut out = Vec::new();
    let outcome = arguments::with_content(ip, args, CLASS, |deflater: &mut Deflater| {
        deflater.compress(input.bytes(), flush.or(Err(DeflateError::StreamError))?, &mut out)
    })?;
    let status = outcome.map_or_else(ReturnCode::from, |()| ReturnCode::Ok);
    Ok(ip.push_all([(status as i32).into(), out.as_slice().into()]))
}

/// Below its highest level, the library misses the three-byte matches that zlib finds, and those count most in a short
/// stream. So a stream starts at that level, which costs it little, and goes to its own once it proves to be long.
struct Deflater {
    stream: Deflate,
    deferred_level: Option<i32>,
}

impl Deflater {
    const SHORT: u64 = 1 << 15;

    fn compress(&mut self, input: &[u8], flush: DeflateFlush, out: &mut Vec<u8>) -> Result<(), DeflateError> {
        if let Some(level) = self.deferred_level {
            let is_long = self.stream.total_in() + input.len() as u64 > Self::SHORT;
            if is_long || self.stream.total_in() == 0 {
                // This also writes the header, which names the level.
                self.run(&[], DeflateFlush::Block, out)?;
                self.stream.set_level(if is_long { level } else { 9 })?;
                self.deferred_level.take_if(|_| is_long);
            }
        }
        self.run(input, flush, out)
    }

    fn run(&mut self, mut input: &[u8], flush: DeflateFlush, out: &mut Vec<u8>) -> Result<(), DeflateError> {
        loop {
            let (start, read, written) = (out.len(), self.stream.total_in(), self.stream.total_out());
            let room = (input.len() + start + 256).min(STEP);
            out.resize(start + room, 0);
            let outcome = self.stream.compress(input, &mut out[start..], flush);
            input = &input[(self.stream.total_in() - read) as usize..];
            out.truncate(start + (self.stream.total_out() - written) as usize);
            if outcome? != Status::Ok || (out.len() < start + room && input.is_empty()) {
                return Ok(());
            }
        }
    }
}

struct Inflater {
    stream: Inflate,
    dictionary: libprt::Str,
}

/// `(WINDOW_BITS, DICTIONARY)`: undef if the first is out of range.
fn new_inflater(ip: &mut Interp, args: Args) -> Res<Value> {
    let (window_bits, dictionary) = (ip.arg_int(args, 0)?, arguments::bytes(ip, args, 1)?);
    let (-15..=-8 | 0 | 8..=16 | 24..=32 | 40..=47) = window_bits else { return Ok(Value::UNDEF) };
    let mut stream = Inflate::new(window_bits >= 0, window_bits.unsigned_abs() as u8);
    let is_ready = window_bits >= 0 || dictionary.is_empty() || stream.set_dictionary(dictionary.bytes()).is_ok();
    Ok(is_ready.then(|| arguments::wrap(Inflater { stream, dictionary })).into())
}

/// `(STREAM, BYTES, LIMIT)`: zlib's status, the output, how many bytes were used, and any message. A limit of 0 is none.
fn inflate(ip: &mut Interp, args: Args) -> Res<Value> {
    let (input, limit) = (arguments::bytes(ip, args, 1)?, ip.arg_int(args, 2)?.clamp(0, 1 << 24) as usize);
    let (mut rest, mut out) = (input.bytes(), Vec::new());
    let (status, message) = arguments::with_content(ip, args, CLASS, |Inflater { stream, dictionary }| {
        let status = loop {
            let (start, read, written) = (out.len(), stream.total_in(), stream.total_out());
            let room = if limit > 0 { limit } else { (rest.len() * 4 + start + 256).min(STEP) };
            out.resize(start + room, 0);
            let outcome = stream.decompress(rest, &mut out[start..], InflateFlush::SyncFlush);
            rest = &rest[(stream.total_in() - read) as usize..];
            out.truncate(start + (stream.total_out() - written) as usize);
            let is_full = out.len() == start + room;
            match outcome {
                Err(InflateError::NeedDict { .. }) if !dictionary.is_empty() => {
                    if let Err(error) = stream.set_dictionary(dictionary.bytes()) {
                        break error.into();
                    }
                }
                Err(error) => break error.into(),
                Ok(Status::StreamEnd) => break ReturnCode::StreamEnd,
                Ok(status) if limit > 0 && (is_full || status == Status::BufError) => break ReturnCode::BufError,
                Ok(_) if !is_full => break ReturnCode::Ok,
                Ok(_) => {}
            }
        };
        (status, stream.error_message())
    })?;
    Ok(ip.push_all([(status as i32).into(), out.as_slice().into(), (input.len() - rest.len()).into(), message.into()]))
}
