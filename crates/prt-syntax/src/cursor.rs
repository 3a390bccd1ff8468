//! A read position in source: white space, comments, POD, words and line numbers.
//!
//! There is no token stream, since what a character means depends on what the parser expects. Looking ahead is copying
//! the cursor.

use memchr::{memchr, memchr_iter};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    /// As much of the start of `text` as is valid UTF-8, so that a word in it needs no check of its own.
    checked: &'a str,
    pub pos: usize,
    pub file: &'a [u8],
    /// Bytes above 127 are characters in UTF-8.
    pub utf8: bool,
    /// `'` may stand for `::`.
    pub apostrophes: bool,
    pub gap: Gap,
    /// A position whose line is known. Lines are counted from it on demand.
    anchor: (usize, u32),
}

/// The here-document bodies that follow a line: after the newline at `newline`, source goes on at `resume`.
#[derive(Clone, Copy)]
pub struct Gap {
    pub newline: usize,
    pub resume: usize,
}

pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub const fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline(always)]
pub const fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

fn valid_start(text: &[u8]) -> &str {
    str::from_utf8(text).or_else(|error| str::from_utf8(&text[..error.valid_up_to()])).unwrap_or_default()
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], file: &'a [u8], line: u32) -> Self {
        let gap = Gap { newline: usize::MAX, resume: 0 };
        Self { text, checked: valid_start(text), pos: 0, file, utf8: false, apostrophes: true, gap, anchor: (0, line) }
    }

    /// Goes on in another version of the text.
    pub fn replace_text(&mut self, text: &'a [u8]) {
        (self.text, self.checked) = (text, valid_start(text));
    }

    /// The byte `offset` ahead, or 0 past the end.
    #[inline]
    pub fn at(&self, offset: usize) -> u8 {
        self.text.get(self.pos + offset).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.at(0)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.pos..).unwrap_or_default()
    }

    pub fn at_end(&self) -> bool {
        self.pos >= self.text.len()
    }

    #[inline(always)]
    pub fn looking_at(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    /// Steps over `text` if it stands right here.
    #[inline(always)]
    pub fn take(&mut self, text: &str) -> bool {
        let found = self.looking_at(text);
        if found {
            self.pos += text.len();
        }
        found
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.pos += length;
        &rest[..length]
    }

    /// Skips white space and comments, and shows the byte after them.
    #[inline]
    pub fn next(&mut self) -> u8 {
        let byte = self.peek();
        if byte > b'#' { byte } else { self.skip_space() }
    }

    /// Steps over `text` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, text: &str) -> bool {
        self.next();
        self.take(text)
    }

    /// Whether `text` comes next, without moving.
    #[inline(always)]
    pub fn followed_by(mut self, text: &str) -> bool {
        self.eat(text)
    }

    /// Like [`Self::next`], where a term or a statement may start, so that POD may too.
    #[inline(always)]
    pub fn next_term(&mut self) -> u8 {
        match self.next() {
            b'=' => self.skip_all_pod(),
            byte => byte,
        }
    }

    #[cold]
    fn skip_all_pod(&mut self) -> u8 {
        while self.next() == b'=' && self.at(1).is_ascii_alphabetic() && self.at_line_start() {
            self.skip_pod();
        }
        self.peek()
    }

    fn skip_space(&mut self) -> u8 {
        const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
        loop {
            // Indentation goes eight bytes at a time, and most gaps take no more than this.
            if let Some(&word) = self.rest().first_chunk() {
                let count = (u64::from_le_bytes(word) ^ SPACES).trailing_zeros() as usize / 8;
                self.pos += count;
                match word.get(count) {
                    Some(&byte) if byte > b'#' => return byte,
                    Some(_) => {}
                    None => continue,
                }
            }
            match self.peek() {
                b'\n' if self.pos == self.gap.newline => self.pos = self.gap.resume,
                b'#' => self.skip_comment(),
                byte if is_space(byte) => self.pos += 1,
                byte => return byte,
            }
        }
    }

    fn at_line_start(&self) -> bool {
        self.pos == 0 || self.text.get(self.pos - 1) == Some(&b'\n')
    }

    /// Where this line's newline is, or the end of the text.
    pub fn line_end(&self) -> usize {
        memchr(b'\n', self.rest()).map_or(self.text.len(), |offset| self.pos + offset)
    }

    fn skip_comment(&mut self) {
        let end = self.line_end();
        if self.at_line_start()
            && let Some((line, file)) = line_directive(&self.text[self.pos + 1..end])
        {
            self.anchor = ((end + 1).min(self.text.len()), line);
            self.file = file.unwrap_or(self.file);
        }
        self.pos = end;
    }

    #[cold]
    fn skip_pod(&mut self) {
        loop {
            self.pos += 1;
            self.pos = memchr(b'=', self.rest()).map_or(self.text.len(), |offset| self.pos + offset);
            if self.at_end() || (self.at_line_start() && self.looking_at("=cut") && !self.at(4).is_ascii_alphabetic()) {
                self.pos = self.line_end();
                return;
            }
        }
    }

    pub fn line(&mut self) -> u32 {
        self.line_at(self.pos)
    }

    pub fn line_at(&mut self, pos: usize) -> u32 {
        let pos = pos.min(self.text.len());
        let (known, line) = self.anchor;
        let newlines = |span: &[u8]| memchr_iter(b'\n', span).count() as u32;
        if pos < known {
            return line.saturating_sub(newlines(&self.text[pos..known]));
        }
        self.anchor = (pos, line.saturating_add(newlines(&self.text[known..pos])));
        self.anchor.1
    }

    /// The length of the character beyond ASCII that is `offset` ahead, if it `fits` in an identifier.
    #[cold]
    fn wide_letter(&self, offset: usize, fits: fn(char) -> bool) -> Option<usize> {
        let rest = self.rest().get(offset..).filter(|_| self.utf8)?;
        let letter = rest[..rest.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
        // Unicode allows these in identifiers, but perl wants `\w` too.
        let is_word =
            !matches!(u32::from(letter), 0xB7 | 0x387 | 0x1369..=0x1371 | 0x19DA | 0x2118 | 0x212E | 0x30FB | 0xFF65);
        (fits(letter) && is_word).then(|| letter.len_utf8())
    }

    /// Whether an identifier starts `offset` ahead.
    #[inline]
    pub fn word_starts(&self, offset: usize) -> bool {
        let byte = self.at(offset);
        is_word_start(byte) || (byte > 127 && self.wide_letter(offset, unicode_ident::is_xid_start).is_some())
    }

    #[inline]
    fn skip_word_characters(&mut self) {
        loop {
            self.take_while(is_word_byte);
            match (self.peek() > 127).then(|| self.wide_letter(0, unicode_ident::is_xid_continue)).flatten() {
                Some(length) => self.pos += length,
                None => return,
            }
        }
    }

    /// What was read since `start`, which the caller knows to be whole characters.
    #[inline]
    pub fn since(&self, start: usize) -> &'a str {
        self.checked
            .get(start..self.pos)
            .or_else(|| str::from_utf8(self.text.get(start..self.pos)?).ok())
            .unwrap_or_default()
    }

    /// Reads an identifier without a package. It is empty if none starts here.
    pub fn word(&mut self) -> &'a str {
        let start = self.pos;
        if self.word_starts(0) {
            self.skip_word_characters();
        }
        self.since(start)
    }

    /// Steps over the identifier `word` if it comes next.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.next();
        let found = self.looking_at(word) && !is_word_byte(self.at(word.len()));
        if found {
            self.pos += word.len();
        }
        found
    }

    /// Whether a name, which may have a package, starts here.
    pub fn name_starts(&self) -> bool {
        self.word_starts(0) || (self.looking_at("::") && self.word_starts(2))
    }

    /// Reads a name with its package, as written. It is empty if none starts here.
    pub fn name(&mut self) -> &'a str {
        let start = self.pos;
        if self.word_starts(0) {
            self.skip_word_characters();
        }
        loop {
            match self.peek() {
                b':' if self.at(1) == b':' && (self.at(2) != b'$' || self.pos == start) => self.pos += 2,
                b'\'' if self.apostrophes && self.word_starts(1) => self.pos += 1,
                _ => return self.since(start),
            }
            self.skip_word_characters();
        }
    }
}

/// The line and file of a `# line 7 "file"` comment, given the text after its `#`.
fn line_directive(comment: &[u8]) -> Option<(u32, Option<&[u8]>)> {
    let rest = comment.trim_ascii_start().strip_prefix(b"line")?;
    let rest = rest.first().is_some_and(|&byte| is_space(byte)).then(|| rest.trim_ascii())?;
    let (digits, file) = rest.split_at(rest.iter().position(|&byte| is_space(byte)).unwrap_or(rest.len()));
    let line = str::from_utf8(digits).ok()?.parse().ok()?;
    match file.trim_ascii_start() {
        [] | [b'"', b'"'] => Some((line, None)),
        [b'"', file @ .., b'"'] => Some((line, Some(file))),
        file => (!file.iter().any(|&byte| is_space(byte))).then_some((line, Some(file))),
    }
}
