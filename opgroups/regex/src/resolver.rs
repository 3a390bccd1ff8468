//! Answers the engine's questions while it compiles a pattern: properties, names, and where code blocks end.

use crate::{
    properties,
    source::{Block, Source},
};
use alloc::{format, string::String, vec::Vec};
use core::cell::{Cell, RefCell};
use libprt::{Class, Code, Group, Interp, Res, Str, UnicodeProperty, Unwind, Value, bytecode::GroupSet, die};
use prt_regex::{NoResolver, Resolver, has_built_in_property};

/// When a pattern is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// Along with its file, to find its faults. No Perl code runs.
    Checking,
    /// As its op runs. A property's sub may yet be defined.
    Running,
    /// As it is matched, if it was incomplete before.
    Matching,
}

/// What compiling a pattern has shown besides the result.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    /// The same source may mean something else in another place, or later.
    pub depends_on_scope: bool,
    /// A property stood in as empty.
    pub is_incomplete: bool,
    pub needs: GroupSet,
}

pub struct Scope<'a> {
    ip: RefCell<&'a mut Interp>,
    moment: Moment,
    package: Option<&'static Class>,
    text: &'a Str,
    evaluator: Option<&'a Code>,
    blocks: RefCell<Vec<Block>>,
    findings: Cell<Findings>,
    /// Set once Perl code has died. The engine then gets no more answers, and gives up.
    unwind: RefCell<Option<Unwind>>,
}

impl<'a> Scope<'a> {
    /// Without a `package`, properties are looked for in that of the running statement.
    pub fn new(
        ip: &'a mut Interp,
        source: &'a Source,
        evaluator: Option<&'a Code>,
        moment: Moment,
        package: Option<&'static Class>,
    ) -> Self {
        let (blocks, findings, unwind) = (source.blocks.clone().into(), Cell::default(), RefCell::default());
        Self { ip: ip.into(), moment, package, text: &source.text, evaluator, blocks, findings, unwind }
    }

    /// What was found, and the source's blocks with those that were compiled meanwhile.
    pub fn finish(self) -> Res<(Findings, Vec<Block>)> {
        self.unwind.into_inner().map_or(Ok((self.findings.get(), self.blocks.into_inner())), Err)
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Interp, &mut Findings) -> Res<Option<T>>) -> Option<T> {
        if self.unwind.borrow().is_some() {
            return None;
        }
        let mut findings = self.findings.get();
        let answer = question(&mut self.ip.borrow_mut(), &mut findings);
        self.findings.set(findings);
        answer.map_err(|unwind| self.unwind.replace(Some(unwind))).ok()?
    }
}

impl Resolver for Scope<'_> {
    fn property(&self, name: &str, ignore_case: bool) -> Option<Vec<(u32, u32)>> {
        self.ask(|ip, findings| {
            let (may_be_sub, is_built_in) = (properties::may_be_user_defined(name), has_built_in_property(name));
            if !is_built_in {
                findings.needs |= GroupSet::UNICODE;
            }
            findings.depends_on_scope |= may_be_sub;
            if may_be_sub && self.moment == Moment::Checking {
                return Ok(Some(Vec::new()));
            }
            let sub_name =
                may_be_sub.then(|| properties::qualified(name, self.package.unwrap_or_else(|| ip.context().package)));
            if let Some(sub_name) = &sub_name
                && let Some(ranges) = properties::user_defined(ip, sub_name, ignore_case)?
            {
                return Ok(Some(ranges));
            }
            let name = name.strip_prefix("utf8::").unwrap_or(name);
            let found = match if is_built_in || has_built_in_property(name) { None } else { ip.unicode()? } {
                _ if is_built_in => return Ok(None),
                _ if has_built_in_property(name) => return Ok(prt_regex::built_in_property(name, ignore_case)),
                _ if name.contains("::") && !may_be_sub => {
                    die!(ip, "Illegal user-defined property name \"{name}\" in regex m/{}/", self.text)
                }
                Some(unicode) => properties::standard(ip, unicode, name, ignore_case),
                None if self.moment == Moment::Checking || (may_be_sub && self.moment == Moment::Running) => {
                    UnicodeProperty::Unsupported
                }
                None => return Err(ip.missing_group(Group::Unicode, &format!("\\p{{{name}}}"))),
            };
            match (found, sub_name) {
                (UnicodeProperty::Ranges(ranges), _) => return Ok(Some(ranges)),
                (UnicodeProperty::Unknown, None) => return Ok(None),
                _ if self.moment != Moment::Matching => {}
                (UnicodeProperty::Unknown, Some(sub_name)) => {
                    die!(ip, "Unknown user-defined property name \\p{{{sub_name}}}")
                }
                (UnicodeProperty::Unsupported, _) => die!(ip, "The Unicode property \\p{{{name}}} is not supported"),
            }
            (findings.is_incomplete, findings.depends_on_scope) = (true, true);
            Ok(Some(Vec::new()))
        })
    }

    fn character(&self, name: &str) -> Option<Vec<u32>> {
        self.ask(|ip, findings| {
            (findings.needs, findings.depends_on_scope) = (findings.needs | GroupSet::CHARNAMES, true);
            let Some(names) = ip.charnames()? else {
                return Err(ip.missing_group(Group::Charnames, "\\N{name}"));
            };
            let hints = if self.moment == Moment::Checking {
                ip.current_pragmas().hash
            } else {
                ip.context().pragmas.hash.clone()
            };
            let found = (names.character)(ip, &name.into(), hints.as_ref())?;
            Ok(found.map(|text| text.chars().map(|code| code as u32).collect()))
        })
    }

    fn code_length(&self, rest: &[u8]) -> Option<usize> {
        self.ask(|ip, findings| {
            let offset = self.text.len() - rest.len();
            let start = self.text.char_index(offset);
            if let Some(block) = self.blocks.borrow().iter().find(|block| block.span.start == start) {
                return Ok(Some(self.text.byte_offset(block.span.end) - offset));
            }
            findings.depends_on_scope = true;
            let evaluator = match self.evaluator {
                Some(evaluator) => evaluator,
                None if self.moment == Moment::Checking => return Ok(NoResolver.code_length(rest)),
                None => die!(ip, "Eval-group not allowed at runtime, use re 'eval' in regex m/{}/", self.text),
            };
            let Some((length, code)) = compile_block(ip, evaluator, &Str::new(rest, self.text.is_utf8()))? else {
                return Ok(None);
            };
            self.blocks.borrow_mut().push(Block { span: start..self.text.char_index(offset + length), code });
            Ok(Some(length))
        })
    }
}

/// The length and the sub of the code block that `rest` starts with. Only the parser can tell where it ends, so each
/// `})` is tried, beginning with the one that balances the braces.
fn compile_block(ip: &mut Interp, evaluator: &Code, rest: &Str) -> Res<Option<(usize, Code)>> {
    let balanced = NoResolver.code_length(rest.bytes());
    let others = memchr::memmem::find_iter(rest.bytes(), b"})").filter(|&end| Some(end) != balanced);
    let Some(delimiter) = (1..8).find(|byte| !rest.bytes().contains(byte)).map(|byte| String::from(char::from(byte)))
    else {
        return Ok(None);
    };
    let mut first_error = None;
    for end in balanced.into_iter().chain(others) {
        let source = Str::from(format_args!("qr{delimiter}(?{{{}}}){delimiter}", rest.slice(0..end)));
        let (pattern, error) = ip.scoped(|ip| {
            let error = ip.glob("@");
            ip.save_scalar(&error);
            Ok((ip.call(evaluator, &[source.into()])?, ip.get(&error.scalar())?))
        })?;
        if let Some(block) = first_block(&pattern) {
            return Ok(Some((end, block.code)));
        }
        first_error.get_or_insert(error);
    }
    first_error.map_or(Ok(None), |error| Err(ip.throw(error)))
}

fn first_block(pattern: &Value) -> Option<Block> {
    crate::program::Compiled::inside(pattern.as_pattern()?.program())?.blocks().next()
}
