//! Keeps source lines in `@{"_<FILE"}` while `$^P` asks for that (perlvar), for tools that show a sub's text.

use alloc::format;
use libprt::{Interp, Res, Str, Value};
use prt_syntax::{Source, SourceKind};

const KEEPS_LINES: i64 = 0x402;
const KEEPS_EVALS_WITHOUT_SUBS: i64 = 0x800;
const KEEPS_FAILED_EVALS: i64 = 0x1000;

pub fn keep_lines(ip: &mut Interp, source: &Source, has_subs: bool, has_failed: bool) -> Res<()> {
    let Some(glob) = ip.find_glob("\x10") else { return Ok(()) };
    let flags = ip.get(&glob.scalar())?;
    let flags = if flags.looks_like_number() { ip.int(&flags)? } else { 0 };
    if flags & KEEPS_LINES == 0 {
        return Ok(());
    }
    let is_file = source.kind != SourceKind::Eval;
    let is_wanted =
        is_file || has_subs || flags & if has_failed { KEEPS_FAILED_EVALS } else { KEEPS_EVALS_WITHOUT_SUBS } != 0;
    let text = [source.text, if is_file { b"" } else { b"\n;" }].concat();
    let mut renamed: Option<(&[u8], i64)> = None;
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let value = Value::from(Str::new(line, source.is_utf8));
        if is_wanted {
            keep(ip, source.file, number, &value)?;
        }
        if let Some((file, number)) = &mut renamed {
            keep(ip, file, *number, &value)?;
            *number += 1;
        }
        renamed = line_directive(line).or(renamed);
    }
    Ok(())
}

fn keep(ip: &mut Interp, file: &[u8], number: i64, line: &Value) -> Res<()> {
    let glob = ip.class(&"main".into()).glob(ip, &format!("_<{}", Str::new(file, false)));
    ip.array_set(&glob.array(), number, line.clone())
}

/// The file and the number in `#line 42 "file"`.
fn line_directive(line: &[u8]) -> Option<(&[u8], i64)> {
    let rest = str::from_utf8(line).ok()?.strip_prefix('#')?.trim().strip_prefix("line ")?;
    let (number, file) = rest.split_once(' ')?;
    Some((file.trim().trim_matches('"').as_bytes(), number.parse::<u16>().ok()?.into()))
}
