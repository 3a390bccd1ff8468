//! A [`World`] that runs no code: it logs what it is told, and understands a few `use` lines by their shape.

use prt_bytecode::{Constant, Features, Group, HintBits, Hints, Op, Phase, Sigil};
use prt_syntax::tree::{ContextId, Expr, GlobId, Method, StatementKind, Sub};
use prt_syntax::{Error, Source, SourceKind, SubInfo, World, parse, print};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
struct Mock {
    hints: Hints,
    outer_hints: Vec<Hints>,
    package: String,
    packages: HashSet<String>,
    globs: Vec<String>,
    subs: HashMap<String, SubInfo>,
    imported: HashSet<(String, Sigil)>,
    log: String,
}

/// What the world was told while `text` was parsed as the program `t.pl`, and then the tree or the error.
pub fn transcript(text: &[u8]) -> String {
    let mut world = Mock::default();
    let source = Source { text, is_utf8: false, file: b"t.pl", package: "main", kind: SourceKind::Program, outer: &[] };
    let outcome = match parse(&source, &mut world) {
        Ok(file) => world.dump(&file),
        Err(Error::Message(message)) => String::from_utf8_lossy(&message).into(),
        Err(Error::Aborted) => panic!("the mock never aborts"),
    };
    assert!(world.outer_hints.is_empty(), "a scope was left open");
    (world.log + &outcome).trim_end().into()
}

fn strings(exprs: &[Expr]) -> Vec<String> {
    let of_one = |expr: &Expr| match expr {
        Expr::Const(Constant::Str(text)) => vec![String::from_utf8_lossy(&text.bytes).into()],
        Expr::List(items) => strings(items),
        _ => Vec::new(),
    };
    exprs.iter().flat_map(of_one).collect()
}

impl Mock {
    fn dump(&self, sub: &Sub) -> String {
        print::dump(sub, &|glob| self.globs[glob.0 as usize].replacen("main::", "::", 1))
    }

    fn note(&mut self, line: &str) {
        self.log.extend([line, "\n"]);
    }

    /// Acts out one step of a `use`, and says whether it was a pragma's.
    fn act(&mut self, step: &Expr) -> bool {
        match step {
            Expr::Builtin(Op::UseVersion, args) => {
                let [Expr::Const(Constant::VString { value, .. }), _] = &args[..] else { return false };
                self.hints.features = Features::bundle(value.bytes.get(1).copied().unwrap_or(0));
                true
            }
            Expr::MethodCall { invocant, method: Method::Named(method), args } => {
                let module = strings(std::slice::from_ref(invocant)).concat();
                self.import(&module, method == "import", &strings(args))
            }
            _ => false,
        }
    }

    fn import(&mut self, module: &str, on: bool, args: &[String]) -> bool {
        match module {
            "strict" => self.hints.bits.set(HintBits::STRICT_VARS | HintBits::STRICT_SUBS, on),
            "utf8" => self.hints.bits.set(HintBits::UTF8, on),
            "feature" => {
                self.hints.features.set(args.iter().filter_map(|name| Features::named(name.as_bytes())).collect(), on)
            }
            "constant" | "subs" | "vars" => args.iter().for_each(|name| self.import_name(name, module == "constant")),
            _ => return false,
        }
        true
    }

    fn import_name(&mut self, name: &str, is_constant: bool) {
        let sigil = Sigil::ALL.into_iter().find(|sigil| name.starts_with(sigil.symbol())).unwrap_or(Sigil::Code);
        let name = name.trim_start_matches(sigil.symbol());
        let name = if name.contains("::") { name.into() } else { format!("{}::{name}", self.package) };
        if sigil == Sigil::Code {
            self.subs.insert(name.clone(), SubInfo { prototype: is_constant.then(String::new), is_constant });
        }
        self.imported.insert((name, sigil));
    }
}

impl World for Mock {
    fn hints(&self) -> Hints {
        self.hints
    }

    fn enter_scope(&mut self) {
        self.outer_hints.push(self.hints);
    }

    fn leave_scope(&mut self) {
        self.hints = self.outer_hints.pop().expect("a scope is open");
    }

    fn context(&mut self, _file: &[u8], package: &str) -> ContextId {
        self.package = package.into();
        self.packages.insert(package.into());
        ContextId(0)
    }

    fn bind_glob(&mut self, name: &str, _sigil: Sigil) -> GlobId {
        let known = self.globs.iter().position(|glob| glob == name);
        GlobId(known.unwrap_or_else(|| {
            self.globs.push(name.into());
            self.globs.len() - 1
        }) as u32)
    }

    fn sub_info(&mut self, name: &str) -> Option<SubInfo> {
        self.subs.get(name).cloned()
    }

    fn is_imported(&mut self, name: &str, sigil: Sigil) -> bool {
        self.imported.contains(&(name.into(), sigil))
    }

    fn is_package(&mut self, name: &str) -> bool {
        self.packages.contains(name)
    }

    fn declare_sub(&mut self, name: &str, prototype: Option<&str>, _: prt_syntax::tree::Site) -> Result<(), Error> {
        self.subs.insert(name.into(), SubInfo { prototype: prototype.map(Into::into), is_constant: false });
        Ok(())
    }

    fn define_sub(&mut self, sub: Sub) -> Result<(), Error> {
        self.note(&format!("define {}", self.dump(&sub)));
        self.declare_sub(&sub.name, sub.prototype.as_deref())
    }

    fn define_format(&mut self, format: Sub) -> Result<(), Error> {
        self.note(&format!("format {}", self.dump(&format)));
        Ok(())
    }

    fn special_block(&mut self, phase: Phase, sub: Sub, end_line: u32) -> Result<(), Error> {
        let last = sub.body.statements.last().map(|statement| &statement.kind);
        if !matches!(last, Some(StatementKind::Expr(step)) if self.act(step)) {
            self.note(&format!("{} ending at {end_line} {}", phase.name(), self.dump(&sub)));
        }
        Ok(())
    }

    fn request_group(&mut self, group: Group, wanted: bool, line: u32) {
        self.note(&format!("group {} {wanted} at {line}", group.name()));
    }

    fn data_section(&mut self, name: &str, data: &[u8], _: u32) -> Result<(), Error> {
        self.note(&format!("data {name} of {} bytes", data.len()));
        Ok(())
    }

    fn warn(&mut self, category: &str, message: &[u8]) -> Result<(), Error> {
        self.note(&format!("warn {category}: {}", String::from_utf8_lossy(message).trim_end()));
        Ok(())
    }
}
