//! JSON that loses nothing.
//!
//! Invariant: a value that nobody changed is written with its own key order, number text and string escapes.
//! A parsed value is only a range of the shared source text. Changing it opens the levels on the path to the
//! change, and everything beside that path stays text. Reading, through [`JsonRef`], opens nothing.

mod compare;
mod convert;
mod encoding;
mod file;
mod locate;
mod object;
mod place;
mod pretty;
mod serde;
mod skip;
mod source;
pub(crate) mod splice;
mod string;
mod syntax;
pub(crate) mod template;
mod text;
mod types;
mod value;
mod view;
mod whitespace;
mod write;

pub use encoding::decode_text;
pub use file::{check_real_content, parse_file};
pub use locate::{locate, locate_error};
pub use place::Place;
pub use string::has_unpaired_surrogate;
pub use types::{Json, JsonRef, Kind, Object};
pub use view::{Items, Members};
