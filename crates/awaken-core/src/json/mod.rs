//! JSON that loses nothing.
//!
//! Invariant: a value that nobody changed is written with its own key order, number text and string escapes.
//! A parsed value is only a range of the shared source text. Changing it opens the levels on the way to the
//! change, and everything beside that way stays text. Reading, through [`JsonRef`], opens nothing.

mod compare;
mod convert;
mod file;
mod object;
mod place;
mod pretty;
mod serde;
mod source;
mod splice;
mod string;
mod syntax;
mod text;
mod value;
mod view;
mod write;

pub use file::{check_real_content, decode_text, locate, locate_error, parse_file};
pub use object::Object;
pub use place::Place;
pub use string::has_unpaired_surrogate;
pub use value::Json;
pub use view::{Items, JsonRef, Kind, Members};
