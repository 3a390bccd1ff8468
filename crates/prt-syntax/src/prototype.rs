//! Calls of declared subs, whose prototypes shape how their arguments are read (perlsub, "Prototypes").

use crate::SubInfo;
use crate::expression::HandlePlaces;
use crate::lvalue::describe;
use crate::nodes::{call, reference, sigil_of, unary, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, UnaryOp};
use alloc::{format, string::String, vec, vec::Vec};
use prt_bytecode::{Constant, Sigil};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot<'a> {
    /// `$`
    Scalar,
    /// `_`
    Topic,
    /// `*`
    Handle,
    /// `&`
    Code,
    /// `+`
    Container,
    /// `@` or `%`
    List,
    /// `\@` or `\[$@%]`, with the sigils that it takes.
    Reference(&'a str),
}

struct Prototype<'a> {
    slots: Vec<Slot<'a>>,
    required: usize,
    /// A final `;` makes a sub with one parameter parse as a list operator.
    is_open: bool,
}

impl<'a> Prototype<'a> {
    fn parse(mut text: &'a str) -> Option<Self> {
        let (mut slots, mut required, is_open) = (Vec::new(), None, text.trim_end().ends_with(';'));
        // Only after a `;` may an ordinary parameter follow `_`.
        let mut is_optional = false;
        while let Some((first, rest)) = text.trim_start().split_at_checked(1) {
            text = rest;
            let slot = match first {
                ";" => {
                    is_optional = true;
                    required.get_or_insert(slots.len());
                    continue;
                }
                "$" => Slot::Scalar,
                "_" => Slot::Topic,
                "*" => Slot::Handle,
                "&" => Slot::Code,
                "+" => Slot::Container,
                "@" | "%" => Slot::List,
                "\\" => {
                    let sigils;
                    (sigils, text) = match text.trim_start().strip_prefix('[') {
                        Some(group) => group.split_once(']')?,
                        None => text.trim_start().split_at_checked(1)?,
                    };
                    Slot::Reference(sigils)
                }
                _ => return None,
            };
            if slots.last() == Some(&Slot::Topic) && !matches!(slot, Slot::Topic | Slot::List) && !is_optional {
                return None;
            }
            is_optional = false;
            if matches!(slot, Slot::Topic | Slot::List) {
                required.get_or_insert(slots.len());
            }
            slots.push(slot);
        }
        Some(Self { required: required.unwrap_or(slots.len()), slots, is_open })
    }

    fn handle_places(&self) -> HandlePlaces {
        let bits = self.slots.iter().zip(0..u32::BITS).map(|(&slot, index)| u32::from(slot == Slot::Handle) << index);
        HandlePlaces { mask: bits.sum(), as_string: true }
    }
}

/// What a message calls the things that a reference slot takes.
fn wanted(sigils: &str) -> String {
    match sigils {
        "$" => "scalar".into(),
        "@" => "array".into(),
        "%" => "hash".into(),
        "&" => "subroutine".into(),
        "*" => "symbol".into(),
        _ => format!("one of [{sigils}]"),
    }
}

/// The sigil that `argument` offers to a reference slot.
fn offered_sigil(argument: &Expr) -> Option<Sigil> {
    match argument {
        Expr::Call { args: None, .. } => Some(Sigil::Code),
        Expr::Assign { target, .. } => sigil_of(target),
        Expr::Builtin(..) | Expr::Call { .. } | Expr::MethodCall { .. } | Expr::Conditional(..) => Some(Sigil::Scalar),
        Expr::Modify { .. } | Expr::LogicalAssign { .. } | Expr::Step { .. } => Some(Sigil::Scalar),
        _ => sigil_of(argument),
    }
}

impl Parser<'_> {
    /// Warns of what is wrong with the prototype `text` of the sub `name`.
    pub fn check_prototype(&mut self, name: &str, text: &str) -> Parsed<()> {
        let (mut problems, mut greedy, mut in_group, mut previous) = (Vec::new(), None, false, ' ');
        for symbol in text.chars().filter(|symbol| !symbol.is_whitespace()) {
            if let Some(greedy) = greedy {
                problems.push(format!("Prototype after '{greedy}'"));
            } else if previous == '_' && !";@%_".contains(symbol) {
                problems.push("Illegal character after '_' in prototype".into());
            }
            match symbol {
                '[' => in_group = true,
                ']' if in_group => in_group = false,
                '@' | '%' if !in_group && previous != '\\' => greedy = Some(symbol),
                '$' | '@' | '%' | '*' | ';' | '&' | '\\' | '_' | '+' => {}
                _ => problems.push("Illegal character in prototype".into()),
            }
            previous = symbol;
        }
        problems.extend(in_group.then(|| "Missing ']' in prototype".into()));
        problems.sort_unstable_by(|a: &String, b| b.cmp(a));
        problems.dedup();
        let name = if name.ends_with("::__ANON__") { "?" } else { name };
        let shown = text.replace('\0', "\\0");
        problems.iter().try_for_each(|problem| self.warn("illegalproto", &format!("{problem} for {name} : {shown}")))
    }

    /// The call of the declared sub whose name was just read.
    pub fn call_declared(&mut self, name: &str, sub: &SubInfo) -> Parsed<Expr> {
        let callee = self.resolve(Sigil::Code, name)?;
        let args = match &sub.prototype {
            None if self.src.next() == b'(' => self.arguments()?,
            None => self.optional_items()?,
            Some(text) => {
                let Some(prototype) = Prototype::parse(text) else {
                    return Err(self.fatal(&format!("Malformed prototype for {}: {text}", self.qualified(name))));
                };
                let args = self.prototyped_arguments(&prototype)?;
                self.apply_prototype(name, &prototype, args)?
            }
        };
        Ok(match callee {
            Expr::Global(_, glob) if sub.is_constant && args.is_empty() => Expr::ConstantCall(glob),
            _ => call(callee, args),
        })
    }

    fn prototyped_arguments(&mut self, prototype: &Prototype) -> Parsed<Vec<Expr>> {
        let handles = prototype.handle_places();
        match prototype.slots[..] {
            _ if self.src.eat("(") => self.items_until(")", handles),
            [] => Ok(Vec::new()),
            [Slot::Code, ..] if self.src.peek() == b'{' => {
                let block = Expr::AnonSub(self.block_sub()?);
                self.more_items(vec![block], handles)
            }
            [only] if !matches!(only, Slot::List | Slot::Code) && !prototype.is_open => {
                self.unary_arguments(handles, prototype.required == 0)
            }
            _ => self.more_items(Vec::new(), handles),
        }
    }

    #[inline(never)]
    fn apply_prototype(&mut self, name: &str, prototype: &Prototype, args: Vec<Expr>) -> Parsed<Vec<Expr>> {
        let mut applied = Vec::with_capacity(args.len());
        let mut args = args.into_iter();
        for &slot in &prototype.slots {
            if slot == Slot::List {
                applied.extend(&mut args);
                break;
            }
            applied.push(match args.next() {
                Some(argument) => self.fit(name, applied.len() + 1, slot, argument)?,
                None if slot == Slot::Topic => self.topic(),
                None => break,
            });
        }
        if args.next().is_some() {
            self.complain_near(&format!("Too many arguments for {}", self.qualified(name)))?;
        } else if applied.len() < prototype.required {
            self.complain_near(&format!("Not enough arguments for {}", self.qualified(name)))?;
        }
        Ok(applied)
    }

    /// Makes `argument`, the call's `number`th, into what `slot` passes.
    fn fit(&mut self, name: &str, number: usize, slot: Slot, argument: Expr) -> Parsed<Expr> {
        let argument = unparenthesized(argument);
        let wanted = match (slot, offered_sigil(&argument)) {
            (Slot::Container, Some(Sigil::Array | Sigil::Hash)) | (Slot::Handle, Some(Sigil::Glob)) => {
                return Ok(reference(argument));
            }
            (Slot::Reference(sigils), Some(sigil)) if sigils.contains(sigil.symbol()) => {
                return Ok(reference(argument));
            }
            (Slot::Reference(sigils), _) => wanted(sigils),
            (Slot::Code, _) => match argument {
                Expr::AnonSub(_) | Expr::Reference(_) | Expr::Const(Constant::Undef) => return Ok(argument),
                _ if number == 1 => "block or sub {}".into(),
                _ => "sub {}".into(),
            },
            _ => return Ok(unary(UnaryOp::Scalar, argument)),
        };
        let (name, found) = (self.qualified(name), describe(&argument));
        self.complain_near(&format!("Type of arg {number} to {name} must be {wanted} (not {found})"))?;
        Ok(argument)
    }
}
