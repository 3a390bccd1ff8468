//! The encodings that are written in Rust, under Encode's names for them.

use crate::{
    multi_byte::{MultiByte, Subset},
    single_byte::Source,
    unicode::{Order, Units},
};
use encoding_rs as web;
use oem_cp::code_table as dos;

#[derive(Clone, Copy)]
pub enum Codec {
    Utf8 { is_strict: bool },
    Units(Units),
    SingleByte(Source),
    MultiByte(MultiByte),
}

const fn units(width: usize, order: Order, has_surrogates: bool) -> Codec {
    Codec::Units(Units { width, order, has_surrogates })
}

const fn iso(encoding: &'static web::Encoding) -> Codec {
    Codec::SingleByte(Source::Iso(encoding))
}

const fn vendor(encoding: &'static web::Encoding) -> Codec {
    Codec::SingleByte(Source::Vendor(encoding, &[]))
}

const fn oem(table: &'static [char; 128]) -> Codec {
    Codec::SingleByte(Source::Dos(table))
}

const fn multi(encoding: &'static web::Encoding, subset: Subset) -> Codec {
    Codec::MultiByte(MultiByte { encoding, subset })
}

/// An encoding object has its position here as its `index`.
pub static ENCODINGS: &[(&str, Codec)] = &[
    ("utf8", Codec::Utf8 { is_strict: false }),
    ("utf-8-strict", Codec::Utf8 { is_strict: true }),
    ("ascii", Codec::SingleByte(Source::Ascii)),
    ("iso-8859-1", iso(&web::WINDOWS_1252_INIT)),
    ("UTF-16", units(2, Order::Marked, true)),
    ("UTF-16BE", units(2, Order::Big, true)),
    ("UTF-16LE", units(2, Order::Little, true)),
    ("UCS-2BE", units(2, Order::Big, false)),
    ("UCS-2LE", units(2, Order::Little, false)),
    ("UTF-32", units(4, Order::Marked, false)),
    ("UTF-32BE", units(4, Order::Big, false)),
    ("UTF-32LE", units(4, Order::Little, false)),
    ("iso-8859-2", iso(&web::ISO_8859_2_INIT)),
    ("iso-8859-3", iso(&web::ISO_8859_3_INIT)),
    ("iso-8859-4", iso(&web::ISO_8859_4_INIT)),
    ("iso-8859-5", iso(&web::ISO_8859_5_INIT)),
    ("iso-8859-6", iso(&web::ISO_8859_6_INIT)),
    ("iso-8859-7", iso(&web::ISO_8859_7_INIT)),
    ("iso-8859-8", iso(&web::ISO_8859_8_INIT)),
    ("iso-8859-9", iso(&web::WINDOWS_1254_INIT)),
    ("iso-8859-10", iso(&web::ISO_8859_10_INIT)),
    ("iso-8859-11", iso(&web::WINDOWS_874_INIT)),
    ("iso-8859-13", iso(&web::ISO_8859_13_INIT)),
    ("iso-8859-14", iso(&web::ISO_8859_14_INIT)),
    ("iso-8859-15", iso(&web::ISO_8859_15_INIT)),
    ("iso-8859-16", iso(&web::ISO_8859_16_INIT)),
    ("cp874", vendor(&web::WINDOWS_874_INIT)),
    ("cp1250", vendor(&web::WINDOWS_1250_INIT)),
    ("cp1251", vendor(&web::WINDOWS_1251_INIT)),
    ("cp1252", vendor(&web::WINDOWS_1252_INIT)),
    ("cp1253", vendor(&web::WINDOWS_1253_INIT)),
    ("cp1254", vendor(&web::WINDOWS_1254_INIT)),
    ("cp1255", Codec::SingleByte(Source::Vendor(&web::WINDOWS_1255_INIT, &[(0xCA, 0)]))),
    ("cp1256", vendor(&web::WINDOWS_1256_INIT)),
    ("cp1257", vendor(&web::WINDOWS_1257_INIT)),
    ("cp1258", vendor(&web::WINDOWS_1258_INIT)),
    ("koi8-r", vendor(&web::KOI8_R_INIT)),
    ("koi8-u", Codec::SingleByte(Source::Vendor(&web::KOI8_U_INIT, &[(0xAE, 0x255D), (0xBE, 0x256C)]))),
    ("MacRoman", vendor(&web::MACINTOSH_INIT)),
    ("MacCyrillic", vendor(&web::X_MAC_CYRILLIC_INIT)),
    ("cp437", oem(&dos::DECODING_TABLE_CP437)),
    ("cp737", oem(&dos::DECODING_TABLE_CP737)),
    ("cp775", oem(&dos::DECODING_TABLE_CP775)),
    ("cp850", oem(&dos::DECODING_TABLE_CP850)),
    ("cp852", oem(&dos::DECODING_TABLE_CP852)),
    ("cp855", oem(&dos::DECODING_TABLE_CP855)),
    ("cp857", Codec::SingleByte(Source::SparseDos(&dos::DECODING_TABLE_CP857))),
    ("cp858", oem(&dos::DECODING_TABLE_CP858)),
    ("cp860", oem(&dos::DECODING_TABLE_CP860)),
    ("cp861", oem(&dos::DECODING_TABLE_CP861)),
    ("cp862", oem(&dos::DECODING_TABLE_CP862)),
    ("cp863", oem(&dos::DECODING_TABLE_CP863)),
    ("cp865", oem(&dos::DECODING_TABLE_CP865)),
    ("cp866", oem(&dos::DECODING_TABLE_CP866)),
    ("cp869", oem(&dos::DECODING_TABLE_CP869)),
    ("shiftjis", multi(&web::SHIFT_JIS_INIT, Subset::Jis)),
    ("cp932", multi(&web::SHIFT_JIS_INIT, Subset::Whole)),
    ("euc-jp", multi(&web::EUC_JP_INIT, Subset::Jis)),
    ("euc-kr", multi(&web::EUC_KR_INIT, Subset::Euc)),
    ("cp949", multi(&web::EUC_KR_INIT, Subset::Whole)),
    ("euc-cn", multi(&web::GBK_INIT, Subset::Euc)),
    ("cp936", multi(&web::GBK_INIT, Subset::Whole)),
    ("big5-eten", multi(&web::BIG5_INIT, Subset::Big5)),
    ("cp950", multi(&web::BIG5_INIT, Subset::Big5)),
    ("big5-hkscs", multi(&web::BIG5_INIT, Subset::Whole)),
];
