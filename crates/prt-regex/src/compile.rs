//! Lowers a parsed pattern to a program for one subject encoding.

use alloc::{boxed::Box, vec, vec::Vec};

use crate::ast::{Condition, Look, Node, Pattern, Quantifier, Site, UNBOUNDED, Verb, Width};
use crate::byte_set::ByteSet;
use crate::class::{Charset, Class, ClassTable, Named};
use crate::prefilter::Prefilter;
use crate::program::{Context, Contexts, Count, Fork, Inst, MATCH_START, Pc, Program, Register, Run, Switch};
use crate::trie::{self, Word};
use crate::unicode::{Folding, Property};
use crate::{guard, program, utf8};

/// A jump's target until `land` fills it in.
const PENDING: Pc = Pc::MAX;
/// Each level of a trie recurses.
const MAX_TRIE_DEPTH: usize = 12;

/// The subjects that a program is for.
#[derive(Clone, Copy)]
pub struct Target {
    pub utf8: bool,
    /// Whether `/d` means `/u`.
    unicode: bool,
}

impl Target {
    pub fn table(self, class: &Class) -> ClassTable {
        ClassTable::new(class, self.utf8, self.unicode)
    }

    pub fn folding(self, charset: Charset) -> Folding {
        charset.folding(self.unicode)
    }

    pub fn text(self, codes: &[u32], fold: Option<Charset>) -> Inst {
        let Some(charset) = fold else { return utf8::encode(codes, self.utf8).map_or(Inst::Fail, Inst::exact) };
        let folding = self.folding(charset);
        let folded = folding.fold_all(codes);
        match utf8::encode(&folded, false).filter(|_| folding.stays_ascii(&folded, self.utf8)) {
            Some(bytes) if bytes.iter().any(u8::is_ascii_alphabetic) => Inst::Caseless(bytes.into()),
            Some(bytes) => Inst::exact(bytes),
            None => Inst::Folded(folded.into(), folding),
        }
    }
}

/// What `(*ACCEPT)` has to wind up: a lookaround, or the whole pattern.
#[derive(Default)]
struct AcceptScope {
    open_groups: Vec<(u16, Register)>,
    jumps: Vec<Pc>,
}

struct Compiler<'a> {
    pattern: &'a Pattern,
    target: Target,
    optimize: bool,
    insts: Vec<Inst>,
    register_count: usize,
    contexts: Contexts,
    context: Option<usize>,
    /// Whether the code being emitted can run twice on one path.
    repeats: bool,
    site_starts: Vec<Pc>,
    /// Each `Call`, with the index of the site that it is to enter.
    calls: Vec<(Pc, usize)>,
    accept: AcceptScope,
    /// The `Enter` register of the innermost branch, for `(*THEN)`.
    branch: Option<Register>,
}

pub fn compile(pattern: &Pattern, utf8: bool, optimize: bool, patience: usize) -> Box<Program> {
    let target = Target { utf8, unicode: utf8 || pattern.forces_unicode };
    let mut compiler = Compiler {
        pattern,
        target,
        optimize,
        insts: Vec::new(),
        register_count: program::group_register(pattern.group_count + 1),
        contexts: Contexts::default(),
        context: None,
        repeats: pattern.has_recursion,
        site_starts: vec![PENDING; pattern.sites.len()],
        calls: Vec::new(),
        accept: AcceptScope::default(),
        branch: None,
    };
    compiler.whole_pattern();
    let Compiler { mut insts, register_count, contexts, .. } = compiler;
    let prefilter = if optimize {
        let first = guard::add_guards(&mut insts);
        Prefilter::new(pattern, target, &insts, first)
    } else {
        Prefilter::none()
    };
    let contexts = (optimize && pattern.may_remember_failures()).then_some(contexts);
    let group_registers = program::group_register(pattern.group_count + 1);
    Box::new(Program { insts, register_count, group_registers, prefilter, contexts, patience })
}

/// `node` as a class, if it always matches one character.
fn as_class(node: &Node) -> Option<Class> {
    match node {
        Node::Class(class) => Some((**class).clone()),
        Node::Text(codes, fold) if node.width().max == 1 => Some(Class::of(*codes.first()?, *fold)),
        _ => None,
    }
}

impl Compiler<'_> {
    fn whole_pattern(&mut self) {
        self.accepting(&self.pattern.root);
        if self.pattern.has_recursion {
            self.emit(Inst::Return(0));
        }
        self.emit(Inst::Match);
        for &(call, site) in &self.calls {
            if let Inst::Call { target, .. } = &mut self.insts[call] {
                *target = self.site_starts[site];
            }
        }
    }

    fn emit(&mut self, inst: Inst) -> Pc {
        self.insts.push(inst);
        self.contexts.innermost.push(self.context);
        self.insts.len() - 1
    }

    /// Points the pending jump of the instruction at `from` to the next one emitted.
    fn land(&mut self, from: Pc) {
        let here = self.insts.len();
        match &mut self.insts[from] {
            Inst::Fork(fork) => fork.targets[usize::from(fork.targets[0] != PENDING)] = here,
            Inst::Count(count) => count.exit = here,
            Inst::Jump(to) | Inst::IfStalled(_, to) | Inst::UnlessMatched(_, to) | Inst::UnlessRecursing(_, to) => {
                *to = here;
            }
            Inst::Enter { resume: to, .. } | Inst::Code { otherwise: to, .. } => *to = Some(here),
            _ => {}
        }
    }

    fn land_all(&mut self, jumps: Vec<Pc>) {
        jumps.into_iter().for_each(|jump| self.land(jump));
    }

    /// A choice between `body`, which comes first if `greedy`, and a pending target.
    fn fork_to(&mut self, body: Pc, greedy: bool) -> Pc {
        let targets = if greedy { [body, PENDING] } else { [PENDING, body] };
        self.emit(Inst::Fork(Box::new(Fork { targets, guards: [ByteSet::ANYTHING; 2] })))
    }

    fn fork(&mut self, greedy: bool) -> Pc {
        self.fork_to(self.insts.len() + 1, greedy)
    }

    fn registers(&mut self, count: usize) -> Register {
        self.register_count += count;
        self.register_count - count
    }

    fn enter(&mut self) -> Register {
        let register = self.registers(2);
        self.emit(Inst::Enter { register, resume: None });
        register
    }

    fn push_context(&mut self, context: Context) {
        self.contexts.links.push((context, self.context));
        self.context = Some(self.contexts.links.len() - 1);
    }

    fn node(&mut self, node: &Node) {
        let inst = match node {
            Node::Empty => return,
            Node::Concat(nodes) => return nodes.iter().for_each(|node| self.node(node)),
            Node::Alternation(branches) => return self.alternation(branches),
            Node::Capture(site, body) => return self.capture(*site, body),
            Node::Repeat(body, times) => return self.repeat(body, *times),
            Node::Atomic(body) => return self.atomic(body),
            Node::Look(look, body) => return self.lookaround(*look, body),
            Node::Conditional(condition, branches) => return self.conditional(condition, branches),
            Node::Accept => return self.accept(),
            Node::Verb(verb, mark) => return self.verb(*verb, *mark),
            Node::Fail => Inst::Fail,
            Node::Text(codes, fold) => self.target.text(codes, *fold),
            Node::Class(class) => Inst::Class(Box::new(self.target.table(class))),
            Node::Grapheme => Inst::Grapheme,
            Node::Assert(assertion) => Inst::Assert(*assertion),
            &Node::Boundary { negated, charset } => {
                let named = vec![Named { property: Property::Word, negated: false, charset }];
                Inst::Boundary { word: Box::new(self.target.table(&Class { named, ..Class::default() })), negated }
            }
            Node::Keep => Inst::SavePos(MATCH_START),
            &Node::SegmentEdge { segment, negated } => Inst::SegmentEdge { segment, negated },
            Node::ScriptRun(body) => {
                let start = self.registers(1);
                self.emit(Inst::SavePos(start));
                self.node(body);
                Inst::ScriptRun(start)
            }
            Node::Backref(reference, fold) => {
                let folding = fold.map(|charset| self.target.folding(charset));
                Inst::Backref(self.pattern.groups(reference).into(), folding)
            }
            Node::Recurse(reference, from) => {
                let site = self.pattern.callee(reference, *from);
                self.calls.extend(site.map(|site| (self.insts.len(), site.index)));
                Inst::Call { group: site.map_or(0, |site| site.group as u16), target: 0 }
            }
            &Node::Code(block) => Inst::Code { block, otherwise: None },
            &Node::Postponed(block) => Inst::Postponed(block),
        };
        self.emit(inst);
    }

    fn alternation(&mut self, branches: &[Node]) {
        if self.optimize
            && branches.len() > 2
            && !self.pattern.has_verbs
            && let Some(words) = trie::words(branches, self.target)
        {
            return self.trie(&words.iter().collect::<Vec<_>>(), 0, MAX_TRIE_DEPTH);
        }
        // A loop's earlier iteration loses the groups of the branches that this one passes over. Perl finds
        // branches that all begin with text in a trie, and passes over none.
        let forgets = self.repeats && !branches.iter().all(|branch| matches!(branch.sequence(), [Node::Text(..), ..]));
        let (outer, mut passed) = (self.branch, None::<(usize, usize)>);
        self.choice(branches.len(), &mut |this, index| {
            if let Some((first, last)) = passed {
                this.emit(Inst::Forget { first: first as u16, last: last as u16 });
            }
            this.branch = this.pattern.has_then.then(|| this.enter());
            this.node(&branches[index]);
            if forgets && let Some((first, last)) = branches[index].group_span() {
                passed = Some(passed.map_or((first, last), |(low, high)| (low.min(first), high.max(last))));
            }
        });
        self.branch = outer;
    }

    /// Tries `count` branches in order, each of which `branch` emits.
    fn choice(&mut self, count: usize, branch: &mut dyn FnMut(&mut Self, usize)) {
        let switch = (self.optimize && count > 2).then(|| self.emit(Inst::Fail));
        let (mut entries, mut exits) = (Vec::new(), Vec::new());
        for index in 0..count {
            let entry = self.insts.len();
            let fork = (index + 1 < count).then(|| self.fork(true));
            entries.push((entry, self.insts.len()));
            branch(self, index);
            if let Some(fork) = fork {
                exits.push(self.emit(Inst::Jump(PENDING)));
                self.land(fork);
            }
        }
        self.land_all(exits);
        if let Some(switch) = switch {
            self.insts[switch] = Inst::Switch(Box::new(Switch { branches: entries, targets: [0; 257] }));
        }
    }

    /// Branches that agree in their first `done` characters, with what they go on to share matched only once.
    fn trie(&mut self, words: &[&Word], done: usize, depth: usize) {
        let (shared, is_all) = trie::shared_length(words, done);
        if shared > done {
            self.emit(self.target.text(&words[0].text[done..shared], words[0].fold));
        }
        if let [only] = words {
            return only.rest.iter().for_each(|node| self.node(node));
        }
        let groups = if is_all && depth > 0 {
            trie::partition(words, shared)
        } else {
            words.iter().map(|&word| vec![word]).collect()
        };
        self.choice(groups.len(), &mut |this, index| this.trie(&groups[index], shared, depth.saturating_sub(1)));
    }

    fn capture(&mut self, Site { group, index }: Site, body: &Node) {
        let register = self.registers(1);
        self.site_starts[index] = self.emit(Inst::Open { register, undo: self.repeats });
        self.accept.open_groups.push((group as u16, register));
        // Recursion can enter the group without entering the branch around it.
        let outer = self.branch;
        self.branch =
            outer.filter(|_| !self.pattern.callees.iter().any(|callee| self.pattern.groups(callee).contains(&group)));
        self.node(body);
        self.branch = outer;
        self.accept.open_groups.pop();
        self.close(group as u16, register);
    }

    fn close(&mut self, group: u16, opened: Register) {
        self.emit(Inst::Close { group, opened });
        if self.pattern.has_recursion {
            self.emit(Inst::Return(group));
        }
    }

    fn run(&self, body: &Node, Quantifier { min, max, .. }: Quantifier) -> Option<Box<Run>> {
        let class = self.target.table(&as_class(body)?);
        Some(Box::new(Run { class, min, max, follow: ByteSet::ANYTHING, follow_text: Box::default() }))
    }

    fn repeat(&mut self, body: &Node, times: Quantifier) {
        if let Some(run) = self.run(body, times) {
            self.emit(match times {
                Quantifier { min, max, .. } if min == max => Inst::Possessive(run),
                Quantifier { greedy: true, .. } => Inst::Greedy(run),
                Quantifier { greedy: false, .. } => Inst::Lazy(run),
            });
        } else if times.max == 0 {
            self.unreachable(body);
        } else if times.min == 0 {
            self.optional(body, times);
        } else if times.max == 1 {
            self.node(body);
        } else {
            self.looped(body, times);
        }
    }

    /// Code that only recursion enters.
    fn unreachable(&mut self, body: &Node) {
        let jump = self.emit(Inst::Jump(PENDING));
        self.node(body);
        self.land(jump);
    }

    fn optional(&mut self, body: &Node, times: Quantifier) {
        let fork = self.fork(times.greedy);
        self.repeat(body, Quantifier { min: 1, ..times });
        // Perl unsets a plain group of fixed width that is repeated zero times, where others keep an earlier value.
        if let Node::Capture(Site { group, .. }, inner) = body
            && self.repeats
            && inner.group_span().is_none()
            && matches!(inner.width(), Width { min: min @ 1.., max } if min == max)
        {
            let jump = self.emit(Inst::Jump(PENDING));
            self.land(fork);
            self.emit(Inst::Forget { first: *group as u16, last: *group as u16 });
            self.land(jump);
        } else {
            self.land(fork);
        }
    }

    /// A loop that runs at least once, and is tested at the bottom.
    fn looped(&mut self, body: &Node, Quantifier { min, max, greedy }: Quantifier) {
        let (outer_context, outer_repeats) = (self.context, core::mem::replace(&mut self.repeats, true));
        let counter = (min > 1 || max != UNBOUNDED).then(|| self.registers(1));
        let began = (self.pattern.has_verbs || body.width().min == 0).then(|| self.registers(1));
        if let Some(register) = counter {
            self.emit(Inst::Set(register, 0));
            self.push_context(Context::Counter { register, limit: if max == UNBOUNDED { min } else { max } });
        }
        let top = self.insts.len();
        if let Some(register) = began {
            self.emit(Inst::SavePos(register));
            self.push_context(Context::Distance { register, limit: 0 });
        }
        self.node(body);
        let mut exits = Vec::new();
        if let Some(register) = counter {
            self.emit(Inst::Increment(register));
            exits.push(self.emit(Inst::Count(Box::new(Count { register, min, max, body: top, exit: PENDING }))));
        }
        exits.extend(began.map(|register| self.emit(Inst::IfStalled(register, PENDING))));
        exits.push(self.fork_to(top, greedy));
        self.land_all(exits);
        (self.context, self.repeats) = (outer_context, outer_repeats);
    }

    fn atomic(&mut self, body: &Node) {
        if let Node::Repeat(repeated, times @ Quantifier { greedy: true, .. }) = body
            && let Some(run) = self.run(repeated, *times)
        {
            self.emit(Inst::Possessive(run));
            return;
        }
        let register = self.enter();
        self.node(body);
        self.emit(Inst::Cut { register, rewind: false });
    }

    fn lookaround(&mut self, look @ Look { behind, negated }: Look, body: &Node) {
        if let Some(class) = as_class(body).filter(|_| self.optimize && !self.pattern.has_effects()) {
            self.emit(Inst::Peek { class: Box::new(self.target.table(&class)), behind, negated });
            return;
        }
        let enter = self.insts.len();
        let register = self.enter();
        let fork = negated.then(|| self.fork(true));
        self.look_body(look, body, register);
        if let Some(fork) = fork {
            self.emit(Inst::Fail);
            self.land(fork);
        }
        if (behind || negated) && !self.pattern.has_effects() {
            self.land(enter);
        }
    }

    /// Matches `body` once, ahead or behind, and returns to the position of the `Enter`.
    fn look_body(&mut self, look: Look, body: &Node, register: Register) {
        let outer = self.context;
        let outer_scope = core::mem::take(&mut self.accept);
        if look.behind {
            let Width { min, max } = body.width();
            self.emit(Inst::Behind { min: if self.pattern.has_verbs { 0 } else { min }, max });

            self.push_context(Context::Distance { register: register + 1, limit: utf8::LONGEST * max });
        }
        self.accepting(body);
        if look.behind {
            self.emit(Inst::At(register + 1));
        }
        self.emit(Inst::Cut { register, rewind: true });
        (self.context, self.accept) = (outer, outer_scope);
    }

    /// Emits `body`, whose `(*ACCEPT)`s go to its end.
    fn accepting(&mut self, body: &Node) {
        self.node(body);
        let jumps = core::mem::take(&mut self.accept.jumps);
        self.land_all(jumps);
    }

    fn accept(&mut self) {
        for (group, opened) in self.accept.open_groups.clone().into_iter().rev() {
            self.close(group, opened);
        }
        let jump = self.emit(Inst::Jump(PENDING));
        self.accept.jumps.push(jump);
    }

    fn conditional(&mut self, condition: &Condition, [yes, no]: &[Node; 2]) {
        let test = match condition {
            Condition::Define => return self.unreachable(yes),
            Condition::Matched(reference) => {
                let mut groups = self.pattern.groups(reference).to_vec();
                groups.retain(|&group| group <= self.pattern.group_count);
                self.contexts.tested_groups.extend(&groups);
                self.emit(Inst::UnlessMatched(groups.into(), PENDING))
            }
            Condition::Recursing(reference) => {
                let group = reference.as_ref().map(|reference| self.pattern.groups(reference)[0]);
                self.emit(Inst::UnlessRecursing(group.map(|group| group.try_into().unwrap_or(u16::MAX)), PENDING))
            }
            &Condition::Code(block) => self.emit(Inst::Code { block, otherwise: Some(PENDING) }),
            Condition::Look(look, body) => {
                let register = self.enter();
                let fork = self.fork(true);
                self.look_body(*look, body, register);
                fork
            }
        };
        let swapped = matches!(condition, Condition::Look(Look { negated: true, .. }, _));
        self.node(if swapped { no } else { yes });
        let jump = self.emit(Inst::Jump(PENDING));
        self.land(test);
        self.node(if swapped { yes } else { no });
        self.land(jump);
    }

    fn verb(&mut self, verb: Verb, mark: Option<usize>) {
        if let Some(name) = mark.filter(|_| verb != Verb::Skip) {
            self.emit(Inst::Mark(name));
        }
        self.emit(match (verb, self.branch) {
            (Verb::Then, None) => Inst::Verb(Verb::Prune, None),
            (Verb::Then, branch) => Inst::Verb(verb, branch),
            _ => Inst::Verb(verb, mark),
        });
    }
}
