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
    Site::run(ip, args.skip(1), |ip, site, program| {
        let failure = || if args.want == Want::List { Value::PUSHED } else { Value::FALSE };
        if site.is_spent.as_ref().is_some_and(|is_spent| is_spent.get()) {
            ip.arg(args, 0)
                .as_cell()
                .filter(|_| site.has(PatternFlags::GLOBAL) && !site.has(PatternFlags::KEEP_POS))
                .inspect(|cell| cell.set_position(None));
            return Ok(failure());
        }
        let (target, substitute) = (ip.take_arg(args, 0), stand_in(ip, args.skip(1), program));
        let (subject, is_global) = (site.subject(ip, &target)?, site.has(PatternFlags::GLOBAL));
        let mut start = start_in(&subject, target.as_cell(), is_global);
        if start.offset > 0 && program.compiled.regex.gpos_lead() > 0 {
            // The first match may begin before `pos`, for its `\G` to fall there.
            let index = subject.char_index(start.offset).saturating_sub(program.compiled.regex.gpos_lead());
            start = Start { offset: subject.byte_offset(index), must_advance: false, ..start };
        }
        site.search(substitute.as_ref().unwrap_or(program), &subject, target.as_cell(), |search| {
            let end = if is_global && args.want == Want::List {
                push_all_matches(ip, search, start)?
            } else {
                search.find(ip, start)?.map(Start::after)
            };
            if is_global && let Some(cell) = target.as_cell() {
                match end {
                    Some(end) if args.want != Want::List || site.has(PatternFlags::KEEP_POS) => {
                        cell.set_position(Some(Position { offset: end.offset, after_empty_match: end.must_advance }));
                    }
                    None if site.has(PatternFlags::KEEP_POS) => {}
                    _ => cell.set_position(None),
                }
            }
            if end.is_none() {
                return Ok(failure());
            }
            let has_pushed = args.want == Want::List && (is_global || search.push_groups(ip) > 0);
            search.record(ip);
            if let Some(is_spent) = &site.is_spent {
                is_spent.set(true);
                site.shared.spent.borrow_mut().push((ip.context().package, is_spent.clone()));
            }
            Ok(if has_pushed { Value::PUSHED } else { Value::TRUE })
        })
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
