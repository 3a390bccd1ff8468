//! Cuts NQP source into tokens.

use crate::{Checked, fail};
use alloc::{string::String, vec::Vec};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// With its sigil, and for an attribute, the dot after that.
    Variable(&'a str),
    Int(i64),
    Num(f64),
    Str(String),
    Symbol(&'static str),
    End,
}

pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub at: usize,
    /// No space stands before it.
    pub is_attached: bool,
}

/// Longer ones come first.
const SYMBOLS: &str = "<<= >>= == != <= >= << >> && || ++ -- += -= *= /= %= ~= &= |= ^= ?? !! + - * / % ~ & | ^ < > = ! ? . , ; : ( ) [ ] { }";

fn is_word_start(letter: char) -> bool {
    letter.is_ascii_alphabetic() || letter == '_'
}

fn word_len(text: &str) -> usize {
    text.find(|letter: char| !is_word_start(letter) && !letter.is_ascii_digit()).unwrap_or(text.len())
}

/// The tokens, of which the last is `End`.
pub fn tokenize(text: &str) -> Checked<Vec<Lexeme<'_>>> {
    let (mut lexemes, mut end) = (Vec::new(), 0);
    loop {
        let mut rest = text[end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
        let at = text.len() - rest.len();
        let (token, len) = token(rest, at)?;
        lexemes.push(Lexeme { token, at, is_attached: at == end });
        if len == 0 {
            return Ok(lexemes);
        }
        end = at + len;
    }
}

/// The token that `rest` starts with, and its length.
fn token(rest: &str, at: usize) -> Checked<(Token<'_>, usize)> {
    let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
    let name = rest.strip_prefix(['$', '@', '%']).map(|after| after.strip_prefix('.').unwrap_or(after));
    if let Some(name) = name.filter(|name| name.starts_with(is_word_start)) {
        let len = rest.len() - name.len() + word_len(name);
        Ok((Token::Variable(&rest[..len]), len))
    } else if is_word_start(first) {
        let mut len = word_len(rest);
        while let Some(next) = rest[len..].strip_prefix("::").filter(|next| next.starts_with(is_word_start)) {
            len += 2 + word_len(next);
        }
        Ok((Token::Word(&rest[..len]), len))
    } else if first.is_ascii_digit() {
        number(rest, at)
    } else if matches!(first, '\'' | '"') {
        string(rest, first, at)
    } else {
        let symbol = SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol));
        symbol.map_or_else(|| fail(at, "Unexpected character"), |symbol| Ok((Token::Symbol(symbol), symbol.len())))
    }
}

fn number(rest: &str, at: usize) -> Checked<(Token<'static>, usize)> {
    let mut len = word_len(rest);
    let digit_follows = |len: usize| rest.as_bytes().get(len + 1).is_some_and(u8::is_ascii_digit);
    if rest[len..].starts_with('.') && digit_follows(len) {
        len += 1 + word_len(&rest[len + 1..]);
    }
    if !rest.starts_with("0x")
        && rest[..len].ends_with(['e', 'E'])
        && rest[len..].starts_with(['+', '-'])
        && digit_follows(len)
    {
        len += 1 + word_len(&rest[len + 1..]);
    }
    let digits = rest[..len].replace('_', "");
    let token = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(|bits| Token::Int(bits as i64)),
        None if digits.contains(['.', 'e', 'E']) => digits.parse().ok().map(Token::Num),
        None => digits.parse().ok().map(Token::Int),
    };
    token.map_or_else(|| fail(at, "This is no number, or too large for an int"), |token| Ok((token, len)))
}

/// Nothing is interpolated. Double quotes know `\n`, `\t` and `\0`.
fn string(rest: &str, quote: char, at: usize) -> Checked<(Token<'static>, usize)> {
    let (mut text, mut letters) = (String::new(), rest.char_indices().skip(1));
    while let Some((offset, letter)) = letters.next() {
        match letter {
            _ if letter == quote => return Ok((Token::Str(text), offset + 1)),
            '\\' => match (letters.next().map(|(_, escaped)| escaped), quote) {
                (Some('n'), '"') => text.push('\n'),
                (Some('t'), '"') => text.push('\t'),
                (Some('0'), '"') => text.push('\0'),
                (Some(escaped), _) if escaped == quote || escaped == '\\' => text.push(escaped),
                (other, _) => text.extend([Some('\\'), other].into_iter().flatten()),
            },
            _ => text.push(letter),
        }
    }
    fail(at, "This string never ends")
}
