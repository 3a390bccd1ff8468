//! `$0`, which when assigned to also renames the process for `ps`.

use alloc::rc::Rc;
use core::{
    cell::OnceCell,
    ffi::{CStr, c_char},
};
use libprt::{Interp, Res, ScalarMagic, Value, Warning, value::Mutable};
use prt_os::{CText, Compact};

unsafe extern "C" {
    /// The start of the process's own arguments.
    static program_invocation_name: *mut c_char;
    static environ: *mut *mut c_char;
}

struct Title {
    value: Mutable<Value>,
    /// How many bytes from the start of the arguments may be overwritten.
    room: OnceCell<usize>,
}

pub fn set_up(ip: &mut Interp) -> Res<()> {
    let variable = ip.glob("0").scalar();
    let value = Mutable::new(ip.fetch(&variable)?);
    variable.set_magic(Some(Rc::new(Title { value, room: OnceCell::new() })));
    Ok(())
}

/// The size of the arguments and of the environment that follows them, which is moved elsewhere.
fn make_room() -> usize {
    let mut room = prt_os::read_file(b"/proc/self/cmdline").map_or(0, |arguments| arguments.len());
    // SAFETY: the list holds C strings and then a null, and an interpreter's one thread is its only user.
    unsafe {
        let mut entry = environ;
        while !entry.is_null() && *entry == program_invocation_name.wrapping_add(room) {
            let copy = libc::strdup(*entry);
            if copy.is_null() {
                break;
            }
            room += CStr::from_ptr(copy).count_bytes() + 1;
            *entry = copy;
            entry = entry.add(1);
        }
    }
    room
}

impl ScalarMagic for Title {
    fn get(&self, _: &mut Interp) -> Res<Value> {
        Ok(self.value.get())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let mut text = if value.is_undef() { Default::default() } else { ip.to_str(&value)? };
        if !text.downgrade() {
            text.set_utf8(false);
            ip.warn(Warning::Utf8, format_args!("Wide character in $0"))?;
        }
        let room = *self.room.get_or_init(make_room);
        // SAFETY: that much is the process's to change, and the host copied what it needed before any Perl ran.
        unsafe {
            program_invocation_name.write_bytes(0, room);
            program_invocation_name.copy_from(text.bytes().as_ptr().cast(), text.len().min(room.saturating_sub(1)));
            libc::prctl(libc::PR_SET_NAME, CText::new(text.bytes()).as_ptr());
        }
        self.value.set(if value.is_undef() { value } else { text.into() });
        Ok(())
    }
}
