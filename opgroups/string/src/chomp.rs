//! `chomp` and `chop`.

use crate::operand::{apply_bytes, into_str, rewrite};
use libprt::{Args, Flags, Interp, Res, Scalar, Str, Value, bytecode::utf8, die};

pub fn chomp(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.len() == 1
        && args.cache().get().as_glob().is_some_and(|separator| separator.holds(Str::NEWLINE.as_value()))
        && let Some(text) = ip.arg_text_place(args, 0)
    {
        let [kept @ .., b'\n'] = text.bytes() else { return Ok(0.into()) };
        text.truncate(kept.len());
        return Ok(1.into());
    }
    chomp_any(ip, args)
}

#[inline(never)]
fn chomp_any(ip: &mut Interp, args: Args) -> Res<Value> {
    let separator = record_separator(ip, args)?;
    if separator.is_undef() || separator.is_reference() {
        return Ok(0.into());
    }
    let mut separator = ip.string(&separator)?;
    let mut removed = 0;
    for index in 0..args.len() {
        let cell = ip.arg_cell(args, index);
        let text = read_writable(ip, &cell)?;
        if text.is_utf8() {
            separator.upgrade();
        } else if separator.is_utf8() && !separator.downgrade() {
            continue;
        }
        let (bytes, chars) = match separator.bytes() {
            b"" => [text.bytes().iter().rev().take_while(|&&byte| byte == b'\n').count(); 2].into(),
            [byte] if text.bytes().last() == Some(byte) => (1, 1),
            ending @ [_, _, ..] if text.bytes().ends_with(ending) => (ending.len(), separator.char_len()),
            _ => (0, 0),
        };
        if bytes > 0 {
            rewrite(ip, &cell, text, |text| text.truncate(text.len() - bytes))?;
            removed += chars;
        }
    }
    Ok(removed.into())
}

/// `$/`, whose glob the site remembers.
fn record_separator(ip: &mut Interp, args: Args) -> Res<Value> {
    let cell = match args.cache().get().as_glob() {
        Some(glob) => glob.scalar(),
        None => {
            let glob = ip.glob("/");
            args.cache().set(glob.clone().into_thing());
            glob.scalar()
        }
    };
    ip.get(&cell)
}

pub fn chop(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.len() == 1
        && let Some(text) = ip.arg_text_place(args, 0)
        && let Some(&last @ ..0x80) = text.bytes().last()
    {
        text.truncate(text.len() - 1);
        return Ok(Str::new(&[last], text.is_utf8()).into());
    }
    let mut last = Str::EMPTY;
    for index in 0..args.len() {
        let cell = ip.arg_cell(args, index);
        let mut text = read_writable(ip, &cell)?;
        apply_bytes(ip, args, &mut text);
        let start = text.bytes().iter().rposition(|&byte| !(text.is_utf8() && utf8::is_continuation(byte)));
        last = text.slice(start.unwrap_or(0)..text.len());
        if let Some(start) = start {
            rewrite(ip, &cell, text, |text| text.truncate(start))?;
        }
    }
    Ok(last.into())
}

/// The variable's string. A constant is refused even if nothing would be cut from it.
#[inline(never)]
fn read_writable(ip: &mut Interp, cell: &Scalar) -> Res<Str> {
    if cell.has(Flags::READ_ONLY) {
        die!(ip, "Modification of a read-only value attempted");
    }
    let value = ip.get(cell)?;
    into_str(ip, value)
}
