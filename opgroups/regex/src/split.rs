//! `split`. The common separators are found without the regex engine.

use crate::{program::Program, search::Start, site::Site};
use core::ops::Range;
use libprt::{
    Args, Interp, Res, Str, Value, Want,
    bytecode::{PatternFlags, utf8},
};
use memchr::memchr;

pub fn split(ip: &mut Interp, args: Args) -> Res<Value> {
    let parts = args.skip(2);
    Site::run(ip, parts, |ip, site, program| {
        let (limit, subject) = (ip.arg_int(args, 1)?, site.subject(ip, &ip.arg(args, 0))?);
        let is_awk = site.has(PatternFlags::SPLIT_EXPRESSION)
            && program.compiled.source.bytes() == b" "
            && ip.args(parts).iter().all(|part| part.as_pattern().is_none());
        let base = ip.height();
        let cuts_left = if limit > 0 { limit as usize - 1 } else { usize::MAX };
        let mut fields = Fields { subject: &subject, bytes: subject.bytes(), at: 0, cuts_left };
        fields.cut_by_pattern(ip, site, program, is_awk)?;
        if fields.at < subject.len() || (limit != 0 && ip.height() > base) {
            ip.push(subject.slice(fields.at..subject.len()).into());
        } else if limit == 0 {
            let is_filled = |field: &Value| field.as_str().is_some_and(|text| !text.is_empty());
            let kept = ip.pushed_since(base).iter().rposition(is_filled).map_or(0, |last| last + 1);
            ip.truncate(base + kept);
        }
        Ok(if args.want == Want::List { Value::PUSHED } else { (ip.height() - base).into() })
    })
}

#[derive(Clone, Copy)]
struct Fields<'a> {
    subject: &'a Str,
    bytes: &'a [u8],
    /// Where the next one starts.
    at: usize,
    cuts_left: usize,
}

impl Fields<'_> {
    fn may_cut(&self) -> bool {
        self.cuts_left > 0 && self.at < self.bytes.len()
    }

    /// Pushes the field that `separator` ends.
    #[inline(always)]
    fn cut(&mut self, ip: &mut Interp, separator: Range<usize>) {
        ip.push(Str::new(self.bytes.get(self.at..separator.start).unwrap_or_default(), self.subject.is_utf8()).into());
        self.at = separator.end;
        self.cuts_left -= 1;
    }

    /// Cuts at each separator that `find` locates in the rest of the subject.
    #[inline(always)]
    fn cut_all(&mut self, ip: &mut Interp, find: impl Fn(&[u8]) -> Option<Range<usize>>) {
        // A copy can stay in registers.
        let mut fields = *self;
        while fields.may_cut()
            && let Some(found) = find(&fields.bytes[fields.at..])
        {
            fields.cut(ip, fields.at + found.start..fields.at + found.end);
        }
        *self = fields;
    }

    #[inline(never)]
    fn cut_at_spaces(&mut self, ip: &mut Interp, spaces: Spaces) {
        self.cut_all(ip, |rest| spaces.find(rest));
    }

    fn cut_by_pattern(&mut self, ip: &mut Interp, site: &Site, program: &Program, is_awk: bool) -> Res<()> {
        let (regex, is_utf8) = (&program.compiled.regex, self.subject.is_utf8());
        if is_awk {
            let spaces = Spaces { is_utf8, is_unicode: is_utf8 || site.has(PatternFlags::UNICODE) };
            self.at = spaces.run_len(self.subject.bytes());
            self.cut_at_spaces(ip, spaces);
        } else if let Some(is_unicode) = program.compiled.as_run_of_spaces() {
            self.cut_at_spaces(ip, Spaces { is_utf8, is_unicode });
        } else if regex.is_empty() {
            self.cut_all(ip, |rest| {
                let len = if is_utf8 { utf8::decode(rest)?.1 } else { 1 };
                Some(len..len)
            });
        } else if regex.is_caret() {
            self.cut_all(ip, |rest| memchr(b'\n', &rest[..rest.len() - 1]).map(|at| at + 1..at + 1));
        } else if let Some(&[byte]) = regex.as_literal(is_utf8) {
            self.cut_all(ip, |rest| find_byte(byte, rest).map(|at| at..at + 1));
        } else if let Some(&[first, second]) = regex.as_literal(is_utf8) {
            self.cut_all(ip, |rest| {
                let mut at = find_byte(first, rest)?;
                while *rest.get(at + 1)? != second {
                    at += 1 + find_byte(first, &rest[at + 1..])?;
                }
                Some(at..at + 2)
            });
        } else {
            return site.search(program, self.subject, None, |search| {
                while self.may_cut()
                    && let Some(separator) =
                        search.find(ip, Start { offset: self.at, anchor: 0, must_advance: true })?
                {
                    self.cut(ip, separator);
                    search.push_groups(ip);
                }
                Ok(())
            });
        }
        Ok(())
    }
}

/// Most fields are short, so the first 16 bytes are searched a word at a time, which costs less than a call.
#[inline(always)]
fn find_byte(byte: u8, bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    for start in [0, 8] {
        let Some(&word) = bytes[start..].first_chunk() else {
            return bytes[start..].iter().position(|&found| found == byte).map(|at| start + at);
        };
        let difference = u64::from_le_bytes(word) ^ (ONES * u64::from(byte));
        let zeros = difference.wrapping_sub(ONES) & !difference & ONES << 7;
        if zeros != 0 {
            return Some(start + zeros.trailing_zeros() as usize / 8);
        }
    }
    memchr(byte, &bytes[16..]).map(|at| 16 + at)
}

/// What counts as white space in a subject.
#[derive(Clone, Copy)]
struct Spaces {
    is_utf8: bool,
    is_unicode: bool,
}

impl Spaces {
    /// The length of the first character, if it is a space.
    #[inline(always)]
    fn first_len(self, bytes: &[u8]) -> Option<usize> {
        match *bytes.first()? {
            b'!'..0x80 => None,
            b' ' | b'\t'..=b'\r' => Some(1),
            0xC2.. if self.is_utf8 => {
                let (code, len) = utf8::decode(bytes)?;
                char::from_u32(code.try_into().ok()?)?.is_whitespace().then_some(len)
            }
            0x85 | 0xA0 if self.is_unicode && !self.is_utf8 => Some(1),
            _ => None,
        }
    }

    #[inline(always)]
    fn run_len(self, bytes: &[u8]) -> usize {
        let mut len = 0;
        while let Some(more) = self.first_len(&bytes[len..]) {
            len += more;
        }
        len
    }

    #[inline(always)]
    fn find(self, bytes: &[u8]) -> Option<Range<usize>> {
        let start = (0..bytes.len()).find(|&at| self.first_len(&bytes[at..]).is_some())?;
        Some(start..start + self.run_len(&bytes[start..]))
    }
}
