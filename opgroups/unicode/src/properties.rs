//! The code points of a `\p{...}`, whose name is matched loosely, as perluniprops describes.

use alloc::{string::String, vec::Vec};
use core::ops::RangeInclusive;
use icu_properties::{
    CodePointMapData, CodePointSetData, PropertyParser,
    props::{
        self, BinaryProperty, EnumeratedProperty, GeneralCategory, GeneralCategoryGroup, ParseableEnumeratedProperty,
        Script,
    },
    script::ScriptWithExtensions,
};
use libprt::UnicodeProperty;

type Ranges = Vec<(u32, u32)>;

const LAST_UNICODE: u32 = char::MAX as u32;

/// The properties that perl has and our data lacks.
const UNSUPPORTED: &str = "age in presentin nv numericvalue dt decompositiontype bpt bidipairedbrackettype ce \
    compositionexclusion nfcqc nfdqc nfkcqc nfkdqc nfcquickcheck nfdquickcheck nfkcquickcheck nfkdquickcheck inpc \
    indicpositionalcategory idstatus identifierstatus idtype identifiertype hyphen";

/// Short names of blocks that no rule gives.
const BLOCK_ALIASES: [(&str, &str); 12] = [
    ("ascii", "basiclatin"),
    ("latin1", "latin1supplement"),
    ("greek", "greekandcoptic"),
    ("cjk", "cjkunifiedideographs"),
    ("hangul", "hangulsyllables"),
    ("jamo", "hanguljamo"),
    ("pua", "privateusearea"),
    ("privateuse", "privateusearea"),
    ("punctuation", "generalpunctuation"),
    ("diacriticals", "combiningdiacriticalmarks"),
    ("cjksymbols", "cjksymbolsandpunctuation"),
    ("halfandfullforms", "halfwidthandfullwidthforms"),
];

fn loose(name: &str) -> String {
    name.chars()
        .filter(|&c| !c.is_ascii_whitespace() && !matches!(c, '_' | '-'))
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

fn is_named(wanted: &str, names: [&[u8]; 2]) -> bool {
    names.iter().any(|name| name.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase).eq(wanted.bytes()))
}

fn listed(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> Ranges {
    ranges.map(RangeInclusive::into_inner).collect()
}

pub fn find(name: &str, ignore_case: bool) -> UnicodeProperty {
    let (key, value) = name.split_once(['=', ':']).map_or((name, None), |(key, value)| (key, Some(value.trim())));
    let key = loose(key);
    let find = |key: &str| match value {
        Some(value) => with_value(key, if value.eq_ignore_ascii_case("l_") { "lc" } else { value }, ignore_case),
        None => alone(key, ignore_case),
    };
    let bare = key.strip_prefix("is").unwrap_or(&key);
    // A value between delimiters is a pattern.
    let is_wildcard = value.is_some_and(|value| value.len() > 2 && value.starts_with(['/', ':', '!', '<', '(']));
    // Blocks come last, since finding one by name means walking through them all.
    let as_block = || value.is_none().then(|| key.strip_prefix("in").and_then(block).or_else(|| block(bare)))?;
    match find(&key).or_else(|| find(bare)).or_else(as_block) {
        Some(ranges) => UnicodeProperty::Ranges(ranges),
        None if is_wildcard || UNSUPPORTED.split_ascii_whitespace().any(|known| known == bare) => {
            UnicodeProperty::Unsupported
        }
        None => UnicodeProperty::Unknown,
    }
}

/// `\p{name}`
fn alone(name: &str, ignore_case: bool) -> Option<Ranges> {
    match name {
        "all" => Some([(0, u32::MAX)].into()),
        // Perl's own names for what identifiers are made of.
        "perlidstart" => Some(identifier(binary("xids", true, false)?)),
        "perlidcont" => Some(identifier(binary("xidc", true, false)?)),
        "unicode" => Some([(0, LAST_UNICODE)].into()),
        "assigned" => {
            Some(listed(CodePointMapData::new().iter_ranges_for_value_complemented(GeneralCategory::Unassigned)))
        }
        "title" | "titlecase" if ignore_case => binary("cased", true, false),
        "title" | "titlecase" => category("lt", false),
        _ => category(name, ignore_case).or_else(|| binary(name, true, ignore_case)).or_else(|| script_extension(name)),
    }
}

/// The part of `ranges` that is `\w`, and `_`.
fn identifier(ranges: Ranges) -> Ranges {
    use GeneralCategory::*;
    let is_word = |&code: &u32| {
        !matches!(CodePointMapData::new().get32(code), MathSymbol | OtherSymbol | OtherPunctuation | OtherNumber)
    };
    ranges
        .into_iter()
        .flat_map(|(low, high)| low..=high)
        .filter(is_word)
        .chain([b'_'.into()])
        .map(|code| (code, code))
        .collect()
}

/// `\p{key=value}`
fn with_value(key: &str, value: &str, ignore_case: bool) -> Option<Ranges> {
    let value = loose(value);
    match (key, value.as_str()) {
        ("gc" | "generalcategory" | "category", _) => category(&value, ignore_case),
        ("scx" | "scriptextensions", _) => script_extension(&value),
        ("blk" | "block", _) => block(&value),
        ("ccc" | "canonicalcombiningclass", _) if let Ok(number) = value.parse::<u8>() => {
            let classes = CodePointMapData::<props::CanonicalCombiningClass>::new().iter_ranges();
            Some(listed(classes.filter(|run| run.value.0 == number).map(|run| run.range)))
        }
        (_, "y" | "yes" | "t" | "true") if let Some(ranges) = binary(key, true, ignore_case) => Some(ranges),
        (_, "n" | "no" | "f" | "false") if let Some(ranges) = binary(key, false, ignore_case) => Some(ranges),
        _ => enumerated(key, &value),
    }
}

fn category(name: &str, ignore_case: bool) -> Option<Ranges> {
    use GeneralCategoryGroup as Group;
    let group = match PropertyParser::<Group>::new().get_loose(if name == "l&" { "lc" } else { name })? {
        Group::UppercaseLetter | Group::LowercaseLetter | Group::TitlecaseLetter if ignore_case => Group::CasedLetter,
        group => group,
    };
    let mut ranges = listed(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group));
    ranges.extend(group.contains(GeneralCategory::Unassigned).then_some((LAST_UNICODE + 1, u32::MAX)));
    Some(ranges)
}

fn script_extension(name: &str) -> Option<Ranges> {
    let script = PropertyParser::<Script>::new().get_loose(name)?;
    // ICU also knows the codes of scripts that Unicode does not encode.
    Some(listed(ScriptWithExtensions::new().get_script_extensions_ranges(script))).filter(|ranges| !ranges.is_empty())
}

fn block(name: &str) -> Option<Ranges> {
    let name = BLOCK_ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1);
    let shortened = |name: String| {
        name.replace("supplemental", "sup")
            .replace("supplement", "sup")
            .replace("extended", "ext")
            .replace("extension", "ext")
            .replace("miscellaneous", "misc")
    };
    let (wanted, mut code) = (shortened(name.into()), 0);
    while code <= LAST_UNICODE {
        match char::from_u32(code).and_then(unicode_blocks::find_unicode_block) {
            Some(block) if shortened(loose(block.name())) == wanted => {
                return Some([(block.start(), block.end())].into());
            }
            Some(block) => code = block.end() + 1,
            // Blocks start at multiples of 16, and past the ideographs of plane 3, all but one with a plane.
            None if code >= 0x3_0000 && !(0xE_0000..0xE_0100).contains(&code) => {
                code = (code + 1).next_multiple_of(0x1_0000)
            }
            None => code += 16,
        }
    }
    None
}

/// The code points that have a yes-or-no property, or with `wanted` false, those that lack it.
fn binary(name: &str, wanted: bool, ignore_case: bool) -> Option<Ranges> {
    let name =
        if ignore_case && matches!(name, "upper" | "uppercase" | "lower" | "lowercase") { "cased" } else { name };
    macro_rules! sets {
        ($($property:ident)*) => { [$(([props::$property::NAME, props::$property::SHORT_NAME], CodePointSetData::new::<props::$property>())),*] };
    }
    let sets = sets!(
        AsciiHexDigit Alphabetic BidiControl BidiMirrored Cased CaseIgnorable FullCompositionExclusion
        ChangesWhenCasefolded ChangesWhenCasemapped ChangesWhenNfkcCasefolded ChangesWhenLowercased
        ChangesWhenTitlecased ChangesWhenUppercased Dash Deprecated DefaultIgnorableCodePoint Diacritic
        EmojiModifierBase EmojiComponent EmojiModifier Emoji EmojiPresentation Extender ExtendedPictographic
        GraphemeBase GraphemeExtend HexDigit IdCompatMathContinue IdCompatMathStart IdContinue Ideographic IdStart
        IdsBinaryOperator IdsTrinaryOperator IdsUnaryOperator JoinControl LogicalOrderException Lowercase Math
        ModifierCombiningMark NoncharacterCodePoint PatternSyntax PatternWhiteSpace PrependedConcatenationMark
        QuotationMark Radical RegionalIndicator SoftDotted SentenceTerminal TerminalPunctuation UnifiedIdeograph
        Uppercase VariationSelector WhiteSpace XidContinue XidStart
    );
    let (_, set) = sets.into_iter().find(|(names, _)| is_named(name, *names))?;
    Some(if wanted {
        listed(set.iter_ranges())
    } else {
        listed(set.iter_ranges_complemented().chain([LAST_UNICODE + 1..=u32::MAX]))
    })
}

fn enumerated(key: &str, value: &str) -> Option<Ranges> {
    fn find<P: EnumeratedProperty + ParseableEnumeratedProperty>(key: &str, value: &str) -> Option<Ranges> {
        let value = PropertyParser::<P>::new().get_loose(value).filter(|_| is_named(key, [P::NAME, P::SHORT_NAME]))?;
        Some(listed(CodePointMapData::<P>::new().iter_ranges_for_value(value)))
    }
    let properties = [
        find::<props::BidiClass>,
        find::<props::NumericType>,
        find::<Script>,
        find::<props::HangulSyllableType>,
        find::<props::EastAsianWidth>,
        find::<props::LineBreak>,
        find::<props::GraphemeClusterBreak>,
        find::<props::WordBreak>,
        find::<props::SentenceBreak>,
        find::<props::CanonicalCombiningClass>,
        find::<props::IndicConjunctBreak>,
        find::<props::IndicSyllabicCategory>,
        find::<props::JoiningGroup>,
        find::<props::JoiningType>,
        find::<props::VerticalOrientation>,
    ];
    properties.iter().find_map(|find| find(key, value))
}
