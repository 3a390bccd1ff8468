//! Blocks, labels, simple statements and their modifiers (perlsyn).

use crate::SourceKind;
use crate::control::loop_condition;
use crate::keyword::{Keyword, is_quote_word};
use crate::nodes::{block_of, unary};
use crate::parser::{Parsed, Parser};
use crate::tree::{Block, Expr, LogicalOp, Site, Statement, StatementKind, UnaryOp};
use alloc::{string::String, vec, vec::Vec};
use prt_bytecode::{Features, Phase};

impl Parser<'_> {
    /// Whether nothing but data follows.
    pub fn at_end_of_code(&mut self) -> bool {
        match self.src.next_term() {
            0 => self.src.at_end(),
            0x04 | 0x1A => true,
            b'_' => {
                let mut ahead = self.src;
                matches!(ahead.word(), "__END__" | "__DATA__") && !ahead.followed_by("=>")
            }
            _ => false,
        }
    }

    /// The statements of a whole text.
    pub fn statements_to_end(&mut self) -> Parsed<Block> {
        let mut block = self.statements(false)?;
        if block.statements.is_empty() && self.feature(prt_bytecode::Features::MODULE_TRUE) {
            // `require` looks for this feature in the file's last statement.
            block.statements.push(crate::nodes::statement(self.site(), crate::nodes::UNDEF));
        }
        if !self.at_end_of_code() {
            return Err(self.unbalanced("Unmatched right curly bracket"));
        }
        let handle = match (self.src.word(), self.state.kind) {
            (_, SourceKind::Eval) => return Ok(block),
            ("__DATA__", _) => self.qualified("DATA"),
            ("__END__", SourceKind::Program) => "main::DATA".into(),
            _ => return Ok(block),
        };
        if self.host.is_none() {
            let data = self.src.text.get(self.src.line_end() + 1..).unwrap_or_default();
            self.world.data_section(&handle, data, self.src.line())?;
        }
        Ok(block)
    }

    /// Runs `read` in a lexical scope of its own, for variables, pragmas and the package alike.
    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (outer, package) = (self.state.scopes.open(), self.state.package.clone());
        self.world.enter_scope();
        let result = read(self);
        self.world.leave_scope();
        self.refresh_hints();
        self.state.scopes.close(outer);
        self.state.package = package;
        result
    }

    pub fn block(&mut self) -> Parsed<Block> {
        self.scoped(|parser| parser.braced_statements(false))
    }

    /// The block of `map` or of a dereference, in which a leading `{` opens a hash.
    pub fn value_block(&mut self) -> Parsed<Block> {
        self.scoped(|parser| parser.braced_statements(true))
    }

    /// A block whose scope is already open.
    pub fn braced_statements(&mut self, term_first: bool) -> Parsed<Block> {
        self.src.next_term();
        self.expect("{")?;
        let block = self.deeper(|parser| parser.statements(term_first))?;
        self.close("}")?;
        Ok(block)
    }

    pub fn statements(&mut self, mut term_first: bool) -> Parsed<Block> {
        let mut statements = self.state.spare_lists.pop().unwrap_or_default();
        let (mut declarations, outer_classes) = (Vec::new(), self.state.classes.len());
        let outer_declarations = self.world.unplaced_declarations().map(|unplaced| unplaced.len());
        let mut void_warning: Option<Vec<u8>> = None;

        while !self.at_end_of_code() && self.src.peek() != b'}' {
            if !self.src.take(";") {
                let site = self.site();
                let labels = self.labels();
                let site = if labels.is_empty() { site } else { self.site() };
                let start = self.src.pos;
                let kind = match self.src.peek() {
                    b'{' if term_first => self.simple_statement(site)?,
                    b'{' if !labels.is_empty() => self.bare_block()?,
                    _ => self.statement(site)?,
                };
                if let Some((unplaced, outer)) =
                    outer_declarations.and_then(|outer| Some((self.world.unplaced_declarations()?, outer)))
                {
                    declarations.extend(unplaced.drain(outer..).map(|index| (statements.len() as u32, index)));
                }
                if !(labels.is_empty() && matches!(kind, StatementKind::Empty)) {
                    if let Some(message) = core::mem::replace(&mut void_warning, self.void_warning(&kind, start)) {
                        self.world.warn("void", &message)?;
                    }
                    statements.push(Statement { site, labels, kind });
                }
                self.state.scopes.introduce();
            }
            term_first = false;
        }
        if let Some(message) = void_warning.filter(|_| self.is_at_top_level() && self.state.kind == SourceKind::Program)
        {
            self.world.warn("void", &message)?;
        }
        self.seal_classes(outer_classes)?;
        let block = Block { statements: statements.split_off(0), declarations: declarations.into() };
        self.state.spare_lists.push(statements);
        Ok(block)
    }

    fn labels(&mut self) -> Vec<String> {
        let mut labels = Vec::new();
        loop {
            let mut ahead = self.src;
            let word = ahead.word();
            if word.is_empty() || ahead.next() != b':' || ahead.at(1) == b':' || is_quote_word(word) || word == "sub" {
                return labels;
            }
            labels.push(word.into());
            self.src.pos = ahead.pos + 1;
            self.src.next_term();
        }
    }

    /// One statement, after its labels. A declaration leaves nothing to run, and so is `Empty`.
    fn statement(&mut self, site: Site) -> Parsed<StatementKind> {
        match self.src.peek() {
            b';' | b'}' => return Ok(StatementKind::Empty),
            b'{' if !self.hash_starts_statement() => return self.bare_block(),
            b'.' if self.src.looking_at("...") => return self.unimplemented_statement(site),
            _ if self.at_end_of_code() => return Ok(StatementKind::Empty),
            _ => {}
        }
        let start = self.src.pos;
        if self.src.word_starts(0)
            && let Some(kind) = self.keyword_statement()?
        {
            return Ok(kind);
        }
        self.src.pos = start;
        self.simple_statement(site)
    }

    /// A statement that its first word introduces, if this is one.
    fn keyword_statement(&mut self) -> Parsed<Option<StatementKind>> {
        let word = self.bare_name();
        if self.src.followed_by("=>") {
            return Ok(None);
        }
        let declared = |()| StatementKind::Empty;
        Ok(Some(match self.keyword(word) {
            Some(Keyword::If) => self.if_statement(false)?,
            Some(Keyword::Unless) => self.if_statement(true)?,
            Some(Keyword::While) => self.while_statement(false)?,
            Some(Keyword::Until) => self.while_statement(true)?,
            Some(Keyword::For) => self.for_statement()?,
            Some(Keyword::Try) => self.try_statement()?,
            Some(Keyword::Defer) => {
                self.warn_experimental("defer", "defer")?;
                StatementKind::Defer(self.block()?)
            }
            Some(Keyword::Given) => self.given_statement()?,
            Some(Keyword::When) => self.when_statement()?,
            Some(Keyword::Default) => StatementKind::When { condition: None, body: self.block()? },
            Some(Keyword::Class) => self.class_statement()?,
            Some(Keyword::Field) => self.field_statement().map(declared)?,
            Some(Keyword::Adjust) => self.adjust_block().map(declared)?,
            Some(Keyword::Method) if self.sub_name_follows() => self.named_method().map(declared)?,
            Some(Keyword::Declare(_)) if self.feature(Features::CLASS) && self.src.eat_word("method") => {
                self.lexical_method()?
            }
            Some(Keyword::Package) => self.package_statement()?,
            Some(Keyword::Use) => self.use_statement(true).map(declared)?,
            Some(Keyword::No) => self.use_statement(false).map(declared)?,
            Some(Keyword::Sub) if self.sub_name_follows() => self.named_sub()?,
            Some(Keyword::Declare(declarator)) if self.src.eat_word("sub") => self.lexical_sub(declarator)?,
            None if word == "format" && self.format_follows() => self.format().map(declared)?,
            None if word == "BEGIN" && self.src.followed_by("(") && self.prototyped_block_follows() => {
                self.package_sub(word).map(declared)?
            }
            None if word.as_bytes()[0].is_ascii_uppercase() && self.src.followed_by("{") => {
                match Phase::ALL.into_iter().find(|phase| phase.name() == word) {
                    Some(phase) => self.special_block(phase).map(declared)?,
                    None if matches!(word, "AUTOLOAD" | "DESTROY") => self.package_sub(word).map(declared)?,
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn prototyped_block_follows(&self) -> bool {
        let mut ahead = self.src;
        ahead.next();
        ahead.delimited().is_some() && ahead.followed_by("{")
    }

    fn hash_starts_statement(&self) -> bool {
        let mut ahead = self.src;
        ahead.pos += 1;
        if ahead.eat("}") {
            return matches!(ahead.next(), 0 | b';' | b'}' | b',' | b'-' | b'~');
        }
        self.looks_like_hash()
    }

    /// Guesses from its first item whether the `{` here opens a hash and not a block (perlfunc, `map`).
    pub fn looks_like_hash(&self) -> bool {
        let mut ahead = self.src;
        ahead.pos += 1;
        let first = ahead.next();
        let mut may_be_call = false;
        match first {
            b'}' => return true,
            b'"' | b'\'' | b'`' => _ = ahead.delimited(),
            b'0'..=b'9' => _ = ahead.take_while(crate::cursor::is_word_byte),
            _ => match ahead.word() {
                "" => return false,
                "q" | "qq" | "qx" if !ahead.followed_by("=>") => {
                    ahead.skip_to_delimiter();
                    ahead.delimited();
                }
                _ => may_be_call = first.is_ascii_lowercase(),
            },
        }
        ahead.eat("=>") || (ahead.peek() == b',' && !may_be_call)
    }

    fn bare_block(&mut self) -> Parsed<StatementKind> {
        Ok(StatementKind::Block { body: self.block()?, continuation: self.continuation()? })
    }

    /// `...`
    fn unimplemented_statement(&mut self, site: Site) -> Parsed<StatementKind> {
        self.src.pos += "...".len();
        self.finish_statement(site, Expr::Builtin(prt_bytecode::Op::Die, vec![crate::nodes::string("Unimplemented")]))
    }

    fn simple_statement(&mut self, site: Site) -> Parsed<StatementKind> {
        let expr = self.expression()?;
        self.finish_statement(site, expr)
    }

    /// Reads the modifier of `body`, if it has one, and the end of the statement.
    #[inline(never)]
    fn finish_statement(&mut self, site: Site, body: Expr) -> Parsed<StatementKind> {
        self.src.next();
        let start = self.src.pos;
        let word = self.src.word();
        let kind = match self.keyword(word) {
            Some(keyword @ (Keyword::If | Keyword::Unless)) => {
                let op = if keyword == Keyword::If { LogicalOp::And } else { LogicalOp::Or };
                let condition = self.expression()?;
                StatementKind::Expr(self.logical(op, condition, body)?)
            }
            Some(keyword @ (Keyword::While | Keyword::Until)) => {
                let condition = self.expression()?;
                let condition = match keyword {
                    Keyword::While => loop_condition(self, condition),
                    _ => unary(UnaryOp::Not, condition),
                };
                StatementKind::Repeat { body_first: matches!(body, Expr::Do(_)), body, condition }
            }
            Some(Keyword::For) => {
                let (list, body) = (self.expression()?, block_of(site, body));
                StatementKind::Foreach { variables: vec![self.topic()], list, body, continuation: None }
            }
            Some(Keyword::When) => {
                let condition = self.expression()?;
                StatementKind::When { condition: Some(self.when_condition(condition)), body: block_of(site, body) }
            }
            _ => {
                self.src.pos = start;
                StatementKind::Expr(body)
            }
        };
        self.end_statement()?;
        Ok(kind)
    }

    /// Steps over the `;`, which the last statement of a block may lack, and no further.
    pub fn end_statement(&mut self) -> Parsed<()> {
        if self.src.eat(";") || self.at_end_of_code() || self.src.peek() == b'}' {
            return Ok(());
        }
        Err(if self.src.peek() == b']' {
            self.unbalanced("Unmatched right square bracket")
        } else {
            self.syntax_error()
        })
    }
}
