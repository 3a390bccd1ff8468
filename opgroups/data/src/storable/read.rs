//! Reads a Storable image. No count in it is trusted: memory grows only as bytes arrive.

use super::{MAJOR, MAY_BLESS, MAY_TIE, MINOR, NATIVE_LAYOUT, cloning_flag, hook, item, key, setting};
use crate::contents;
use alloc::vec::Vec;
use libprt::{
    Array, Class, Code, Flags, Hash, Interp, Key, Op, OpSite, Scalar, Str, Unwind, Value, Want, bytecode::PatternFlags,
    value::Dual,
};

pub enum Stop {
    Truncated,
    Died(Unwind),
}

impl From<Unwind> for Stop {
    fn from(unwind: Unwind) -> Self {
        Self::Died(unwind)
    }
}

type Read<T> = Result<T, Stop>;

macro_rules! refuse {
    ($ip:expr, $($format:tt)*) => { return Err($ip.die(format_args!($($format)*)).into()) };
}

/// Where a numbered item is. A scalar becomes a cell only once something refers to it.
enum Place {
    Unfinished,
    Thing(Value),
    Element(Array, usize),
    Entry(Hash, Key),
}

pub struct Reader {
    input: Str,
    at: usize,
    more: Option<Code>,
    permits: i64,
    is_cloning: bool,
    pub in_network_order: bool,
    minor: u8,
    places: Vec<Place>,
    classes: Vec<&'static Class>,
    weak: Vec<Scalar>,
}

impl Reader {
    pub fn new(input: Str, more: Option<Code>, permits: i64, is_cloning: bool) -> Self {
        let (places, classes, weak) = Default::default();
        Self { input, at: 0, more, permits, is_cloning, in_network_order: false, minor: 0, places, classes, weak }
    }

    /// Gives the thing that the image holds.
    pub fn image(&mut self, ip: &mut Interp) -> Read<Value> {
        let [major, minor] = self.fixed(ip)?;
        (self.in_network_order, self.minor) = (major & 1 == 1, minor);
        let major = major >> 1;
        if major < MAJOR {
            refuse!(ip, "Storable binary image v{major} is older than the formats that prt reads (v{MAJOR})");
        } else if major > MAJOR || (minor > MINOR && !setting(ip, "Storable::accept_future_minor")?) {
            refuse!(ip, "Storable binary image v{major}.{minor} more recent than I am (v{MAJOR}.{MINOR})");
        }
        if !self.in_network_order {
            let len = NATIVE_LAYOUT.len() - usize::from(minor < 2);
            let fault = self.bytes(ip, len)?.iter().zip(NATIVE_LAYOUT).position(|(theirs, ours)| theirs != ours);
            if let Some(at) = fault {
                let what = ["Byte order", "Integer size", "Long integer size", "Pointer size", "Double size"]
                    [at.saturating_sub(8)];
                refuse!(ip, "{what} is not compatible");
            }
        }
        let root = self.thing(ip)?;
        self.weak.iter().for_each(|cell| cell.set_weak(true));
        Ok(root)
    }

    fn bytes(&mut self, ip: &mut Interp, len: usize) -> Read<&[u8]> {
        if let Some(more) = self.more.as_ref().filter(|_| len > 0) {
            (self.input, self.at) = (ip.call(more, &[len.into()])?.describe(), 0);
        }
        self.at += len;
        self.input.bytes().get(self.at - len..self.at).ok_or(Stop::Truncated)
    }

    fn fixed<const N: usize>(&mut self, ip: &mut Interp) -> Read<[u8; N]> {
        self.bytes(ip, N)?.try_into().or(Err(Stop::Truncated))
    }

    fn byte(&mut self, ip: &mut Interp) -> Read<u8> {
        self.fixed(ip).map(|[byte]| byte)
    }

    /// A count in one byte or, if `is_long`, in four.
    fn count(&mut self, ip: &mut Interp, is_long: bool) -> Read<usize> {
        Ok(match (is_long, self.in_network_order) {
            (false, _) => self.byte(ip)?.into(),
            (true, false) => u32::from_le_bytes(self.fixed(ip)?) as usize,
            (true, true) => u32::from_be_bytes(self.fixed(ip)?) as usize,
        })
    }

    fn text(&mut self, ip: &mut Interp, is_long: bool, is_utf8: bool) -> Read<Str> {
        let len = self.count(ip, is_long)?;
        Ok(Str::new(self.bytes(ip, len)?, is_utf8))
    }

    /// The thing with the number that comes next.
    fn earlier(&mut self, ip: &mut Interp) -> Read<Value> {
        let number = u32::from_be_bytes(self.fixed(ip)?) as usize;
        if number >= self.places.len() {
            refuse!(ip, "Object #{number} should have been retrieved already");
        }
        Ok(self.identify(number, Value::UNDEF))
    }

    /// The thing with this number. If it is a scalar that has no place yet, it starts with the value `unplaced`.
    fn identify(&mut self, number: usize, unplaced: Value) -> Value {
        let as_cell = |value: Option<Value>| match value.filter(|value| !value.is_absent()).unwrap_or_default() {
            cell if cell.as_cell().is_some() => cell,
            plain => Scalar::new(plain).into_thing(),
        };
        let thing = match &self.places[number] {
            Place::Thing(thing) => return thing.clone(),
            Place::Unfinished => as_cell(Some(unplaced)),
            Place::Element(array, index) => {
                let cell = as_cell(array.stored(*index));
                array.replace_stored(*index, cell.clone());
                cell
            }
            Place::Entry(hash, key) => {
                let cell = as_cell(hash.stored(key));
                hash.insert(key, cell.clone());
                cell
            }
        };
        self.places[number] = Place::Thing(thing.clone());
        thing
    }

    /// Reads an item that something refers to.
    fn thing(&mut self, ip: &mut Interp) -> Read<Value> {
        let number = self.places.len();
        let found = self.item(ip)?;
        Ok(if is_thing(&found) { found } else { self.identify(number, found) })
    }

    /// Reads an item that a container is to hold.
    fn element(&mut self, ip: &mut Interp) -> Read<Value> {
        let found = self.item(ip)?;
        if is_thing(&found) && found.as_cell().is_none() {
            refuse!(ip, "Storable binary image corrupt (an element is not a scalar)");
        }
        Ok(found)
    }

    /// Gives a thing, or the plain value of a scalar to which nothing refers so far.
    fn item(&mut self, ip: &mut Interp) -> Read<Value> {
        ip.check_depth()?;
        let (mut kind, mut class) = (self.byte(ip)?, None);
        if kind == item::BACK_REFERENCE {
            return self.earlier(ip);
        } else if let item::BLESS | item::BLESS_AGAIN = kind {
            let count = match self.count(ip, false)? {
                0x80.. => self.count(ip, true)?,
                count => count,
            };
            class = Some(self.class(ip, count, kind == item::BLESS_AGAIN)?);
            kind = self.byte(ip)?;
        }
        let number = self.places.len();
        self.places.push(Place::Unfinished);
        let found = self.content(ip, kind, number, class)?;
        if is_thing(&found) {
            self.places[number] = Place::Thing(found.clone());
        } else if class.is_none() && matches!(self.places[number], Place::Unfinished) {
            return Ok(found);
        }
        let thing = self.identify(number, Value::UNDEF);
        if let Some(cell) = thing.as_cell().filter(|_| !is_thing(&found)) {
            ip.set(cell, if found.is_absent() { Value::UNDEF } else { found })?;
        }
        self.bless(ip, &thing, class);
        Ok(thing)
    }

    fn class(&mut self, ip: &mut Interp, count: usize, is_known: bool) -> Read<&'static Class> {
        if is_known {
            let Some(class) = self.classes.get(count) else {
                refuse!(ip, "Class name #{count} should have been seen already")
            };
            return Ok(class);
        }
        let name = self.bytes(ip, count)?;
        let class = ip.class(&str::from_utf8(name).map_or_else(|_| Str::new(name, false), Str::from));
        self.classes.push(class);
        Ok(class)
    }

    fn bless(&self, ip: &mut Interp, thing: &Value, class: Option<&'static Class>) {
        class
            .filter(|_| self.permits & MAY_BLESS != 0)
            .inspect(|class| ip.bless(&thing.clone().into_reference(), class));
    }

    /// Makes an empty variable of a hook's `kind` the item with this number.
    fn start(&mut self, ip: &mut Interp, kind: u8, number: usize, class: Option<&'static Class>) -> Value {
        let thing = match kind {
            hook::ARRAY => Array::new().into_thing(),
            hook::HASH => Hash::new().into_thing(),
            _ => Scalar::new(Value::UNDEF).into_thing(),
        };
        self.places[number] = Place::Thing(thing.clone());
        self.bless(ip, &thing, class);
        thing
    }

    fn content(&mut self, ip: &mut Interp, kind: u8, number: usize, class: Option<&'static Class>) -> Read<Value> {
        Ok(match kind {
            item::UNDEF | item::UNDEF_ELEMENT => Value::UNDEF,
            item::HOLE => Value::ABSENT,
            item::TRUE | item::YES => Value::TRUE,
            item::FALSE | item::NO => Value::FALSE,
            item::BYTE => (i32::from(self.byte(ip)?) - 128).into(),
            item::NETWORK_INTEGER => i32::from_be_bytes(self.fixed(ip)?).into(),
            item::INTEGER => i64::from_le_bytes(self.fixed(ip)?).into(),
            item::DOUBLE => f64::from_le_bytes(self.fixed(ip)?).into(),
            item::BYTES | item::LONG_BYTES => self.text(ip, kind == item::LONG_BYTES, false)?.into(),
            item::TEXT | item::LONG_TEXT => self.text(ip, kind == item::LONG_TEXT, true)?.into(),
            item::VERSION | item::LONG_VERSION => {
                let (literal, kind) = (self.text(ip, kind == item::LONG_VERSION, false)?, self.byte(ip)?);
                let is_long = matches!(kind, item::LONG_BYTES | item::LONG_TEXT);
                Dual::version_string(self.text(ip, is_long, matches!(kind, item::TEXT | item::LONG_TEXT))?, literal)
            }
            item::REFERENCE | item::OVERLOADED_REFERENCE | item::WEAK_REFERENCE | item::WEAK_OVERLOADED_REFERENCE => {
                self.reference(ip, kind, number)?
            }
            item::ARRAY => {
                let thing = self.start(ip, hook::ARRAY, number, class);
                thing.as_array().map_or(Ok(()), |array| self.array(ip, array)).map(|()| thing.clone())?
            }
            item::HASH | item::FLAGGED_HASH => {
                let thing = self.start(ip, hook::HASH, number, class);
                thing
                    .as_hash()
                    .map_or(Ok(()), |hash| self.hash(ip, hash, kind == item::FLAGGED_HASH))
                    .map(|()| thing.clone())?
            }
            item::TIED_SCALAR | item::TIED_ARRAY | item::TIED_HASH => {
                let kind = [hook::ARRAY, hook::HASH, hook::SCALAR][usize::from(kind - item::TIED_ARRAY)];
                let thing = self.start(ip, kind, number, class);
                self.tie(ip, &thing).map(|()| thing)?
            }
            item::PATTERN => {
                let is_long = self.byte(ip)? & 1 == 1;
                let (source, modifiers) = (self.text(ip, is_long, false)?, self.text(ip, false, false)?);
                pattern(ip, source, modifiers.bytes())?.into_thing()
            }
            item::CODE => {
                let source = self.element(ip)?;
                let source = ip.string(&source)?.into();
                contents::call_named(ip, "Storable::_make_sub", &[source])?.into_thing()
            }
            item::HOOK => self.hooked(ip, number)?,
            _ if self.minor > MINOR => {
                let minor = self.minor;
                refuse!(
                    ip,
                    "Storable binary image v{MAJOR}.{minor} contains data of type {kind}. This Storable is v{MAJOR}.{MINOR}"
                )
            }
            _ => refuse!(
                ip,
                "Storable binary image v{MAJOR}.{} corrupt (current is v{MAJOR}.{MINOR}), data type {kind}",
                self.minor
            ),
        })
    }

    fn reference(&mut self, ip: &mut Interp, kind: u8, number: usize) -> Read<Value> {
        let target = self.thing(ip)?;
        if let item::OVERLOADED_REFERENCE | item::WEAK_OVERLOADED_REFERENCE = kind
            && let Some(class) = target.header().and_then(|header| header.class())
            && ip.find_method(class, &"((".into())?.is_none()
            && ip.find_method(class, &"()".into())?.is_none()
        {
            load(ip, class)?;
        }
        if let item::WEAK_REFERENCE | item::WEAK_OVERLOADED_REFERENCE = kind {
            let cell = self.identify(number, Value::UNDEF);
            self.weak.extend(cell.as_cell().cloned());
        }
        Ok(target.into_reference())
    }

    fn tie(&mut self, ip: &mut Interp, thing: &Value) -> Read<()> {
        if self.permits & MAY_TIE == 0 {
            refuse!(ip, "Tying is disabled.");
        }
        let object = self.element(ip)?;
        let object = ip.load(&object)?;
        Ok(contents::tie(ip, thing, object)?)
    }

    fn array(&mut self, ip: &mut Interp, array: &Array) -> Read<()> {
        for index in 0..self.count(ip, true)? {
            let (number, element) = (self.places.len(), self.element(ip)?);
            if !is_thing(&element) {
                self.places[number] = Place::Element(array.clone(), index);
            }
            array.push_stored(element);
        }
        Ok(())
    }

    fn hash(&mut self, ip: &mut Interp, hash: &Hash, is_flagged: bool) -> Read<()> {
        let is_restricted = is_flagged && self.byte(ip)? & 1 == 1;
        for _ in 0..self.count(ip, true)? {
            let (number, mut value) = (self.places.len(), self.element(ip)?);
            let flags = if is_flagged { self.byte(ip)? } else { 0 };
            let mut name = match flags & key::IS_ITEM {
                0 => self.text(ip, true, flags & key::UTF8 != 0)?,
                _ => self.element(ip)?.describe(),
            };
            if flags & key::WAS_UTF8 != 0 {
                name.upgrade();
            }
            let name = Key::from(name);
            if flags & key::PLACEHOLDER != 0 {
                hash.placeholders().insert(&name, Value::UNDEF);
                continue;
            } else if flags & key::LOCKED != 0 && is_restricted {
                value = if is_thing(&value) { value } else { self.identify(number, value) };
                value.header().inspect(|header| header.set_flag(Flags::READ_ONLY, true));
            } else if !is_thing(&value) {
                self.places[number] = Place::Entry(hash.clone(), name.clone());
            }
            hash.insert(&name, if value.is_absent() { Value::UNDEF } else { value });
        }
        hash.set_flag(Flags::READ_ONLY, is_restricted);
        Ok(())
    }

    fn hooked(&mut self, ip: &mut Interp, number: usize) -> Read<Value> {
        let mut flags = self.byte(ip)?;
        let is_tied = flags & 3 == hook::TIED;
        let kind = if is_tied { self.byte(ip)? } else { flags } & 3;
        let thing = self.start(ip, kind, number, None);
        while flags & hook::ITEM_FOLLOWS != 0 {
            self.thing(ip)?;
            flags = self.byte(ip)?;
        }
        let count = self.count(ip, flags & hook::LONG_CLASS != 0)?;
        let class = self.class(ip, count, flags & hook::KNOWN_CLASS != 0)?;
        let text = self.text(ip, flags & hook::LONG_TEXT != 0, false)?;
        let mut args = alloc::vec![thing.clone().into_reference(), cloning_flag(self.is_cloning), text.into()];
        for _ in 0..if flags & hook::HAS_LIST != 0 { self.count(ip, flags & hook::LONG_LIST != 0)? } else { 0 } {
            args.push(self.earlier(ip)?.into_reference());
        }
        if self.permits & MAY_BLESS != 0 {
            let name = class.name();
            let [attach, thaw] = ["STORABLE_attach", "STORABLE_thaw"].map(Str::from);
            if ip.find_method(class, &attach)?.is_none() && ip.find_method(class, &thaw)?.is_none() {
                load(ip, class)?;
            }
            if let Some(attach) = ip.find_method(class, &attach)?.filter(|_| args.len() == 3) {
                args[0] = name.clone().into();
                let object = ip.call(&attach, &args)?;
                match object.referent().and_then(|header| header.class()) {
                    Some(found) if ip.inherits(found, name)? => return Ok(object.into_thing()),
                    _ => refuse!(ip, "STORABLE_attach did not return a {name} object"),
                }
            }
            if ip.find_method(class, &thaw)?.is_none() {
                refuse!(ip, "No STORABLE_thaw defined for objects of class {name} (even after a \"require {name};\")");
            }
            self.bless(ip, &thing, Some(class));
            ip.call_method("STORABLE_thaw", &args, Want::Scalar)?;
        }
        if is_tied {
            self.tie(ip, &thing)?;
        }
        Ok(thing)
    }
}

fn is_thing(value: &Value) -> bool {
    value.header().is_some() && !value.is_reference()
}

fn pattern(ip: &mut Interp, mut source: Str, modifiers: &[u8]) -> Read<Value> {
    let mut flags = PatternFlags::empty();
    for letter in modifiers {
        flags |= match letter {
            b'm' => PatternFlags::MULTILINE,
            b's' => PatternFlags::DOT_ALL,
            b'i' => PatternFlags::IGNORE_CASE,
            b'x' if flags.contains(PatternFlags::EXTENDED) => PatternFlags::EXTENDED_MORE,
            b'x' => PatternFlags::EXTENDED,
            b'n' => PatternFlags::NO_CAPTURE,
            b'a' if flags.contains(PatternFlags::ASCII) => PatternFlags::ASCII_STRICT,
            b'a' => PatternFlags::ASCII,
            b'u' => PatternFlags::UNICODE,
            b'l' => PatternFlags::LOCALE,
            b'p' => PatternFlags::KEEP_COPY,
            _ => refuse!(ip, "regexp flags invalid"),
        };
    }
    // The format does not say whether the source is UTF-8, but such a pattern always has `/u`.
    source.set_utf8(
        flags.contains(PatternFlags::UNICODE) && !source.bytes().is_ascii() && str::from_utf8(source.bytes()).is_ok(),
    );
    let base = ip.height();
    ip.push(source.into());
    Ok(ip.call_op(Op::Qr, &OpSite { flags: flags.bits(), ..OpSite::default() }, base, Want::Scalar)?)
}

fn load(ip: &mut Interp, class: &Class) -> Read<()> {
    let name = class.name().to_text();
    if !name
        .split("::")
        .all(|word| !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
    {
        refuse!(ip, "Storable binary image corrupt (\"{name}\" is not the name of a module)");
    }
    ip.require(&[&name.replace("::", "/"), ".pm"].concat().as_str().into())?;
    Ok(())
}
