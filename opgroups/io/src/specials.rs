//! The special variables that belong to handles: `$|`, `$.`, `${^LAST_FH}` and `%!`.

use crate::{modules::errno::ErrorNames, state::State, target::Target};
use alloc::{rc::Rc, vec};
use libprt::{Array, Glob, Interp, Io, Res, Scalar, ScalarMagic, Value, value::Mutable};
use prt_os::Compact;

pub fn set_up(_: &mut Interp, name: &str, glob: &Glob) {
    let variable = match name {
        "|" => Scalar::magical(Autoflush),
        "." => Scalar::magical(RecordNumber::default()),
        "\x0CAST_FH" => Scalar::magical(LastHandle),
        "!" => return glob.hash().set_magic(Some(Rc::new(ErrorNames))),
        _ => return,
    };
    glob.replace_scalar(variable);
}

/// `$|`
struct Autoflush;

impl ScalarMagic for Autoflush {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        Ok(i32::from(Target::of_glob(State::of(ip).selected.get()).handle.autoflush.get()).into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let (selected, is_on) = (State::of(ip).selected.get(), !value.is_undef() && ip.to_int(&value)? != 0);
        let handle = Target::vivified(ip, &selected).handle;
        handle.autoflush.set(is_on);
        if is_on { handle.flush(ip).map(drop) } else { Ok(()) }
    }
}

/// `$.`, which keeps the value that it last showed once its handle is gone.
#[derive(Default)]
struct RecordNumber(Mutable<Value>);

impl ScalarMagic for RecordNumber {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        if let Some(records) = State::of(ip).last_read.records(ip) {
            self.0.set(records.into());
        }
        Ok(self.0.get())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        if let Some(target) = State::of(ip).last_read.target(ip).filter(|_| !value.is_undef()) {
            target.handle.records.set(ip.to_int(&value)?);
        }
        self.0.set(value);
        Ok(())
    }

    /// `local $.` saves which handle was read last, not its count.
    fn localize(&self, ip: &mut Interp) -> Res<Value> {
        let (io, glob) = State::of(ip).last_read.target(ip).map_or((None, None), |target| (target.io, target.glob));
        Ok(Array::from(vec![io.map(Io::into_reference).into(), glob.map(Glob::into_reference).into()]).into_reference())
    }

    fn restore(&self, ip: &mut Interp, saved: Value) -> Res<()> {
        let Some(saved) = saved.as_array() else { return Ok(()) };
        let (io, glob) = (ip.array_get(saved, 0)?, ip.array_get(saved, 1)?);
        State::of(ip).last_read.replace(ip, io.as_io().cloned(), glob.as_glob().cloned())
    }
}

/// `${^LAST_FH}`
struct LastHandle;

impl ScalarMagic for LastHandle {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        Ok(State::of(ip).last_read.target(ip).and_then(|target| target.glob).map(Glob::into_reference).into())
    }

    fn set(&self, ip: &mut Interp, _: Value) -> Res<()> {
        libprt::die!(ip, "Modification of a read-only value attempted")
    }
}
