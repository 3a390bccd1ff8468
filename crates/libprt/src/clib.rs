//! All that the core asks of the C library: maths, float conversion, error texts and seeds. None of it is I/O.

use core::{
    ffi::CStr,
    ptr,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

#[link(name = "m")]
unsafe extern "C" {
    pub safe fn sqrt(x: f64) -> f64;
    pub safe fn sin(x: f64) -> f64;
    pub safe fn cos(x: f64) -> f64;
    pub safe fn exp(x: f64) -> f64;
    pub safe fn log(x: f64) -> f64;
    pub safe fn trunc(x: f64) -> f64;
    pub safe fn pow(x: f64, y: f64) -> f64;
    pub safe fn fmod(x: f64, y: f64) -> f64;
    pub safe fn atan2(y: f64, x: f64) -> f64;
}

/// The float nearest to decimal `digits`.
pub fn parse_float(digits: &[u8]) -> f64 {
    let terminated = [digits, b"\0"].concat();
    // SAFETY: the text ends in a NUL.
    unsafe { libc::strtod(terminated.as_ptr().cast(), ptr::null_mut()) }
}

/// `%.15g`
pub fn format_float(number: f64, buffer: &mut [u8; 32]) -> &[u8] {
    // SAFETY: the format takes one double, and at most the buffer's length is written.
    let len = unsafe { libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), c"%.15g".as_ptr(), number) };
    buffer.get(..len as usize).unwrap_or_default()
}

pub fn error_text(errno: i32, buffer: &mut [u8; 128]) -> &[u8] {
    // SAFETY: at most the buffer's length is written.
    unsafe { libc::strerror_r(errno, buffer.as_mut_ptr().cast(), buffer.len()) };
    CStr::from_bytes_until_nul(buffer).map_or(&[], CStr::to_bytes)
}

pub fn process_id() -> u64 {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { libc::getpid() as u64 }
}

/// Random bits that the kernel gave this process. Each loaded group reads the same ones, so all agree on hashes.
#[inline(always)]
pub fn hash_seed() -> u64 {
    static SEED: AtomicU64 = AtomicU64::new(0);

    #[cold]
    fn fetch() -> u64 {
        // SAFETY: Linux gives every process an `AT_RANDOM` that points at 16 bytes.
        let [low, high] = unsafe { ptr::read_unaligned(libc::getauxval(libc::AT_RANDOM) as *const [u64; 2]) };
        // The C library uses the halves as secrets of its own, so neither is kept as it is.
        let seed = low.wrapping_mul(high | 1) ^ high.rotate_left(32) | 1;
        SEED.store(seed, Relaxed);
        seed
    }

    match SEED.load(Relaxed) {
        0 => fetch(),
        seed => seed,
    }
}
