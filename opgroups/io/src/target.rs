//! From an op's handle argument to the handle, by way of ties, and what to say when it cannot be used.

use crate::{handle::Handle, stream::Device};
use alloc::{rc::Rc, vec, vec::Vec};
use libprt::{Args, Glob, Interp, Io, Native, Res, Str, Value, Want, Warning, die};
use prt_os::{Errno, Os};

/// What a handle argument means. A glob without an `Io` gets a handle that was never opened.
pub struct Target {
    pub glob: Option<Glob>,
    pub io: Option<Io>,
    pub handle: Rc<Handle>,
}

/// Returns from the op with the result of a tied handle's method, which gets the arguments after the handle.
macro_rules! delegate_if_tied {
    ($ip:expr, $target:expr, $method:expr, $args:expr) => {
        if $target.is_tied() {
            return $target.call_with_args($ip, $method, $args);
        }
    };
}
pub(crate) use delegate_if_tied;

/// The `Io` of a glob that is neither tied nor able to overload `*{}`: all that the fast paths deal with.
#[inline(always)]
pub fn ordinary_io(glob: &Glob) -> Option<Io> {
    let io = glob.io()?;
    if let Some(class) = glob.class()
        && class.may_overload()
    {
        return None;
    }
    if io.may_be_tied() { None } else { Some(io) }
}

impl Target {
    #[inline]
    pub fn new(glob: Option<Glob>, io: Option<Io>) -> Self {
        let handle = io.as_ref().and_then(|io| io.state().get().as_native::<Rc<Handle>>().cloned());
        Self { handle: handle.unwrap_or_else(|| Self::new_handle(io.as_ref())), glob, io }
    }

    #[cold]
    fn new_handle(io: Option<&Io>) -> Rc<Handle> {
        let handle = Rc::<Handle>::default();
        io.inspect(|io| io.state().set(Native::wrap(handle.clone())));
        handle
    }

    #[inline(never)]
    pub fn of_glob(glob: Glob) -> Self {
        let io = glob.io();
        Self::new(Some(glob), io)
    }

    /// The glob's handle, made if need be.
    pub fn vivified(ip: &mut Interp, glob: &Glob) -> Self {
        ip.glob_io(glob);
        Self::of_glob(glob.clone())
    }

    #[inline(never)]
    pub fn named(ip: &mut Interp, name: &str) -> Self {
        let glob = ip.glob(name);
        Self::vivified(ip, &glob)
    }

    #[inline(never)]
    pub fn of_value(ip: &mut Interp, value: &Value) -> Res<Self> {
        let value = ip.load(value)?;
        if let Some(io) = value.as_io() {
            return Ok(Self::new(None, Some(io.clone())));
        }
        if value.is_undef() {
            ip.warn_undefined()?;
        }
        Ok(ip.find_handle_glob(&value)?.map_or_else(|| Self::new(None, None), Self::of_glob))
    }

    /// The op's first argument.
    #[inline(never)]
    pub fn first(ip: &mut Interp, args: Args) -> Res<Self> {
        // A blessed glob may overload `*{}`.
        match ip.args(args).first().and_then(Value::as_glob).filter(|glob| glob.class().is_none()) {
            Some(glob) => Ok(Self::of_glob(glob.clone())),
            None => Self::of_value(ip, &ip.arg(args, 0)),
        }
    }

    /// An argument that the op is about to open.
    pub fn to_open(ip: &mut Interp, args: Args, index: usize) -> Res<Self> {
        let value = ip.arg(args, index);
        let Some(glob) = ip.handle_glob(&value)? else { die!(ip, "Bad symbol for filehandle") };
        Ok(Self::vivified(ip, &glob))
    }

    /// The handle, where the argument may instead be a file's name.
    pub fn unless_name(ip: &mut Interp, value: &Value) -> Res<Option<Self>> {
        if value.as_glob().is_some() || value.as_io().is_some() {
            return Self::of_value(ip, value).map(Some);
        }
        // A reference to a scalar that holds a glob.
        let held = value.as_ref().map(|scalar| ip.get(scalar)).transpose()?;
        Ok(held.filter(|held| !held.is_reference()).and_then(|held| held.as_glob().cloned()).map(Self::of_glob))
    }

    /// Whether this is the glob of that name in `main`.
    #[inline(never)]
    pub fn is_named(&self, name: &[u8]) -> bool {
        self.glob.as_ref().is_some_and(|glob| glob.name().bytes() == name && glob.package().name().bytes() == b"main")
    }

    pub fn name(&self) -> Str {
        self.glob.as_ref().map_or(Str::EMPTY, |glob| glob.name().clone())
    }

    /// The name after a space, if there is one.
    pub fn spaced_name(&self) -> Str {
        let mut name = Str::from(if self.glob.is_some() { " " } else { "" });
        name.push_str(&self.name());
        name
    }

    #[inline(never)]
    pub fn is_tied(&self) -> bool {
        self.io.as_ref().is_some_and(|io| io.tied_to().is_some())
    }

    /// Calls a method of the object that it is tied to.
    #[cold]
    pub fn call(&self, ip: &mut Interp, method: &str, rest: Vec<Value>, want: Want) -> Res<Value> {
        let mut values = vec![self.io.as_ref().and_then(|io| io.tied_to()).into()];
        values.extend(rest);
        let mut results = ip.call_method(method, &values, want)?;
        Ok(if want == Want::List { ip.push_all(results) } else { results.pop().into() })
    }

    #[cold]
    pub fn call_with_args(&self, ip: &mut Interp, method: &str, args: Args) -> Res<Value> {
        let rest = ip.take_args(args.skip(1));
        self.call(ip, method, rest, Want::Scalar)
    }

    /// Warns that `user` met a handle which is not open, and sets `$!`.
    #[cold]
    pub fn report_not_open(&self, ip: &mut Interp, user: &str) -> Res<()> {
        let was_open = matches!(self.handle.stream().device, Device::Closed);
        let (category, state) = if was_open { (Warning::Closed, "closed") } else { (Warning::Unopened, "unopened") };
        let (brackets, name) = (if user.starts_with('-') { "" } else { "()" }, self.spaced_name());
        ip.errno = libc::EBADF;
        ip.warn(category, format_args!("{user}{brackets} on {state} filehandle{name}"))?;
        if self.handle.directory.borrow().is_some() && ip.is_warning_on(category) {
            ip.warn_with(
                Str::from(format_args!("\t(Are you trying to call {user}{brackets} on dirhandle{name}?)\n")).into(),
            )?;
        }
        ip.errno = libc::EBADF;
        Ok(())
    }

    #[cold]
    fn report_unusable(&self, ip: &mut Interp, user: &str, opened_for: &str) -> Res<bool> {
        if self.handle.is_open() {
            ip.warn(Warning::Io, format_args!("Filehandle{} opened only for {opened_for}", self.spaced_name()))?;
            ip.errno = libc::EBADF;
            if user == "readline" && self.handle.stream().child.is_none() {
                self.handle.stream().error = Some(Errno::BAD_HANDLE);
            }
        } else {
            self.report_not_open(ip, user)?;
        }
        Ok(false)
    }

    /// Whether it is open for reading. If not, this warns and sets `$!`.
    #[inline]
    pub fn check_readable(&self, ip: &mut Interp, user: &str) -> Res<bool> {
        if self.handle.stream().access.reads { Ok(true) } else { self.report_unusable(ip, user, "output") }
    }

    #[inline]
    pub fn check_writable(&self, ip: &mut Interp, user: &str) -> Res<bool> {
        if self.handle.stream().access.writes { Ok(true) } else { self.report_unusable(ip, user, "input") }
    }

    pub fn check_open(&self, ip: &mut Interp, user: &str) -> Res<bool> {
        if self.handle.is_open() { Ok(true) } else { self.report_not_open(ip, user).map(|()| false) }
    }

    /// The descriptor of its file or its directory.
    pub fn fd(&self) -> Os<i32> {
        self.handle
            .fd()
            .or_else(|_| self.handle.directory.borrow().as_ref().map(|open| open.fd()).ok_or(Errno::BAD_HANDLE))
    }

    /// The same, with a warning if it is not open.
    pub fn checked_fd(&self, ip: &mut Interp, user: &str) -> Res<Os<i32>> {
        if self.fd().is_err() {
            self.check_open(ip, user)?;
        }
        Ok(self.fd())
    }
}
