//! I/O layers: what `:crlf`, `:utf8` and `:encoding(...)` do to text on its way in and out.
//!
//! Buffers hold the file's own bytes and text is translated as it leaves or enters them, so `tell` is exact and
//! `binmode` takes effect at once.

use core::fmt::Write;
use libprt::{Interp, Res, Str, Warning};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    StrictUtf8,
    LaxUtf8,
    Latin1,
    Ascii,
}

impl Encoding {
    pub fn named(name: &[u8]) -> Option<Self> {
        let mut name = name.trim_ascii().to_ascii_lowercase();
        if name == b"utf8" {
            return Some(Self::LaxUtf8);
        }
        name.retain(u8::is_ascii_alphanumeric);
        match name.as_slice() {
            b"utf8" | b"utf8strict" => Some(Self::StrictUtf8),
            b"latin1" | b"iso88591" | b"l1" => Some(Self::Latin1),
            b"ascii" | b"usascii" => Some(Self::Ascii),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::StrictUtf8 => "utf-8-strict",
            Self::LaxUtf8 => "utf8",
            Self::Latin1 => "iso-8859-1",
            Self::Ascii => "ascii",
        }
    }

    /// The first character that it lacks, if each of the others is one byte.
    fn limit(self) -> Option<u64> {
        match self {
            Self::StrictUtf8 | Self::LaxUtf8 => None,
            Self::Latin1 => Some(0x100),
            Self::Ascii => Some(0x80),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Layers {
    /// The `perlio` layer has been popped. It only leaves the list: buffering stays as it is.
    pub is_bare: bool,
    pub crlf: bool,
    /// The program reads and writes characters, not bytes.
    pub utf8: bool,
    pub encoding: Option<Encoding>,
}

impl Layers {
    /// What `PerlIO::get_layers` shows of them.
    pub fn names(self) -> impl Iterator<Item = Str> {
        let encoding = self.encoding.map(|encoding| format_args!("encoding({})", encoding.name()).into());
        [self.crlf.then(|| "crlf".into()), encoding, self.utf8.then(|| "utf8".into())].into_iter().flatten()
    }

    /// Whether a character may take several bytes of the file.
    #[inline]
    pub fn is_multibyte(self) -> bool {
        self.utf8 && self.encoding.and_then(Encoding::limit).is_none()
    }

    /// Whether each of these bytes of input is one character, and stays as it is.
    #[inline(always)]
    pub fn leaves_alone(self, bytes: &[u8]) -> bool {
        self.is_raw() || (!self.crlf && bytes.is_ascii())
    }

    /// Whether all that these bytes of input need is the flag of UTF-8, if that.
    #[inline(never)]
    pub fn needs_only_flag(self, bytes: &[u8]) -> bool {
        self.leaves_alone(bytes) || (!self.crlf && self.is_multibyte() && str::from_utf8(bytes).is_ok())
    }

    #[inline(always)]
    pub fn is_raw(self) -> bool {
        !self.crlf & !self.utf8 & self.encoding.is_none()
    }

    /// Whether even ASCII or UTF-8 may have to change on its way out.
    pub fn translates_output(self) -> bool {
        self.crlf || self.encoding.and_then(Encoding::limit).is_some()
    }

    /// The bytes that the op `user` writes for `text`.
    pub fn encode(self, ip: &mut Interp, text: &Str, user: &str) -> Res<Str> {
        let mut text = text.clone();
        if let Some((encoding, limit)) = self.encoding.and_then(|encoding| Some((encoding, encoding.limit()?))) {
            let mut encoded = Str::EMPTY;
            for code in text.chars() {
                if code < limit {
                    encoded.push_bytes(&[code as u8]);
                } else {
                    ip.warn(Warning::Utf8, format_args!("\"\\x{{{code:04x}}}\" does not map to {}", encoding.name()))?;
                    // Writing to a `Str` cannot fail.
                    let _ = write!(encoded, "\\x{{{code:04x}}}");
                }
            }
            text = encoded;
        } else if self.utf8 {
            text.upgrade();
        } else if !text.downgrade() {
            ip.warn(Warning::Utf8, format_args!("Wide character in {user}"))?;
        }
        Ok(if self.crlf { replace(&text, b"\n", b"\r\n") } else { text })
    }

    /// Turns whole characters of the file into text.
    #[inline]
    pub fn decode(self, ip: &mut Interp, mut text: Str) -> Res<Str> {
        match self.encoding {
            Some(encoding) if !text.bytes().is_ascii() => text = decode_as(ip, encoding, text)?,
            _ => {}
        }
        if self.utf8 || text.is_utf8() {
            text.set_utf8(self.utf8);
        }
        Ok(text)
    }
}

/// The UTF-8 for bytes in `encoding`. One that does not belong warns, and is spelled out as `\xFF`.
#[inline(never)]
fn decode_as(ip: &mut Interp, encoding: Encoding, mut raw: Str) -> Res<Str> {
    if encoding == Encoding::Latin1 {
        raw.upgrade();
        return Ok(raw);
    }
    let (mut text, mut rest) = (Str::EMPTY, raw.bytes());
    loop {
        let valid = match encoding {
            Encoding::Ascii => rest.iter().take_while(|byte| byte.is_ascii()).count(),
            _ => str::from_utf8(rest).map_or_else(|error| error.valid_up_to(), str::len),
        };
        if valid == raw.len() {
            return Ok(raw);
        }
        text.push_bytes(&rest[..valid]);
        let Some(byte) = rest.get(valid) else { return Ok(text) };
        let name = if encoding == Encoding::StrictUtf8 { "UTF-8" } else { encoding.name() };
        ip.warn(Warning::Utf8, format_args!("{name} \"\\x{byte:02X}\" does not map to Unicode"))?;
        // Writing to a `Str` cannot fail.
        let _ = write!(text, "\\x{byte:02X}");
        rest = &rest[valid + 1..];
    }
}

/// `text` with each line ending `old` made `new`. Both end in a line feed.
pub fn replace(text: &Str, old: &[u8], new: &[u8]) -> Str {
    let mut result = Str::with_capacity(text.len() + 16, text.is_utf8());
    let mut rest = text.bytes();
    while let Some(line) =
        rest.split_off(..memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1)).filter(|line| !line.is_empty())
    {
        let (body, ending) = line.strip_suffix(old).map_or((line, &[][..]), |body| (body, new));
        result.push_bytes(body);
        result.push_bytes(ending);
    }
    result
}
