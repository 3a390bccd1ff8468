//! The flags that perl would keep for a value, and B's constants for them.

use alloc::format;
use libprt::{Code, Flags, Interp, Number, Res, Str, Value};

/// Declares the constants that this file uses, and lists them with the others under perl's names.
macro_rules! constants {
    ($($constant:ident $name:ident = $value:literal)*; $($other:ident = $other_value:literal)*) => {
        $(pub const $constant: u32 = $value;)*
        const NAMES: &str = concat!($(stringify!($name), " ",)* $(stringify!($other), " ",)*);
        const VALUES: &[u32] = &[$($value,)* $($other_value,)*];
    };
}

constants! {
    INTEGER SVf_IOK = 0x100  FLOAT SVf_NOK = 0x200  STRING SVf_POK = 0x400  REFERENCE SVf_ROK = 0x800
    OBJECT SVs_OBJECT = 0x10_0000  GET_MAGIC SVs_GMG = 0x20_0000  SET_MAGIC SVs_SMG = 0x40_0000  OTHER_MAGIC SVs_RMG = 0x80_0000
    READ_ONLY SVf_READONLY = 0x800_0000  UTF8 SVf_UTF8 = 0x2000_0000  UNSIGNED SVf_IVisUV = 0x8000_0000
    NULL SVt_NULL = 0  IV SVt_IV = 1  NV SVt_NV = 2  PV SVt_PV = 3  PVNV SVt_PVNV = 6  PVMG SVt_PVMG = 7  REGEXP SVt_REGEXP = 8
    GV SVt_PVGV = 9  PVLV SVt_PVLV = 10  AV SVt_PVAV = 11  HV SVt_PVHV = 12  CV SVt_PVCV = 13  IO SVt_PVIO = 15
    TYPE_MASK SVTYPEMASK = 0xFF
    LVALUE CVf_LVALUE = 2  CONSTANT CVf_CONST = 0x100  NATIVE CVf_ISXSUB = 8  ANONYMOUS CVf_ANON = 0x80;
    SVp_IOK = 0x1000  SVp_NOK = 0x2000  SVp_POK = 0x4000  SVf_OK = 0xFF00  SVf_PROTECT = 0x1_0000  SVs_PADTMP = 0x2_0000
    SVs_PADMY = 0  SVs_TEMP = 0x8_0000  SVf_FAKE = 0x100_0000  SVf_OOK = 0x200_0000  SVf_IsCOW = 0x1000_0000
    SVf_AMAGIC = 0x1000_0000  SVt_PVIV = 5  SVt_PVFM = 14  SVt_PVOBJ = 16
    CVf_METHOD = 1  CVf_NOWARN_AMBIGUOUS = 1  CVf_CLONE = 0x20  CVf_CLONED = 0x40  CVf_UNIQUE = 0x100  CVf_NAMED = 0x8000
    CVf_LEXICAL = 0x1_0000
    GVf_IMPORTED = 0xF0  GVf_IMPORTED_SV = 0x10  GVf_IMPORTED_AV = 0x20  GVf_IMPORTED_HV = 0x40  GVf_IMPORTED_CV = 0x80
    OPf_WANT = 3  OPf_WANT_VOID = 1  OPf_WANT_SCALAR = 2  OPf_WANT_LIST = 3  OPf_KIDS = 4  OPf_MOD = 0x20  OPf_STACKED = 0x40
    OPpLVAL_INTRO = 0x80  G_VOID = 1  G_SCALAR = 2  G_LIST = 3  G_ARRAY = 3
}

/// Defines the constants in `B`, and adds them to its `@EXPORT_OK`.
pub fn define(ip: &mut Interp) -> Res<()> {
    let exports = ip.glob("B::EXPORT_OK").array();
    for (name, &value) in NAMES.split(' ').zip(VALUES) {
        let full_name = format!("B::{name}");
        ip.glob(&full_name).set_code(Some(Code::constant(Str::from(full_name.as_str()), value.into())));
        exports.push_stored(name.into());
    }
    Ok(())
}

/// `SvFLAGS` of the variable or other object that `thing` is.
pub fn of(ip: &mut Interp, thing: &Value) -> Res<u32> {
    let Some(header) = thing.header() else { return Ok(NULL) };
    let mut flags = match thing.as_cell() {
        Some(cell) => match cell.magic() {
            Some(magic) => GET_MAGIC | SET_MAGIC | if magic.type_name() == "LVALUE" { PVLV } else { PVMG },
            None => of_value(&ip.get(cell)?),
        },
        None => of_value(thing) | if header.has(Flags::MAGIC) { OTHER_MAGIC } else { 0 },
    };
    if header.class().is_some() {
        flags = flags & !TYPE_MASK | (flags & TYPE_MASK).max(PVMG) | OBJECT;
    }
    Ok(flags | if header.has(Flags::READ_ONLY) { READ_ONLY } else { 0 })
}

fn of_value(value: &Value) -> u32 {
    // Each of these three has a private twin four bits up.
    let both = |flags: u32| flags | flags << 4;
    let of_text = |text: &Str| both(STRING) | if text.is_utf8() { UTF8 } else { 0 };
    let of_number = |number| match number {
        Number::Int(_) => both(INTEGER),
        Number::Uint(_) => both(INTEGER) | UNSIGNED,
        Number::Float(_) => both(FLOAT),
    };
    if let Some(text) = value.as_str() {
        PV | of_text(text)
    } else if let Some(number) = value.as_number() {
        of_number(number) | if value.as_float().is_some() { NV } else { IV }
    } else if value.as_bool().is_some() {
        PVNV | both(INTEGER | FLOAT | STRING)
    } else if let Some(dual) = value.as_dual() {
        of_text(dual.text()) | dual.number().map_or(PVMG | OTHER_MAGIC, |number| PVNV | of_number(number))
    } else if value.is_reference() {
        IV | REFERENCE
    } else {
        match value.type_name() {
            Some("ARRAY") => AV,
            Some("HASH") => HV,
            Some("CODE") => CV,
            Some("GLOB") => GV,
            Some("IO") => IO,
            Some("REGEXP") => REGEXP,
            _ => NULL,
        }
    }
}

/// `CvFLAGS`
pub fn of_code(code: &Code) -> u32 {
    let facts = [
        (code.is_lvalue(), LVALUE),
        (code.is_constant(), CONSTANT),
        (code.is_defined() && code.origin().is_none(), NATIVE),
        (code.name().bytes().ends_with(b"__ANON__"), ANONYMOUS),
    ];
    facts.iter().filter(|fact| fact.0).map(|fact| fact.1).sum()
}
