//! The parser's state, its limits, and the entry point. The grammar is in the modules beside this one.

use crate::cursor::Cursor;
use crate::scope::Scopes;
use crate::tree::{Block, Site, Statement, Sub};
use crate::{Error, Source, SourceKind, World};
use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};
use hashbrown::HashSet;
use prt_bytecode::{Features, HintBits, Hints};

/// How deeply blocks and expressions may nest. The parser recurses this far and no further.
pub const MAX_NESTING: u32 = 1000;

/// How many operators may stand above one operand, as in `a + b + c + ...`. With [`MAX_NESTING`], this bounds the
/// recursion of whatever walks or drops the tree.
pub const MAX_CHAIN: u32 = 10_000;

/// The error is boxed to keep results small.
pub type Parsed<T> = Result<T, Box<Error>>;

/// Reads one text: the file, or the inside of a quote.
pub struct Parser<'a> {
    pub src: Cursor<'a>,
    /// Inside a quote, the enclosing text that supplies the here-documents which the quote itself does not hold.
    pub host: Option<Cursor<'a>>,
    pub world: &'a mut dyn World,
    pub state: &'a mut State,
}

/// What the parsers of a file and of its quotes share.
pub struct State {
    pub kind: SourceKind,
    pub package: Rc<str>,
    pub scopes: Scopes,
    /// The depth of the sub being read.
    pub depth: u32,
    /// The subs that enclose this point, outermost first.
    pub enclosing: Vec<crate::subs::Enclosing>,
    /// A bare `shift` means `@_`.
    pub in_sub: bool,
    /// Messages of the errors that did not stop the parse.
    pub complaints: Vec<Vec<u8>>,
    /// The modules that `require` has named. They count as classes before they are loaded.
    pub required: HashSet<String>,
    /// The classes whose declarations have not ended.
    pub classes: Vec<crate::class::OpenClass>,
    /// The invocant of the method being read.
    pub invocant: Option<crate::tree::Var>,
    pub mentions: crate::lint::Mentions,
    /// Empty lists to gather statements in. A block gets a copy with no room to spare.
    pub spare_lists: Vec<Vec<Statement>>,
    /// Reused for qualified names.
    pub scratch: String,
    hints: Hints,
    is_utf8: bool,
    subs: u32,
    nesting: u32,
    /// The longest chain of operators in the expression being read.
    chain: u32,
}

/// Parses a file or an `eval` string into a sub of depth 1. The caller has opened its lexical scope in `world`.
pub fn parse(source: &Source, world: &mut dyn World) -> Result<Sub, Error> {
    let mut state = State {
        kind: source.kind,
        package: source.package.into(),
        scopes: Scopes::new(source.outer),
        depth: 1,
        in_sub: false,
        enclosing: Vec::new(),
        complaints: Vec::new(),
        required: HashSet::new(),
        classes: Vec::new(),
        invocant: None,
        mentions: Default::default(),
        spare_lists: Vec::new(),
        scratch: String::new(),
        hints: Hints::default(),
        is_utf8: source.is_utf8,
        subs: 0,
        nesting: 0,
        chain: 0,
    };
    let src = Cursor::new(source.text, source.file, 1);
    Parser { src, host: None, world, state: &mut state }.file().map_err(|error| *error)
}

impl Parser<'_> {
    fn file(&mut self) -> Parsed<Sub> {
        self.refresh_hints();
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0xFF, 0, 1..=0xFF, 0, ..] | [0, 1..=0xFF, 0, 1..=0xFF, ..] =
            self.src.text
        {
            return Err(self.fatal("Source in UTF-16 or UTF-32 is not supported: save it as UTF-8"));
        }
        self.src.take("\u{FEFF}");
        let mut file = self.new_sub(String::new());
        file.body = self.statements_to_end()?;
        self.check_complaints()?;
        self.report_single_mentions()?;
        Ok(file)
    }

    /// Numbers a sub that starts here, at the current depth.
    pub fn new_sub(&mut self, name: String) -> Sub {
        let id = self.state.subs;
        self.state.subs += 1;
        let (depth, site, body) = (self.state.depth, self.site(), Block::default());
        Sub {
            id,
            depth,
            name,
            site,
            prototype: None,
            signature: None,
            attributes: Vec::new(),
            method: None,
            is_stub: false,
            body,
        }
    }

    pub fn site(&mut self) -> Site {
        Site { line: self.src.line(), context: self.world.context(self.src.file, &self.state.package) }
    }

    pub fn refresh_hints(&mut self) {
        self.state.hints = self.world.hints();
        self.src.utf8 = self.state.is_utf8 || self.hint(HintBits::UTF8);
        self.src.apostrophes = self.feature(Features::APOSTROPHE_AS_PACKAGE_SEPARATOR);
    }

    /// Whether this point is in no block at all.
    pub fn is_at_top_level(&self) -> bool {
        self.state.nesting == 0
    }

    pub fn hint(&self, bit: HintBits) -> bool {
        self.state.hints.bits.contains(bit)
    }

    pub fn feature(&self, feature: Features) -> bool {
        self.state.hints.features.contains(feature)
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.src.eat(text) { Ok(()) } else { Err(self.syntax_error()) }
    }

    /// Runs `read` one level deeper. Every cycle in the grammar passes through here.
    #[inline]
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.state.nesting >= MAX_NESTING {
            return Err(self.beyond_limit("Code is nested too deeply", MAX_NESTING, "levels"));
        }
        self.state.nesting += 1;
        let result = self.own_chain(read);
        self.state.nesting -= 1;
        result
    }

    /// Runs `read`, which starts a chain of operators of its own.
    #[inline]
    pub fn own_chain<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let beside = core::mem::take(&mut self.state.chain);
        let result = read(self);
        self.state.chain = self.state.chain.max(beside);
        result
    }

    /// Counts an operator that a loop, not recursion, puts on top of the expression so far.
    pub fn lengthen_chain(&mut self) -> Parsed<()> {
        self.state.chain += 1;
        if self.state.chain > MAX_CHAIN {
            return Err(self.beyond_limit("Expression is too long", MAX_CHAIN, "operators in a row"));
        }
        Ok(())
    }

    #[cold]
    fn beyond_limit(&mut self, problem: &str, limit: u32, unit: &str) -> Box<Error> {
        self.fatal(&format!("{problem} (the limit is {limit} {unit})"))
    }

    /// Runs `read` on `text`, the inside of a quote that starts on `line`.
    pub fn inside<T>(&mut self, text: &[u8], line: u32, read: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let hosts_itself = self.host.is_none() || self.src.line_end() < self.src.text.len();
        let host = if hosts_itself { Some(self.src) } else { self.host };
        let mut src = Cursor::new(text, self.src.file, line);
        (src.utf8, src.apostrophes) = (self.src.utf8, self.src.apostrophes);
        let mut inner = Parser { src, host, world: &mut *self.world, state: &mut *self.state };
        let result = inner.deeper(read);
        if let Some(gap) = inner.host.map(|host| host.gap) {
            self.host.as_mut().filter(|_| !hosts_itself).unwrap_or(&mut self.src).gap = gap;
        }
        result
    }
}
