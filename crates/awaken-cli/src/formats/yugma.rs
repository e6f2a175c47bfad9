//! Formats.

pub(super) const FORMATS: &[super::Format] = &[];
