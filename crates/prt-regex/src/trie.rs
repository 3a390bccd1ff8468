//! Arranges the branches of an alternation by the text that they begin with, so that a long list of words costs little
//! more than one.

use alloc::{vec, vec::Vec};

use crate::ast::Node;
use crate::class::Charset;
use crate::compile::Target;
use crate::unicode::{Folding, may_fold_from_one};

/// A branch that begins with text.
pub struct Word<'a> {
    /// Folded, under `/i`.
    pub text: Vec<u32>,
    pub fold: Option<Charset>,
    /// One character of a subject can match several of `text`.
    has_ligatures: bool,
    pub rest: &'a [Node],
}

/// The branches as words, if they are all alike.
pub fn words(branches: &[Node], target: Target) -> Option<Vec<Word<'_>>> {
    let &[Node::Text(_, fold), ..] = branches.first()?.sequence() else { return None };
    let folding = fold.map(|charset| target.folding(charset));
    let word = |branch| match Node::sequence(branch) {
        // Groups are numbered, and recursion finds them, by their order.
        [Node::Text(codes, same), rest @ ..] if *same == fold && branch.group_span().is_none() => {
            let text = folding.map_or_else(|| codes.clone(), |folding| folding.fold_all(codes));
            Some(Word { text, fold, has_ligatures: folding.is_some_and(|folding| folding != Folding::Ascii), rest })
        }
        _ => None,
    };
    branches.iter().map(word).collect()
}

/// How many characters of all the words can be matched at once, given that `done` have been, and whether that is all
/// that they share.
pub fn shared_length(words: &[&Word], done: usize) -> (usize, bool) {
    let first = &words[0].text;
    let differs = |&at: &usize| words.iter().any(|word| word.text.get(at) != first.get(at));
    let shared = (done..first.len()).find(differs).unwrap_or(first.len());
    let is_glued = |word: &&Word, at: usize| {
        word.has_ligatures && word.text.get(at).is_some_and(|&next| may_fold_from_one(first[at - 1], next))
    };
    let length = (done + 1..=shared).rfind(|&at| !words.iter().any(|word| is_glued(word, at))).unwrap_or(done);
    (length, length == shared)
}

/// Groups the words by their character at `at`. Words in different groups cannot both match, so their order is free, but
/// none may move past one that ends there.
pub fn partition<'a, 'b>(words: &[&'a Word<'b>], at: usize) -> Vec<Vec<&'a Word<'b>>> {
    let (mut groups, mut barrier): (Vec<Vec<&Word>>, _) = (Vec::new(), 0);
    for &word in words {
        let code = word.text.get(at);
        match groups[barrier..].iter_mut().find(|group| group[0].text.get(at) == code) {
            Some(group) => group.push(word),
            None => groups.push(vec![word]),
        }
        if code.is_none() {
            barrier = groups.len();
        }
    }
    groups
}
