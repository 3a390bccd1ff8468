//! `m//`, `qr//` and `study`.

use crate::{
    program::Program,
    search::{Search, Start, stand_in},
    site::Site,
};
use libprt::{
    Args, Interp, Res, Scalar, Str, Value, Want,
    bytecode::{PatternFlags, utf8},
    value::{Pattern, Position},
};

pub fn match_op(ip: &mut Interp, args: Args) -> Res<Value> {
    if let Some(subject) = ip.args(args).first().and_then(Value::as_str)
        && args.cache().get().as_native::<Site>().is_some_and(|site| site.rules_out(subject))
    {
        return Ok(if args.want == Want::List { Value::PUSHED } else { Value::FALSE });
    }
    match_any(ip, args)
}

#[inline(never)]
fn match_any(ip: &mut Interp, args: Args) -> Res<Value> {
    Site::run(ip, args.skip(1), |ip, site, program| {
        let target = Site::target(ip, args)?;
        let (subject, variable) = (site.subject(ip, &target)?, target.as_cell());
        let start = start_in(&subject, variable, site.has(PatternFlags::GLOBAL));
        // Most matches fail, and most of those at the first byte.
        if program.rules_out(&subject, start) {
            Ok(failure(site, variable, args.want))
        } else {
            run_match(ip, args, site, program, (&subject, variable), start)
        }
    })
}

#[inline(always)]
fn failure(site: &Site, variable: Option<&Scalar>, want: Want) -> Value {
    site.note_outcome(false);
    if site.has(PatternFlags::GLOBAL) && !site.has(PatternFlags::KEEP_POS) {
        variable.inspect(|cell| cell.set_position(None));
    }
    if want == Want::List { Value::PUSHED } else { Value::FALSE }
}

#[inline(never)]
fn run_match(
    ip: &mut Interp,
    args: Args,
    site: &Site,
    program: &Program,
    (subject, variable): (&Str, Option<&Scalar>),
    mut start: Start,
) -> Res<Value> {
    if site.is_spent.as_ref().is_some_and(|is_spent| is_spent.get()) {
        return Ok(failure(site, variable, args.want));
    }
    if start.offset > 0 && program.compiled.regex.gpos_lead() > 0 {
        // The first match may begin before `pos`, for its `\G` to fall there.
        let index = subject.char_index(start.offset).saturating_sub(program.compiled.regex.gpos_lead());
        start = Start { offset: subject.byte_offset(index), must_advance: false, ..start };
    }
    let (substitute, is_global, is_list) =
        (stand_in(ip, args.skip(1), program), site.has(PatternFlags::GLOBAL), args.want == Want::List);
    site.search(substitute.as_ref().unwrap_or(program), subject, variable, |search| {
        let end = if is_global && is_list {
            push_all_matches(ip, search, start)?
        } else {
            search.find(ip, start)?.map(Start::after)
        };
        let Some(end) = end else { return Ok(failure(site, variable, args.want)) };
        if is_global && let Some(cell) = variable {
            let position = Position { offset: end.offset, after_empty_match: end.must_advance };
            cell.set_position((!is_list || site.has(PatternFlags::KEEP_POS)).then_some(position));
        }
        site.note_outcome(true);
        let has_pushed = is_list && (is_global || search.push_groups(ip) > 0);
        search.record(ip);
        if let Some(is_spent) = &site.is_spent {
            is_spent.set(true);
            site.shared.spent.borrow_mut().push((ip.context().package, is_spent.clone()));
        }
        Ok(if has_pushed { Value::PUSHED } else { Value::TRUE })
    })
}

/// `\G` always matches at the variable's `pos`, and a search that `resumes` also starts there.
#[inline(always)]
pub fn start_in(subject: &Str, variable: Option<&Scalar>, resumes: bool) -> Start {
    let Some(position) = variable.and_then(Scalar::position) else { return Start::default() };
    let mut anchor = position.offset.min(subject.len());
    // A tied variable may have changed under its `pos`.
    while subject.is_utf8() && subject.bytes().get(anchor).is_some_and(|&byte| utf8::is_continuation(byte)) {
        anchor += 1;
    }
    Start { offset: if resumes { anchor } else { 0 }, anchor, must_advance: resumes && position.after_empty_match }
}

/// Pushes the groups of every match, or without groups the matches, and gives where the last one ended.
#[inline(never)]
fn push_all_matches(ip: &mut Interp, search: &mut Search, start: Start) -> Res<Option<Start>> {
    let mut end = None;
    while let Some(range) = search.find(ip, end.unwrap_or(start))? {
        if search.push_groups(ip) == 0 {
            ip.push(search.subject.slice(range.clone()).into());
        }
        end = Some(Start::after(range));
    }
    Ok(end)
}

pub fn qr(ip: &mut Interp, args: Args) -> Res<Value> {
    Site::run(ip, args, |ip, _, program| Ok(regexp_object(ip, program)))
}

pub fn regexp_object(ip: &mut Interp, program: &Program) -> Value {
    let object = Pattern::new(program.compiled.stringified(), program.value.clone()).into_reference();
    let class = ip.class(&"Regexp".into());
    ip.bless(&object, class);
    object
}

/// As in perl, it only says whether the string has any length.
pub fn study(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok((!ip.arg_str(args, 0)?.is_empty()).into())
}
