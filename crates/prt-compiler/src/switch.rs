//! Lowers `given`, `when`, `default`, `break` and `continue`.

use crate::{
    expr::Cx,
    function::{Function, emit},
    scopes::ScopeKind,
    statements::ReturnTarget,
};
use alloc::vec::Vec;
use prt_bytecode::{Missing, Op};
use prt_syntax::tree::{Block, Expr, LoopControl};

#[derive(Default)]
pub struct Switches {
    /// Where each open `given` ends. `None` is a `foreach` over `$_`.
    pub topicalizers: Vec<Option<ReturnTarget>>,
    whens: Vec<ReturnTarget>,
}

impl Function<'_> {
    pub fn given(&mut self, topic: &Expr, body: &Block, cx: Cx) {
        let (bound, mark) = (self.label(), self.next_temp);
        self.open_scope(ScopeKind::Block);
        self.declare_all(topic);
        self.marked(|this| emit!(this, PushPlace[0, 1], this.lvalue(topic, Missing::Defer)));
        self.next_temp = mark;
        let (state, glob) = ([self.new_register(), self.new_register()][0], self.sink.special("_"));
        let glob = self.glob(glob);
        emit!(self, LoopList, state);
        emit!(self, LocalLoop, glob);
        self.note_save();
        emit!(self, NextGlobal, state, glob, bound);
        self.place_label(bound);
        let target = self.target_here(cx);
        self.switches.topicalizers.push(Some(target));
        self.block(body, ScopeKind::Block, cx);
        self.switches.topicalizers.pop();
        self.place_label(target.end);
        self.close_scope();
    }

    pub fn when(&mut self, condition: Option<&Expr>, body: &Block, cx: Cx) {
        self.open_scope(ScopeKind::Variables);
        let (skip, topicalizer) = (self.target_here(Cx::Void), self.switches.topicalizers.last().copied());
        if let Some(condition) = condition {
            self.declare_all(condition);
            self.branch(condition, false, skip.end);
        }
        self.switches.whens.push(skip);
        self.block(body, ScopeKind::Block, topicalizer.flatten().map_or(Cx::Void, |given| given.cx));
        self.switches.whens.pop();
        match topicalizer {
            Some(Some(given)) => self.jump_to_target(given),
            Some(None) => self.loop_control(LoopControl::Next, None),
            None if condition.is_some() => self.die("Can't \"when\" outside a topicalizer"),
            None => self.die("Can't \"default\" outside a topicalizer"),
        }
        self.place_label(skip.end);
        self.close_scope();
        self.nothing(cx);
    }

    pub fn leave_given(&mut self) {
        match self.switches.topicalizers.last().copied() {
            Some(Some(given)) => {
                self.nothing(given.cx);
                self.jump_to_target(given);
            }
            Some(None) => self.die("Can't \"break\" in a loop topicalizer"),
            None => self.die("Can't \"break\" outside a given block"),
        }
    }

    pub fn leave_when(&mut self) {
        match self.switches.whens.last() {
            Some(&when) => self.jump_to_target(when),
            None => self.die("Can't \"continue\" outside a when block"),
        }
    }

    pub fn die(&mut self, message: &str) {
        emit!(self, Push[0, 1], self.text(message));
        self.call_op(Op::Die, 0, 1, Cx::Void);
    }
}
