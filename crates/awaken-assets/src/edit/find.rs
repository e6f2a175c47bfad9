//! Where entities are in the world.
//!
//! Invariant: bounds are given only if they hold every mesh.

use awaken_core::components::MeshRenderer;
use awaken_core::{Bounds, Component, Diagnostic, Field, Outcome, Result, Scene, SceneEntity, Severity};
use serde::Serialize;

use super::select::{EntityName, Selected};
use crate::stage::Stage;
use crate::{Document, SceneId};

/// An entity and the space that it takes.
///
/// It serializes as its [`EntityName`], `bounds` and any `unreadMeshes`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MeasuredEntity {
    /// Which entity it is.
    #[serde(flatten)]
    pub name: EntityName,
    /// Its [bounds](Stage::entity_bounds) with every skeleton at rest; `None` if nothing in it is drawn, or
    /// it has unread meshes.
    pub bounds: Option<Bounds>,
    /// How many of it and its active descendants have a mesh that is missing or cannot be read.
    #[serde(skip_serializing_if = "is_zero")]
    #[cfg_attr(feature = "ts", ts(as = "Option<usize>", optional))]
    pub unread_meshes: usize,
}

/// The space that a scene takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasuredScene {
    /// Its [`bounds`](Stage::bounds) with every skeleton at rest; `None` if nothing is drawn, or it has unread meshes.
    pub bounds: Option<Bounds>,
    /// How many of its active entities have a mesh that is missing or cannot be read.
    pub unread_meshes: usize,
}

impl Document {
    /// Each entity of a selection from this document, with its bounds. The warnings say what could not be measured.
    pub fn measure_entities(&self, selection: &[Selected]) -> Outcome<Vec<MeasuredEntity>> {
        let mut stage = Stage::new(self);
        let mut measured = Vec::new();
        let mut warnings = Vec::new();
        for selected in selection {
            warnings.extend(self.load_on(&mut stage, &selected.scene, &selected.id));
            let all_bounds = stage.all_bounds();
            let unread = unread_in_subtrees(&stage, selected.tree.entities());
            for &entity in &selected.entities {
                let unread_meshes = unread.get(entity).copied().unwrap_or(0);
                let bounds = all_bounds.get(entity).copied().flatten().filter(|_| unread_meshes == 0);
                measured.push(MeasuredEntity { name: selected.name(entity), bounds, unread_meshes });
            }
        }
        Outcome::new(measured, warnings)
    }

    /// The bounds of a scene or prefab. The warnings say what could not be measured.
    pub fn measure_scene(&self, id: &SceneId) -> Result<Outcome<MeasuredScene>> {
        let scene = self.scene_by_id(id)?;
        let mut stage = Stage::new(self);
        let warnings = self.load_on(&mut stage, &scene, id);
        let active = scene.entities().enumerate().filter(|(index, _)| stage.layout().is_active(*index));
        let unread_meshes = active.filter(|(index, entity)| has_unread_mesh(&stage, *index, entity)).count();
        let bounds = if unread_meshes == 0 { stage.bounds() } else { None };
        Ok(Outcome::new(MeasuredScene { bounds, unread_meshes }, warnings))
    }

    fn load_on(&self, stage: &mut Stage, scene: &Scene, id: &SceneId) -> Vec<Diagnostic> {
        let problems = stage.load_at(scene, &self.pointer_to_scene(id));
        problems.into_iter().map(|problem| problem.with_severity(Severity::Warning)).collect()
    }
}

fn has_unread_mesh(stage: &Stage, index: usize, entity: &SceneEntity) -> bool {
    let names_no_mesh = |renderer| MeshRenderer::read(renderer).is_ok_and(|renderer| renderer.mesh.is_empty());
    stage.draw_at(index).is_none() && !entity.component(MeshRenderer::NAME).is_none_or(names_no_mesh)
}

/// For each entity, how many of it and its active descendants have an unread mesh.
fn unread_in_subtrees(stage: &Stage, entities: &[SceneEntity]) -> Vec<usize> {
    let own = entities.iter().enumerate().map(|(index, entity)| usize::from(has_unread_mesh(stage, index, entity)));
    let mut counts: Vec<usize> = own.collect();
    let hierarchy = stage.layout().hierarchy();
    let parents_first: Vec<usize> = hierarchy.depth_first().map(|(index, _)| index).collect();
    for index in parents_first.into_iter().rev().filter(|&index| entities[index].is_active()) {
        if let Some(parent) = hierarchy.parent(index) {
            counts[parent] += counts[index];
        }
    }
    counts
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
