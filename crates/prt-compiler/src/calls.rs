//! Lowers calls of subs and methods, and string `eval`.
//!
//! Perl finds the callee after it has evaluated the arguments. Where nothing among the remaining arguments could
//! change the callee, a `Peek` asks it first whether it needs aliases, so that most calls only copy elements.

use crate::{
    draft::Loc,
    effects::{self, bare, flatten, is_single},
    expr::Cx,
    function::{Function, emit},
    lists::{Mode, may_alias_elements},
    scalars::concat_parts,
};
use prt_bytecode::{Constant, EvalBinding, EvalName, Group, MARKED, Missing, Sigil, flag};
use prt_syntax::tree::{Expr, Method, Visible};

/// Called on a plain handle, these make the core load `IO::File`.
const HANDLE_METHODS: &[&str] = &[
    "autoflush",
    "binmode",
    "blocking",
    "clearerr",
    "close",
    "eof",
    "fileno",
    "flush",
    "format_lines_per_page",
    "format_name",
    "format_top_name",
    "format_write",
    "getc",
    "getline",
    "getlines",
    "input_line_number",
    "opened",
    "print",
    "printf",
    "printflush",
    "say",
    "seek",
    "sysread",
    "sysseek",
    "syswrite",
    "tell",
    "truncate",
    "ungetc",
];

/// Whether evaluating it twice, or early, is harmless and cheap.
fn is_trivial(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Lexical(_) | Expr::Const(_))
}

impl Function<'_> {
    /// `flags` may have `LVALUE`, and with that, `ASSIGNED`.
    pub fn call(&mut self, expr: &Expr, cx: Cx, flags: u8) {
        match expr {
            Expr::Call { callee, args: Some(args) } => {
                let call = |this: &mut Self| this.call_sub(callee, &flatten(args), cx, flags);
                match self.as_search(callee, args).filter(|search| search.serves(flags)) {
                    Some(search) => self.search(&search, cx, call),
                    None => call(self),
                }
            }
            Expr::Call { callee, args: None } => self.call_sub(callee, &[], cx, flags | flag::SHARE_ARGS),
            Expr::MethodCall { invocant, method, args } => {
                self.call_method(invocant, method, &flatten(args), cx, flags)
            }
            Expr::ConstantCall(glob) => {
                let (callee, (out, want)) = (self.constant_sub(*glob), self.call_target(cx));
                let needs_sweep = self.needs_sweep;
                emit!(self, Call[want], out, callee, 0);
                self.needs_sweep = needs_sweep;
            }
            _ => self.expr(expr, cx),
        }
    }

    fn callee(&mut self, callee: &Expr) -> Loc {
        match bare(callee) {
            Expr::Global(_, glob) => self.glob(*glob),
            Expr::Deref(Sigil::Code, reference) => self.scalar(reference),
            other => self.scalar(other),
        }
    }

    /// Pushes the arguments. `peek` drafts the question to the callee, given how many are pushed, or else declines.
    fn push_arguments(&mut self, args: &[&Expr], peek: impl FnOnce(&mut Self, Loc, u32) -> bool) {
        let (mark, always) = (self.next_temp, self.boolean(true));
        let aliased = Mode::Places { aliases: always, missing: Missing::Defer };
        let settled = match args.iter().any(|arg| may_alias_elements(arg)) {
            true => args.iter().rposition(|arg| effects::may_assign(arg)).map_or(0, |last| last + 1),
            false => args.len(),
        };
        self.push_items(&args[..settled], aliased);
        let answer = self.temp();
        let has_asked = args[settled..].iter().any(|arg| may_alias_elements(arg)) && peek(self, answer, settled as u32);
        self.push_items(
            &args[settled..],
            if has_asked { Mode::Places { aliases: answer.held(), missing: Missing::Defer } } else { aliased },
        );
        self.next_temp = mark;
    }

    fn call_sub(&mut self, callee: &Expr, args: &[&Expr], cx: Cx, flags: u8) {
        let mark = self.next_temp;
        let is_known = match bare(callee) {
            Expr::Deref(_, reference) => is_trivial(reference),
            _ => true,
        };
        let mut target = None;
        let count = self.list_of(0, args, |this, _| {
            this.push_arguments(args, |this, answer, _| {
                if is_known {
                    emit!(this, PeekCall, answer, this.callee(callee));
                }
                is_known
            });
            target = Some(this.callee(callee));
        });
        if let Some(target) = target.filter(|_| flags & flag::ASSIGNED != 0) {
            emit!(self, CheckLvalue, target.held(), count);
        }
        self.next_temp = mark;
        let (out, want) = self.call_target(cx);
        emit!(self, Call[want | flags], out, target.unwrap_or(out), count);
    }

    fn call_method(&mut self, invocant: &Expr, method: &Method, args: &[&Expr], cx: Cx, flags: u8) {
        let (mark, mut name, mut cache) = (self.next_temp, None, u16::MAX);
        if let Method::Named(text) = method {
            name = Some(self.text(text));
            if self.chunk.method_caches < u32::from(u16::MAX) {
                cache = self.chunk.method_caches as u16;
                self.chunk.method_caches += 1;
            }
            if matches!(bare(invocant), Expr::Const(Constant::Str(class)) if class.bytes == b"version") {
                self.sink.loads_file(b"version.pm", self.site);
            }
            if HANDLE_METHODS.contains(&text.as_str()) {
                self.sink.loads_file(b"IO/File.pm", self.site);
            }
        }
        let count = self.list_of(1, args, |this, count| {
            let is_variable = matches!(bare(invocant), Expr::Lexical(_) | Expr::Const(_)) && is_single(invocant);
            if is_variable && !args.iter().any(|arg| may_alias_elements(arg)) {
                this.push_arguments(&[&[invocant], args].concat(), |_, _, _| false);
            } else {
                emit!(this, PushPlace[0, 1], this.scalar(invocant));
                this.next_temp = mark;
                this.push_arguments(args, |this, answer, pushed| {
                    name.inspect(|&name| emit!(this, PeekMethod[0, cache], answer, name, if count == MARKED { count } else { pushed + 1 })).is_some()
                });
            }
            if let Method::Computed(expr) = method {
                name = Some(this.scalar(expr));
            }
        });
        if let Some(name) = name.filter(|_| flags & flag::ASSIGNED != 0) {
            emit!(self, CheckLvalue[flag::METHOD], name.held(), count);
        }
        self.next_temp = mark;
        let (out, want) = self.call_target(cx);
        emit!(self, CallMethod[want | flags, cache], out, name.unwrap_or(out), count);
    }

    pub fn eval_string(&mut self, source: &Expr, visible: &[Visible], is_bytes: bool, cx: Cx) {
        // `$VERSION = eval $VERSION` is everywhere, and the core handles a plain number without the compiler.
        if !matches!(bare(source), Expr::Global(_, glob) if self.sink.glob_name(*glob).ends_with("::VERSION")) {
            self.need(Group::Eval, "eval \"string\"");
            if may_hold_any_op(source) {
                Group::optional()
                    .filter(|group| group.is_general())
                    .for_each(|group| self.need(group, "computed code"));
            }
        }
        let parts =
            if let Expr::Interpolate(parts) = bare(source) { parts.iter().collect() } else { concat_parts(source) };
        for part in parts {
            if let Expr::Const(Constant::Str(text)) = part {
                self.sink.evaluates(&text.bytes, self.site);
            }
        }
        let names = visible.iter().map(|visible| match visible {
            Visible::Lexical(variable) => EvalName {
                sigil: variable.sigil,
                name: variable.name.clone(),
                binding: EvalBinding::Operand(self.locate(variable, true).encode(0)),
            },
            Visible::Our { sigil, name, package } => {
                EvalName { sigil: *sigil, name: name.clone(), binding: EvalBinding::Our { package: package.clone() } }
            }
        });
        let names = names.collect();
        self.chunk.eval_scopes.push(names);
        let scope = self.chunk.eval_scopes.len() as u32 - 1;
        let (source, (out, want)) = (self.scalar(source), self.call_target(cx));
        emit!(self, EvalString[want | if is_bytes { flag::BYTES } else { 0 }], out, source, scope);
    }
}

/// Whether the text of an `eval` is computed, and is more than the loading of a module.
fn may_hold_any_op(source: &Expr) -> bool {
    let parts = if let Expr::Interpolate(parts) = bare(source) { parts.iter().collect() } else { concat_parts(source) };
    let loads =
        |text: &[u8]| text.trim_ascii_start().starts_with(b"require ") || text.trim_ascii_start().starts_with(b"use ");
    !parts.iter().all(|part| matches!(part, Expr::Const(_)))
        && !matches!(parts.first(), Some(Expr::Const(Constant::Str(text))) if loads(&text.bytes))
}
