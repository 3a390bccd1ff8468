//! The Unicode knowledge that is built in: common properties, case folding and grapheme clusters.

mod fold;
mod grapheme;
mod property;
mod tables;

pub use fold::{Folding, leads_folding_to, may_fold_from_one};
pub use grapheme::grapheme_end;
pub use property::{Property, built_in_property, has_built_in_property};
