//! What a type must do to be the `encoded` form of a row in `tables.rs`.

use awaken_core::{Field, Json, JsonRef, Limits, Outcome, Result};

/// Converts between the form that programs use and the record in the file. The row makes an `Asset` of it.
pub(crate) trait Codec: Sized {
    /// The record in the file, whose fields say where its spans and references are.
    type Stored: Field;

    /// An error's pointer starts at `record`.
    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<Self>;

    /// Whatever is equal in `previous`, and whatever is unknown in it, stays as it is.
    fn to_record(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>>;
}
