//! Commands: deciding whether one needs the shell, finding its program, and starting it.

use alloc::{vec, vec::Vec};
use core::{ffi::c_char, mem::MaybeUninit, ptr};
use libprt::{Interp, Res, Str, Warning};
use prt_os::{CText, Errno, Fd, Os, OsInterp};

const SHELL: &[u8] = b"/bin/sh";

pub struct Command {
    program: CText,
    words: Vec<CText>,
    environment: Vec<CText>,
    search_path: Str,
    /// A trailing `2>&1` was all the shell syntax that it had.
    merges_errors: bool,
}

/// Starts the program at a path, given its argument and environment lists.
type Launcher<'a, T> = &'a dyn Fn(&CText, &[*mut c_char], &[*mut c_char]) -> Os<T>;

impl Command {
    /// What `system` makes of its arguments. A single word, with no separate `program`, is a command line.
    pub fn new(ip: &mut Interp, program: Option<Str>, words: &[Str]) -> Res<Self> {
        let (mut program, mut merges_errors) = (program.map(|program| CText::new(program.bytes())), false);
        let words: Vec<&[u8]> = match (&program, words) {
            (None, [line]) => {
                let line = line.bytes().trim_ascii();
                let simple = line.strip_suffix(b" 2>&1").unwrap_or(line);
                if needs_shell(simple) {
                    program = Some(CText::new(SHELL));
                    vec![b"sh", b"-c", line]
                } else {
                    merges_errors = simple.len() < line.len();
                    simple.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
                }
            }
            _ => words.iter().map(Str::bytes).collect(),
        };
        Ok(Self {
            program: program.unwrap_or_else(|| CText::new(words.first().copied().unwrap_or_default())),
            words: words.into_iter().map(CText::new).collect(),
            environment: environment(ip)?,
            search_path: ip.environment_variable("PATH")?.unwrap_or_else(|| "/bin:/usr/bin".into()),
            merges_errors,
        })
    }

    /// Tries each place where the program may be, as `execvp` does.
    fn launch<T>(&self, launcher: Launcher<T>) -> Os<T> {
        let pointers = |texts: &[CText]| -> Vec<_> {
            texts.iter().map(|text| text.as_ptr().cast_mut()).chain([ptr::null_mut()]).collect()
        };
        let environment = pointers(&self.environment);
        let attempt = |path: CText| match launcher(&path, &pointers(&self.words), &environment) {
            // A script without a `#!` line belongs to the shell.
            Err(Errno(libc::ENOEXEC)) => {
                let words = [&[CText::new(b"sh"), path], self.words.get(1..).unwrap_or_default()].concat();
                launcher(&CText::new(SHELL), &pointers(&words), &environment)
            }
            outcome => outcome,
        };
        let name = self.program.bytes();
        if name.is_empty() || name.contains(&b'/') {
            return attempt(self.program.clone());
        }
        let mut failure = Errno::NOT_FOUND;
        for directory in self.search_path.bytes().split(|&byte| byte == b':') {
            let path = CText::joined(&[if directory.is_empty() { b"." } else { directory }, b"/", name]);
            // Looking first saves starting a process for each directory.
            // SAFETY: the path is a C string.
            match prt_os::check(unsafe { libc::access(path.as_ptr(), libc::X_OK) }).and_then(|_| attempt(path)) {
                Err(Errno(libc::ENOENT | libc::ENOTDIR)) => {}
                Err(denied @ Errno(libc::EACCES)) => failure = denied,
                outcome => return outcome,
            }
        }
        Err(failure)
    }

    /// Starts it as a child, in which the descriptor of `redirection` has that number. Gives `None` after setting `$!`.
    pub fn spawn(&self, ip: &mut Interp, redirection: Option<(&Fd, i32)>) -> Res<Option<i32>> {
        let merge = self.merges_errors.then_some((libc::STDOUT_FILENO, libc::STDERR_FILENO));
        let copies = [redirection.map(|(fd, number)| (fd.number(), number)), merge];
        let started = self.launch(&|path, words, environment| {
            let (mut child, mut storage) = (0, MaybeUninit::uninit());
            let actions = storage.as_mut_ptr();
            // SAFETY: the actions are initialised first and destroyed last, and both lists end in a null.
            let error = unsafe {
                libc::posix_spawn_file_actions_init(actions);
                for (from, to) in copies.into_iter().flatten() {
                    libc::posix_spawn_file_actions_adddup2(actions, from, to);
                }
                let error = libc::posix_spawn(
                    &mut child,
                    path.as_ptr(),
                    actions,
                    ptr::null(),
                    words.as_ptr(),
                    environment.as_ptr(),
                );
                libc::posix_spawn_file_actions_destroy(actions);
                error
            };
            if error == 0 { Ok(child) } else { Err(Errno(error)) }
        });
        self.report(ip, started)
    }

    /// Replaces this process, and returns only after setting `$!`.
    pub fn exec(&self, ip: &mut Interp) -> Res<()> {
        let failed: Os<()> = self.launch(&|path, words, environment| {
            // SAFETY: the path is a C string, and both lists end in a null.
            unsafe {
                if self.merges_errors {
                    libc::dup2(libc::STDOUT_FILENO, libc::STDERR_FILENO);
                }
                libc::execve(path.as_ptr(), words.as_ptr().cast(), environment.as_ptr().cast());
            }
            Err(Errno::last())
        });
        self.report(ip, failed).map(drop)
    }

    fn report<T>(&self, ip: &mut Interp, outcome: Os<T>) -> Res<Option<T>> {
        if let Err(errno) = outcome {
            ip.warn(Warning::Exec, format_args!("Can't exec \"{}\": {errno}", Str::new(self.program.bytes(), false)))?;
        }
        Ok(ip.settle(outcome))
    }
}

fn needs_shell(line: &[u8]) -> bool {
    let first = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    line.iter().any(|byte| b"$&*(){}[]'\";\\|?<>~`\n".contains(byte))
        || first.contains(&b'=')
        || matches!(first, b"." | b"exec")
}

fn environment(ip: &mut Interp) -> Res<Vec<CText>> {
    let (variables, mut entries) = (ip.glob("ENV").hash(), Vec::new());
    for name in ip.hash_keys(&variables)? {
        let value = ip.hash_get(&variables, &name)?;
        let mut value = if value.is_undef() { Str::EMPTY } else { ip.string(&value)? };
        let mut name = name.describe();
        name.downgrade();
        value.downgrade();
        entries.push(CText::joined(&[name.bytes(), b"=", value.bytes()]));
    }
    Ok(entries)
}
