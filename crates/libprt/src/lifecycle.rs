//! A program from start to end: its arguments, its phases, and global destruction.

use crate::{Code, Flags, Glob, Interp, Res, Str, Value, Want, error::Pending, load, mailbox};
use alloc::vec::Vec;
use prt_bytecode::{GroupSet, Phase, image::Image};

/// The special blocks that are yet to run.
pub(crate) struct Schedule {
    /// `${^GLOBAL_PHASE}`
    pub phase: &'static str,
    /// In the order of their definitions.
    pub blocks: Vec<(Phase, Code)>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { phase: "START", blocks: Vec::new() }
    }
}

impl Interp {
    /// Sets `$0`, `@ARGV` and `%ENV`. Each of `environment` is `NAME=value`.
    pub fn set_invocation(&mut self, name: &[u8], args: &[&[u8]], environment: &[&[u8]]) {
        self.glob("0").scalar().content().set(name.into());
        self.glob("ARGV").array().elements().extend(args.iter().map(|&arg| arg.into()));
        let variables = self.glob("ENV").hash();
        variables.table().reserve(environment.len());
        for entry in environment {
            if let Some(equals) = entry.iter().position(|&byte| byte == b'=') {
                variables.insert(&Str::new(&entry[..equals], false).into(), entry[equals + 1..].into());
            }
        }
    }

    /// Has the ops of these absent groups die, catchably, as those left out on purpose do.
    pub fn exclude_groups(&mut self, groups: GroupSet) {
        self.excluded |= groups;
    }

    /// Replays the compilation of an image's program and gives its code. `require` then finds the image's modules.
    pub fn load_image(&mut self, image: Image) -> Res<Code> {
        self.exclude_groups(image.excluded.into_iter().collect());
        self.bundled = image.modules;
        load::replay(self, &image.program, true)
    }

    /// Runs the `CHECK` blocks, which is as far as `perl -c` goes.
    pub fn run_checks(&mut self) -> Res<()> {
        self.run_phase(Phase::Check)
    }

    /// Runs a compiled program: its `CHECK` and `INIT` blocks, and then its code.
    pub fn run_program(&mut self, code: Code) -> Res<()> {
        self.run_checks()?;
        self.run_phase(Phase::Init)?;
        self.schedule.phase = "RUN";
        crate::call::run_file(self, &code, crate::frame::FrameKind::Program, Want::Void).map(drop)
    }

    /// Ends the program without its `INIT` and `END` blocks, as `perl -c` does.
    pub fn stop_after_compiling(&mut self) -> crate::Unwind {
        self.schedule.blocks.clear();
        self.exit(0)
    }

    pub(crate) fn run_phase(&mut self, phase: Phase) -> Res<()> {
        if phase != Phase::UnitCheck {
            self.schedule.phase = phase.name();
        }
        loop {
            let mut due = self.schedule.blocks.iter().enumerate().filter(|(_, block)| block.0 == phase);
            let Some((at, _)) = (if phase == Phase::Init { due.next() } else { due.next_back() }) else {
                return Ok(());
            };
            let (_, code) = self.schedule.blocks.remove(at);
            if let Some(error) = self.catch(&mut |ip| ip.call_pushed(&code, ip.height(), Want::Void).map(drop))? {
                let mut message = self.string(&error)?;
                message.push_str(&format_args!("{} failed--call queue aborted.\n", phase.name()).into());
                return Err(self.unwind_for(Pending::Die(message.into())));
            }
        }
    }

    /// Ends the program after `outcome`: reports an uncaught error, runs the `END` blocks, destroys what objects are
    /// left and flushes output. Gives the exit status.
    pub fn finish(&mut self, outcome: Res<()>) -> u8 {
        let status = self.conclude(outcome).unwrap_or(0);
        let status_variable = self.glob("?").scalar();
        let _ = self.set(&status_variable, status.into());
        let mut outcome = self.poll();
        loop {
            if let Some(status) = self.conclude(outcome) {
                let _ = self.set(&status_variable, status.into());
            }
            // Blocks that were waiting for the end of compilation run even if it failed.
            let waiting: &[_] =
                if matches!(self.schedule.phase, "START" | "CHECK") { &[Phase::UnitCheck, Phase::Check] } else { &[] };
            outcome = waiting.iter().chain(&[Phase::End]).try_for_each(|&phase| self.run_phase(phase));
            if outcome.is_ok() {
                break;
            }
        }
        self.schedule.phase = "DESTRUCT";
        let outcome = self.destroy_survivors();
        let status =
            self.conclude(outcome).map_or_else(|| self.int(&status_variable.into_thing()).unwrap_or(255), i64::from);
        let flushed = self.services.io.is_none_or(|io| (io.finish)(self));
        if status as u8 == 0 && !flushed { 1 } else { status as u8 }
    }

    /// Reports an uncaught error, and gives the status that `outcome` calls for, if it ends the program.
    pub fn conclude(&mut self, outcome: Res<()>) -> Option<i32> {
        outcome.err()?;
        match core::mem::replace(&mut self.pending, Pending::Nothing) {
            Pending::Exit(status) => Some(status),
            Pending::Die(error) => {
                let (errno, child) = (self.errno, self.glob("?").scalar().stored().as_int().unwrap_or(0));
                let text = self.string(&error).unwrap_or_else(|_| error.describe());
                self.write_error(&text);
                [errno & 255, (child >> 8) as i32 & 255].into_iter().find(|&status| status != 0).or(Some(255))
            }
            _ => Some(255),
        }
    }

    /// Calls `DESTROY` on each object that is still reachable, owners before what they own.
    fn destroy_survivors(&mut self) -> Res<()> {
        self.temporaries.clear();
        self.poll()?;
        if !self.classes.clone().into_iter().any(|class| crate::class::has_destructor(self, class)) {
            return Ok(());
        }
        let mut unvisited = alloc::vec![self.main_stash.clone().into_thing()];
        while let Some(value) = unvisited.pop() {
            let Some(header) = value.header().filter(|header| !header.has(Flags::SURVIVOR)) else { continue };
            header.set_flag(Flags::SURVIVOR, true);
            if header.class().is_some() && !header.has(Flags::DESTROYED) {
                mailbox::destroy(self, value.clone())?;
                header.set_flag(Flags::DESTROYED, true);
            }
            let first = unvisited.len();
            visit_parts(&value, &mut |part| unvisited.extend(part.header().map(|_| part.clone())));
            unvisited[first..].reverse();
        }
        self.poll()
    }
}

fn visit_parts(value: &Value, visit: &mut dyn FnMut(&Value)) {
    if let Some(cell) = value.as_either() {
        visit(crate::Scalar::stored(cell));
    } else if let Some(array) = value.as_array() {
        array.elements().as_slice().iter().for_each(&mut *visit);
    } else if let Some(hash) = value.as_hash() {
        hash.table().iter().for_each(|entry| visit(&entry.value));
    } else if let Some(crate::value::Implementation::Perl { captures, .. }) = value.as_code().map(Code::implementation)
    {
        captures.iter().for_each(&mut *visit);
    } else if let Some(glob) = value.as_glob() {
        crate::Sigil::ALL[..4].iter().filter_map(|&sigil| Glob::slot(glob, sigil)).for_each(|slot| visit(&slot));
    }
    crate::tie::tied_object(&value.clone().into_thing()).inspect(|object| visit(object));
}
