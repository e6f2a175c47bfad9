//! What an exported file says of itself, and whose work it holds.

use std::collections::HashSet;

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::{Component, Field, JsonRef, Result};
use awaken_assets::{AssetId, Table};

use super::Exporter;
use crate::gltf::preserved::{IN_PROJECT, PreservedFile};

impl Exporter<'_> {
    /// What was kept of the file that the scene came from. The copyright also has that of every imported model of
    /// which a mesh or a clip has been written, since a licence may demand the credit.
    pub(super) fn about_file(&self) -> Result<PreservedFile> {
        let project = self.source.project;
        let mut about = match project.as_json().pointer(&self.source.pointer).and_then(kept_with) {
            Some(about) => about,
            None => self.source.preserved()?.unwrap_or_default(),
        };
        let mut credits = Vec::from_iter(about.copyright.take());
        for table in [Table::Prefabs, Table::Scenes, Table::Clips] {
            for (id, record) in project.records(table) {
                let Some(copyright) = kept_with(record).and_then(|about| about.copyright) else { continue };
                if self.written.contains(&AssetId::new(table, id)) || self.has_a_mesh_of(record) {
                    credits.push(copyright);
                }
            }
        }
        let mut seen = HashSet::new();
        credits.retain(|credit| seen.insert(credit.clone()));
        about.copyright = (!credits.is_empty()).then(|| credits.join("; "));
        Ok(about)
    }

    fn has_a_mesh_of(&self, scene: JsonRef<'_>) -> bool {
        let entities = scene.get("entities").into_iter().flat_map(JsonRef::items);
        let meshes = entities.filter_map(|it| it.get("components")?.get(MeshRenderer::NAME)?.get("mesh")?.as_str());
        // A built-in mesh is no model's own.
        let mut assets = meshes.map(|id| AssetId::new(Table::Meshes, id));
        assets.any(|mesh| self.written.contains(&mesh) && self.source.project.contains(&mesh))
    }
}

/// What an import kept with a prefab, scene or clip. A game's own field of that name counts as absent.
fn kept_with(record: JsonRef<'_>) -> Option<PreservedFile> {
    PreservedFile::read(record.get(IN_PROJECT)?).ok()
}
