//! What a change or conflict is about, in parts that a program can use.

use serde::Serialize;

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
}

/// The parts that apply, as keys of a change or conflict.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub(crate) struct SubjectJson<'a> {
    /// The record of a project, which may be a scene or prefab.
    #[serde(skip_serializing_if = "Option::is_none")]
    asset: Option<&'a AssetId>,
    /// The top-level key of a project, outside its records. The open scene is `scene`.
    #[serde(skip_serializing_if = "Option::is_none")]
    setting: Option<&'a str>,
    /// The name of the library scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<&'a str>,
    /// The id in the merge's result, or in the newer version of a diff; absent if that lacks the entity.
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<Entity>,
    /// The name of one of the entity's components.
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<&'a str>,
    /// The way to a value from the last of the parts above, as in `position.y` or `scripts[Mover].params.speed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
}

impl<'a> SubjectJson<'a> {
    pub(crate) fn new(subject: &'a Subject) -> Self {
        SubjectJson {
            asset: subject.asset.as_ref(),
            setting: subject.setting.as_deref(),
            scene: subject.scene(),
            entity: subject.entity,
            component: subject.component.as_deref(),
            field: subject.field.as_deref(),
        }
    }
}
