//! Lowers matching, substitution, transliteration, `qr//` and `split`.

use crate::{
    draft::Loc,
    effects::{self, bare},
    expr::Cx,
    function::{Function, emit},
};
use alloc::vec::Vec;
use prt_bytecode::{Constant, Group, Missing, Op, Opcode, PatternFlags, Text, flag};
use prt_syntax::tree::{Expr, Pattern, PatternPart};

fn flags_of(pattern: &Pattern) -> PatternFlags {
    let is_constant = pattern.parts.iter().all(|part| matches!(part, PatternPart::Literal(_)));
    match pattern.evaluator {
        Some(_) => pattern.flags | PatternFlags::EVALUATES,
        None if is_constant => pattern.flags | PatternFlags::CONSTANT,
        None => pattern.flags,
    }
}

/// Whether the pattern can turn out to name a property or a character. The parser has seen to those that are literal.
fn may_name_unicode(pattern: &Pattern) -> bool {
    pattern.parts.iter().any(|part| match part {
        PatternPart::Interpolated(expr) => !matches!(expr, Expr::Builtin(Op::Quotemeta, _)),
        PatternPart::Code(..) => true,
        PatternPart::Literal(text) => {
            pattern.parts.len() > 1
                && text.bytes.windows(3).any(|three| {
                    matches!(three, [b'\\', b'p' | b'P', _] | [b'\\', b'b' | b'B', b'{'] | [b'(', b'*', b'a' | b's'])
                })
        }
    })
}

impl Function<'_> {
    /// Lowers a pattern op: `leading` pushes that many arguments or gives them, and the pattern's parts follow.
    fn with_pattern(
        &mut self,
        op: Op,
        pattern: &Pattern,
        flags: PatternFlags,
        leading: u32,
        cx: Cx,
        push: impl FnOnce(&mut Self) -> Vec<Loc>,
    ) {
        let mark = self.next_temp;
        if may_name_unicode(pattern) {
            self.need(Group::Unicode, "a pattern built at run time");
        }
        let count =
            self.list_of(leading as usize + pattern.evaluator.iter().len() + pattern.parts.len(), &[], |this, _| {
                let mut values = push(this);
                if let Some(evaluator) = &pattern.evaluator {
                    let out = this.temp();
                    this.closure(evaluator, out);
                    values.push(out);
                }
                values.extend(pattern.parts.iter().map(|part| this.pattern_part(part)));
                for three in values.chunks(3) {
                    this.emit(
                        Opcode::Push,
                        0,
                        three.len() as u16,
                        &three.iter().map(|&value| value.into()).collect::<Vec<_>>(),
                    );
                }
            });
        self.next_temp = mark;
        self.call_op(op, (flags_of(pattern) | flags).bits(), count, cx);
    }

    fn pattern_part(&mut self, part: &PatternPart) -> Loc {
        match part {
            PatternPart::Literal(text) => self.constant(&Constant::Str(text.clone())),
            // The elements of an array may be patterns with code, which a plain `join` would lose.
            PatternPart::Interpolated(Expr::Builtin(Op::Join, args)) => {
                let out = self.temp();
                self.builtin(Op::PatternJoin, args, Cx::Scalar(out));
                out
            }
            PatternPart::Interpolated(expr) => self.scalar(expr),
            PatternPart::Code(text, sub) => {
                let out = self.temp();
                let count = self.list_of(2, &[], |this, _| {
                    this.closure(sub, out);
                    emit!(this, Push[0, 2], this.constant(&Constant::Str(text.clone())), out);
                });
                self.call_op(Op::PatternCode, 0, count, Cx::Scalar(out));
                out
            }
        }
    }

    /// Pushes the target itself if `as_variable`; otherwise gives its value, yet to be pushed.
    fn target(&mut self, target: &Expr, as_variable: Option<Missing>) -> Vec<Loc> {
        let Some(missing) = as_variable else { return [self.scalar(target)].into() };
        let mark = self.next_temp;
        emit!(self, PushEither, self.lvalue(target, missing), self.boolean(true));
        self.next_temp = mark;
        Vec::new()
    }

    pub fn pattern_match(&mut self, target: &Expr, pattern: &Pattern, cx: Cx) {
        let is_named =
            matches!(bare(target), Expr::Lexical(_) | Expr::Global(..) | Expr::Deref(..) | Expr::Element { .. });
        let may_use_position = |part: &PatternPart| match part {
            PatternPart::Literal(text) => text.bytes.windows(2).any(|pair| pair == b"\\G"),
            _ => is_named,
        };
        let needs_position = pattern.flags.contains(PatternFlags::GLOBAL) || pattern.parts.iter().any(may_use_position);
        let is_variable = !matches!(bare(target), Expr::Builtin(..) | Expr::Const(_));
        self.note_match();
        self.with_pattern(Op::Match, pattern, PatternFlags::empty(), 1, cx, |this| match bare(target) {
            // A literal keeps its position from one run of the op to the next.
            Expr::Const(literal) if needs_position && matches!(cx, Cx::Scalar(_)) => {
                let (state, ready) = (this.new_state(), this.label());
                emit!(this, JumpDefined, state, ready);
                emit!(this, Move, state, this.constant(literal));
                this.place_label(ready);
                emit!(this, PushEither, state, this.boolean(true));
                Vec::new()
            }
            _ => this.target(target, (needs_position && is_variable).then_some(Missing::Ignore)),
        });
    }

    /// `implicit_limit` applies if none is written.
    pub fn split(&mut self, pattern: &Pattern, subject: &Expr, limit: Option<&Expr>, implicit_limit: i64, cx: Cx) {
        self.with_pattern(Op::Split, pattern, PatternFlags::empty(), 2, cx, |this| {
            [
                this.scalar(subject),
                limit.map(|limit| this.scalar(limit)).unwrap_or_else(|| this.integer(implicit_limit)),
            ]
            .into()
        });
    }

    fn substitute(&mut self, target: &Expr, pattern: &Pattern, replacement: &Expr, out: Loc) {
        let (is_fixed, returns_copy) =
            (matches!(bare(replacement), Expr::Const(_)), pattern.flags.contains(PatternFlags::RETURN_COPY));
        let mark = self.next_temp;
        let (flags, state) =
            if is_fixed { (PatternFlags::empty(), out) } else { (PatternFlags::REPLACE_IN_LOOP, self.temp()) };
        self.note_match();
        self.with_pattern(Op::Subst, pattern, flags, 2, Cx::Scalar(state), |this| {
            let mut values = this.target(target, (!returns_copy).then_some(Missing::Create));
            values.push(if is_fixed { this.scalar(replacement) } else { this.undef() });
            values
        });
        if is_fixed {
            return;
        }
        let (result, again, done) = (self.temp(), self.label(), self.label());
        if returns_copy {
            self.resume_substitution(&[state.held()], result);
            emit!(self, JumpDefined, result.held(), done);
        } else {
            emit!(self, Move, result, self.boolean(false));
            emit!(self, JumpDefined[flag::UNLESS], state.held(), done);
        }
        self.place_label(again);
        // The op makes a string of a lone variable itself.
        let value = match bare(replacement) {
            Expr::Interpolate(parts) if parts.len() == 1 => self.scalar(&parts[0]),
            _ => self.scalar(replacement),
        };
        self.resume_substitution(&[state.held(), value], result);
        emit!(self, JumpDefined[flag::UNLESS], result.held(), again);
        self.place_label(done);
        self.discard(state);
        self.give(result, Cx::Scalar(out));
        self.next_temp = mark;
    }

    fn resume_substitution(&mut self, args: &[Loc], out: Loc) {
        let count = self.list_of(args.len(), &[], |this, _| {
            this.emit(Opcode::Push, 0, args.len() as u16, &args.iter().map(|&arg| arg.into()).collect::<Vec<_>>())
        });
        self.call_op(Op::SubstResume, 0, count, Cx::Scalar(out));
    }

    /// `s///`, `tr///` or `qr//`.
    pub fn pattern_op(&mut self, expr: &Expr, out: Loc) {
        match expr {
            Expr::Substitute { target, pattern, replacement } => self.substitute(target, pattern, replacement, out),
            Expr::Transliterate { target, search, replacement, flags } => {
                let count = self.list_of(3, &[], |this, _| {
                    let mut values = this.target(
                        target,
                        effects::changes_target(search, replacement, *flags).then_some(Missing::Create),
                    );
                    for ranges in [search, replacement] {
                        let bytes =
                            ranges.iter().flat_map(|&(first, last)| [first, last]).flat_map(u64::to_le_bytes).collect();
                        values.push(this.constant(&Constant::Str(Text { bytes, utf8: false })));
                    }
                    this.emit(
                        Opcode::Push,
                        0,
                        values.len() as u16,
                        &values.into_iter().map(Into::into).collect::<Vec<_>>(),
                    );
                });
                self.call_op(Op::Trans, flags.bits(), count, Cx::Scalar(out));
            }
            Expr::QuotePattern(pattern) => {
                self.with_pattern(Op::Qr, pattern, PatternFlags::empty(), 0, Cx::Scalar(out), |_| Vec::new())
            }
            _ => self.scalar_into(expr, out),
        }
    }
}
