//! Writes a Storable image.

use super::{MAJOR, NATIVE_LAYOUT, WRITTEN_MINOR, cloning_flag, hook, item, key, setting};
use crate::contents;
use alloc::vec::Vec;
use hashbrown::HashMap;
use libprt::{Class, Code, Flags, Hash, Interp, Number, Res, Str, Value, die};

struct Writer {
    out: Vec<u8>,
    in_network_order: bool,
    is_cloning: bool,
    is_canonical: bool,
    next_number: u32,
    /// By address, the number of each thing that has been written, and the thing, so that the address stays its own.
    written: HashMap<usize, (u32, Value)>,
    classes: Vec<&'static Class>,
    /// The classes whose hook has declined.
    unhooked: Vec<&'static Class>,
}

pub fn image(ip: &mut Interp, root: &Value, in_network_order: bool, is_cloning: bool) -> Res<Vec<u8>> {
    let out = [
        &[MAJOR << 1 | u8::from(in_network_order), WRITTEN_MINOR][..],
        if in_network_order { &[] } else { NATIVE_LAYOUT },
    ]
    .concat();
    let is_canonical = setting(ip, "Storable::canonical")? && !is_cloning;
    let (written, classes, unhooked) = Default::default();
    let mut writer =
        Writer { out, in_network_order, is_cloning, is_canonical, next_number: 0, written, classes, unhooked };
    writer.item(ip, root)?;
    Ok(writer.out)
}

fn position_of(classes: &[&'static Class], class: &Class) -> Option<usize> {
    classes.iter().position(|&known| core::ptr::eq(known, class))
}

impl Writer {
    fn length(&mut self, ip: &mut Interp, length: usize) -> Res<()> {
        let Ok(length) = i32::try_from(length) else { die!(ip, "Cannot store an item of 2 GB or more") };
        self.out.extend(if self.in_network_order { length.to_be_bytes() } else { length.to_le_bytes() });
        Ok(())
    }

    /// A count in one byte or, if `is_long`, in four.
    fn count(&mut self, ip: &mut Interp, count: usize, is_long: bool) -> Res<()> {
        if is_long {
            return self.length(ip, count);
        }
        self.out.push(count as u8);
        Ok(())
    }

    fn counted(&mut self, ip: &mut Interp, bytes: &[u8], short: u8, long: u8) -> Res<()> {
        self.out.push(if bytes.len() > 255 { long } else { short });
        self.count(ip, bytes.len(), bytes.len() > 255)?;
        self.out.extend(bytes);
        Ok(())
    }

    /// Writes a variable or other thing, or the plain value of an element that is no cell.
    fn item(&mut self, ip: &mut Interp, thing: &Value) -> Res<()> {
        let header = thing.header().filter(|_| !thing.is_reference());
        if let Some((number, _)) = header.and_then(|header| self.written.get(&header.address())) {
            self.out.push(item::BACK_REFERENCE);
            self.out.extend(number.to_be_bytes());
            return Ok(());
        }
        self.next_number += 1;
        let Some(header) = header else { return self.scalar(ip, thing, false) };
        self.written.insert(header.address(), (self.next_number - 1, thing.clone()));
        ip.check_depth()?;
        if let Some(class) = header.class() {
            if position_of(&self.unhooked, class).is_none()
                && let Some(hook) = ip.find_method(class, &"STORABLE_freeze".into())?
                && self.hooked(ip, thing, class, &hook)?
            {
                return Ok(());
            }
            self.class(ip, class)?;
        }
        self.content(ip, thing)
    }

    fn class(&mut self, ip: &mut Interp, class: &'static Class) -> Res<()> {
        let known = position_of(&self.classes, class);
        let count = known.unwrap_or(class.name().len());
        self.out.push(if known.is_some() { item::BLESS_AGAIN } else { item::BLESS });
        self.out.extend((count > 127).then_some(0x80));
        self.count(ip, count, count > 127)?;
        if known.is_none() {
            self.out.extend(class.name().bytes());
            self.classes.push(class);
        }
        Ok(())
    }

    fn content(&mut self, ip: &mut Interp, thing: &Value) -> Res<()> {
        if let Some(object) = contents::tied_object(thing) {
            self.out.push([item::TIED_SCALAR, item::TIED_ARRAY, item::TIED_HASH][usize::from(kind_of(thing))]);
            self.item(ip, &object)
        } else if let Some(cell) = thing.as_cell() {
            let value = ip.get(cell)?;
            self.scalar(ip, &value, cell.is_weak())
        } else if let Some(array) = thing.as_array() {
            let len = ip.array_len(array)?;
            self.out.push(item::ARRAY);
            self.length(ip, len)?;
            (0..len)
                .try_for_each(|index| contents::element(ip, array, index).and_then(|element| self.item(ip, &element)))
        } else if let Some(hash) = thing.as_hash() {
            self.hash(ip, hash)
        } else if thing.as_pattern().is_some() {
            self.pattern(ip, thing)
        } else if thing.as_code().is_some() && setting(ip, "Storable::Deparse")? {
            let source = contents::call_named(ip, "Storable::_source_of", &[thing.clone().into_reference()])?;
            self.out.push(item::CODE);
            self.item(ip, &source)
        } else {
            self.unstorable(ip, thing)
        }
    }

    fn unstorable(&mut self, ip: &mut Interp, thing: &Value) -> Res<()> {
        let (kind, address) =
            (thing.type_name().unwrap_or_default(), thing.header().map_or(0, |header| header.address()));
        if !setting(ip, "Storable::forgive_me")? {
            die!(ip, "Can't store {kind} items");
        }
        let place = ip.place();
        ip.warn_with(Str::from(format_args!("Can't store item {kind}({address:#x}){place}")).into())?;
        self.text(ip, &format_args!("{kind}({address:#x}) unstorable").into())
    }

    fn text(&mut self, ip: &mut Interp, text: &Str) -> Res<()> {
        let (short, long) =
            if text.is_utf8() { (item::TEXT, item::LONG_TEXT) } else { (item::BYTES, item::LONG_BYTES) };
        self.counted(ip, text.bytes(), short, long)
    }

    fn scalar(&mut self, ip: &mut Interp, value: &Value, is_weak: bool) -> Res<()> {
        if let Some(text) = value.as_str() {
            return self.text(ip, text);
        } else if let Some(number) = value.as_number() {
            return self.number(ip, number);
        } else if let Some(header) = value.referent() {
            let overloads = |ip: &mut Interp, class| -> Res<bool> {
                Ok(ip.find_method(class, &"((".into())?.is_some() || ip.find_method(class, &"()".into())?.is_some())
            };
            self.out.push(match (is_weak, header.class().map_or(Ok(false), |class| overloads(ip, class))?) {
                (false, false) => item::REFERENCE,
                (false, true) => item::OVERLOADED_REFERENCE,
                (true, false) => item::WEAK_REFERENCE,
                (true, true) => item::WEAK_OVERLOADED_REFERENCE,
            });
            return self.item(ip, &value.clone().into_thing());
        } else if let Some(dual) = value.as_dual() {
            if let Some(literal) = dual.version_literal() {
                self.counted(ip, literal.bytes(), item::VERSION, item::LONG_VERSION)?;
            }
            return self.text(ip, dual.text());
        }
        self.out.push(match value.as_bool() {
            Some(truth) => [item::FALSE, item::TRUE][usize::from(truth)],
            None if value.is_absent() => item::HOLE,
            None if value.is_undef() => item::UNDEF,
            None => return self.unstorable(ip, value),
        });
        Ok(())
    }

    fn number(&mut self, ip: &mut Interp, number: Number) -> Res<()> {
        let whole = match number {
            Number::Int(whole) => Some(whole),
            Number::Float(float) => Some(float as i64).filter(|&whole| whole as f64 == float && whole != i64::MAX),
            Number::Uint(_) => return self.text(ip, &number.into()),
        };
        let mut put = |kind: u8, bytes: &[u8]| self.out.extend([kind].iter().chain(bytes));
        match (whole, self.in_network_order) {
            (Some(small @ -128..=127), _) => put(item::BYTE, &[(small + 128) as u8]),
            (Some(whole @ -0x8000_0000..=0x7FFF_FFFF), true) => {
                put(item::NETWORK_INTEGER, &(whole as i32).to_be_bytes())
            }
            (_, true) => return self.text(ip, &number.into()),
            (Some(whole), false) => put(item::INTEGER, &whole.to_le_bytes()),
            (None, false) => put(item::DOUBLE, &number.to_float().to_le_bytes()),
        }
        Ok(())
    }

    fn hash(&mut self, ip: &mut Interp, hash: &Hash) -> Res<()> {
        let (mut entries, is_restricted) = (contents::entries(ip, hash)?, hash.has(Flags::READ_ONLY));
        if is_restricted {
            let hidden = hash.placeholders().stored_entries().into_iter().map(|(key, _)| (key, Value::ABSENT));
            entries.extend(hidden.filter(|(key, _)| hash.stored(&key.describe().into()).is_none()));
        }
        if self.is_canonical {
            contents::sort_by_key(&mut entries);
        }
        let is_flagged = is_restricted || entries.iter().any(|(key, _)| key.as_str().is_some_and(Str::is_utf8));
        if is_flagged {
            self.out.extend([item::FLAGGED_HASH, is_restricted.into()]);
        } else {
            self.out.push(item::HASH);
        }
        self.length(ip, entries.len())?;
        for (name, value) in entries {
            self.item(ip, &value)?;
            let mut name = ip.string(&name)?;
            let was_utf8 = name.is_utf8() && name.downgrade();
            if is_flagged {
                let is_locked = is_restricted
                    && (value.is_absent() || value.as_cell().is_some_and(|cell| cell.has(Flags::READ_ONLY)));
                let facts = [
                    (name.is_utf8(), key::UTF8),
                    (was_utf8, key::WAS_UTF8),
                    (is_locked, key::LOCKED),
                    (value.is_absent(), key::PLACEHOLDER),
                ];
                self.out.push(facts.iter().filter(|fact| fact.0).map(|fact| fact.1).sum());
            }
            self.length(ip, name.len())?;
            self.out.extend(name.bytes());
        }
        Ok(())
    }

    fn pattern(&mut self, ip: &mut Interp, pattern: &Value) -> Res<()> {
        let Some(split) = ip.glob("re::regexp_pattern").code() else { return self.unstorable(ip, pattern) };
        let parts = contents::call_for_list(ip, &split, &[pattern.clone().into_reference()])?;
        let [source, modifiers] = [0, 1].map(|index| parts.get(index).map(Value::describe).unwrap_or_default());
        self.out.push(item::PATTERN);
        self.counted(ip, source.bytes(), 0, 1)?;
        self.out.push(modifiers.len() as u8);
        self.out.extend(modifiers.bytes());
        Ok(())
    }

    /// Writes the object as its class's `STORABLE_freeze` has it, unless that declines.
    fn hooked(&mut self, ip: &mut Interp, thing: &Value, class: &'static Class, freeze: &Code) -> Res<bool> {
        let (name, known) = (class.name(), position_of(&self.classes, class));
        let results =
            contents::call_for_list(ip, freeze, &[thing.clone().into_reference(), cloning_flag(self.is_cloning)])?;
        let Some((text, extras)) = results.split_first() else {
            if known.is_some() {
                die!(
                    ip,
                    "Too late to ignore hooks for {} class \"{name}\"",
                    if self.is_cloning { "cloning" } else { "storing" }
                );
            }
            self.unhooked.push(class);
            return Ok(false);
        };
        if !extras.is_empty() && ip.find_method(class, &"STORABLE_attach".into())?.is_some() {
            die!(ip, "Freeze cannot return references if {name} class is using STORABLE_attach");
        }
        let (text, tied_to) = (ip.string(text)?, contents::tied_object(thing));
        let kind = if tied_to.is_some() { hook::TIED } else { kind_of(thing) };
        self.out.push(item::HOOK);
        let mut tied_kind = tied_to.as_ref().map(|_| kind_of(thing) + 4);
        let mut numbers = Vec::new();
        for (index, extra) in extras.iter().enumerate() {
            let Some(header) = extra.referent() else {
                die!(ip, "Item #{} returned by STORABLE_freeze for {name} is not a reference", index + 1)
            };
            let earlier = self.written.get(&header.address()).map(|written| written.0);
            numbers.push(earlier.unwrap_or(self.next_number));
            if earlier.is_none() {
                self.out.extend([kind | hook::ITEM_FOLLOWS].into_iter().chain(tied_kind.take()));
                self.item(ip, &extra.clone().into_thing())?;
            }
        }
        let known = position_of(&self.classes, class);
        let class_count = known.unwrap_or(name.len());
        let facts = [
            (known.is_some(), hook::KNOWN_CLASS),
            (class_count > 255, hook::LONG_CLASS),
            (text.len() > 255, hook::LONG_TEXT),
            (numbers.len() > 255, hook::LONG_LIST),
            (!numbers.is_empty(), hook::HAS_LIST),
        ];
        let flags = kind + facts.iter().filter(|fact| fact.0).map(|fact| fact.1).sum::<u8>();
        self.out.extend([flags].into_iter().chain(tied_kind));
        self.count(ip, class_count, class_count > 255)?;
        if known.is_none() {
            self.out.extend(name.bytes());
            self.classes.push(class);
        }
        self.count(ip, text.len(), text.len() > 255)?;
        self.out.extend(text.bytes());
        if !numbers.is_empty() {
            self.count(ip, numbers.len(), numbers.len() > 255)?;
            self.out.extend(numbers.into_iter().flat_map(u32::to_be_bytes));
        }
        tied_to.map_or(Ok(()), |object| self.item(ip, &object)).map(|()| true)
    }
}

fn kind_of(thing: &Value) -> u8 {
    match thing.type_name() {
        Some("ARRAY") => hook::ARRAY,
        Some("HASH") => hook::HASH,
        _ => hook::SCALAR,
    }
}
