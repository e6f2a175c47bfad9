//! What a change or conflict is about, in parts that a program can use.

use serde::ser::SerializeMap;

use crate::assets::{AssetId, Table};
use crate::core::Entity;

/// What a [`Change`](crate::Change) or [`Conflict`](crate::Conflict) is about. A part that does not apply is `None`.
///
/// A loose scene or content file does not say what a project would call it, so it has no asset or setting.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// The record of a project, which may be a scene or prefab.
    pub asset: Option<AssetId>,
    /// The top-level key of a project, outside its records. The open scene is `scene`.
    pub setting: Option<String>,
    /// The id in the merge's result, or in the newer version of a diff; `None` too if that lacks the entity.
    pub entity: Option<Entity>,
    /// The name of one of the entity's components.
    pub component: Option<String>,
    /// The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`.
    pub field: Option<String>,
}

impl Subject {
    /// The name of the library scene.
    pub fn scene(&self) -> Option<&str> {
        self.asset.as_ref().filter(|asset| asset.table == Table::Scenes).map(|asset| asset.id.as_str())
    }

    /// Adds the parts that apply to the map of a change or conflict.
    pub(crate) fn serialize_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        if let Some(asset) = &self.asset {
            map.serialize_entry("asset", asset)?;
        }
        for (key, text) in [("setting", self.setting.as_deref()), ("scene", self.scene())] {
            if let Some(text) = text {
                map.serialize_entry(key, text)?;
            }
        }
        if let Some(entity) = self.entity {
            map.serialize_entry("entity", &entity.id())?;
        }
        for (key, text) in [("component", &self.component), ("field", &self.field)] {
            if let Some(text) = text {
                map.serialize_entry(key, text)?;
            }
        }
        Ok(())
    }
}
