//! The law that two valid sides never merge cleanly into something invalid.
//!
//! Invariant: an error or warning of validation that neither side has is a conflict, and whichever side is taken, the
//! result does not have it. [`alone`] upholds that inside one entity, record or file, and [`links`] between the parts of
//! a project. Only what differs from both sides is validated, and the sides only if that has findings.

mod alone;
mod blend;
mod checks;
mod links;
mod repair;

pub(crate) use alone::keep_valid;
pub(crate) use checks::{check_entity, check_file, check_record, check_setting};
pub(crate) use links::{check_links, keep_links_valid};
