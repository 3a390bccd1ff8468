//! Shows a tree as perl's ops: with perl's names and classes, and threaded in the order in which they run.
//!
//! Ops are numbered, and refer to each other by number. A `null` or a `lineseq` only groups others, and never runs.

mod expressions;
mod statements;

use crate::trees::{Trees, with_trees};
use alloc::{format, string::String, vec::Vec};
use libprt::{Args, Array, Group, Hash, Interp, NativeSub, Res, Str, Value, die};
use prt_syntax::tree::{Site, Sub, Variable};

pub const SUBS: &[NativeSub] = &[NativeSub::new("B::_ops", ops)];

/// The context of an op, as the low bits of its flags have it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    /// It is the caller's.
    Unknown,
    Void,
    Scalar,
    List,
}

struct Node {
    name: &'static str,
    /// Without `B::`.
    class: &'static str,
    want: Want,
    kids: Vec<usize>,
    /// By the name of the method that gives it: `next`, `other`, `redoop`.
    links: Vec<(&'static str, usize)>,
    fields: Vec<(&'static str, Value)>,
}

struct Builder<'a> {
    ip: &'a mut Interp,
    trees: Trees<'a>,
    nodes: Vec<Node>,
    /// The id and the name of each lexical, by its `targ` less one.
    pad: Vec<(u32, String)>,
    line: u32,
    /// The id of the sub that is asked for, and its tree once it has come up inside another.
    wanted: Option<u32>,
    found: Option<&'a Sub>,
    is_too_deep: bool,
}

/// For a sub, or for undef, the program: the numbers of the root and of the first op to run, the pad's names, and the ops.
fn ops(ip: &mut Interp, args: Args) -> Res<Value> {
    with_trees(ip, &ip.arg(args, 0), |ip, trees, wanted| {
        let (nodes, pad) = Default::default();
        let mut builder = Builder { ip, trees, nodes, pad, line: 1, wanted, found: None, is_too_deep: false };
        let sub = wanted.map_or(trees.kept.main.as_ref(), |id| builder.find(id));
        (builder.nodes, builder.pad) = Default::default();
        let root = sub.map(|sub| if wanted.is_some() { builder.sub(sub) } else { builder.program(sub) });
        let start = root.and_then(|root| builder.thread(root, None));
        let Builder { nodes, pad, is_too_deep, .. } = builder;
        if root.is_none() || is_too_deep {
            die!(ip, "B cannot show code that is nested so deeply, or is still being compiled");
        }
        let names = list(pad.iter().map(|(_, name)| name.as_str().into()));
        Ok(ip.push_all([root.into(), start.into(), names, list(nodes.into_iter().map(Node::into_value))]))
    })
}

fn list(items: impl Iterator<Item = Value>) -> Value {
    let array = Array::new();
    items.for_each(|item| array.push_stored(item));
    array.into_reference()
}

impl Node {
    fn into_value(self) -> Value {
        let (hash, links) = (Hash::new(), Hash::new());
        self.links.iter().for_each(|&(name, target)| links.insert(&Str::from(name).into(), target.into()));
        let own = [
            ("name", self.name.into()),
            ("class", self.class.into()),
            ("want", (self.want as usize).into()),
            ("kids", list(self.kids.into_iter().map(Value::from))),
            ("links", links.into_reference()),
        ];
        own.into_iter().chain(self.fields).for_each(|(key, value)| hash.insert(&Str::from(key).into(), value));
        hash.into_reference()
    }
}

impl<'a> Builder<'a> {
    /// The sub with this id. One that is inside another comes up as that is built.
    fn find(&mut self, id: u32) -> Option<&'a Sub> {
        self.trees.kept.candidates(id).find_map(|outer| {
            self.meet(outer);
            self.found
        })
    }

    fn meet(&mut self, sub: &'a Sub) {
        match self.wanted {
            Some(id) if id == sub.id => self.found = Some(sub),
            Some(_) if self.found.is_none() => drop(self.sub(sub)),
            _ => {}
        }
    }

    fn add(&mut self, name: &'static str, class: &'static str, want: Want, kids: Vec<usize>) -> usize {
        let fields = Vec::from([("line", self.line.into()), ("group", Group::Core.name().into())]);
        self.nodes.push(Node { name, class, want, kids, links: Vec::new(), fields });
        self.nodes.len() - 1
    }

    fn leaf(&mut self, name: &'static str, want: Want) -> usize {
        self.add(name, "OP", want, Vec::new())
    }

    fn with(&mut self, node: usize, field: &'static str, value: impl Into<Value>) -> usize {
        self.nodes[node].fields.push((field, value.into()));
        node
    }

    /// The place of `variable` in the pad.
    fn targ(&mut self, variable: &Variable) -> usize {
        1 + self.pad.iter().position(|(id, _)| *id == variable.id).unwrap_or_else(|| {
            self.pad.push((variable.id, format!("{}{}", variable.sigil.symbol(), variable.name)));
            self.pad.len() - 1
        })
    }

    fn nextstate(&mut self, site: Site, label: Option<&str>) -> usize {
        self.line = site.line;
        let node = self.add("nextstate", "COP", Want::Void, Vec::new());
        if let Some(context) = self.trees.context(site) {
            self.with(node, "file", context.file.clone());
            self.with(node, "stashpv", context.package.name().clone());
        }
        self.with(node, "label", label)
    }

    /// Has `after` run once `node` has, and gives the op with which `node` starts.
    fn thread(&mut self, node: usize, after: Option<usize>) -> Option<usize> {
        self.is_too_deep |= self.ip.is_stack_exhausted();
        let Node { name, class, .. } = self.nodes[node];
        let kids = self.nodes[node].kids.clone();
        let (first, links) = match (name, &kids[..]) {
            _ if self.is_too_deep => return None,
            ("cond_expr", &[test, then, otherwise]) => {
                let links = Vec::from([("other", self.thread(then, after)), ("next", self.thread(otherwise, after))]);
                (self.thread(test, Some(node)), links)
            }
            ("mapwhile" | "grepwhile" | "anywhile", &[start, body]) => {
                let links = Vec::from([("other", self.thread(body, Some(node))), ("next", after)]);
                (self.thread(start, Some(node)), links)
            }
            (_, &[test, body]) if class == "LOGOP" => {
                let links = Vec::from([("other", self.thread(body, after)), ("next", after)]);
                (self.thread(test, Some(node)), links)
            }
            ("leaveloop", &[enter, turn]) => {
                let again = self.thread(turn, Some(node));
                let first = self.thread(enter, again);
                self.close_loop(enter, node, again);
                (first, Vec::from([("next", after)]))
            }
            _ => {
                let end = if matches!(name, "null" | "lineseq") { after } else { Some(node) };
                (kids.iter().rev().fold(end, |next, &kid| self.thread(kid, next)), Vec::from([("next", after)]))
            }
        };
        self.nodes[node].links.extend(links.into_iter().filter_map(|(name, target)| Some((name, target?))));
        self.nodes[node].links.extend(first.map(|first| ("start", first)));
        first
    }

    /// Sends the end of a loop's body back to `again`, and points `redo`, `next` and `last` at ops that run.
    fn close_loop(&mut self, enter: usize, leave: usize, again: Option<usize>) {
        for (name, part) in core::mem::take(&mut self.nodes[enter].links) {
            let start = self.nodes[part].links.iter().find(|link| link.0 == "start").map_or(leave, |link| link.1);
            match name {
                "unstack" => self.nodes[part].links.extend(again.map(|again| ("next", again))),
                "redoop" | "nextop" => self.nodes[enter].links.push((name, start)),
                _ => self.nodes[enter].links.push((name, part)),
            }
        }
        self.nodes[enter].links.push(("lastop", leave));
    }
}
