//! Typed views of JSON, and the descriptions of their fields.
//!
//! [`define_record!`](crate::define_record) and [`define_component!`](crate::define_component) declare a plain struct
//! and yield its [`FieldSpec`]s. Reading, writing, type checks, references and schemas all derive from those.
//!
//! Invariant: writing a value that was read changes only the leaves that differ.

mod complete;
mod declaration;
mod description;
mod field;
mod macros;
pub(crate) mod record;
mod registry;
pub mod schema;
mod script_params;
mod spec;
mod walk;

pub use complete::Complete;
#[doc(hidden)]
pub use declaration::Declaration;
pub use field::Field;
pub(crate) use field::keep_or;
pub use record::{Component, Origin, Record};
#[doc(hidden)]
pub use record::{RecordReader, RecordWriter, camel_case};
pub use registry::Registry;
pub use spec::{FieldSpec, FieldType};
pub use walk::{Found, check_fields, walk, walk_fields};
