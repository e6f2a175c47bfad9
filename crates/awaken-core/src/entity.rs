//! The number that names an entity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::reflect::keep_or;
use crate::{Field, FieldType, Json, JsonRef, Result};

/// Names an entity: in a [`Scene`](crate::Scene) it is the saved id, and in a [`World`](crate::World) a handle that
/// is never used for another entity.
///
/// In a component, hold it as `Option<Entity>`, in a list too: a reference to a despawned entity is saved as null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entity(i64);

impl Entity {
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
    fn field_type() -> FieldType {
        FieldType::EntityRef
    }

    fn read(json: JsonRef<'_>) -> Result<Entity> {
        json.as_i64().map(Entity).ok_or_else(|| FieldType::EntityRef.mismatch(json))
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        keep_or(self, previous, || Ok((*self).into()))
    }
}
