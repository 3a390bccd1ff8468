//! The variables of formats: `$~`, `$^`, `$%`, `$=` and `$-`, which belong to the selected handle, `$:`, `$^L` and `$^A`.

use alloc::rc::Rc;
use libprt::{Glob, Group, Interp, Native, Res, ScalarMagic, Str, Value};
use prt_os::{Compact, Page};

/// Positions in [`Page::formats`].
pub const BODY: usize = 0;
pub const TOP: usize = 1;

enum Variable {
    Format(usize),
    Number,
    Length,
    LinesLeft,
}

pub fn set_up(ip: &mut Interp, name: &str, glob: &Glob) {
    let variable = match name {
        "~" => Variable::Format(BODY),
        "^" => Variable::Format(TOP),
        "%" => Variable::Number,
        "=" => Variable::Length,
        "-" => Variable::LinesLeft,
        ":" | "\x0c" | "\x01" => {
            let initial = match name {
                ":" => " \n-",
                "\x0c" => "\x0c",
                _ => "",
            };
            // The variable is new, so nothing can refuse this.
            return drop(ip.store(&glob.scalar(), initial.into()));
        }
        _ => return,
    };
    glob.scalar().set_magic(Some(Rc::new(variable)));
}

pub fn selected(ip: &mut Interp) -> Res<Glob> {
    match ip.services.io {
        Some(io) => Ok((io.selected)(ip)),
        None => Err(ip.missing_group(Group::Io, "A format")),
    }
}

/// Runs `action` on the handle's page, which is made if need be.
pub fn with_page<T>(ip: &mut Interp, handle: &Glob, action: impl FnOnce(&mut Interp, &Page) -> T) -> T {
    let io = ip.glob_io(handle);
    if io.page().get().is_undef() {
        io.page().set(Native::wrap(Page::default()));
    }
    action(ip, io.page().get().as_native().unwrap_or(&Page::default()))
}

/// The name of a handle's format until the program sets another.
pub fn default_name(handle: &Glob, which: usize) -> Str {
    format_args!("{}{}", handle.name(), if which == TOP { "_TOP" } else { "" }).into()
}

impl ScalarMagic for Variable {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        let handle = selected(ip)?;
        Ok(with_page(ip, &handle, |_, page| match *self {
            Self::Format(which) => {
                page.formats[which].get().map_or_else(|| default_name(&handle, which), |(name, _)| name).into()
            }
            Self::Number => page.number.get().into(),
            Self::Length => page.length.get().into(),
            Self::LinesLeft => page.lines_left.get().into(),
        }))
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let handle = selected(ip)?;
        with_page(ip, &handle, |ip, page| {
            match *self {
                Self::Format(which) => {
                    let name = ip.to_str(&value)?;
                    page.formats[which].set(ip.handle_glob(name.as_value())?.map(|glob| (name, glob)));
                }
                Self::Number => page.number.set(ip.to_int(&value)?.max(0)),
                Self::Length => page.length.set(ip.to_int(&value)?),
                Self::LinesLeft => page.lines_left.set(ip.to_int(&value)?.max(0)),
            }
            Ok(())
        })
    }
}
