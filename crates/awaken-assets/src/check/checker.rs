//! What a check is run with.

use awaken_core::Context;

use crate::Document;
use crate::script::ScriptCompiler;

/// How far binary data is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// A PNG is taken on its size and checksums, since expanding it is most of the time of a check.
    Checksums,
    /// Everything is decoded.
    Decode,
}

pub(crate) struct Checker<'a> {
    pub(crate) document: &'a Document,
    pub(crate) depth: Depth,
    /// Without one, TypeScript is not checked.
    pub(crate) compiler: Option<&'a dyn ScriptCompiler>,
    pub(crate) context: &'a Context,
}
