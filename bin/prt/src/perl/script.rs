//! Makes the text that is compiled out of a program's source, its `#!` line and the switches.

use super::{Refusal, Switches};
use memchr::memmem;

pub struct Script {
    pub text: Vec<u8>,
    /// The words of a `#!` line that names neither perl nor prt. Perl hands such a script over to that program.
    pub other_interpreter: Option<Vec<Vec<u8>>>,
}

impl Script {
    /// Adds the switches of the `#!` line to `switches`.
    pub fn new(path: &[u8], text: Vec<u8>, switches: &mut Switches) -> Result<Self, Refusal> {
        let Some(decoded) = prt_eval::from_utf16(&text) else { return Self::of_bytes(path, text, switches) };
        // It goes back into UTF-16, which tells the compiler that the source is characters.
        let script = Self::of_bytes(path, decoded.into(), switches)?;
        let text = format!("\u{feff}{}", String::from_utf8_lossy(&script.text));
        Ok(Self { text: text.encode_utf16().flat_map(u16::to_le_bytes).collect(), ..script })
    }

    fn of_bytes(path: &[u8], mut text: Vec<u8>, switches: &mut Switches) -> Result<Self, Refusal> {
        if switches.skips_to_first_line.is_some() {
            let start =
                line_starts(&text).find(|&start| interpreter_line(&text[start..]).and_then(after_perl).is_some());
            text.drain(..start.ok_or("No Perl script found in input")?);
        }
        let source = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let mut other_interpreter = None;
        if let Some(line) = interpreter_line(source) {
            match after_perl(line) {
                Some(rest) => switches.read_first_line(rest).map_err(|refusal| refusal.on_first_line(path))?,
                None if switches.only_checks => {}
                None => {
                    other_interpreter = Some(
                        line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Vec::from).collect(),
                    )
                }
            }
        }
        if switches.changes_source() {
            let (code, data) =
                source.split_at(if switches.epilogue().is_empty() { source.len() } else { end_of_code(source) });
            // Perl's messages put the prologue on line 0 too.
            let mut whole = [&b"#line 0\n"[..], &switches.prologue(), b"\n#line 1\n", code].concat();
            for part in [switches.epilogue(), data].into_iter().filter(|part| !part.is_empty()) {
                whole.extend(whole.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
                whole.extend(part);
            }
            text = whole;
        }
        Ok(Self { text, other_interpreter })
    }
}

/// What follows `#!` on the first line of `text`.
fn interpreter_line(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()
}

/// What follows the word that names perl or prt.
fn after_perl(line: &[u8]) -> Option<&[u8]> {
    let start = ["perl -", "perl", "prt -", "prt"].into_iter().find_map(|name| memmem::find(line, name.as_bytes()))?;
    Some(&line[start + line[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count()..])
}

fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1))
}

/// Where the loop of `-n` closes: before `__END__` or `__DATA__`, and before any POD that runs up to there.
fn end_of_code(source: &[u8]) -> usize {
    let mut pod = None;
    for start in line_starts(source) {
        match &source[start..] {
            [b'=', b'c', b'u', b't', ..] => pod = None,
            [b'=', first, ..] if first.is_ascii_alphabetic() => pod = pod.or(Some(start)),
            line if pod.is_none() && (line.starts_with(b"__END__") || line.starts_with(b"__DATA__")) => return start,
            _ => {}
        }
    }
    pod.unwrap_or(source.len())
}
