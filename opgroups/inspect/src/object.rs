//! B's objects. Each is a blessed scalar that reads as an address, and keeps a reference to the thing there.

use crate::flags;
use libprt::{Args, Flags, Glob, Interp, NativeSub, Res, Scalar, ScalarMagic, Sigil, Str, Value, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("B::svref_2object", wrap),
    NativeSub::new("B::SV::object_2svref", subject),
    NativeSub::new("B::SV::FLAGS", |ip, args| {
        let thing = subject(ip, args)?.into_thing();
        flags::of(ip, &thing).map(Value::from)
    }),
    // Neither the object's own reference counts, nor the copy made here.
    NativeSub::new("B::SV::REFCNT", |ip, args| Ok(subject(ip, args)?.header().map(|header| header.count() - 2).into())),
    NativeSub::new("B::CV::CvFLAGS", |ip, args| Ok(subject(ip, args)?.as_code().map(flags::of_code).into())),
    NativeSub::new("B::CV::_glob", glob_of_sub),
    NativeSub::new("B::CV::_origin", origin),
    NativeSub::new("B::GV::GvFLAGS", glob_flags),
    NativeSub::new("B::HV::_package", stash_name),
];

struct Subject(Value);

impl ScalarMagic for Subject {
    fn get(&self, _: &mut Interp) -> Res<Value> {
        Ok(self.0.header().map(libprt::value::Header::address).into())
    }

    fn set(&self, ip: &mut Interp, _: Value) -> Res<()> {
        die!(ip, "Modification of a read-only value attempted")
    }

    fn tied_object(&self) -> Option<Value> {
        Some(self.0.clone())
    }
}

fn wrap(ip: &mut Interp, args: Args) -> Res<Value> {
    let reference = ip.take_arg(args, 0);
    if !reference.is_reference() {
        die!(ip, "argument is not a reference");
    }
    let class = match flags::of(ip, &reference.clone().into_thing())? & flags::TYPE_MASK {
        flags::IV => "B::IV",
        flags::NV => "B::NV",
        flags::PV => "B::PV",
        flags::PVNV => "B::PVNV",
        flags::PVMG => "B::PVMG",
        flags::REGEXP => "B::REGEXP",
        flags::GV => "B::GV",
        flags::PVLV => "B::PVLV",
        flags::AV => "B::AV",
        flags::HV => "B::HV",
        flags::CV => "B::CV",
        flags::IO => "B::IO",
        _ => "B::NULL",
    };
    let (object, class) = (Scalar::magical(Subject(reference)).into_reference(), ip.class(&class.into()));
    ip.bless(&object, class);
    Ok(object)
}

/// A reference to what the invocant describes.
fn subject(ip: &mut Interp, args: Args) -> Res<Value> {
    match ip.arg(args, 0).as_ref().and_then(|cell: &Scalar| cell.magic()?.tied_object()) {
        Some(reference) => Ok(reference),
        None => die!(ip, "sv is not a reference"),
    }
}

/// A reference to the glob that has the sub's name. An anonymous or renamed sub gets one that is in no stash.
fn glob_of_sub(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = subject(ip, args)?.as_code().map(libprt::Code::name).unwrap_or_default();
    let name = name.to_text();
    let (package, short) = name.rsplit_once("::").unwrap_or(("main", &name));
    let glob = ip.find_glob(&name).filter(|glob| *glob.name() == Str::from(short));
    Ok(glob.unwrap_or_else(|| Glob::new(ip.class(&package.into()), short.into())).into_reference())
}

/// The file, line and package where a sub starts, unless it is not written in Perl.
fn origin(ip: &mut Interp, args: Args) -> Res<Value> {
    let origin = subject(ip, args)?.as_code().and_then(libprt::Code::origin);
    let fields =
        origin.map(|(context, line)| [context.file.clone().into(), line.into(), context.package.name().clone().into()]);
    Ok(ip.push_all(fields.into_iter().flatten()))
}

fn glob_flags(ip: &mut Interp, args: Args) -> Res<Value> {
    let reference = subject(ip, args)?;
    let value = reference.as_ref().map_or(Ok(reference.clone()), |cell| ip.get(cell))?;
    let slots = [(Sigil::Scalar, 0x10), (Sigil::Array, 0x20), (Sigil::Hash, 0x40), (Sigil::Code, 0x80)];
    let imported = slots.iter().filter(|slot| value.as_glob().is_some_and(|glob| glob.is_imported(slot.0)));
    Ok(imported.map(|slot| slot.1).sum::<u32>().into())
}

/// The package of a stash, as the globs in it tell.
fn stash_name(ip: &mut Interp, args: Args) -> Res<Value> {
    let hash = subject(ip, args)?.as_hash().filter(|hash| hash.has(Flags::WATCHED)).cloned().unwrap_or_default();
    let entries = hash.stored_entries();
    Ok(entries.iter().find_map(|(_, entry)| Some(entry.as_glob()?.package().name().clone())).into())
}
