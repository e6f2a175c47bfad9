//! What [`FieldSpec`](super::FieldSpec)s lack for generating types in another language: the names and doc comments of
//! records and enums. Nothing else asks for these, so they are not linked into other programs.

use super::FieldType;

/// A record or enum.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Its name in Rust.
    pub name: &'static str,
    /// The lines of its doc comment.
    pub doc: Vec<Option<&'static str>>,
    /// Its stored form.
    pub field_type: FieldType,
    /// For each field of a record, the record or enum that it is or holds.
    pub parts: Vec<Option<Declaration>>,
}

/// The text of an attribute, if it is a doc comment.
#[doc(hidden)]
#[macro_export]
macro_rules! __doc_line {
    (doc = $line:literal) => {
        ::core::option::Option::Some($line)
    };
    ($($other:tt)*) => {
        ::core::option::Option::None
    };
}
