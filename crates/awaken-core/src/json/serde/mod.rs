//! [`Json`](super::Json) in serde's data model. The rules that users meet are in that type's documentation.
//!
//! Invariant: a value is a newtype struct around one of two forms, which the format picks by saying whether it is
//! human-readable: its structure, or else its compact text as bytes. The second needs no self-describing format.

mod builder;
mod deserialize;
mod serialize;
mod tokens;
