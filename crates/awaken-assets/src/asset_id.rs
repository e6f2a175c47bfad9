//! The name of one asset, and the other names that go with it.

use std::borrow::Cow;
use std::fmt;

use awaken_core::JsonRef;
use serde::{Serialize, Serializer};

use crate::Table;
use crate::info::ScriptInfo;

/// Names one asset.
///
/// It prints and serializes as `table:id`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "`${Table}:${string}`"))]
pub struct AssetId {
    /// Which kind of asset it is.
    pub table: Table,
    /// What references hold. It is unique in its table only, and need not be the display name.
    pub id: String,
}

impl AssetId {
    /// Names an asset, whether or not a project has it.
    pub fn new(table: Table, id: impl Into<String>) -> AssetId {
        AssetId { table, id: id.into() }
    }

    /// Another id in this asset's table, from `text` as a person gives it: with or without the `table:`.
    pub fn sibling(&self, text: &str) -> AssetId {
        AssetId::new(self.table, text.strip_prefix(&format!("{}:", self.table)).unwrap_or(text))
    }

    /// The record that is renamed, removed and shipped with this asset: for a mesh, its entry in `meshMaterials`.
    pub fn companion(&self) -> Option<AssetId> {
        Some(AssetId::new(self.table.companion()?, &self.id))
    }

    /// The asset that this record is the [`companion`](Self::companion) of.
    pub fn owner(&self) -> Option<AssetId> {
        Some(AssetId::new(self.table.owner()?, &self.id))
    }

    /// The asset that competes with this one for its id, because one field names both: materials and shaders do.
    pub fn namesake(&self) -> Option<AssetId> {
        let table = self.table.stands_in_for().or(self.table.stand_in())?;
        Some(AssetId::new(table, &self.id))
    }

    /// The other reference that this asset satisfies, given its `record`: a shader serves as the material with its
    /// id, and a script answers to its display name. An asset that really has that id comes first.
    pub fn alias(&self, record: JsonRef<'_>) -> Option<AssetId> {
        let (table, id) = alias(self.table, &self.id, record)?;
        Some(AssetId::new(table, id))
    }
}

/// [`AssetId::alias`] without copying a script's name.
pub(crate) fn alias<'a>(table: Table, id: &str, record: JsonRef<'a>) -> Option<(Table, Cow<'a, str>)> {
    if table == Table::Scripts {
        return Some((table, ScriptInfo::new(record).name()?));
    }
    Some((table.stands_in_for()?, id.to_owned().into()))
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.table, self.id))
    }
}

impl Serialize for AssetId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
