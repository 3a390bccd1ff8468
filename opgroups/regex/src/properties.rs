//! perlunicode's "User-Defined Character Properties": subs that list the code points of a `\p{IsName}`.

use crate::site::Shared;
use alloc::{format, string::String, vec::Vec};
use libprt::{Class, Code, Group, Interp, Native, Res, Str, UnicodeProperty, UnicodeService, die};

/// Inclusive.
type Ranges = Vec<(u32, u32)>;

/// What has become of a sub's name, with or without `/i`: no ranges while it is being expanded.
pub struct Expansion {
    name: String,
    ignore_case: bool,
    ranges: Option<Ranges>,
}

/// One of Unicode's properties, which is worked out only once.
pub fn standard(ip: &mut Interp, unicode: &UnicodeService, name: &str, ignore_case: bool) -> UnicodeProperty {
    let (shared, key) = (Shared::of(ip), format!("{ignore_case} {name}").as_str().into());
    shared.standard_properties.stored(&key).and_then(|known| known.as_native().cloned()).unwrap_or_else(|| {
        let found = (unicode.property)(name, ignore_case);
        // Made-up names are not kept, as there is no end to them.
        if matches!(found, UnicodeProperty::Ranges(_)) {
            shared.standard_properties.insert(&key, Native::wrap(found.clone()));
        }
        found
    })
}

pub fn may_be_user_defined(name: &str) -> bool {
    let leaf = name.rsplit("::").next().unwrap_or(name);
    (leaf.starts_with("Is") || leaf.starts_with("In"))
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ':'))
        && !leaf.contains(':')
}

pub fn qualified(name: &str, package: &Class) -> String {
    if name.contains("::") { name.into() } else { format!("{}::{name}", package.name()) }
}

/// The code points that the sub `name` lists, if there is one. As in perl, it is called only once.
pub fn user_defined(ip: &mut Interp, name: &str, ignore_case: bool) -> Res<Option<Ranges>> {
    let Some(code) = ip.find_glob(name).and_then(|glob| glob.code()).filter(Code::is_defined) else { return Ok(None) };
    let shared = Shared::of(ip);
    let is_this = |known: &Expansion| known.name == name && known.ignore_case == ignore_case;
    let known = shared.properties.borrow().iter().find(|known| is_this(known)).map(|known| known.ranges.clone());
    match known {
        Some(None) => die!(ip, "Infinite recursion in user-defined property \"{name}\""),
        Some(ranges) => return Ok(ranges),
        None => shared.properties.borrow_mut().push(Expansion { name: name.into(), ignore_case, ranges: None }),
    }
    let mut ranges = Vec::new();
    let error = ip.catch(&mut |ip| {
        let text = ip.call(&code, &[i64::from(ignore_case).into()]).and_then(|text| ip.string(&text))?;
        text.to_text().lines().try_for_each(|line| apply_line(ip, &mut ranges, line, name, ignore_case))
    });
    shared.properties.borrow_mut().retain(|known| !is_this(known));
    if let Some(error) = error? {
        let (error, place) = (ip.string(&error)?, ip.place());
        let cause =
            error.bytes().strip_suffix(place.bytes()).map_or(error.clone(), |cause| Str::new(cause, error.is_utf8()));
        die!(ip, "{cause} in expansion of {name}");
    }
    shared.properties.borrow_mut().push(Expansion { name: name.into(), ignore_case, ranges: Some(ranges.clone()) });
    Ok(Some(ranges))
}

/// Changes `ranges` as one line of the definition of `owner` says.
fn apply_line(ip: &mut Interp, ranges: &mut Ranges, line: &str, owner: &str, ignore_case: bool) -> Res<()> {
    let content = line.split('#').next().unwrap_or(line).trim();
    let operand = content.strip_prefix(['+', '-', '!', '&']).unwrap_or(content);
    if operand.is_empty() {
        return Ok(());
    }
    let words: Vec<_> = operand.split_ascii_whitespace().collect();
    let listed = if words.len() <= 2 && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        let code = |word: Option<&&str>| i64::from_str_radix(word?, 16).ok();
        match code(words.first()).zip(code(words.last())) {
            None => die!(ip, "Code point too large in \"{line}\""),
            Some((low, high)) if high < low => die!(ip, "Illegal range in \"{line}\""),
            Some((low, high)) => [(low.try_into().unwrap_or(u32::MAX), high.try_into().unwrap_or(u32::MAX))].into(),
        }
    } else {
        mentioned(ip, operand, owner, ignore_case)?
    };
    match content.as_bytes()[0] {
        b'-' => *ranges = complement([complement(core::mem::take(ranges)), listed].concat()),
        b'&' => *ranges = complement([complement(core::mem::take(ranges)), complement(listed)].concat()),
        b'!' => ranges.extend(complement(listed)),
        _ => ranges.extend(listed),
    }
    Ok(())
}

/// A property that the definition of `owner` names.
fn mentioned(ip: &mut Interp, name: &str, owner: &str, ignore_case: bool) -> Res<Ranges> {
    ip.check_depth()?;
    let package = ip.class(&owner.rsplit_once("::").map_or("main", |(package, _)| package).into());
    if let Some(ranges) = user_defined(ip, &qualified(name, package), ignore_case)? {
        return Ok(ranges);
    }
    let bare = name.strip_prefix("utf8::").unwrap_or(name);
    if let Some(ranges) = prt_regex::built_in_property(bare, ignore_case) {
        return Ok(ranges);
    }
    let Some(unicode) = ip.unicode()? else { return Err(ip.missing_group(Group::Unicode, name)) };
    match standard(ip, unicode, bare, ignore_case) {
        UnicodeProperty::Ranges(ranges) => Ok(ranges),
        _ => die!(ip, "Can't find Unicode property definition \"{name}\""),
    }
}

fn complement(ranges: Ranges) -> Ranges {
    let (mut gaps, mut next) = (Vec::new(), Some(0));
    // A heap sorts in far less code than `sort` does.
    for (low, high) in alloc::collections::BinaryHeap::from(ranges).into_sorted_vec() {
        let Some(first) = next.filter(|&first| first <= high) else { continue };
        gaps.extend((first < low).then(|| (first, low - 1)));
        next = high.checked_add(1);
    }
    gaps.extend(next.map(|first| (first, u32::MAX)));
    gaps
}
