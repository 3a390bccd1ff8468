//! `s///`.

use crate::{
    matching::start_in,
    search::{Search, Start, stand_in},
    site::Site,
};
use core::ops::Range;
use libprt::{Args, Flags, Interp, Res, Scalar, Str, Value, bytecode::PatternFlags, die, value::Position};

pub fn subst(ip: &mut Interp, args: Args) -> Res<Value> {
    Site::run(ip, args.skip(2), |ip, site, program| {
        let (target, returns_copy) = (ip.take_arg(args, 0), site.has(PatternFlags::RETURN_COPY));
        let variable = target.as_cell();
        if !returns_copy && variable.is_some_and(|cell| cell.has(Flags::READ_ONLY)) {
            die!(ip, "Modification of a read-only value attempted");
        }
        let (subject, substitute) = (site.subject(ip, &target)?, stand_in(ip, args.skip(2), program));
        site.search(substitute.as_ref().unwrap_or(program), &subject, variable, |search| {
            let Some(first) = search.find(ip, start_in(&subject, variable, false))? else {
                return Ok(if returns_copy { subject.clone().into() } else { Value::FALSE });
            };
            let replacement = if site.has(PatternFlags::REPLACE_BY_BLOCK) {
                Replacement::Block(ip.take_arg(args, 1), variable)
            } else {
                Replacement::Text(site.subject(ip, &ip.arg(args, 1))?)
            };
            let (result, count) = replace(ip, site, search, first, &replacement)?;
            match variable {
                _ if returns_copy => return Ok(result.into()),
                Some(cell) => ip.set(cell, result.into())?,
                None => {}
            }
            Ok(count.into())
        })
    })
}

enum Replacement<'a> {
    Text(Str),
    /// With the variable whose `pos` it may ask for.
    Block(Value, Option<&'a Scalar>),
}

/// The subject with its matches replaced, from `first` on, and how many those were.
fn replace(
    ip: &mut Interp,
    site: &Site,
    search: &mut Search,
    first: Range<usize>,
    new: &Replacement,
) -> Res<(Str, usize)> {
    let (bytes, is_utf8) = (search.subject.bytes(), search.subject.is_utf8());
    let likely_len = match new {
        Replacement::Text(text) => bytes.len() - first.len() + text.len(),
        Replacement::Block(..) => bytes.len(),
    };
    let mut result = Str::with_capacity(likely_len, is_utf8);
    let (mut next, mut copied, mut count) = (Some(first), 0, 0);
    while let Some(range) = next {
        result.push_chars(&bytes[copied..range.start.max(copied)], is_utf8);
        match new {
            Replacement::Text(text) => result.push_str(text),
            Replacement::Block(block, variable) => {
                search.record(ip);
                let value = run_block(ip, block, *variable, range.start)?;
                result.push_str(&site.subject(ip, &value)?);
            }
        }
        (copied, count) = (range.end.max(copied), count + 1);
        next = if site.has(PatternFlags::GLOBAL) { search.find(ip, Start::after(range))? } else { None };
    }
    if matches!(new, Replacement::Text(_)) {
        search.record(ip);
    }
    result.push_chars(&bytes[copied..], is_utf8);
    Ok((result, count))
}

/// Runs the replacement with `pos` at the start of the match. What it matches itself does not outlast it.
#[inline]
fn run_block(ip: &mut Interp, block: &Value, variable: Option<&Scalar>, offset: usize) -> Res<Value> {
    let (last_match, position) = (ip.last_match.clone(), variable.and_then(Scalar::position));
    variable.inspect(|cell| cell.set_position(Some(Position { offset, after_empty_match: false })));
    let value = ip.run_block(block);
    variable.inspect(|cell| cell.set_position(position));
    ip.last_match = last_match;
    value
}
