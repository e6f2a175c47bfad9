//! The number that names an entity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::reflect::keep_or;
use crate::{Field, FieldType, Json, JsonRef, Result};

/// Names an entity: in a [`Scene`](crate::Scene) it is the saved id.
///
/// In a [`World`](crate::World) it is a handle that is never used for another entity.
///
/// # When an entity is removed
///
/// Despawning, deleting and merging all store null in place of each reference to it, or the field's own
/// [number for none](FieldType::EntityRefOr). Every type that holds entities reads null:
///
/// | Field | Reads it as |
/// |---|---|
/// | `Option<Entity>`, also in a list or map | `None`, so that positions and keys stay |
/// | `Vec<Entity>`, `BTreeMap<String, Entity>` | no item |
/// | `Entity`, `[Entity; N]` | [`Entity::NONE`] |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(transparent)]
pub struct Entity(i64);

impl Entity {
    /// No entity: the default, and what null reads as. No world contains it.
    pub const NONE: Entity = Entity(-1);

    /// The entity that a scene stores under `id`. Nothing checks that there is one.
    pub const fn from_id(id: i64) -> Entity {
        Entity(id)
    }

    /// The entity whose number is its position in a list.
    pub const fn from_index(index: usize) -> Entity {
        Entity(index as i64)
    }

    /// The integer that stands for it in JSON.
    pub const fn id(self) -> i64 {
        self.0
    }

    /// Whether the number is no entity's position in any scene, as -1 and `u32::MAX` are not.
    pub const fn is_sentinel(self) -> bool {
        self.0 < 0 || self.0 >= i32::MAX as i64
    }
}

impl Default for Entity {
    fn default() -> Entity {
        Entity::NONE
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Entity> for Json {
    fn from(entity: Entity) -> Json {
        entity.0.into()
    }
}

impl Field for Entity {
    const NULL_IS_NO_ITEM: bool = true;

    fn field_type() -> FieldType {
        FieldType::EntityRef
    }

    fn read(json: JsonRef<'_>) -> Result<Entity> {
        if json.is_null() {
            return Ok(Entity::NONE);
        }
        json.as_i64().map(Entity).ok_or_else(|| FieldType::EntityRef.mismatch(json))
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        keep_or(self, previous, || Ok(if *self == Entity::NONE { Json::NULL } else { (*self).into() }))
    }
}
