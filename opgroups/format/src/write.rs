//! `write`: runs a handle's format and prints the result, with its top format at the head of each page.

use crate::variables::{BODY, TOP, default_name, selected, with_page};
use libprt::{Args, Code, Glob, Interp, Res, Str, Value, Warning, die};
use prt_os::{Compact, OsInterp, Page};

pub fn write(ip: &mut Interp, args: Args) -> Res<Value> {
    let (current, given) = (selected(ip)?, ip.operand(args, 0));
    let handle = if args.is_empty() { Some(current) } else { ip.handle_glob(&given)? };
    let Some(handle) = handle else { return Ok(Value::FALSE) };
    with_page(ip, &handle, |ip, page| {
        let glob = page.formats[BODY].get().map_or_else(|| handle.clone(), |(_, glob)| glob);
        let format = format_of(ip, &glob, "format")?;
        if !run(ip, &format)? {
            return Ok(Value::UNDEF);
        }
        Writer { handle: &handle, page }.print_accumulated(ip).map(Value::from)
    })
}

fn format_of(ip: &mut Interp, glob: &Glob, kind: &str) -> Res<Code> {
    let Some(format) = glob.format() else {
        let name = if glob.package().name().bytes() == b"main" { glob.name().clone() } else { glob.full_name() };
        die!(ip, "Undefined {kind} \"{name}\" called")
    };
    Ok(format)
}

/// Gives false if the format returned early.
fn run(ip: &mut Interp, format: &Code) -> Res<bool> {
    let closure = ip.close_format(format);
    Ok(ip.call(&closure, &[])?.as_bool() == Some(true))
}

/// Empties `$^A`, and gives what it held.
fn take_accumulated(ip: &mut Interp) -> Res<Str> {
    let text = ip.global("\x01")?.describe();
    ip.set_global("\x01", Str::EMPTY.into()).map(|()| text)
}

/// The position after each line of `text`.
fn line_ends(text: &Str) -> impl Iterator<Item = usize> {
    text.bytes().iter().enumerate().filter(|&(_, &byte)| byte == b'\n').map(|(at, _)| at + 1)
}

struct Writer<'a> {
    handle: &'a Glob,
    page: &'a Page,
}

impl Writer<'_> {
    fn print_accumulated(&self, ip: &mut Interp) -> Res<bool> {
        let (mut body, mut is_page_new, page) = (take_accumulated(ip)?, false, self.page);
        while page.lines_left.get() < line_ends(&body).count() as i64 {
            let Some(top) = self.top(ip)? else {
                page.lines_left.set(page.length.get());
                break;
            };
            if is_page_new {
                // Even a fresh page cannot hold it, so it is split.
                let last = usize::try_from(page.lines_left.get().saturating_sub(1)).ok();
                let Some(end) = last.and_then(|last| line_ends(&body).nth(last)) else { break };
                self.print(ip, &body.slice(0..end))?;
                body.cut_front(end);
            }
            self.start_page(ip, &top)?;
            is_page_new = true;
        }
        self.print_lines(ip, &body)
    }

    fn top(&self, ip: &mut Interp) -> Res<Option<Glob>> {
        if let Some((_, glob)) = self.page.formats[TOP].get() {
            return Ok(Some(glob));
        }
        for name in [default_name(self.handle, TOP), "top".into()] {
            if let Some(glob) = ip.handle_glob(name.as_value())?.filter(|glob| glob.format().is_some()) {
                self.page.formats[TOP].set(Some((name, glob.clone())));
                return Ok(Some(glob));
            }
        }
        Ok(None)
    }

    fn start_page(&self, ip: &mut Interp, top: &Glob) -> Res<()> {
        let page = self.page;
        if page.lines_left.get() >= 0 && page.number.get() > 0 {
            let separator = ip.global("\x0c")?.describe();
            self.print(ip, &separator)?;
        }
        page.lines_left.set(page.length.get());
        page.number.set(page.number.get().saturating_add(1));
        let format = format_of(ip, top, "top format")?;
        run(ip, &format)?;
        let header = take_accumulated(ip)?;
        self.print_lines(ip, &header).map(drop)
    }

    /// Prints text that uses up lines of the page.
    fn print_lines(&self, ip: &mut Interp, text: &Str) -> Res<bool> {
        let (left, is_printed) = (&self.page.lines_left, self.print(ip, text)?);
        left.set(left.get().saturating_sub(line_ends(text).count() as i64));
        if is_printed && left.get() < 0 {
            ip.warn(Warning::Io, format_args!("page overflow"))?;
        }
        Ok(is_printed)
    }

    fn print(&self, ip: &mut Interp, text: &Str) -> Res<bool> {
        ip.services.io.map_or(Ok(false), |io| (io.write_formatted)(ip, self.handle, text))
    }
}
