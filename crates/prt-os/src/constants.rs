//! Tables of C constants, which modules define as constant subs.

use alloc::format;
use libprt::{Array, Code, Interp, Res, Str, Value};

/// Named numbers. The names are one string, since a table of them would need a relocation for each.
pub struct Constants {
    pub names: &'static str,
    pub values: &'static [i32],
}

/// The [`Constants`] that the `libc` crate has under these names. `NAME = value` gives one that it lacks.
#[macro_export]
macro_rules! constants {
    (@value $name:ident) => { libc::$name as i32 };
    (@value $name:ident $value:literal) => { $value };
    ($($name:ident $(= $value:literal)?)*) => {
        $crate::Constants {
            names: concat!($(stringify!($name), " "),*),
            values: &[$($crate::constants!(@value $name $($value)?)),*],
        }
    };
}

impl Constants {
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i32)> {
        self.names.split_ascii_whitespace().zip(self.values.iter().copied())
    }

    pub fn value_of(&self, name: &[u8]) -> Option<i32> {
        self.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, value)| value)
    }

    /// Defines each in `package`, and lists them under `tag` in its `%EXPORT_TAGS`.
    pub fn define(&self, ip: &mut Interp, package: &str, tag: &str) -> Res<()> {
        let mut names = alloc::vec::Vec::with_capacity(self.values.len());
        for (name, value) in self.iter() {
            Self::define_one(ip, package, name, value.into());
            names.push(name.into());
        }
        let tags = ip.glob(&format!("{package}::EXPORT_TAGS")).hash();
        ip.hash_set(&tags, &tag.into(), Array::from(names).into_reference())
    }

    pub fn define_one(ip: &mut Interp, package: &str, name: &str, value: Value) {
        let name = [package, "::", name].concat();
        ip.glob(&name).set_code(Some(Code::constant(Str::from(name.as_str()), value)));
    }
}
