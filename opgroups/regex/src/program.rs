//! A compiled pattern with its source, and the cache of those that were built at run time.

use alloc::rc::Rc;
use core::cell::RefCell;
use libprt::{Hash, Interp, Key, Native, Res, Str, Value, bytecode::PatternFlags, die};
use prt_regex::{Flags, Regex};

/// Each modifier that changes what a pattern means, the engine's flag for it, and its letter in a stringified pattern.
const MODIFIERS: [(PatternFlags, Flags, u8); 10] = [
    (PatternFlags::UNICODE, Flags::UNICODE, b'u'),
    (PatternFlags::LOCALE, Flags::LOCALE, b'l'),
    (PatternFlags::ASCII, Flags::ASCII, b'a'),
    (PatternFlags::ASCII_STRICT, Flags::ASCII_MORE, b'a'),
    (PatternFlags::MULTILINE, Flags::MULTILINE, b'm'),
    (PatternFlags::DOT_ALL, Flags::SINGLE_LINE, b's'),
    (PatternFlags::IGNORE_CASE, Flags::IGNORE_CASE, b'i'),
    (PatternFlags::EXTENDED, Flags::EXTENDED, b'x'),
    (PatternFlags::EXTENDED_MORE, Flags::EXTENDED_MORE, b'x'),
    (PatternFlags::NO_CAPTURE, Flags::NO_CAPTURE, b'n'),
];

const CHARACTER_SETS: Flags = Flags::UNICODE.union(Flags::LOCALE).union(Flags::ASCII).union(Flags::ASCII_MORE);

pub struct Compiled {
    pub regex: Regex,
    pub source: Str,
    flags: Flags,
}

/// A compiled pattern, both as Rust sees it and as a `qr//` or the last match holds it.
#[derive(Clone)]
pub struct Program {
    pub compiled: Rc<Compiled>,
    pub value: Value,
}

impl Program {
    pub fn compile(ip: &mut Interp, source: Str, modifiers: PatternFlags) -> Res<Self> {
        let mut flags = engine_flags(modifiers);
        let regex = match Regex::new(source.bytes(), source.is_utf8(), flags) {
            Ok(regex) => regex,
            Err(error) => die!(ip, "{error}"),
        };
        if !regex.code_blocks().is_empty() {
            die!(ip, "Code blocks in patterns are not supported yet, in regex m/{source}/");
        }
        if (source.is_utf8() || regex.forces_unicode()) && !flags.intersects(CHARACTER_SETS) {
            flags |= Flags::UNICODE;
        }
        let compiled = Rc::new(Compiled { regex, source, flags });
        Ok(Self { value: Native::wrap(compiled.clone()), compiled })
    }

    #[inline]
    pub fn from_value(value: &Value) -> Option<Self> {
        Some(Self { compiled: Compiled::inside(value)?.clone(), value: value.clone() })
    }
}

fn engine_flags(mut modifiers: PatternFlags) -> Flags {
    // `/u` may only be implied, so a character set that is written wins.
    if modifiers.intersects(PatternFlags::ASCII | PatternFlags::LOCALE) {
        modifiers -= PatternFlags::UNICODE;
    }
    MODIFIERS.iter().filter(|(modifier, ..)| modifiers.contains(*modifier)).map(|&(_, flag, _)| flag).collect()
}

impl Compiled {
    #[inline]
    pub fn inside(value: &Value) -> Option<&Rc<Self>> {
        value.as_native()
    }

    /// If it is `\s+` and not limited to ASCII: whether it follows Unicode's rules in a byte string too.
    pub fn as_run_of_spaces(&self) -> Option<bool> {
        let is_limited = self.flags.intersects(CHARACTER_SETS - Flags::UNICODE);
        (self.source.bytes() == b"\\s+" && !is_limited).then(|| self.flags.contains(Flags::UNICODE))
    }

    /// The letters of its modifiers.
    pub fn modifiers(&self) -> Str {
        let mut letters = Str::EMPTY;
        MODIFIERS
            .iter()
            .filter(|(_, flag, _)| self.flags.contains(*flag))
            .for_each(|&(.., letter)| letters.push_bytes(&[letter]));
        letters
    }

    /// As in `(?^i:source)`.
    pub fn stringified(&self) -> Str {
        let leaves_no_default = self.flags.union(CHARACTER_SETS).is_all() && self.flags.intersects(CHARACTER_SETS);
        let mut text = Str::from(if leaves_no_default { "(?" } else { "(?^" });
        text.push_str(&self.modifiers());
        text.push_bytes(b":");
        text.push_str(&self.source);
        text.push_bytes(if self.regex.ends_in_comment() { b"\n)" } else { b")" });
        text
    }
}

/// Run-time patterns by source and modifiers, in two generations: one that goes unused for a whole generation is dropped.
#[derive(Default)]
pub struct Cache(RefCell<Generations>);

#[derive(Default)]
struct Generations {
    young: Hash,
    old: Hash,
    /// Of the young one: a fixed cost for each pattern, plus its length.
    weight: usize,
}

impl Cache {
    const PATTERN_WEIGHT: usize = 256;
    const MAX_WEIGHT: usize = 1024 * Self::PATTERN_WEIGHT;

    pub fn get(&self, ip: &mut Interp, source: Str, modifiers: PatternFlags) -> Res<Program> {
        let mut key =
            Str::new(&(engine_flags(modifiers).bits() << 1 | u16::from(source.is_utf8())).to_le_bytes(), false);
        key.push_bytes(source.bytes());
        let key = Key::from(key);
        let find = |generation: &Hash| Program::from_value(&generation.stored(&key)?);
        if let Some(program) = find(&self.0.borrow().young) {
            return Ok(program);
        }
        let (survivor, weight) = (find(&self.0.borrow().old), Self::PATTERN_WEIGHT + source.len());
        let program = survivor.map_or_else(|| Program::compile(ip, source, modifiers), Ok)?;
        let mut generations = self.0.borrow_mut();
        if generations.weight > Self::MAX_WEIGHT {
            *generations = Generations { old: generations.young.clone(), ..Generations::default() };
        }
        generations.young.insert(&key, program.value.clone());
        generations.weight += weight;
        Ok(program)
    }
}
