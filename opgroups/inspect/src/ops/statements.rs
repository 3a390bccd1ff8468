//! The ops of blocks and statements.

use super::{Builder, Want};
use alloc::{string::String, vec, vec::Vec};
use prt_syntax::tree::{Block, Branch, Expr, StatementKind, Sub};

impl<'a> Builder<'a> {
    pub fn program(&mut self, main: &'a Sub) -> usize {
        self.scope(&main.body, Want::Void)
    }

    pub fn sub(&mut self, sub: &'a Sub) -> usize {
        self.line = sub.site.line;
        let mut kids = Vec::new();
        kids.extend(sub.signature.as_ref().map(|_| self.leaf("argcheck", Want::Void)));
        for parameter in sub.signature.iter().flatten() {
            let default = parameter.default.iter().map(|(_, default)| self.expression(default, Want::Scalar)).collect();
            let (node, targ) = (
                self.add("argelem", "UNOP", Want::Void, default),
                parameter.variable.as_ref().map(|variable| self.targ(variable)),
            );
            kids.push(self.with(node, "targ", targ));
        }
        kids.extend(self.statements(&sub.body, Want::Unknown));
        let body = self.add("lineseq", "LISTOP", Want::Unknown, kids);
        self.add("leavesub", "UNOP", Want::Unknown, vec![body])
    }

    pub fn scope(&mut self, block: &'a Block, want: Want) -> usize {
        let kids = [vec![self.leaf("enter", want)], self.statements(block, want)].concat();
        self.add("leave", "LISTOP", want, kids)
    }

    pub fn trapping(&mut self, block: &'a Block, want: Want) -> usize {
        let kids = [vec![self.leaf("entertry", want)], self.statements(block, want)].concat();
        self.add("leavetry", "LISTOP", want, kids)
    }

    fn sequence(&mut self, block: &'a Block, want: Want) -> usize {
        let kids = self.statements(block, want);
        self.add("lineseq", "LISTOP", want, kids)
    }

    fn statements(&mut self, block: &'a Block, want: Want) -> Vec<usize> {
        let mut kids = Vec::new();
        for (index, statement) in block.statements.iter().enumerate() {
            kids.push(self.nextstate(statement.site, statement.labels.first().map(String::as_str)));
            kids.extend(
                self.statement(&statement.kind, if index + 1 == block.statements.len() { want } else { Want::Void }),
            );
        }
        kids
    }

    /// An op that chooses between its kids, under the `null` where their paths meet again.
    pub fn choice(&mut self, name: &'static str, want: Want, kids: Vec<usize>) -> usize {
        let node = self.add(name, "LOGOP", want, kids);
        self.add("null", "UNOP", want, vec![node])
    }

    fn statement(&mut self, kind: &'a StatementKind, want: Want) -> Option<usize> {
        Some(match kind {
            StatementKind::Empty => return None,
            StatementKind::Expr(expr) => self.expression(expr, want),
            StatementKind::If { branches, otherwise } => return self.branches(branches, otherwise.as_ref(), want),
            StatementKind::Block { body, continuation } => {
                let (enter, body) = (self.add("enterloop", "LOOP", want, Vec::new()), self.sequence(body, want));
                let rest = self.continuation(continuation.as_ref(), None);
                let rest = self.add("lineseq", "LISTOP", Want::Void, rest);
                self.nodes[enter].links.extend([("redoop", body), ("nextop", rest)]);
                let turn = self.add("lineseq", "LISTOP", want, vec![body, rest]);
                self.add("leaveloop", "BINOP", want, vec![enter, turn])
            }
            StatementKind::While { init, condition, step, body, continuation } => {
                let mut kids: Vec<_> = init.iter().map(|init| self.expression(init, Want::Void)).collect();
                let enter = self.add("enterloop", "LOOP", Want::Void, Vec::new());
                let test = condition.as_ref().map(|condition| self.expression(condition, Want::Scalar));
                let (body, rest) =
                    (self.sequence(body, Want::Void), self.continuation(continuation.as_ref(), step.as_ref()));
                let whole = self.looping(enter, test, body, rest);
                if kids.is_empty() {
                    return Some(whole);
                }
                kids.push(whole);
                self.add("lineseq", "LISTOP", Want::Void, kids)
            }
            StatementKind::Repeat { body, condition, body_first } => {
                let enter = self.add("enterloop", "LOOP", Want::Void, Vec::new());
                let (body, mut test) = (self.expression(body, Want::Void), self.expression(condition, Want::Scalar));
                let body = if *body_first {
                    test = self.add("lineseq", "LISTOP", Want::Scalar, vec![body, test]);
                    self.leaf("null", Want::Void)
                } else {
                    body
                };
                self.looping(enter, Some(test), body, Vec::new())
            }
            StatementKind::Foreach { variables, list, body, continuation } => {
                let mut kids = self.marked([list]);
                let targ = match variables.first() {
                    Some(Expr::Declare(variable) | Expr::Lexical(variable)) => Some(self.targ(variable)),
                    Some(Expr::Global(_, glob)) => {
                        kids.push(self.glob("gv", *glob, Want::Scalar));
                        None
                    }
                    _ => None,
                };
                let (enter, test) = (self.add("enteriter", "LOOP", Want::Void, kids), self.leaf("iter", Want::Scalar));
                self.with(enter, "targ", targ);
                let (body, rest) = (self.sequence(body, Want::Void), self.continuation(continuation.as_ref(), None));
                self.looping(enter, Some(test), body, rest)
            }
            StatementKind::Try { body, catch, finally } => {
                let mut kids: Vec<_> = finally.iter().map(|block| self.deferred(block)).collect();
                let mut parts = vec![self.trapping(body, want)];
                parts.extend(catch.iter().map(|(_, handler)| self.scope(handler, want)));
                kids.push(self.choice("catch", want, parts));
                self.add("leavetrycatch", "LISTOP", want, kids)
            }
            StatementKind::Defer(body) => self.deferred(body),
            StatementKind::Given { topic, body } => self.topical(["entergiven", "leavegiven"], Some(topic), body, want),
            StatementKind::When { condition, body } => {
                self.topical(["enterwhen", "leavewhen"], condition.as_ref(), body, want)
            }
            StatementKind::LexicalSub(variable, sub) => {
                self.meet(sub);
                let (node, targ) = (self.leaf("introcv", Want::Void), self.targ(variable));
                self.with(node, "targ", targ)
            }
        })
    }

    fn branches(&mut self, branches: &'a [Branch], otherwise: Option<&'a Block>, want: Want) -> Option<usize> {
        let mut arms = Vec::new();
        for branch in branches {
            self.line = branch.site.line;
            arms.push((
                self.expression(&branch.condition, Want::Scalar),
                self.scope(&branch.body, want),
                branch.negated,
            ));
        }
        let otherwise = otherwise.map(|block| self.scope(block, want));
        arms.into_iter().rfold(otherwise, |rest, (test, body, is_negated)| {
            Some(match (rest, is_negated) {
                (None, _) => self.choice(if is_negated { "or" } else { "and" }, want, vec![test, body]),
                (Some(rest), false) => self.choice("cond_expr", want, vec![test, body, rest]),
                (Some(rest), true) => self.choice("cond_expr", want, vec![test, rest, body]),
            })
        })
    }

    fn continuation(&mut self, block: Option<&'a Block>, step: Option<&'a Expr>) -> Vec<usize> {
        let block = block.map(|block| self.sequence(block, Want::Void));
        block.into_iter().chain(step.map(|step| self.expression(step, Want::Void))).collect()
    }

    /// `rest` runs after `body`, and after a `next`.
    fn looping(&mut self, enter: usize, test: Option<usize>, body: usize, mut rest: Vec<usize>) -> usize {
        let unstack = self.leaf("unstack", Want::Void);
        rest.push(unstack);
        self.nodes[enter].links.extend([("redoop", body), ("nextop", rest[0]), ("unstack", unstack)]);
        rest.insert(0, body);
        let turn = self.add("lineseq", "LISTOP", Want::Void, rest);
        let turn = test.map_or(turn, |test| self.choice("and", Want::Void, vec![test, turn]));
        self.add("leaveloop", "BINOP", Want::Void, vec![enter, turn])
    }

    fn deferred(&mut self, block: &'a Block) -> usize {
        let kids = vec![self.leaf("null", Want::Void), self.scope(block, Want::Void)];
        self.choice("pushdefer", Want::Void, kids)
    }

    fn topical(
        &mut self,
        [enter, leave]: [&'static str; 2],
        head: Option<&'a Expr>,
        body: &'a Block,
        want: Want,
    ) -> usize {
        let head = match head {
            Some(head) => self.expression(head, Want::Scalar),
            None => self.leaf("null", Want::Void),
        };
        let kids = vec![head, self.scope(body, want)];
        let node = self.add(enter, "LOGOP", want, kids);
        self.add(leave, "UNOP", want, vec![node])
    }
}
