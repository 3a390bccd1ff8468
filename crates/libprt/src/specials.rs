//! The core's special variables (perlvar). Each is set up when a program first names it.

use crate::{
    Flags, Glob, Hash, Interp, Number, Res, ScalarMagic, Str, Value, clib, magic::read_only, value::Dual,
    warnings::Warnings,
};
use alloc::{rc::Rc, vec};
use prt_bytecode::HintBits;

#[derive(Clone, Copy)]
enum Special {
    Capture(usize),
    Errno,
    WarnEverywhere,
    HintBits,
    WarningBits,
    Phase,
    InEval,
    Version,
}

pub(crate) fn initialize(ip: &mut Interp, glob: &Glob) {
    let name = glob.name().to_text();
    let special = match &*name {
        "&" => Some(Special::Capture(0)),
        "!" | "\x05" => Some(Special::Errno),
        "\x17" => Some(Special::WarnEverywhere),
        "\x08" => Some(Special::HintBits),
        "\x17ARNING_BITS" => Some(Special::WarningBits),
        "\x07LOBAL_PHASE" => Some(Special::Phase),
        "\x13" => Some(Special::InEval),
        "\x16" => Some(Special::Version),
        _ if name.starts_with(['0', '+']) => None,
        _ => name.parse::<u32>().ok().map(|number| Special::Capture(number as usize)),
    };
    let initial = match &*name {
        "/" => "\n".into(),
        "\"" => " ".into(),
        ";" => "\x1c".into(),
        "\x0f" => "linux".into(),
        "]" => Dual::pair(Number::Float(5.044), "5.044000".into()),
        "?" | "[" | "\x10" | "\x03" | "\x04" | "\x14AINT" | "\x15NICODE" => 0.into(),
        "\x06" => 2.into(),
        "\x13AFE_LOCALES" => 1.into(),
        _ => Value::UNDEF,
    };
    glob.scalar().content().set(initial);
    if let Some(special) = special {
        glob.scalar().set_magic(Some(Rc::new(special)));
    }
    for index in 0..ip.groups.len() {
        (ip.groups[index].special)(ip, &name, glob);
    }
}

impl ScalarMagic for Special {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        Ok(match *self {
            Self::Capture(number) => ip.last_match.as_ref().map(|last| last.group(number)).into(),
            Self::Errno if ip.errno == 0 => Dual::pair(Number::Int(0), Str::EMPTY),
            Self::Errno => {
                Dual::pair(Number::Int(ip.errno.into()), Str::new(clib::error_text(ip.errno, &mut [0; 128]), false))
            }
            Self::WarnEverywhere => i64::from(ip.warn_everywhere).into(),
            Self::HintBits => ip.compiling.hints.bits.bits().into(),
            Self::WarningBits => ip.compiling.warnings.to_value(),
            Self::Phase => ip.schedule.phase.into(),
            Self::InEval if crate::builtins::caller::is_compiling(ip) => Value::UNDEF,
            Self::InEval => i64::from(crate::builtins::caller::is_in_eval(ip)).into(),
            Self::Version => version_object(ip)?,
        })
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let integer = |ip: &mut Interp| if value.is_undef() { Ok(0) } else { ip.int(&value) };
        match self {
            Self::Errno => ip.errno = integer(ip)? as i32,
            Self::WarnEverywhere => ip.warn_everywhere = ip.is_true(&value)?,
            Self::HintBits => ip.compiling.hints.bits = HintBits::from_bits_retain(integer(ip)? as u32),
            Self::WarningBits => ip.compiling.warnings = Warnings::from_value(&value),
            _ => return read_only(ip),
        }
        Ok(())
    }

    fn localize(&self, ip: &mut Interp) -> Res<Value> {
        let saved = self.get(ip)?;
        match self {
            Self::WarnEverywhere => ip.warn_everywhere = false,
            Self::Errno => ip.errno = 0,
            _ => {}
        }
        Ok(saved)
    }

    fn restore(&self, ip: &mut Interp, saved: Value) -> Res<()> {
        if matches!(self, Self::Capture(_)) { Ok(()) } else { self.set(ip, saved) }
    }
}

/// `$^V`
fn version_object(ip: &mut Interp) -> Res<Value> {
    ip.require(&"version.pm".into())?;
    let (fields, parts) = (Hash::new(), crate::Array::from(vec![5.into(), 44.into(), 0.into()]));
    for (key, value) in [("original", "v5.44.0".into()), ("qv", 1.into()), ("version", parts.into_reference())] {
        fields.insert(&key.into(), value);
    }
    fields.set_flag(Flags::READ_ONLY, true);
    fields.set_class(ip.class(&"version".into()));
    Ok(fields.into_reference())
}
