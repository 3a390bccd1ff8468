//! `\b{gcb}`, `\b{wb}`, `\b{sb}` and `\b{lb}`: the boundaries of UAX #29 and UAX #14.

use crate::to_char;
use alloc::{string::String, vec, vec::Vec};
use icu_segmenter::{GraphemeClusterSegmenter, LineSegmenter, SentenceSegmenter, WordSegmenter};
use libprt::{Group, Interp, Native, Str};

/// The group's state. A match asks about one place after another, so the whole subject is segmented once.
struct Segmented {
    subject: Str,
    /// For each kind that was asked for, whether each byte offset is a boundary.
    kinds: Vec<(String, Vec<bool>)>,
}

pub fn is_boundary(ip: &mut Interp, kind: &str, subject: &Str, pos: usize) -> bool {
    let state = ip.group_state(Group::Unicode);
    let known =
        state.as_native::<Segmented>().filter(|known| known.subject.as_value().is_identical(subject.as_value()));
    if let Some((_, breaks)) = known.and_then(|known| known.kinds.iter().find(|(name, _)| name == kind)) {
        return breaks.get(pos) == Some(&true);
    }
    let mut kinds = known.map(|known| known.kinds.clone()).unwrap_or_default();
    let breaks = segment(kind, subject);
    let answer = breaks.get(pos) == Some(&true);
    kinds.push((kind.into(), breaks));
    *state = Native::wrap(Segmented { subject: subject.clone(), kinds });
    answer
}

fn segment(kind: &str, subject: &Str) -> Vec<bool> {
    let text: String = subject.chars().map(|code| to_char(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    let offsets: Vec<usize> = match kind {
        _ if text.is_empty() => Vec::new(),
        "gcb" => GraphemeClusterSegmenter::new().segment_str(&text).collect(),
        "sb" => SentenceSegmenter::new(Default::default()).segment_str(&text).collect(),
        "lb" => LineSegmenter::new_for_non_complex_scripts(Default::default())
            .segment_str(&text)
            .filter(|&at| at > 0)
            .collect(),
        _ => {
            // Perl keeps a run of any white space together.
            let splits_spaces =
                |&at: &usize| text[..at].ends_with(char::is_whitespace) && text[at..].starts_with(char::is_whitespace);
            WordSegmenter::new_for_non_complex_scripts(Default::default())
                .segment_str(&text)
                .filter(|at| !splits_spaces(at))
                .collect()
        }
    };
    let (mut breaks, mut previous, mut characters) = (vec![false; subject.len() + 1], 0, 0);
    for offset in offsets {
        characters += text[previous..offset].chars().count();
        previous = offset;
        breaks[subject.byte_offset(characters).min(subject.len())] = true;
    }
    breaks
}
