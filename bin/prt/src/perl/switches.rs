//! Parses perl's switches, from the command line, `PERL5OPT` and the `#!` line (perlrun, "Command Switches").
//!
//! Most become Perl code that goes before the program, so that an image records them like any other code.

use std::{fmt, io};

/// Why a program cannot be started.
#[derive(Debug)]
pub struct Refusal {
    message: String,
    pub status: u8,
}

impl Refusal {
    /// As with `die`, the error's number is the status.
    pub fn from_os(what: String, error: &io::Error) -> Self {
        let errno = error.raw_os_error().unwrap_or(255);
        Self { message: format!("{what}: {}", prt_os::Errno(errno)), status: errno as u8 }
    }

    /// Blames the `#!` line of the script at `path`.
    pub fn on_first_line(self, path: &[u8]) -> Self {
        let message = self.message.strip_suffix('.').unwrap_or(&self.message);
        Self { message: format!("{message} at {} line 1.", String::from_utf8_lossy(path)), ..self }
    }
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(message: T) -> Self {
        Self { message: message.into(), status: 255 }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    CommandLine,
    Environment,
    FirstLine,
}

#[derive(Default)]
pub struct Switches {
    /// The lines that `-e` and `-E` gave.
    pub code: Option<Vec<u8>>,
    pub folders: Vec<Vec<u8>>,
    pub only_checks: bool,
    pub shows_version: bool,
    /// `-V`, with the names after it.
    pub shows_configuration: Option<Vec<u8>>,
    pub shows_help: bool,
    /// `-x`, with the folder to change to.
    pub skips_to_first_line: Option<Vec<u8>>,
    /// `-S`
    pub searches_path: bool,
    /// `-i`
    pub edits_in_place: bool,
    /// `-W` or `-X`
    pub forced_warnings: Option<bool>,
    /// `-C`
    unicode: Option<u32>,
    /// Statements for a `BEGIN` block, in the order of their switches.
    settings: String,
    /// `use` and `no` statements.
    imports: Vec<u8>,
    has_features: bool,
    loops: bool,
    prints: bool,
    chomps: bool,
    /// The arguments of `split`, if lines are split.
    split: Option<Vec<u8>>,
}

/// `-s`: takes `-name` and `-name=value` from the front of `@ARGV`.
const TAKE_OPTIONS: &str = r#"while (@ARGV && $ARGV[0] =~ /^-./s) { my $option = shift @ARGV; last if $option eq '--';
    my ($name, $value) = split /=/, substr($option, 1), 2; ${"main::$name"} = $value // 1 }"#;

/// `-C`: each letter, its bits, and what a single bit does.
const UNICODE_OPTIONS: [(u8, u32, &str); 9] = [
    (b'I', 1, "binmode STDIN, ':utf8';"),
    (b'O', 2, "binmode STDOUT, ':utf8';"),
    (b'E', 4, "binmode STDERR, ':utf8';"),
    (b'S', 7, ""),
    (b'i', 8, "require 'open.pm'; 'open'->import(IN => ':utf8');"),
    (b'o', 16, "require 'open.pm'; 'open'->import(OUT => ':utf8');"),
    (b'D', 24, ""),
    (b'A', 32, "utf8::decode($_) for @ARGV;"),
    (b'L', IN_UTF8_LOCALE, ""),
];
const IN_UTF8_LOCALE: u32 = 64;

impl Switches {
    /// Reads the switches at the front of `args`, and gives the arguments after them.
    pub fn read_arguments<'a>(&mut self, mut args: &'a [&'a [u8]]) -> Result<&'a [&'a [u8]], Refusal> {
        while let [word @ [b'-', _, ..], rest @ ..] = args {
            args = rest;
            if word == b"--" {
                break;
            }
            self.read_cluster(&word[1..], &mut args, Origin::CommandLine)?;
        }
        Ok(args)
    }

    /// Reads `PERL5OPT` and `PERL_UNICODE`.
    pub fn read_environment(&mut self, options: &[u8], unicode: Option<&[u8]>) -> Result<(), Refusal> {
        if let Some(letters) = unicode.filter(|_| self.unicode.is_none()) {
            self.unicode = Some(unicode_bits(letters)?);
        }
        let mut words = options.split(u8::is_ascii_whitespace).map(|word| word.strip_prefix(b"-").unwrap_or(word));
        words.try_for_each(|word| self.read_cluster(word, &mut &[][..], Origin::Environment))
    }

    /// Reads what follows the interpreter's name on a `#!` line.
    pub fn read_first_line(&mut self, rest: &[u8]) -> Result<(), Refusal> {
        rest.trim_ascii()
            .strip_prefix(b"-")
            .map_or(Ok(()), |cluster| self.read_cluster(cluster, &mut &[][..], Origin::FirstLine))
    }

    fn read_cluster(&mut self, mut rest: &[u8], args: &mut &[&[u8]], origin: Origin) -> Result<(), Refusal> {
        while let Some(&letter) = rest.split_off_first() {
            let name = char::from(letter);
            match (letter, origin) {
                (b'T' | b't', _) => {
                    return Err(format!("prt has no taint checks, so it refuses to run with -{name}").into());
                }
                (_, Origin::Environment) if !b"CDIMUWdmw".contains(&letter) => {
                    return Err(format!("Illegal switch in PERL5OPT: -{name}").into());
                }
                (b'M' | b'm', Origin::FirstLine) => {
                    return Err(format!("Too late for \"-{name}{}\" option.", String::from_utf8_lossy(rest)).into());
                }
                (b'C', Origin::FirstLine) => {
                    let letters = word(&mut rest);
                    if unicode_bits(letters)? != self.unicode.unwrap_or(0) {
                        return Err(format!("Too late for \"-C{}\" option.", String::from_utf8_lossy(letters)).into());
                    }
                }
                (b'e' | b'E' | b'f' | b'x' | b'S' | b'V', Origin::FirstLine) => {
                    return Err(format!("Can't emulate -{name} on #! line.").into());
                }
                // Editors put `-*- perl -*-` there.
                (b'*' | b'-', Origin::FirstLine) => break,
                // The kernel passes all the switches of a `#!` line as one word.
                (b' ' | b'\t' | b'\r', _) => rest = rest.trim_ascii_start().strip_prefix(b"-").unwrap_or_default(),
                (b'e' | b'E', _) => {
                    let line = argument(&mut rest, args).ok_or_else(|| format!("No code specified for -{name}."))?;
                    self.code.get_or_insert_default().extend([line, b"\n"].concat());
                    self.has_features |= letter == b'E';
                }
                (b'I', Origin::FirstLine) => {
                    rest = rest.trim_ascii_start();
                    self.settings += &format!("unshift @INC, {};", quoted(word(&mut rest)));
                }
                (b'I', _) => {
                    self.folders.push(argument(&mut rest, args).ok_or("No directory specified for -I")?.into())
                }
                (b'M' | b'm', _) => self.import(name, argument(&mut rest, args).unwrap_or_default())?,
                _ => self.read_simple(name, &mut rest)?,
            }
        }
        Ok(())
    }

    /// A switch that means the same wherever it stands.
    fn read_simple(&mut self, name: char, rest: &mut &[u8]) -> Result<(), Refusal> {
        match name {
            'c' => self.only_checks = true,
            'v' => self.shows_version = true,
            'h' | '?' => self.shows_help = true,
            'V' => {
                self.shows_configuration = Some(rest.strip_prefix(b":").map_or(vec![], |names| {
                    *rest = b"";
                    names.into()
                }))
            }
            'x' => self.skips_to_first_line = Some(std::mem::take(rest).into()),
            'S' => self.searches_path = true,
            'W' => {
                self.forced_warnings = Some(true);
                self.settings += "$^W = 1;";
            }
            'X' => self.forced_warnings = Some(false),
            // All that it allows is allowed anyway.
            'U' => {}
            // There is no sitecustomize.pl to skip.
            'f' => {}
            'w' => self.settings += "$^W = 1;",
            's' => self.settings += &TAKE_OPTIONS.replace('\n', ""),
            'i' => {
                self.edits_in_place = true;
                self.settings += &format!("$^I = {};", quoted(word(rest)));
            }
            'g' => self.settings += "undef $/;",
            '0' => self.settings += &format!("$/ = {};", record_separator(rest)),
            'l' => {
                self.chomps = true;
                let most = if rest.starts_with(b"0") { 4 } else { 3 };
                let ending = number(rest, 8, most).map(|code| quoted(&[code as u8]));
                self.settings +=
                    &format!("$\\ = {};", ending.as_deref().unwrap_or(r#"defined $/ && $/ eq '' ? "\n\n" : $/"#));
            }
            'n' => self.loops = true,
            'p' => (self.loops, self.prints) = (true, true),
            'a' => (self.loops, self.split) = (true, self.split.take().or(Some(b"' '".into()))),
            'F' => {
                let pattern = word(rest);
                let is_quoted = matches!(pattern, [open @ (b'/' | b'\'' | b'"'), inner @ ..] if inner.contains(open));
                (self.loops, self.split) =
                    (true, Some(if is_quoted { pattern.into() } else { quoted(pattern).into() }));
            }
            'C' => self.unicode = Some(unicode_bits(word(rest))?),
            'd' | 'D' | 'u' => {
                return Err(format!(
                    "prt has neither a debugger nor core dumps, so it does not support the switch -{name}{}",
                    String::from_utf8_lossy(word(rest))
                )
                .into());
            }
            _ => {
                return Err(format!(
                    "Unrecognized switch: -{name}{}  (-h will show valid options).",
                    String::from_utf8_lossy(rest)
                )
                .into());
            }
        }
        Ok(())
    }

    /// `-M` and `-m`
    fn import(&mut self, name: char, request: &[u8]) -> Result<(), Refusal> {
        if request.is_empty() {
            return Err(format!("Missing argument to -{name}.").into());
        }
        let (verb, request) = request.strip_prefix(b"-").map_or((&b"use "[..], request), |request| (b"no ", request));
        let len = request.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte)).count();
        let (module, rest) = request.split_at(len);
        let list = match (rest, name) {
            _ if module.is_empty() => return Err(format!("Module name required with -{name} option.").into()),
            _ if module.chunk_by(|a, b| a == b).any(|run| run[0] == b':' && run.len() % 2 == 1) => {
                let module = String::from_utf8_lossy(module);
                return Err(format!("Invalid module name {module} with -{name} option: contains single ':'.").into());
            }
            ([b'=', items @ ..], _) => {
                let mut items: Vec<_> = items.split(|&byte| byte == b',').collect();
                // As `split` would, which perl uses here.
                while items.pop_if(|item| item.is_empty()).is_some() {}
                format!(" @{{[{}]}}", items.into_iter().map(quoted).collect::<Vec<_>>().join(",")).into_bytes()
            }
            ([], 'm') => b" ()".into(),
            ([first, ..], 'm') => return Err(format!("Can't use '{}' after -mname.", char::from(*first)).into()),
            _ => rest.into(),
        };
        self.imports.extend([verb, module, &list, b";"].concat());
        Ok(())
    }

    pub fn changes_source(&self) -> bool {
        !self.prologue().is_empty()
    }

    /// The code that goes before the program's.
    pub fn prologue(&self) -> Vec<u8> {
        let settings = self.unicode.map(unicode_settings).unwrap_or_default() + &self.settings;
        let mut code = if settings.is_empty() { Vec::new() } else { format!("BEGIN {{ {settings} }}").into() };
        code.extend(&self.imports);
        if self.has_features {
            code.extend(b"use feature ':5.44'; use builtin ':5.44';");
        }
        if self.loops {
            code.extend(b"\n#line 1\nLINE: while (<>) {");
            if self.chomps {
                code.extend(b"chomp;");
            }
            code.extend(self.split.iter().flat_map(|pattern| [b"our @F = split(", pattern.as_slice(), b");"].concat()));
        }
        code
    }

    /// The code that goes after it.
    pub fn epilogue(&self) -> &'static [u8] {
        match (self.loops, self.prints) {
            (false, _) => b"",
            (true, false) => b";}",
            (true, true) => br#";} continue { print or die "-p destination: $!\n" }"#,
        }
    }
}

/// The rest of the cluster, or else the next argument.
fn argument<'a, 'b: 'a, 'c: 'a>(rest: &mut &'b [u8], args: &mut &[&'c [u8]]) -> Option<&'a [u8]> {
    if rest.is_empty() { args.split_off_first().copied() } else { Some(std::mem::take(rest)) }
}

/// Takes everything up to the next space.
fn word<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    rest.split_off(..rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count()).unwrap_or_default()
}

/// Takes up to `most` digits.
fn number(rest: &mut &[u8], radix: u32, most: usize) -> Option<u32> {
    let count = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    u32::from_str_radix(str::from_utf8(rest.split_off(..count)?).ok()?, radix).ok()
}

/// Takes what follows `-0`, and gives the value that it means for `$/`.
fn record_separator(rest: &mut &[u8]) -> String {
    if let [b'x' | b'X', digits @ ..] = *rest
        && digits.first().is_some_and(u8::is_ascii_hexdigit)
    {
        *rest = digits;
        return format!("\"\\x{{{:x}}}\"", number(rest, 16, 8).unwrap_or(0));
    }
    match number(rest, 8, 3).map(u8::try_from) {
        None => quoted(b"\0"),
        Some(Ok(0)) => quoted(b""),
        Some(Ok(byte)) => quoted(&[byte]),
        Some(Err(_)) => "undef".into(),
    }
}

/// What follows `-C`: letters, their sum, or nothing for `SDL`.
fn unicode_bits(options: &[u8]) -> Result<u32, Refusal> {
    if matches!(options, [b'0', _, ..]) {
        return Err(format!("Invalid number '{}' for -C option.", String::from_utf8_lossy(options)).into());
    }
    let mut letters = if options.is_empty() { b"SDL" } else { options };
    let mut bits = number(&mut letters, 10, 3).unwrap_or(0);
    for &letter in letters {
        let known = UNICODE_OPTIONS.iter().find(|option| option.0 == letter);
        bits |= known.ok_or_else(|| format!("Unknown Unicode option letter '{}'.", char::from(letter)))?.1;
    }
    Ok(bits)
}

fn unicode_settings(bits: u32) -> String {
    let statements: String =
        UNICODE_OPTIONS.iter().filter(|option| bits & option.1 != 0).map(|option| option.2).collect();
    let condition = if bits & IN_UTF8_LOCALE == 0 { "1" } else { "${^UTF8LOCALE}" };
    format!("${{^UNICODE}} = {bits}; if ({condition}) {{ {statements} }}")
}

/// A Perl literal of exactly these bytes.
fn quoted(bytes: &[u8]) -> String {
    let escaped =
        |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\x{byte:02x}") };
    format!("\"{}\"", bytes.iter().map(escaped).collect::<String>())
}

/// The program that `-V` runs, for all of the configuration or for those `names`.
pub fn configuration_program(names: &[u8]) -> String {
    if !names.is_empty() {
        return format!("use Config; Config::config_vars(split ' ', {})", quoted(names));
    }
    r#"use Config; print Config::myconfig(), "  Compile-time options:\n",
        map("    $_\n", Config::bincompat_options(), Config::non_bincompat_options()), "  \@INC:\n", map "    $_\n", @INC"#.into()
}
