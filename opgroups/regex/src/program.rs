//! A compiled pattern with its source, and the cache of those that were built at run time.

use crate::{
    resolver::{Findings, Moment, Scope},
    site::Shared,
    source::{Block, Source},
};
use alloc::{rc::Rc, vec::Vec};
use core::{
    cell::{OnceCell, RefCell},
    ops::Range,
};
use libprt::{
    Class, Code, Group, Hash, Interp, Key, Native, PatternReport, Res, Str, Value, Warning, bytecode::PatternFlags, die,
};
use prt_regex::{Category, Error, Flags, Options, Regex};

/// Each modifier that changes what a pattern means, the engine's flag for it, and its letter in a stringified pattern.
const MODIFIERS: [(PatternFlags, Flags, u8); 11] = [
    (PatternFlags::UNICODE, Flags::UNICODE, b'u'),
    (PatternFlags::LOCALE, Flags::LOCALE, b'l'),
    (PatternFlags::ASCII, Flags::ASCII, b'a'),
    (PatternFlags::ASCII_STRICT, Flags::ASCII_MORE, b'a'),
    (PatternFlags::KEEP_COPY, Flags::KEEP_COPY, b'p'),
    (PatternFlags::MULTILINE, Flags::MULTILINE, b'm'),
    (PatternFlags::DOT_ALL, Flags::SINGLE_LINE, b's'),
    (PatternFlags::IGNORE_CASE, Flags::IGNORE_CASE, b'i'),
    (PatternFlags::EXTENDED, Flags::EXTENDED, b'x'),
    (PatternFlags::EXTENDED_MORE, Flags::EXTENDED_MORE, b'x'),
    (PatternFlags::NO_CAPTURE, Flags::NO_CAPTURE, b'n'),
];

const CHARACTER_SETS: Flags = Flags::UNICODE.union(Flags::LOCALE).union(Flags::ASCII).union(Flags::ASCII_MORE);

pub struct Compiled {
    pub regex: Rc<Regex>,
    pub source: Str,
    pub flags: Flags,
    /// The sub of each of the regex's code blocks.
    pub closures: Vec<Code>,
    /// Compiles the code in what a `(??{ })` gives, under `use re 'eval'`.
    pub evaluator: Option<Code>,
    /// If a property was not defined in time: the package to look in, and the pattern once it has been found.
    incomplete: Option<(&'static Class, OnceCell<Program>)>,
    /// What it is in a UTF-8 locale, once that is needed.
    in_utf8_locale: OnceCell<Program>,
    /// Matching asks nothing of the interpreter.
    pub is_self_contained: bool,
}

/// A compiled pattern, both as Rust sees it and as a `qr//` or the last match holds it.
#[derive(Clone)]
pub struct Program {
    pub compiled: Rc<Compiled>,
    pub value: Value,
}

/// All that a pattern is compiled from.
pub struct Request {
    pub source: Source,
    pub flags: Flags,
    pub evaluator: Option<Code>,
}

impl Request {
    /// Gives the pattern, or what is wrong with it.
    fn compile(
        self,
        ip: &mut Interp,
        moment: Moment,
        package: Option<&'static Class>,
    ) -> Res<(Result<Program, Error>, Findings)> {
        let scope = Scope::new(ip, &self.source, self.evaluator.as_ref(), moment, package);
        let (text, options) = (&self.source.text, Options { resolver: &scope, ..Options::default() });
        let regex = Regex::with_options(text.bytes(), text.is_utf8(), self.flags, options);
        let (findings, blocks) = scope.finish()?;
        let incomplete = findings.is_incomplete.then(|| (ip.context().package, OnceCell::new()));
        let request = Self { source: Source { blocks, ..self.source }, ..self };
        Ok((regex.map(|regex| request.bind(regex.into(), incomplete)), findings))
    }

    fn compile_or_die(
        self,
        ip: &mut Interp,
        moment: Moment,
        package: Option<&'static Class>,
    ) -> Res<(Program, Findings)> {
        let is_utf8 = self.source.text.is_utf8();
        match self.compile(ip, moment, package)? {
            (Ok(program), findings) => Ok((program, findings)),
            (Err(error), _) => die!(ip, "{}", Str::new(error.message(), is_utf8)),
        }
    }

    /// Joins `regex`, which was made from this source, with the source's subs.
    fn bind(self, regex: Rc<Regex>, incomplete: Option<(&'static Class, OnceCell<Program>)>) -> Program {
        let Self { source: Source { text: source, blocks }, mut flags, evaluator } = self;
        let closure = |span: &Range<usize>| {
            Some(blocks.iter().find(|block| block.span.start == source.char_index(span.start))?.code.clone())
        };
        let closures: Vec<_> = regex.code_blocks().iter().map_while(closure).collect();
        if regex.forces_unicode() && !flags.intersects(CHARACTER_SETS) {
            flags |= Flags::UNICODE;
        }
        let is_self_contained = regex.code_blocks().is_empty()
            && !regex.has_verbs()
            && !regex.needs_unicode_data()
            && !regex.uses_locale()
            && incomplete.is_none();
        let evaluator = evaluator.filter(|_| !closures.is_empty());
        let compiled = Rc::new(Compiled {
            regex,
            source,
            flags,
            closures,
            evaluator,
            incomplete,
            in_utf8_locale: OnceCell::new(),
            is_self_contained,
        });
        Program { value: Native::wrap(compiled.clone()), compiled }
    }
}

/// [`libprt::RegexService::check`]. The pattern goes into the cache, where its op will look.
pub fn check(ip: &mut Interp, text: Str, modifiers: PatternFlags) -> Res<PatternReport> {
    let (shared, is_utf8) = (Shared::of(ip), text.is_utf8());
    let request =
        Request { source: Source { text, blocks: Vec::new() }, flags: engine_flags(modifiers), evaluator: None };
    let key = Cache::key(&request);
    let (program, findings) = request.compile(ip, Moment::Checking, None)?;
    Ok(match program {
        Ok(program) => {
            if !findings.depends_on_scope {
                shared.cache.insert(&key, &program);
            }
            let regex = &program.compiled.regex;
            let warnings = regex
                .warnings()
                .iter()
                .map(|warning| (category(warning).1, Str::new(&warning.message, is_utf8)))
                .collect();
            let needs = findings.needs | regex.needs_unicode_data().then_some(Group::Unicode).into_iter().collect();
            PatternReport { error: None, warnings, needs }
        }
        // The rest of the program may well run without this pattern.
        Err(error) if error.is_unsupported => PatternReport::default(),
        Err(error) => PatternReport { error: Some(Str::new(error.message(), is_utf8)), ..PatternReport::default() },
    })
}

fn category(warning: &prt_regex::Warning) -> (Warning, &'static str) {
    match warning.category {
        Category::Regexp => (Warning::Regexp, "regexp"),
        Category::Digit => (Warning::Digit, "digit"),
        Category::Syntax => (Warning::Syntax, "syntax"),
        Category::VariableLookbehind => (Warning::Vlb, "experimental::vlb"),
    }
}

impl Program {
    /// The pattern to match with now: with every property defined, and for the current locale.
    pub fn completed(&self, ip: &mut Interp) -> Res<Self> {
        let compiled = &self.compiled;
        let (package, slot, flags) = match &compiled.incomplete {
            Some((package, slot)) => (Some(*package), slot, compiled.flags),
            None if compiled.regex.uses_locale() && ip.is_locale_utf8() => {
                (None, &compiled.in_utf8_locale, compiled.flags | Flags::UTF8_LOCALE)
            }
            None => return Ok(self.clone()),
        };
        let program = match slot.get() {
            Some(program) => program.clone(),
            None => compiled.request(flags).compile_or_die(ip, Moment::Matching, package)?.0,
        };
        let program = slot.get_or_init(|| program);
        if package.is_some() { program.completed(ip) } else { Ok(program.clone()) }
    }

    /// The same pattern under `/p`.
    #[cold]
    pub fn keeping_copy(&self) -> Self {
        let Compiled { regex, flags, incomplete, .. } = &*self.compiled;
        let incomplete = incomplete.as_ref().map(|(package, _)| (*package, OnceCell::new()));
        self.compiled.request(*flags | Flags::KEEP_COPY).bind(regex.clone(), incomplete)
    }

    pub fn give_warnings(&self, ip: &mut Interp) -> Res<()> {
        self.compiled.regex.warnings().iter().try_for_each(|warning| {
            ip.warn(category(warning).0, format_args!("{}", Str::new(&warning.message, self.compiled.source.is_utf8())))
        })
    }

    #[inline]
    pub fn from_value(value: &Value) -> Option<Self> {
        Some(Self { compiled: Compiled::inside(value)?.clone(), value: value.clone() })
    }
}

pub fn engine_flags(mut modifiers: PatternFlags) -> Flags {
    // `/u` may only be implied, so a character set that is written wins.
    if modifiers.intersects(PatternFlags::ASCII | PatternFlags::LOCALE) {
        modifiers -= PatternFlags::UNICODE;
    }
    let flags = MODIFIERS.iter().filter(|(modifier, ..)| modifiers.contains(*modifier)).map(|&(_, flag, _)| flag);
    flags.chain(modifiers.contains(PatternFlags::STRICT).then_some(Flags::STRICT)).collect()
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

    fn request(&self, flags: Flags) -> Request {
        let source = Source { text: self.source.clone(), blocks: self.blocks().collect() };
        Request { source, flags, evaluator: self.evaluator.clone() }
    }

    /// Whether `${^MATCH}` and its kin are set.
    pub fn keeps_copy(&self) -> bool {
        self.flags.contains(Flags::KEEP_COPY) || self.regex.keeps_copy()
    }

    /// Its code blocks, by their place in the source.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.regex.code_blocks().iter().zip(&self.closures).map(|(span, code)| Block {
            span: self.source.char_index(span.start)..self.source.char_index(span.end),
            code: code.clone(),
        })
    }

    /// As in `(?^i:`.
    pub fn opener(&self) -> Str {
        let leaves_no_default =
            self.flags.union(CHARACTER_SETS | Flags::STRICT | Flags::KEEP_COPY | Flags::UTF8_LOCALE).is_all()
                && self.flags.intersects(CHARACTER_SETS);
        let mut text = Str::from(if leaves_no_default { "(?" } else { "(?^" });
        text.push_str(&self.modifiers());
        text.push_bytes(b":");
        text
    }

    /// As in `(?^i:source)`.
    pub fn stringified(&self) -> Str {
        let mut text = self.opener();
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

    pub fn get(&self, ip: &mut Interp, request: Request) -> Res<Program> {
        let key = Self::key(&request);
        match self.find(&key) {
            Some(program) if program.compiled.regex.code_blocks().is_empty() => return Ok(program),
            Some(program) if program.compiled.regex.code_blocks().len() == request.source.blocks.len() => {
                return Ok(request.bind(program.compiled.regex.clone(), None));
            }
            _ => {}
        }
        let (program, findings) = request.compile_or_die(ip, Moment::Running, None)?;
        if !findings.depends_on_scope {
            self.insert(&key, &program);
        }
        Ok(program)
    }

    fn key(Request { source, flags, .. }: &Request) -> Key {
        let mut key = Str::new(&(flags.bits() << 1 | u16::from(source.text.is_utf8())).to_le_bytes(), false);
        key.push_bytes(source.text.bytes());
        key.into()
    }

    fn find(&self, key: &Key) -> Option<Program> {
        let find = |generation: &Hash| Program::from_value(&generation.stored(key)?);
        let young = find(&self.0.borrow().young);
        young.or_else(|| {
            let survivor = find(&self.0.borrow().old);
            survivor.inspect(|program| self.insert(key, program))
        })
    }

    fn insert(&self, key: &Key, program: &Program) {
        let Compiled { regex, source, flags, closures, .. } = &*program.compiled;
        // The cache must not keep alive what a code block has captured.
        let bare =
            || Request { source: Source { text: source.clone(), blocks: Vec::new() }, flags: *flags, evaluator: None };
        let value = if closures.is_empty() { program.value.clone() } else { bare().bind(regex.clone(), None).value };
        let mut generations = self.0.borrow_mut();
        if generations.weight > Self::MAX_WEIGHT {
            *generations = Generations { old: generations.young.clone(), ..Generations::default() };
        }
        generations.young.insert(key, value);
        generations.weight += Self::PATTERN_WEIGHT + source.len();
    }
}
