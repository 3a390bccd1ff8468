//! Reads NQP classes by recursive descent.

use crate::{
    Checked,
    ast::{Class, Declaration, Expr, ExprKind, Member, Statement, StatementKind},
    fail,
    lexer::{Lexeme, Token, tokenize},
};
use alloc::{boxed::Box, format, vec::Vec};
use prt_bytecode::pmc;

/// How many statements and operators may stand above one operand. Whatever walks the result recurses no further.
const MAX_DEPTH: usize = 250;

/// The infix operators, loosest first. All but assignment group to the left.
const LEVELS: &[&str] =
    &["||", "&&", "== != eq ne", "< > <= >= lt gt le ge", "|", "^", "&", "<< >>", "~", "+ -", "* / %"];

struct Parser<'a> {
    /// In reverse, and never empty: `End` stays.
    lexemes: Vec<Lexeme<'a>>,
    depth: usize,
}

pub fn parse(text: &str) -> Checked<Vec<Class<'_>>> {
    let mut parser = Parser { lexemes: tokenize(text)?, depth: 0 };
    parser.lexemes.reverse();
    let mut classes = Vec::new();
    while classes.is_empty() || parser.peek().token != Token::End {
        classes.push(parser.class()?);
    }
    Ok(classes)
}

fn node(at: usize, kind: ExprKind) -> Expr {
    Expr { at, kind: Box::new(kind) }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Lexeme<'a> {
        &self.lexemes[self.lexemes.len() - 1]
    }

    fn advance(&mut self) -> Token<'a> {
        self.lexemes.pop_if(|next| next.token != Token::End).map_or(Token::End, |next| next.token)
    }

    /// The word or symbol that comes next, or nothing.
    fn spelling(&self) -> &'a str {
        match self.peek().token {
            Token::Word(text) | Token::Symbol(text) => text,
            _ => "",
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.spelling() == text;
        if found {
            self.advance();
        }
        found
    }

    fn expected<T>(&self, what: &str) -> Checked<T> {
        fail(self.peek().at, format!("Syntax error: expected {what}"))
    }

    fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("'{text}'")) }
    }

    fn word(&mut self, what: &str) -> Checked<&'a str> {
        let Token::Word(word) = self.peek().token else { return self.expected(what) };
        self.advance();
        Ok(word)
    }

    fn descend(&mut self) -> Checked<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            fail(self.peek().at, format!("Code is nested too deeply (the limit is {MAX_DEPTH} levels)"))
        } else {
            Ok(())
        }
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let depth = self.depth;
        self.descend()?;
        read(self).inspect(|_| self.depth = depth)
    }

    fn parenthesized<T>(&mut self, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while self.spelling() != ")" && (items.is_empty() || self.eat(",")) {
            items.push(item(self)?);
        }
        self.expect(")").map(|()| items)
    }

    fn class(&mut self) -> Checked<Class<'a>> {
        self.expect("class")?;
        let (at, name) = (self.peek().at, self.word("the name of a class")?);
        let mut class = Class { at, name, provides: "scalar".into(), attributes: Vec::new(), members: Vec::new() };
        while self.eat(":") {
            // Every PMC may have attributes, so `need_ext` asks for nothing.
            if !self.eat("need_ext") {
                self.expect("provides")?;
                self.expect("(")?;
                match &self.peek().token {
                    Token::Str(kind) if matches!(&**kind, "array" | "hash" | "scalar") => class.provides = kind.clone(),
                    _ => return self.expected("'array', 'hash' or 'scalar', in quotes"),
                }
                self.advance();
                self.expect(")")?;
            }
        }
        self.expect("{")?;
        while !self.eat("}") {
            match self.spelling() {
                "has" => {
                    self.advance();
                    class.attributes.push(self.declaration()?);
                    self.expect(";")?;
                }
                "vtable" | "method" => class.members.push(self.member()?),
                _ => return self.expected("'has', 'vtable', 'method' or '}'"),
            }
        }
        Ok(class)
    }

    fn annotation(&mut self) -> Checked<Option<pmc::Type>> {
        if !self.eat("as") {
            return Ok(None);
        }
        let found = pmc::Type::ALL.into_iter().find(|known| self.eat(known.name()));
        if found.is_some() { Ok(found) } else { self.expected("a type: int, num, str, bool or pmc") }
    }

    fn declaration(&mut self) -> Checked<Declaration<'a>> {
        let &Lexeme { token: Token::Variable(name), at, .. } = self.peek() else { return self.expected("a variable") };
        self.advance();
        Ok(Declaration { at, name, element: self.annotation()? })
    }

    fn member(&mut self) -> Checked<Member<'a>> {
        let is_vtable = self.advance() == Token::Word("vtable");
        let (at, name) = (self.peek().at, self.word("a name")?);
        let (parameters, result) = (self.parenthesized(Self::declaration)?, self.annotation()?);
        if self.spelling() != "{" {
            return self.expected("'{'");
        }
        Ok(Member { at, is_vtable, name, parameters, result, body: self.statement()? })
    }

    fn statement(&mut self) -> Checked<Statement<'a>> {
        let at = self.peek().at;
        self.deeper(Self::statement_kind).map(|kind| Statement { at, kind })
    }

    fn inner_statement(&mut self) -> Checked<Box<Statement<'a>>> {
        self.statement().map(Box::new)
    }

    fn statement_kind(&mut self) -> Checked<StatementKind<'a>> {
        let kind = if self.eat("{") {
            let mut statements = Vec::new();
            while !self.eat("}") {
                statements.push(self.statement()?);
            }
            return Ok(StatementKind::Block(statements));
        } else if self.eat("if") || self.eat("elsif") {
            let (condition, then) = (self.expression()?, self.inner_statement()?);
            let has_else = self.spelling() == "elsif" || self.eat("else");
            return Ok(StatementKind::If(condition, then, has_else.then(|| self.inner_statement()).transpose()?));
        } else if self.eat("while") {
            return Ok(StatementKind::Loop {
                start: None,
                condition: Some(self.expression()?),
                step: None,
                body: self.inner_statement()?,
            });
        } else if self.eat("for") || self.eat("loop") {
            return self.counted_loop();
        } else if self.eat("my") {
            StatementKind::My(self.declaration()?, self.eat("=").then(|| self.expression()).transpose()?)
        } else if self.eat("return") {
            StatementKind::Return(self.optional_expression()?)
        } else if self.eat("last") {
            StatementKind::Last
        } else if self.eat("next") {
            StatementKind::Next
        } else {
            self.optional_expression()?.map_or(StatementKind::Block(Vec::new()), StatementKind::Expr)
        };
        // The last statement of a block needs no semicolon.
        let is_last = self.spelling() == "}" && !matches!(kind, StatementKind::Block(_));
        if is_last { Ok(kind) } else { self.expect(";").map(|()| kind) }
    }

    fn counted_loop(&mut self) -> Checked<StatementKind<'a>> {
        let (mut start, mut condition, mut step) = (None, None, None);
        if self.eat("(") {
            (start, condition) = (Some(self.inner_statement()?), self.optional_expression()?);
            self.expect(";")?;
            step = self.optional_expression()?;
            self.expect(")")?;
        }
        Ok(StatementKind::Loop { start, condition, step, body: self.inner_statement()? })
    }

    fn optional_expression(&mut self) -> Checked<Option<Expr<'a>>> {
        (!matches!(self.spelling(), ";" | ")" | "}")).then(|| self.expression()).transpose()
    }

    fn expression(&mut self) -> Checked<Expr<'a>> {
        self.deeper(|parser| {
            let (left, at) = (parser.infix(0)?, parser.peek().at);
            if parser.eat("??") {
                let then = parser.expression()?;
                parser.expect("!!")?;
                return Ok(node(at, ExprKind::Conditional(left, then, parser.expression()?)));
            }
            let Some(operator) = parser.spelling().strip_suffix('=') else { return Ok(left) };
            parser.advance();
            Ok(node(
                at,
                ExprKind::Assign(Some(operator).filter(|operator| !operator.is_empty()), left, parser.expression()?),
            ))
        })
    }

    /// A term, and the operators after it from level `loosest` up.
    fn infix(&mut self, loosest: usize) -> Checked<Expr<'a>> {
        let mut left = self.deeper(Self::prefixed)?;
        loop {
            let (operator, at) = (self.spelling(), self.peek().at);
            let level = LEVELS.iter().position(|level| level.split(' ').any(|known| known == operator));
            let Some(level) = level.filter(|&level| level >= loosest) else { return Ok(left) };
            self.advance();
            self.descend()?;
            left = node(at, ExprKind::Infix(operator, left, self.deeper(|parser| parser.infix(level + 1))?));
        }
    }

    fn prefixed(&mut self) -> Checked<Expr<'a>> {
        let &Lexeme { token: Token::Symbol(operator @ ("+" | "-" | "~" | "!" | "?" | "++" | "--")), at, .. } =
            self.peek()
        else {
            return self.postfixed();
        };
        self.advance();
        let operand = self.deeper(Self::prefixed)?;
        Ok(node(
            at,
            match operator {
                "++" | "--" => ExprKind::Assign(Some(&operator[1..]), operand, node(at, ExprKind::Int(1))),
                _ => ExprKind::Prefix(operator, operand),
            },
        ))
    }

    /// What follows a term must touch it, so that a statement can follow a condition without braces.
    fn postfixed(&mut self) -> Checked<Expr<'a>> {
        let mut term = self.term()?;
        while let &Lexeme { token: Token::Symbol(symbol @ ("." | "[" | "{" | "++" | "--")), at, is_attached: true } =
            self.peek()
        {
            if symbol == "{" && !matches!(*term.kind, ExprKind::Variable(_) | ExprKind::Member(_, _, None)) {
                break;
            }
            self.advance();
            self.descend()?;
            term = node(
                at,
                match symbol {
                    "." => {
                        let (name, has_arguments) =
                            (self.word("a name")?, self.spelling() == "(" && self.peek().is_attached);
                        ExprKind::Member(
                            term,
                            name,
                            has_arguments.then(|| self.parenthesized(Self::expression)).transpose()?,
                        )
                    }
                    "++" | "--" => ExprKind::Postfix(&symbol[1..], term),
                    _ => {
                        let key = self.expression()?;
                        self.expect(if symbol == "[" { "]" } else { "}" })?;
                        ExprKind::Element(term, symbol, key)
                    }
                },
            );
        }
        Ok(term)
    }

    fn term(&mut self) -> Checked<Expr<'a>> {
        let at = self.peek().at;
        let kind = match self.advance() {
            Token::Int(number) => ExprKind::Int(number),
            Token::Num(number) => ExprKind::Num(number),
            Token::Str(text) => ExprKind::Str(text),
            Token::Variable(name) if name[1..].starts_with('.') => {
                ExprKind::Member(node(at, ExprKind::Variable("$this")), &name[2..], None)
            }
            Token::Variable(name) => ExprKind::Variable(name),
            Token::Word("null") => ExprKind::Null,
            Token::Word(truth @ ("true" | "false")) => ExprKind::Bool(truth == "true"),
            Token::Word(word) if let Some(("Parrot" | "C", name)) = word.split_once("::") => {
                ExprKind::Call(name, self.parenthesized(Self::expression)?)
            }
            Token::Symbol("(") => return self.expression().and_then(|inner| self.expect(")").map(|()| inner)),
            _ => return fail(at, "Syntax error: expected a value"),
        };
        Ok(node(at, kind))
    }
}
