//! The subs that the core defines: those that always exist, and the modules that need no file.
//!
//! Every program carries this code and runs [`install`], so whatever can be written in Perl is, in the `eval` group.

mod arguments;
mod builtin;
mod internals;
mod mro;
mod pragmas;
mod universal;
mod utf8;
mod versions;
mod warnings;

pub(super) use versions::{require_version, use_version};

use crate::{Args, Interp, NativeSub, Res, Value, die};
use arguments::text;

/// What `require` asks for, the module's version, and its subs.
static MODULES: &[(&str, &str, &[NativeSub])] = &[
    ("strict.pm", "1.14", pragmas::STRICT),
    ("warnings.pm", "1.78", warnings::SUBS),
    ("warnings/register.pm", "1.06", warnings::REGISTER),
    ("feature.pm", "2.02", pragmas::FEATURE),
    ("integer.pm", "1.01", pragmas::INTEGER),
    ("bytes.pm", "1.09", pragmas::BYTES),
    ("utf8.pm", "1.29", pragmas::UTF8),
    ("mro.pm", "1.30", mro::SUBS),
    ("XSLoader.pm", "0.32", &[NativeSub::new("XSLoader::load", load_native_module)]),
    ("builtin.pm", "0.019", builtin::IMPORT),
];

pub(super) fn install(ip: &mut Interp) {
    for subs in [universal::SUBS, utf8::SUBS, builtin::SUBS, internals::SUBS, mro::ALWAYS] {
        ip.define_natives(subs);
    }
}

/// Defines the module that `require` knows as `file_name`, and says whether it is one of the core's.
pub(crate) fn provide_module(ip: &mut Interp, file_name: &[u8]) -> Res<bool> {
    let Some(&(_, version, subs)) = MODULES.iter().find(|module| module.0.as_bytes() == file_name) else {
        return Ok(false);
    };
    ip.define_natives(subs);
    if let Some(first) = subs.first() {
        let variable = ip.glob(first.name).package().glob(ip, "VERSION").scalar();
        ip.set(&variable, version.into())?;
    }
    if file_name == b"warnings.pm" {
        ip.glob("warnings::BYTES").scalar().content().set(crate::warnings::BYTES.into());
    }
    if file_name == b"warnings/register.pm" {
        ip.require(&"warnings.pm".into())?;
    }
    Ok(true)
}

impl Interp {
    /// Whether `require` of this file name needs no file.
    pub fn has_built_in_module(file_name: &[u8]) -> bool {
        MODULES.iter().any(|module| module.0.as_bytes() == file_name)
    }
}

/// `XSLoader::load`
fn load_native_module(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = if args.is_empty() { ip.context().package.name().clone() } else { text(ip, args, 0)? };
    ip.wake(&|sleeping| sleeping.modules.split(|&byte| byte == b' ').any(|module| module == name.bytes()))?;
    let mut modules = ip.groups.iter().flat_map(|group| group.modules);
    let Some(module) = modules.find(|module| module.name.as_bytes() == name.bytes()) else {
        // It starts as the message for a missing module does, by which programs know to fall back on pure Perl.
        let (mut file, mut rest) = (name.slice(0..0), name.bytes());
        while let [byte, after @ ..] = rest {
            let beyond = rest.strip_prefix(b"::");
            file.push_chars(&[if beyond.is_some() { b'/' } else { *byte }], name.is_utf8());
            rest = beyond.unwrap_or(after);
        }
        die!(ip, "Can't locate {file}.pm in @INC (Can't locate loadable object for module {name}: prt loads no XS)")
    };
    ip.define_natives(module.subs);
    (module.boot)(ip).map(|()| Value::TRUE)
}
