//! A project's scene as the formats that hold less than a project see it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::components::{Joint, MeshRenderer, Transform};
use awaken_assets::core::json::Place;
use awaken_assets::core::{
    Component, Context, Diagnostic, Entity, Hierarchy, Json, Matrix, Outcome, Record, Result, Scene, SceneEntity,
    Severity, codes,
};
use awaken_assets::graph::Referrer;
use awaken_assets::records::{Material, MeshMaterial, Skeleton};
use awaken_assets::{AssetId, MeshData, ProjectBundle, ReferenceGraph, Table};

use crate::checks::{asset, other_plugins};
use crate::codes::NOT_CONVERTED;
use crate::{ExportOptions, primitives};

/// The scene that is being exported. Entities are named by their position in the list.
pub(crate) struct Stage<'a> {
    pub project: &'a ProjectBundle,
    pub name: String,
    pub entities: Vec<SceneEntity>,
    pub hierarchy: Hierarchy,
}

impl<'a> Stage<'a> {
    pub(crate) fn of(project: &'a ProjectBundle, options: &ExportOptions, found: &mut Vec<Diagnostic>) -> Result<Self> {
        let (name, scene) = options.scene_of(project)?;
        let entities: Vec<_> = scene.entities().collect();
        let hierarchy = softened(Hierarchy::of(&entities)).report_to(found);
        Ok(Stage { project, name, entities, hierarchy })
    }

    pub(crate) fn get<C: Component>(&self, index: usize) -> Result<Option<C>> {
        self.entities[index].get().map_err(|error| error.at(Place::of("/entities").index(index)))
    }

    /// Where each entity is, with every skeleton at rest.
    pub(crate) fn world_matrices(&self) -> Result<Vec<Matrix>> {
        let mut poses: BTreeMap<String, Vec<Matrix>> = BTreeMap::new();
        let mut matrices = vec![Matrix::IDENTITY; self.entities.len()];
        for (index, _) in self.hierarchy.depth_first() {
            let mut outer = self.hierarchy.parent(index).map_or(Matrix::IDENTITY, |parent| matrices[parent]);
            if let Some(Joint { skeleton, joint, .. }) = self.get(index)? {
                let pose = match poses.entry(skeleton) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let skeleton = asset::<Skeleton>(self.project, new.key())?;
                        new.insert(skeleton.as_ref().map(rest_pose).unwrap_or_default())
                    }
                };
                outer = pose.get(joint as usize).map_or(outer, |&joint| outer * joint);
            }
            matrices[index] = outer * self.get::<Transform>(index)?.unwrap_or_default().matrix();
        }
        Ok(matrices)
    }

    /// One of the project's meshes, or a built-in one.
    pub(crate) fn mesh(&self, id: &str) -> Result<Option<MeshData>> {
        Ok(asset(self.project, id)?.or_else(|| primitives::built_in(id)))
    }

    /// The plain material that a renderer draws with, if it has one.
    pub(crate) fn material(&self, renderer: &MeshRenderer, left_out: &mut LeftOut) -> Result<Option<Material>> {
        let id = match renderer.material.as_str() {
            "" => asset::<MeshMaterial>(self.project, &renderer.mesh)?.unwrap_or_default().0,
            id => id.to_owned(),
        };
        let material = asset(self.project, &id)?;
        if material.is_none() && !id.is_empty() {
            left_out.add("materials that are missing or made of shader hooks", &id);
        }
        Ok(material)
    }

    /// Notes the other scenes, the tables that `format` does not convert, and the assets that the scene does not use.
    pub(crate) fn note_other_assets(&self, format: &str, tables: &[Table], context: &Context, left_out: &mut LeftOut) {
        other_plugins(self.project, format).for_each(|key| left_out.add("the data in plugins of", &key));
        let mut alone = self.project.clone();
        alone.set_open_scene(Scene::new(self.entities.iter().cloned()));
        alone.set_setting("plugins", self.project.setting("plugins").and_then(|all| all.get(format)).into());
        let graph = ReferenceGraph::of(&alone, context);
        let open = alone.open_scene_name().map(|name| AssetId::new(Table::Scenes, name).into());
        let used = graph.reach(open.into_iter().chain([Referrer::OpenScene, Referrer::Setting("plugins".into())]));
        for asset in self.project.assets() {
            match asset.table {
                Table::Scenes | Table::Prefabs if asset.id == self.name => {}
                Table::Scenes => left_out.add("other scenes", &asset.id),
                table if !tables.contains(&table) => left_out.add("the assets in", table.key()),
                // A clip names its skeleton, and nothing need name the clip.
                Table::Clips => {}
                _ if !used.contains(&asset) => left_out.add("assets that the scene does not use", &asset.to_string()),
                _ => {}
            }
        }
    }
}

/// The tree in which each item has this parent. One whose parent is absent, or closes a loop, is a root.
pub(crate) fn tree(parents: impl Iterator<Item = Option<usize>>) -> Hierarchy {
    let item = |(index, parent): (usize, Option<usize>)| {
        let mut entity = SceneEntity::new(Entity::from_index(index), "");
        entity.set_parent(parent.map(Entity::from_index));
        entity
    };
    Hierarchy::of(&parents.enumerate().map(item).collect::<Vec<_>>()).value
}

pub(crate) fn joint_tree(skeleton: &Skeleton) -> Hierarchy {
    tree(skeleton.joints.iter().map(|joint| joint.parent.try_into().ok()))
}

/// Each joint's matrix at rest, relative to the skeleton.
pub(crate) fn rest_pose(skeleton: &Skeleton) -> Vec<Matrix> {
    let (tree, mut pose) = (joint_tree(skeleton), vec![Matrix::IDENTITY; skeleton.joints.len()]);
    for (index, _) in tree.depth_first() {
        let joint = &skeleton.joints[index];
        let local =
            Transform { position: joint.position, rotation: joint.rotation, scale: joint.scale, ..Default::default() };
        pose[index] = tree.parent(index).map_or(Matrix::IDENTITY, |parent| pose[parent]) * local.matrix();
    }
    pose
}

/// With each error as a warning, for work that goes on in spite of it.
pub(crate) fn softened<T>(mut outcome: Outcome<T>) -> Outcome<T> {
    outcome.diagnostics.iter_mut().for_each(|found| found.severity = found.severity.min(Severity::Warning));
    outcome
}

/// What rides in `plugins.<format>`.
pub(crate) fn read_plugin<T: Record>(project: &ProjectBundle, format: &str) -> Result<Option<T>> {
    let preserved = project.setting("plugins").and_then(|plugins| plugins.get(format));
    preserved.map(T::read).transpose().map_err(|error| error.at(Place::of("/plugins").key(format)))
}

pub(crate) fn set_plugin<T: Record>(project: &mut ProjectBundle, format: &str, preserved: &T) -> Result<()> {
    let mut plugins = project.setting("plugins").map(Json::from).unwrap_or_default();
    plugins.set(format, preserved.to_json()?);
    project.set_setting("plugins", plugins);
    Ok(())
}

/// A file that could not be used is only a warning, unless it is past a limit.
pub(crate) fn optional_file<T>(result: Result<T>, place: &Place<'_>, found: &mut Vec<Diagnostic>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == codes::LIMIT => Err(error),
        Err(error) => {
            found.push(Diagnostic::warning(error.kind(), error.to_string()).at(place));
            Ok(None)
        }
    }
}

/// What a conversion leaves out, gathered so that each kind of thing gets one warning.
#[derive(Default)]
pub(crate) struct LeftOut(BTreeMap<&'static str, BTreeSet<String>>);

impl LeftOut {
    pub(crate) fn add(&mut self, kind: &'static str, name: &str) {
        self.0.entry(kind).or_default().insert(name.to_owned());
    }

    /// Adds the components of `entities` other than those that the format converts.
    pub(crate) fn add_components<'a>(
        &mut self,
        entities: impl IntoIterator<Item = &'a SceneEntity>,
        converted: &[&str],
    ) {
        for (name, _) in entities.into_iter().flat_map(SceneEntity::components) {
            if !converted.contains(&&*name) {
                self.add("components", &name);
            }
        }
    }

    pub(crate) fn warnings(self, format: &str) -> impl Iterator<Item = Diagnostic> {
        const MAX_NAMED: usize = 24;
        self.0.into_iter().map(move |(kind, names)| {
            let mut list: Vec<_> = names.iter().take(MAX_NAMED).map(|name| format!("{name:?}")).collect();
            list.extend((names.len() > MAX_NAMED).then(|| format!("and {} more", names.len() - MAX_NAMED)));
            let message = format!("left out of {format}: {kind} {}; keep the project for them", list.join(", "));
            Diagnostic::warning(NOT_CONVERTED, message)
        })
    }
}
