//! Finds a character by its name, and the name of a character.
//!
//! The charnames module keeps its options in `%^H` as plain strings, which outlast compilation: `charnames/options` has `:full`,
//! `:loose`, `:short` and scripts between commas, and `charnames/alias/NAME` a name or a number.

use alloc::{
    format,
    string::{String, ToString},
};

use libprt::{Args, Hash, Interp, NativeSub, Res, Str, Value, die};

pub const SUBS: &[NativeSub] =
    &[NativeSub::new("charnames::_text_of", text_of), NativeSub::new("charnames::_name_of", name_of)];

/// The controls have no names of their own, only these aliases: U+00 to U+1F, and then U+7F to U+9F.
const CONTROLS: &str = "NULL,START OF HEADING,START OF TEXT,END OF TEXT,END OF TRANSMISSION,ENQUIRY,ACKNOWLEDGE,ALERT,\
    BACKSPACE,CHARACTER TABULATION,LINE FEED,LINE TABULATION,FORM FEED,CARRIAGE RETURN,SHIFT OUT,SHIFT IN,\
    DATA LINK ESCAPE,DEVICE CONTROL ONE,DEVICE CONTROL TWO,DEVICE CONTROL THREE,DEVICE CONTROL FOUR,\
    NEGATIVE ACKNOWLEDGE,SYNCHRONOUS IDLE,END OF TRANSMISSION BLOCK,CANCEL,END OF MEDIUM,SUBSTITUTE,ESCAPE,\
    INFORMATION SEPARATOR FOUR,INFORMATION SEPARATOR THREE,INFORMATION SEPARATOR TWO,INFORMATION SEPARATOR ONE,\
    DELETE,PADDING CHARACTER,HIGH OCTET PRESET,BREAK PERMITTED HERE,NO BREAK HERE,INDEX,NEXT LINE,\
    START OF SELECTED AREA,END OF SELECTED AREA,CHARACTER TABULATION SET,CHARACTER TABULATION WITH JUSTIFICATION,\
    LINE TABULATION SET,PARTIAL LINE FORWARD,PARTIAL LINE BACKWARD,REVERSE LINE FEED,SINGLE SHIFT TWO,\
    SINGLE SHIFT THREE,DEVICE CONTROL STRING,PRIVATE USE ONE,PRIVATE USE TWO,SET TRANSMIT STATE,CANCEL CHARACTER,\
    MESSAGE WAITING,START OF GUARDED AREA,END OF GUARDED AREA,START OF STRING,SINGLE GRAPHIC CHARACTER INTRODUCER,\
    SINGLE CHARACTER INTRODUCER,CONTROL SEQUENCE INTRODUCER,STRING TERMINATOR,OPERATING SYSTEM COMMAND,\
    PRIVACY MESSAGE,APPLICATION PROGRAM COMMAND";

/// [`libprt::CharnamesService::character`]
pub fn character(ip: &mut Interp, name: &Str, hints: Option<&Hash>) -> Res<Option<Str>> {
    let mut hint = |key: &str| hints.map_or(Ok(Value::UNDEF), |hints| ip.hash_get(hints, &key.into()));
    let (translator, options) = (hint("charnames")?, hint("charnames/options")?);
    let alias = hint(&format!("charnames/alias/{name}"))?;
    if let Some(translator) = translator.as_code() {
        check_spelling(ip, name)?;
        let text = ip.call(translator, &[name.clone().into()])?;
        return Ok((!text.is_undef()).then(|| text.describe()));
    }
    let name = if alias.is_undef() { name.clone() } else { alias.describe() };
    let options = if options.is_undef() { ":full,:short".into() } else { options.describe() };
    let name = name.to_text();
    let code =
        name.parse().ok().filter(|_| !alias.is_undef()).or_else(|| look_up(&name, &options.to_text()).map(u64::from));
    Ok(code.map(|code| {
        let mut text = Str::EMPTY;
        text.push_char(code);
        text
    }))
}

/// A name that a program has made up must look like an identifier, but for single spaces, hyphens and parentheses.
fn check_spelling(ip: &mut Interp, name: &Str) -> Res<()> {
    let name = name.to_text();
    let fits = |at: usize, c: char| {
        if at == 0 { c.is_alphabetic() } else { unicode_ident::is_xid_continue(c) || " -()".contains(c) }
    };
    let marked = |end: usize| format!("marked by <-- HERE in \\N{{{}<-- HERE {}}}", &name[..end], &name[end..]);
    if let Some((at, c)) = name.char_indices().find(|&(at, c)| !fits(at, c)) {
        die!(ip, "Invalid character in \\N{{...}}; {}", marked(at + c.len_utf8()));
    }
    match name.find("  ") {
        Some(at) => {
            die!(ip, "charnames alias definitions may not contain a sequence of multiple spaces; {}", marked(at + 2))
        }
        None => Ok(()),
    }
}

fn look_up(name: &str, options: &str) -> Option<char> {
    let has = |option| options.split(',').any(|given| given == option);
    let is_loose = has(":loose");
    if (is_loose || has(":full"))
        && let Some(found) = by_full_name(name, is_loose)
    {
        return Some(found);
    }
    match name.split_once(':') {
        Some((script, letter)) if has(":short") => in_script(script.trim(), letter.trim(), is_loose),
        _ => options
            .split(',')
            .filter(|option| !option.starts_with(':'))
            .find_map(|script| in_script(script, name, is_loose)),
    }
}

fn by_full_name(name: &str, is_loose: bool) -> Option<char> {
    // As in `LINE FEED (LF)`.
    if let Some((long, short)) = name.strip_suffix(')').and_then(|name| name.split_once(" (")) {
        return by_full_name(long, is_loose).filter(|&found| by_full_name(short, is_loose) == Some(found));
    }
    // No name starts with a hyphen, and the crate would look for the byte before it.
    let found = Some(name).filter(|name| !name.starts_with('-')).and_then(unicode_names2::character)?;
    let squeezed = |name: &str| name.replace([' ', '-', '_'], "");
    // The look-up is loose. What is not the character's own name, however spaced, is one of its aliases.
    let is_exact = !name.contains(|c: char| c.is_ascii_lowercase() || c == '_')
        && own_name(found).is_none_or(|own| own == name || squeezed(&own) != squeezed(name));
    (is_loose || is_exact).then_some(found)
}

/// A letter whose case follows that of its name.
fn in_script(script: &str, letter: &str, is_loose: bool) -> Option<char> {
    let case = if letter.contains(|c: char| c.is_ascii_uppercase()) { "CAPITAL " } else { "SMALL " };
    [case, ""]
        .iter()
        .find_map(|case| by_full_name(&format!("{script} {case}LETTER {letter}").to_ascii_uppercase(), is_loose))
}

fn own_name(character: char) -> Option<String> {
    match u32::from(character) as usize {
        code @ ..0x20 => CONTROLS.split(',').nth(code).map(String::from),
        code @ 0x7F..0xA0 => CONTROLS.split(',').nth(code - 0x5F).map(String::from),
        _ => unicode_names2::name(character).map(|name| name.to_string()),
    }
}

/// `_text_of($name, \%hints)`
fn text_of(ip: &mut Interp, args: Args) -> Res<Value> {
    let (name, hints) = (ip.arg_str(args, 0)?, ip.arg(args, 1));
    Ok(character(ip, &name, hints.as_hash())?.into())
}

fn name_of(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(ip.arg_int(args, 0)?.try_into().ok().and_then(char::from_u32).and_then(own_name).as_deref().into())
}
