//! `formline`: fills a picture's fields with values, and appends the result to `$^A`.

use crate::picture::{self, Alignment, Field, Shape};
use alloc::format;
use libprt::{Args, Interp, Res, Scalar, Str, Value, Warning, bytecode::HintBits, die};
use prt_os::{Compact, OsInterp};

pub fn formline(ip: &mut Interp, args: Args) -> Res<Value> {
    let picture = ip.operand_str(args, 0)?;
    while fill(ip, &picture, args.skip(1))? {
        ip.poll()?;
    }
    Ok(Value::TRUE)
}

/// One line of a format. Gives whether it is to be run again.
pub fn picture_line(ip: &mut Interp, args: Args) -> Res<Value> {
    let picture = ip.operand_str(args, 0)?;
    fill(ip, &picture, args.skip(1)).map(Value::from)
}

/// Gives true if it stopped after a line with `~~` that was not blank.
fn fill(ip: &mut Interp, picture: &Str, mut values: Args) -> Res<bool> {
    if picture.is_empty() {
        die!(ip, "Null picture in formline");
    }
    let is_utf8 = picture.is_utf8() && !ip.context().pragmas.hints.bits.contains(HintBits::BYTES);
    for source in picture.bytes().split_inclusive(|&byte| byte == b'\n') {
        let (repeats, mut line) = (
            source.windows(2).any(|pair| pair == b"~~"),
            Line { text: Str::with_capacity(source.len() + 16, false), ..Line::default() },
        );
        let mut rest = source.strip_suffix(b"\n").unwrap_or(source);
        let outcome = loop {
            let (literal, field) = picture::next_part(&mut rest);
            if !literal.is_empty() || field.is_some() {
                line.settle();
            }
            line.push_replacing(literal, is_utf8, |byte| byte == b'~');
            let Some(field) = field else { break Ok(()) };
            if repeats && !field.consumes && matches!(field.shape, Shape::Number { .. }) {
                die!(ip, "Repeated format line will never terminate (~~ and @#)");
            } else if values.is_empty() {
                ip.warn(Warning::Syntax, format_args!("Not enough format arguments"))?;
            }
            let value = if values.is_empty() { Value::FALSE } else { ip.operand(values, 0) };
            values = values.skip(1);
            if let Err(unwind) = line.push_field(ip, field, &value) {
                break Err(unwind);
            }
        };
        if source.ends_with(b"\n") {
            line.text.truncate(line.text.bytes().iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1));
            line.text.push_bytes(b"\n");
        }
        if line.has_content || !source.contains(&b'~') {
            let accumulator = accumulator(ip, values);
            if ip.fetch(&accumulator)?.is_undef() {
                ip.store(&accumulator, Str::EMPTY.into())?;
            }
            ip.edit_string(&accumulator, |text| text.push_str(&line.text))?;
        }
        outcome?;
        if repeats && line.has_content {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `$^A`, whose glob the site remembers.
fn accumulator(ip: &mut Interp, args: Args) -> Scalar {
    let glob = args.cache().get().as_glob().cloned().unwrap_or_else(|| ip.glob("\x01"));
    args.cache().set(glob.clone().into_thing());
    glob.scalar()
}

#[derive(Default)]
struct Line {
    text: Str,
    /// Some field has had something to show.
    has_content: bool,
    /// The spaces that follow the last field, unless the picture ends there.
    owed: usize,
}

/// How much of a text goes into a field, in characters.
struct Cut {
    shown: usize,
    /// Where what is left for the next field starts.
    rest: usize,
}

fn is_space(code: u64) -> bool {
    matches!(code, 9..=13 | 32)
}

impl Line {
    /// Appends characters, with a space for each that `is_hidden`.
    fn push_replacing(&mut self, bytes: &[u8], is_utf8: bool, is_hidden: impl Fn(u8) -> bool) {
        if !bytes.iter().any(|&byte| is_hidden(byte)) {
            return self.text.push_chars(bytes, is_utf8);
        }
        let mut piece = Str::new(bytes, is_utf8);
        piece.bytes_mut().iter_mut().filter(|byte| is_hidden(**byte)).for_each(|byte| *byte = b' ');
        self.text.push_str(&piece);
    }

    fn settle(&mut self) {
        let owed = core::mem::take(&mut self.owed);
        self.pad(b' ', owed);
    }

    fn pad(&mut self, filler: u8, count: usize) {
        if count > 0 {
            self.text.push_repeated(filler, count);
        }
    }

    fn push_field(&mut self, ip: &mut Interp, field: Field, variable: &Value) -> Res<()> {
        let value = ip.load(variable)?;
        let (text, rest) = match field.shape {
            Shape::Number { .. } if field.consumes && value.is_undef() => {
                self.pad(b' ', field.width);
                return Ok(());
            }
            Shape::Number { decimals, pads_with_zeros } => {
                self.push_number(ip.number(&value)?.to_float(), field.width, decimals, pads_with_zeros);
                return Ok(());
            }
            Shape::Unlimited => {
                let text = ip.to_str(&value)?;
                let rest = self.push_lines(&text, field.consumes);
                (text, rest)
            }
            Shape::Text { alignment, has_ellipsis } => {
                let text = ip.to_str(&value)?;
                let cut = if field.consumes {
                    wrap(&text, field.width, &ip.global(":")?.describe())
                } else {
                    clip(&text, field.width)
                };
                let (shown, rest) = (text.slice(0..text.byte_offset(cut.shown)), text.byte_offset(cut.rest));
                let seen = if field.consumes {
                    text.chars().take(field.width).take_while(|&code| code != 13).any(|code| code > 32)
                } else {
                    shown.bytes().iter().any(|byte| !byte.is_ascii_control())
                };
                self.has_content |= seen;
                self.push_text(&shown, field.width - cut.shown, alignment);
                if has_ellipsis && rest < text.len() {
                    self.mark_as_cut(field.width);
                }
                (text, rest)
            }
        };
        match variable.as_cell().filter(|_| field.consumes) {
            Some(cell) => {
                // Once the variable holds the only copy, a long text is cut without moving.
                let is_plain_text = value.as_str().is_some() && cell.edit_text(|_| ()).is_some();
                if !is_plain_text {
                    return ip.store(cell, text.slice(rest..text.len()).into());
                }
                drop((text, value));
                cell.edit_text(|text| text.cut_front(rest));
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn push_number(&mut self, number: f64, width: usize, decimals: Option<usize>, pads_with_zeros: bool) {
        self.has_content = true;
        // Rust allows no more, and beyond 1074 places all digits are zeros.
        let (places, point) = (decimals.unwrap_or(0).min(u16::MAX.into()), if decimals == Some(0) { "." } else { "" });
        let digits = format!("{number:.places$}{point}");
        match width.checked_sub(digits.len()).filter(|_| !number.is_infinite()) {
            Some(spare) if pads_with_zeros => {
                let (sign, digits) = digits.as_bytes().split_at(digits.starts_with('-').into());
                self.text.push_bytes(sign);
                self.pad(b'0', spare);
                self.text.push_bytes(digits);
            }
            Some(spare) => {
                self.pad(b' ', spare);
                self.text.push_bytes(digits.as_bytes());
            }
            None => self.pad(b'#', width),
        }
    }

    /// `@*`, or with `only_first`, `^*`. Gives how many bytes it has used.
    fn push_lines(&mut self, text: &Str, only_first: bool) -> usize {
        let first_end = text.bytes().iter().position(|&byte| only_first && byte == b'\n');
        let used = &text.bytes()[..first_end.map_or(text.len(), |end| end + 1)];
        self.text.push_chars(used.strip_suffix(b"\n").unwrap_or(used), text.is_utf8());
        self.has_content |= !used.is_empty();
        used.len()
    }

    fn push_text(&mut self, text: &Str, spare: usize, alignment: Alignment) {
        let before = match alignment {
            Alignment::Left => 0,
            Alignment::Center => spare / 2,
            Alignment::Right => spare,
        };

        self.pad(b' ', before);
        self.push_replacing(text.bytes(), text.is_utf8(), |byte| byte.is_ascii_control());
        self.owed = spare - before;
    }

    /// Puts `...` after the text of the last field, or over its end if there is no room.
    fn mark_as_cut(&mut self, width: usize) {
        self.settle();
        let length = self.text.char_len();
        let mut kept = self.text.slice(0..self.text.byte_offset(length - 3));
        if self.text.bytes().ends_with(b"   ") {
            kept.truncate(kept.bytes().trim_ascii_end().len().max(self.text.byte_offset(length - width)));
        } else if kept.bytes().last().is_some_and(|last| b">.,:;!?".contains(last)) {
            kept.truncate(kept.len() - 1);
        }
        let rest = self.text.slice(self.text.byte_offset(kept.char_len() + 3)..self.text.len());
        kept.push_bytes(b"...");
        kept.push_str(&rest);
        self.text = kept;
    }
}

/// As much of the first line as fits.
fn clip(text: &Str, width: usize) -> Cut {
    let shown = text.chars().take(width).take_while(|code| *code != 10).count();
    Cut { shown, rest: shown + text.chars().skip(shown).take_while(|&code| is_space(code)).count() }
}

/// As many words as fit, where a line may break at each of the characters in `breaks`.
fn wrap(text: &Str, width: usize, breaks: &Str) -> Cut {
    let (breaks_at_spaces, mut best) = (breaks.bytes().contains(&b' '), None);
    let ascii = breaks.chars().filter(|&code| code < 0x80).fold(0_u128, |set, code| set | 1 << code);
    let is_break =
        |code: u64| if code < 0x80 { ascii >> code & 1 != 0 } else { breaks.chars().any(|allowed| allowed == code) };
    let mut codes = text.chars().enumerate();
    let shown = loop {
        match codes.next() {
            None => break text.char_len(),
            Some((at, 13)) => break at,
            Some((at, code)) => {
                if is_space(code) && breaks_at_spaces {
                    best = Some(at);
                } else if at < width && is_break(code) {
                    best = Some(at + 1);
                }
                if at == width {
                    break best.unwrap_or(width);
                }
            }
        }
    };
    let after = text.chars().skip(shown);
    let skipped = if breaks_at_spaces {
        after.take_while(|&code| is_space(code)).count()
    } else {
        after.take(1).filter(|code| matches!(code, 10 | 13)).count()
    };
    Cut { shown, rest: shown + skipped }
}
