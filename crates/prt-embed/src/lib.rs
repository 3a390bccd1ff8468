//! Runs Perl inside a Rust program.
//!
//! Each op group is a crate, and only those that the program names are linked in. Source needs `prt_eval`; an image
//! from `prt compile` needs only the groups that `prt groups` lists for it.
//!
//! ```
//! use prt_embed::{Datum, Perl};
//!
//! let mut perl = Perl::new(&[&prt_eval::GROUP, &prt_string::GROUP])?;
//! perl.define("Host::tax", |args| match args {
//!     [Datum::Int(cents)] => Ok(Datum::Int(cents / 5)),
//!     _ => Err("tax takes a whole number".into()),
//! });
//! perl.eval(r#"sub receipt { sprintf '%s: %d', ucfirst $_[0], $_[1] + Host::tax($_[1]) }"#)?;
//! assert_eq!(perl.call("receipt", &["tea".into(), 300.into()])?, "Tea: 360".into());
//! # Ok::<(), prt_embed::Error>(())
//! ```
//!
//! # Threads
//!
//! A [`Perl`] stays on the thread that made it, and shares no Perl data with any other. What belongs to the process is
//! shared: descriptors, the current directory and signals. Give the `sys` group to one interpreter at most.
//! The size of a thread's stack sets how deep callbacks, such as sort blocks and ties, can recurse.
//!
//! # Limits
//!
//! An interpreter's memory is not given back when it ends, so make a few and keep them.

mod datum;

pub use datum::Datum;
pub use libprt::{self, OpGroup};

use libprt::{Args, Code, Host, Interp, Native, NativeSub, Res, Value, Want, bytecode::image::Image, die};
use std::{env, fmt, mem::MaybeUninit, os::unix::ffi::OsStrExt, ptr};

/// Why Perl code gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// It did not compile or it died, with this message. The interpreter can go on being used.
    Died(String),
    /// It called `exit`, or reached an op whose group is absent.
    Exited(i32),
    /// The interpreter cannot do what was asked.
    Refused(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Died(message) | Self::Refused(message) => f.write_str(message.trim_end()),
            Self::Exited(status) => write!(f, "the Perl code exited with status {status}"),
        }
    }
}

impl std::error::Error for Error {}

type Function = Box<dyn Fn(&[Datum]) -> Result<Datum, String>>;

/// One interpreter. Dropping it runs `END` blocks and destructors, and flushes its output.
pub struct Perl {
    /// Never freed: that would close the standard streams, which its handles share with the whole process.
    ip: &'static mut Interp,
}

impl Perl {
    /// An interpreter with the core and `groups`. Its `%ENV` is the process's, and its `@ARGV` is empty.
    pub fn new(groups: &[&'static OpGroup]) -> Result<Self, Error> {
        let stack = stack_left();
        let host =
            Host { write_error: prt_host::process::write_error, stack_bytes: prt_host::process::stack_budget(stack) };
        let mut perl = Self { ip: Box::leak(Interp::new(host)) };
        let variables: Vec<_> =
            env::vars_os().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat()).collect();
        perl.ip.set_invocation(b"-", &[], &variables.iter().map(Vec::as_slice).collect::<Vec<_>>());
        perl.attempt(|ip| groups.iter().try_for_each(|group| ip.add_group(group)))?;
        Ok(perl)
    }

    /// Compiles and runs `source` as a file of its own, and gives its last value. Its subs and globals stay.
    pub fn eval(&mut self, source: &str) -> Result<Datum, Error> {
        let compiler = self.ip.services.compiler.ok_or(Error::Refused("source needs the op group 'eval'".into()))?;
        self.attempt(|ip| {
            let outer = ip.replace_pragmas(Default::default());
            let code = (compiler.compile_source)(ip, b"(embedded)", source.as_bytes(), false);
            ip.replace_pragmas(outer);
            let result = ip.call(&code?, &[])?;
            Datum::of(ip, &result)
        })
    }

    /// Runs the program in an image from `prt compile`. Its subs, globals and modules stay.
    pub fn run_image(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let image = Image::from_bytes(bytes).map_err(|error| Error::Refused(error.to_string()))?;
        if let Some(group) = (image.groups() - self.ip.group_set()).groups().next() {
            return Err(Error::Refused(format!("the image needs the op group '{}'", group.name())));
        }
        if !image.assets.is_empty() {
            return Err(Error::Refused("the image carries files, which only a program of its own can find".into()));
        }
        self.attempt(|ip| ip.load_image(image).and_then(|code| ip.run_program(code)))
    }

    /// Calls the sub called `name` in scalar context. Without a package, it is in `main`.
    pub fn call(&mut self, name: &str, args: &[Datum]) -> Result<Datum, Error> {
        Ok(self.call_for(Want::Scalar, name, args)?.pop().unwrap_or(Datum::Undef))
    }

    /// The same in list context.
    pub fn call_list(&mut self, name: &str, args: &[Datum]) -> Result<Vec<Datum>, Error> {
        self.call_for(Want::List, name, args)
    }

    fn call_for(&mut self, want: Want, name: &str, args: &[Datum]) -> Result<Vec<Datum>, Error> {
        self.attempt(|ip| {
            let Some(code) = ip.find_glob(name).and_then(|glob| glob.code()) else {
                die!(ip, "Undefined subroutine &{name} called\n")
            };
            let base = ip.height();
            ip.push_all(args.iter().map(Value::from));
            let result = ip.call_pushed(&code, base, want)?;
            let results = if want == Want::List { ip.pushed_since(base).to_vec() } else { vec![result] };
            ip.truncate(base);
            results.iter().map(|result| Datum::of(ip, result)).collect()
        })
    }

    /// Makes `function` the sub called `name`. An `Err` from it dies in Perl.
    pub fn define(&mut self, name: &str, function: impl Fn(&[Datum]) -> Result<Datum, String> + 'static) {
        static SUB: NativeSub = NativeSub::new("main::__ANON__", call_function);
        let code = Code::native(&SUB, Native::wrap::<Function>(Box::new(function)));
        let glob = self.ip.glob(name);
        // Only a warning that the program has made fatal could fail this, and no Perl is running.
        let _ = self.attempt(|ip| ip.assign_glob(&glob, &code.into_reference()));
    }

    /// Runs `job` on the interpreter itself, for what [`Datum`] cannot carry: references, objects and containers.
    pub fn attempt<T>(&mut self, job: impl FnOnce(&mut Interp) -> Res<T>) -> Result<T, Error> {
        let (mut job, mut result) = (Some(job), None);
        let outcome = self.ip.catch(&mut |ip| {
            result = job.take().map(|job| job(ip)).transpose()?;
            ip.poll()
        });
        let flushed = self.ip.catch(&mut |ip| ip.services.io.map_or(Ok(()), |io| (io.flush_all)(ip)));
        let outcome = outcome.and_then(|error| Ok(error.or(flushed?)));

        match (outcome, result) {
            (Ok(None), Some(result)) => Ok(result),
            (Ok(error), _) => Err(Error::Died(error.unwrap_or_default().describe().to_text().into())),
            (Err(unwind), _) => Err(Error::Exited(self.ip.conclude(Err(unwind)).unwrap_or_default())),
        }
    }
}

impl Drop for Perl {
    fn drop(&mut self) {
        self.ip.finish(Ok(()));
    }
}

fn call_function(ip: &mut Interp, args: Args) -> Res<Value> {
    let data = ip.take_args(args).iter().map(|arg| Datum::of(ip, arg)).collect::<Res<Vec<_>>>()?;
    match args.cache().get().as_native::<Function>().map(|function| function(&data)) {
        Some(Err(message)) => die!(ip, "{message}"),
        result => Ok(result.and_then(Result::ok).as_ref().map(Value::from).into()),
    }
}

/// How much of this thread's stack lies below the caller.
fn stack_left() -> usize {
    let (mut attributes, mut lowest, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are read only once the first call has filled them in, and are then released.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return 0;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    (&raw const size).addr().saturating_sub(lowest.addr())
}
