//! What makes a Rust type the typed form of a table's records.

use awaken_core::{Json, JsonRef, Limits, Outcome, Result};

use crate::Table;

/// A type that [`get`](crate::Document::get), [`insert`](crate::ProjectBundle::insert) and
/// [`update`](crate::ProjectBundle::update) can read from and write to a table.
pub trait Asset: Sized {
    /// The table.
    const TABLE: Table;

    /// Reads a stored record. An error's pointer starts at `record`.
    fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<Self>;

    /// Makes the stored record. Whatever is equal in `previous`, and whatever is unknown in it, stays as it is.
    fn encode(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>>;
}

/// Implements [`Asset`] for types that are stored just as their `Field` implementation has it.
macro_rules! stored_as_declared {
    ($($record:ty => $table:ident),* $(,)?) => {$(
        impl $crate::Asset for $record {
            const TABLE: $crate::Table = $crate::Table::$table;

            fn decode(record: awaken_core::JsonRef<'_>, _: &awaken_core::Limits) -> awaken_core::Result<Self> {
                awaken_core::Field::read(record)
            }

            fn encode(
                &self,
                previous: Option<awaken_core::JsonRef<'_>>,
                _: &awaken_core::Limits,
            ) -> awaken_core::Result<awaken_core::Outcome<awaken_core::Json>> {
                awaken_core::Field::write(self, previous).map(Into::into)
            }
        }
    )*};
}

pub(crate) use stored_as_declared;
