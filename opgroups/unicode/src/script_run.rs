//! perlre's "Script Runs": text that one writing system could have produced.

use alloc::vec::Vec;
use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, Script},
    script::ScriptWithExtensions,
};
use libprt::Str;

/// The scripts that Japanese, Korean and Chinese mix with Han. The first stands for the whole mixture.
const MIXTURES: [&[Script]; 3] = [&[Script::Hiragana, Script::Katakana], &[Script::Hangul], &[Script::Bopomofo]];

pub fn is_script_run(text: &Str) -> bool {
    // The scripts that could have written all so far, unless any could.
    let (mut possible, mut zero) = (None::<Vec<Script>>, None);
    for code in text.chars().map(|code| u32::try_from(code).unwrap_or(u32::MAX)) {
        if let Some(own) = zero_of(code)
            && *zero.get_or_insert(own) != own
        {
            return false;
        }
        let scripts = writing_systems(code);
        match (&scripts[..], &mut possible) {
            ([Script::Unknown], _) => return text.char_len() == 1,
            ([Script::Common | Script::Inherited], _) => {}
            (_, Some(possible)) => possible.retain(|script| scripts.contains(script)),
            (_, None) => possible = Some(scripts),
        }
        if possible.as_ref().is_some_and(Vec::is_empty) {
            return false;
        }
    }
    true
}

fn writing_systems(code: u32) -> Vec<Script> {
    let mut scripts: Vec<_> = ScriptWithExtensions::new().get_script_extensions_val32(code).iter().collect();
    for mixture in MIXTURES {
        if scripts.iter().any(|script| *script == Script::Han || mixture.contains(script)) {
            scripts.push(mixture[0]);
        }
    }
    scripts
}

/// The first of the ten digits that `code` is among, if it is one.
fn zero_of(code: u32) -> Option<u32> {
    let is_digit =
        |code: &u32| CodePointMapData::<GeneralCategory>::new().get32(*code) == GeneralCategory::DecimalNumber;
    is_digit(&code).then(|| code - (0..code).rev().take_while(is_digit).count() as u32 % 10)
}
