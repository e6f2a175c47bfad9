//! A JSON pointer to or into an entity.

use awaken_assets::Table;
use awaken_assets::core::json::Place;

pub(crate) struct EntityPointer<'a> {
    /// The pointer of its scene; empty in a scene file.
    pub(crate) scene: &'a str,
    /// Where it stands in that scene's list.
    pub(crate) position: usize,
    within: &'a str,
}

impl<'a> EntityPointer<'a> {
    pub(crate) fn parse(pointer: &'a str) -> Option<EntityPointer<'a>> {
        // A scene may itself be called `entities`, so the list is found by counting.
        let scene_segments = match pointer.split('/').nth(1)? {
            "entities" => 0,
            key if Table::from_key(key).is_some() => 2,
            _ => 1,
        };
        let (scene, rest) = pointer.split_at(pointer.match_indices('/').nth(scene_segments)?.0);
        let rest = rest.strip_prefix("/entities/")?;
        let (position, within) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Some(EntityPointer { scene, position: position.parse().ok()?, within })
    }

    /// As in `MeshRenderer.mesh`.
    pub(crate) fn field(&self) -> String {
        let segments = Place::segments(self.within.strip_prefix("/components").unwrap_or(self.within));
        segments.collect::<Vec<_>>().join(".")
    }
}
