//! Writes a data structure as an expression. What it meets a second time, it calls by the path that first led there.

use super::{Style, joined, literal};
use crate::contents;
use alloc::vec::Vec;
use core::{fmt::Write, mem};
use hashbrown::HashMap;
use libprt::{Array, Glob, Hash, Interp, Res, Sigil, Str, Value, Want, die};

pub struct Seen {
    pub name: Str,
    /// Keeps the address from being used again.
    pub reference: Value,
}

pub struct Dumper {
    style: Style,
    pub seen: HashMap<usize, Seen>,
    out: Str,
    /// The assignments that `Purity` puts after the statement.
    fixes: Vec<Str>,
    /// How many spaces `Indent(2)` adds, so that what is nested lines up after its key.
    margin: usize,
}

impl Dumper {
    pub(super) fn new(style: Style) -> Self {
        Self { style, seen: HashMap::new(), out: Str::EMPTY, fixes: Vec::new(), margin: 0 }
    }

    pub fn remember(&mut self, reference: Value, name: Str) {
        if let Some(address) = reference.referent().map(|header| header.address()) {
            self.seen.insert(address, Seen { name, reference });
        }
    }

    pub fn statement(&mut self, ip: &mut Interp, value: &Value, name: &Str) -> Res<Str> {
        self.margin = if self.style.indent >= 2 && !self.style.terse { name.char_len() + 3 } else { 0 };
        self.value(ip, value, name, 0)?;
        let (expression, Style { pad, line_end, .. }) = (mem::take(&mut self.out), &self.style);
        if self.style.terse && self.fixes.is_empty() {
            return Ok(joined(pad.clone(), &[&expression, line_end]));
        }
        let end = joined(";".into(), &[line_end]);
        let mut statement = joined(pad.clone(), &[name, &" = ".into(), &expression, &end]);

        for fix in self.fixes.drain(..) {
            statement = joined(statement, &[pad, &fix, &end]);
        }
        Ok(statement)
    }

    fn write(&mut self, text: &str) {
        self.out.push_bytes(text.as_bytes());
    }

    fn new_line(&mut self, level: usize) {
        self.out.push_str(&self.style.line_end);
        self.out.push_str(&self.style.pad);
        match self.style.step.bytes() {
            b"  " => self.out.push_repeated(b' ', self.margin + 2 * level),
            _ => {
                self.out.push_repeated(b' ', self.margin);
                (0..level).for_each(|_| self.out.push_str(&self.style.step));
            }
        }
    }

    /// Writes what a variable or element holds. `stored` is a cell if something else may refer to that variable.
    fn value(&mut self, ip: &mut Interp, stored: &Value, name: &Str, level: usize) -> Res<()> {
        let value = ip.load(stored)?;
        if value.is_reference() {
            return self.reference(ip, &value, name, level);
        }
        let address = stored.header().map(|header| header.address());
        match address.and_then(|address| self.seen.get(&address)) {
            Some(seen) if seen.name != referrer_of(name) => {
                self.out = joined(mem::take(&mut self.out), &[&"${".into(), &seen.name, &"}".into()]);
                return Ok(());
            }
            None if stored.as_cell().is_some() && !self.style.deep_copy => {
                self.remember(stored.clone().into_reference(), joined("\\".into(), &[name]));
            }
            _ => {}
        }
        match value.as_glob() {
            Some(glob) => self.glob(ip, glob),
            None => {
                self.plain(&value);
                Ok(())
            }
        }
    }

    fn plain(&mut self, value: &Value) {
        let number = value.as_number().or_else(|| value.as_dual()?.number());
        if let Some(truth) = value.as_bool() {
            self.write(if truth { "!!1" } else { "!!0" });
        } else if value.is_undef() {
            self.write("undef");
        } else if let Some(version) = value.as_dual().and_then(|dual| dual.version_literal()) {
            self.out.push_str(version);
        } else {
            let text = value.describe();
            let is_integer =
                number.is_some_and(|number| !matches!(number, libprt::Number::Float(_)) && text == number.into());
            if (is_integer && text.len() <= 10) || (self.style.bare_digits && literal::is_small_integer(text.bytes())) {
                self.out.push_bytes(text.bytes());
            } else if is_integer {
                literal::single_quoted(&mut self.out, &text);
            } else {
                literal::string(&mut self.out, &text, &self.style);
            }
        }
    }

    fn glob(&mut self, ip: &mut Interp, glob: &Glob) -> Res<()> {
        let name = literal::glob(glob, &self.style);
        self.out.push_str(&name);
        for (sigil, slot) in [(Sigil::Scalar, "{SCALAR}"), (Sigil::Array, "{ARRAY}"), (Sigil::Hash, "{HASH}")] {
            let Some(variable) = glob.slot(sigil).filter(|_| self.style.purity) else { continue };
            if sigil == Sigil::Scalar && ip.load(&variable)?.is_undef() {
                continue;
            }
            let (at, margin) = (self.fixes.len(), self.margin);
            self.fixes.push(Str::EMPTY);
            let outer = mem::replace(&mut self.out, joined(name.clone(), &[&" = ".into()]));
            self.margin += if self.style.indent >= 2 { self.out.char_len() } else { 0 };
            self.reference(ip, &variable.into_reference(), &joined(name.clone(), &[&slot.into()]), 0)?;
            (self.fixes[at], self.margin) = (mem::replace(&mut self.out, outer), margin);
        }
        Ok(())
    }

    fn reference(&mut self, ip: &mut Interp, reference: &Value, name: &Str, level: usize) -> Res<()> {
        let Some((address, class)) = reference.referent().map(|header| (header.address(), header.class())) else {
            return Ok(());
        };
        ip.check_depth()?;
        if let Some(class) = class.filter(|_| !self.style.freezer.is_empty())
            && let Some(freezer) = ip.find_method(class, &self.style.freezer)?
            && let Some(error) = ip.catch(&mut |ip| ip.call(&freezer, core::slice::from_ref(reference)).map(drop))?
        {
            let error = ip.string(&error)?;
            ip.warn_with(joined("WARNING(Freezer method call failed): ".into(), &[&error]).into())?;
        }
        if let Some(earlier) = self.seen.get(&address).map(|seen| seen.name.clone()) {
            self.repeat(reference, name, &earlier, level);
            return Ok(());
        }
        let own_name = match name.bytes() {
            [b'@' | b'%', ..] => joined("\\".into(), &[name]),
            [b'*', ..] if reference.as_code().is_some() => joined("\\&".into(), &[&name.slice(1..name.len())]),
            _ => name.clone(),
        };
        self.remember(reference.clone(), own_name);

        if !self.style.purity && (1..=level as i64).contains(&self.style.max_depth) {
            let text = ip.string(reference)?;
            self.out = joined(mem::take(&mut self.out), &[&"'".into(), &text, &"'".into()]);
            return Ok(());
        } else if (1..=level as i64).contains(&self.style.max_recursion) {
            die!(ip, "Recursion limit of {} exceeded", self.style.max_recursion);
        }
        // The freezer may have blessed it anew.
        let class = reference.header().and_then(|header| header.class()).map(|class| class.name());
        match class.filter(|class| reference.as_pattern().is_none() || class.bytes() != b"Regexp") {
            Some(class) => self.object(ip, reference, class, name, level)?,
            None => self.referent(ip, reference, name, level)?,
        }
        if self.style.deep_copy {
            self.seen.remove(&address);
        }
        Ok(())
    }

    fn repeat(&mut self, reference: &Value, name: &Str, earlier: &Str, level: usize) {
        if self.style.purity && level > 0 {
            self.write(match reference.type_name() {
                Some("HASH") => "{}",
                Some("ARRAY") => "[]",
                _ => "do{my $o}",
            });
            self.fixes.push(joined(name.clone(), &[&" = ".into(), earlier]));
            return;
        }
        self.out.push_str(&match (name.bytes(), earlier.bytes()) {
            ([sigil @ (b'@' | b'%'), ..], [b'\\', same, ..]) if sigil == same => earlier.slice(1..earlier.len()),
            ([b'@' | b'%', ..], _) => joined(name.slice(0..1), &[&"{".into(), earlier, &"}".into()]),
            _ => earlier.clone(),
        });
    }

    fn object(&mut self, ip: &mut Interp, reference: &Value, class: &Str, name: &Str, level: usize) -> Res<()> {
        let margin = self.margin;
        self.out.push_str(&self.style.bless);
        self.write("( ");
        self.margin += if self.style.indent >= 2 { self.style.bless.len() + 2 } else { 0 };
        self.referent(ip, reference, name, level)?;
        self.margin = margin;
        self.write(", ");
        literal::single_quoted(&mut self.out, class);
        self.write(" )");
        if !self.style.toaster.is_empty() {
            let _ = write!(self.out, "->{}()", self.style.toaster);
        }
        Ok(())
    }

    fn referent(&mut self, ip: &mut Interp, reference: &Value, name: &Str, level: usize) -> Res<()> {
        if let Some(array) = reference.as_array() {
            self.array(ip, array, name, level)?;
        } else if let Some(hash) = reference.as_hash() {
            self.hash(ip, hash, name, level)?;
        } else if reference.as_code().is_some() {
            self.code(ip, reference, level)?;
        } else if let Some(split) = reference.as_pattern().and_then(|_| ip.glob("re::regexp_pattern").code()) {
            if let [source, modifiers] = &contents::call_for_list(ip, &split, core::slice::from_ref(reference))?[..] {
                literal::pattern(&mut self.out, &source.describe(), &modifiers.describe());
            }
        } else if reference.as_io().is_some() {
            warn(ip, "cannot handle ref type 15")?;
            self.write("do{\\(my $o = undef)}");
        } else {
            let is_glob = reference.type_name() == Some("GLOB");
            let needs_variable = !is_glob && reference.header().is_some_and(|header| header.class().is_some());
            self.write(if needs_variable { "do{\\(my $o = " } else { "\\" });
            let name = joined(if is_glob { "*{" } else { "${" }.into(), &[name, &"}".into()]);
            self.value(ip, &reference.clone().into_thing(), &name, level + 1)?;
            self.write(if needs_variable { ")}" } else { "" });
        }
        Ok(())
    }

    fn code(&mut self, ip: &mut Interp, reference: &Value, level: usize) -> Res<()> {
        if !self.style.deparse {
            self.write("sub { \"DUMMY\" }");
            if self.style.purity {
                warn(ip, "Encountered CODE ref, using dummy placeholder")?;
            }
            return Ok(());
        }
        let text = contents::call_named(ip, "Data::Dumper::_source_of", core::slice::from_ref(reference))?.describe();
        self.write("sub ");
        for code in text.chars() {
            if code == b'\n'.into() {
                self.new_line(level);
            } else {
                self.out.push_char(code);
            }
        }
        Ok(())
    }

    /// Opens a container, and gives the name to which its elements' subscripts are added.
    fn open(&mut self, name: &Str, sigil: u8, bracket: &str) -> Str {
        let bytes = name.bytes();
        if bytes.first() == Some(&sigil) {
            self.write("(");
            return joined("$".into(), &[&name.slice(1..name.len()), &bracket.into()]);
        }
        self.write(bracket);
        let is_slot = bytes.starts_with(b"*")
            && [&b"{SCALAR}"[..], b"{ARRAY}", b"{HASH}"].iter().any(|slot| bytes.ends_with(slot));
        let is_element = matches!(bytes, [.., b']' | b'}']) && !matches!(bytes, [_, b'{', ..] | [b'\\', _, b'{', ..]);
        joined(name.clone(), &[&if is_element && !is_slot { "" } else { "->" }.into(), &bracket.into()])
    }

    fn close(&mut self, name: &Str, len: usize, level: usize, bracket: &str) {
        if len > 0 {
            self.write(if self.style.trailing_comma { "," } else { "" });
            self.new_line(level);
        }
        self.write(if matches!(name.bytes(), [b'@' | b'%', ..]) { ")" } else { bracket });
    }

    fn array(&mut self, ip: &mut Interp, array: &Array, name: &Str, level: usize) -> Res<()> {
        let (prefix, len) = (self.open(name, b'@', "["), ip.array_len(array)?);
        for index in 0..len {
            self.write(if index > 0 { "," } else { "" });
            if self.style.indent >= 3 {
                self.new_line(level + 1);
                let _ = write!(self.out, "#{index}");
            }
            self.new_line(level + 1);
            let element = contents::element(ip, array, index)?;
            if element.header().is_some() {
                let name = joined(prefix.clone(), &[&Value::from(index).describe(), &"]".into()]);
                self.value(ip, &element, &name, level + 1)?;
            } else {
                self.plain(&element);
            }
        }
        self.close(name, len, level, "]");
        Ok(())
    }

    fn hash(&mut self, ip: &mut Interp, hash: &Hash, name: &Str, level: usize) -> Res<()> {
        let (prefix, entries, margin) = (self.open(name, b'%', "{"), self.entries(ip, hash)?, self.margin);
        for (index, (key, element)) in entries.iter().enumerate() {
            self.write(if index > 0 { "," } else { "" });
            self.new_line(level + 1);
            let mut quoted = Str::EMPTY;
            literal::key(&mut quoted, &ip.string(key)?, &self.style);
            self.out.push_str(&quoted);
            self.out.push_str(&self.style.pair);
            if element.header().is_some() {
                self.margin += if self.style.indent >= 2 { quoted.len() + 4 } else { 0 };
                self.value(ip, element, &joined(prefix.clone(), &[&quoted, &"}".into()]), level + 1)?;
                self.margin = margin;
            } else {
                self.plain(element);
            }
        }
        self.close(name, entries.len(), level, "}");
        Ok(())
    }

    fn entries(&mut self, ip: &mut Interp, hash: &Hash) -> Res<Vec<(Value, Value)>> {
        let Some(chooser) = self.style.sort_keys.as_code() else {
            let mut entries = contents::entries(ip, hash)?;
            if ip.is_true(&self.style.sort_keys)? {
                contents::sort_by_key(&mut entries);
            }
            return Ok(entries);
        };
        let base = ip.height();
        ip.push(hash.clone().into_reference());
        let Some(keys) = ip.call_pushed(chooser, base, Want::Scalar)?.as_array().cloned() else {
            warn(ip, "Sortkeys subroutine did not return ARRAYREF")?;
            return Ok(Vec::new());
        };
        ip.array_values(&keys)?.into_iter().map(|key| ip.hash_get(hash, &key).map(|value| (key, value))).collect()
    }
}

/// `NAME`, if `name` is `${NAME}` or `*{NAME}`.
fn referrer_of(name: &Str) -> Str {
    if matches!(name.bytes(), [_, b'{', .., b'}']) { name.slice(2..name.len() - 1) } else { Str::EMPTY }
}

/// Warns whether or not warnings are on.
fn warn(ip: &mut Interp, message: &str) -> Res<()> {
    let place = ip.place();
    ip.warn_with(joined(message.into(), &[&place]).into())
}
