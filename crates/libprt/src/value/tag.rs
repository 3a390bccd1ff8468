//! The low byte of a value's first word.

/// A hole in an array, or a deleted hash entry.
pub const ABSENT: u8 = 1;
/// On the list stack only: the address of a register that is yet to be read or aliased.
pub const REGISTER: u8 = 2;
/// On the list stack only: the address of a literal, whose alias is read-only.
pub const LITERAL: u8 = 3;
pub const UNDEF: u8 = 4;
pub const BOOL: u8 = 5;
pub const INT: u8 = 6;
pub const UINT: u8 = 7;
pub const FLOAT: u8 = 8;
/// Plus the length, and `UTF8`. The other 15 bytes of the value are the text, padded with zeros.
pub const INLINE: u8 = 0x40;
pub const UTF8: u8 = 0x10;
/// This tag and all above it are counted.
pub const STRING: u8 = 0x80;
pub const DUAL: u8 = 0x81;
pub const NATIVE: u8 = 0x82;
pub const BUFFER: u8 = 0x83;
/// From here to `CELL`, an odd tag is the object itself and the even one below is a reference to it.
pub const FIRST_REFERENCE: u8 = 0xF0;
pub const PATTERN: u8 = 0xF1;
pub const IO: u8 = 0xF3;
pub const GLOB: u8 = 0xF5;
pub const CODE: u8 = 0xF7;
pub const HASH: u8 = 0xF9;
pub const ARRAY: u8 = 0xFB;
pub const CELL: u8 = 0xFD;
/// Inside a cell, or among a closure's captures.
pub const WEAK: u8 = 0xFE;
/// Inside a cell only.
pub const MAGIC: u8 = 0xFF;
