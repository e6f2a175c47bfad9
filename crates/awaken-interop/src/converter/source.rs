//! The scene that an export reads.
//!
//! Invariant: every format meets bad data alike. A value that the format converts and that cannot be read is an error,
//! since no output would be right. What it leaves out is not read, and so stops nothing. A missing asset, an
//! unrecognised record and an unusable texture are warnings, and the output goes without them.

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::json::Place;
use awaken_assets::core::{
    Component, Context, Diagnostic, Hierarchy, Record, Result, Scene, SceneEntity, codes, migrate_scene,
};
use awaken_assets::graph::Referrer;
use awaken_assets::records::Material;
use awaken_assets::stage::{Layout, Omission, Resolver};
use awaken_assets::{Asset, AssetId, MeshData, ProjectBundle, ReferenceGraph, Setting, Table, TexturePng};

use super::layout::lay_out;
use super::notes::Notes;
use crate::ExportOptions;
use crate::codes::NOT_CONVERTED;

/// One scene of a project, migrated. An entity is named by its position in [`entities`](Self::entities).
pub struct Source<'a> {
    /// Holds the assets that the scene names.
    pub project: &'a ProjectBundle,
    /// The limits, the known components and the progress listener.
    pub context: &'a Context,
    /// The scene's name, or the export's for an open scene that has none.
    pub name: String,
    /// Where the scene stands in the project's JSON.
    pub pointer: String,
    /// Read their components with [`get`](Self::get), whose errors point into the project.
    pub entities: Vec<SceneEntity>,
    /// Where each entity stands, with every skeleton at rest.
    pub layout: Layout,
    /// The format's key in `plugins`.
    key: &'static str,
}

/// What an entity draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The component as it is stored. Its mesh exists, in the project or built in.
    pub renderer: MeshRenderer,
    /// The id of a plain material that exists: the renderer's, or else its mesh's default. Empty for plain white.
    pub material: String,
}

impl<'a> Source<'a> {
    /// The scene that `options` asks for, for the format whose data the project keeps under `key`.
    pub fn new(
        project: &'a ProjectBundle,
        key: &'static str,
        options: &ExportOptions,
        context: &'a Context,
        notes: &mut Notes,
    ) -> Result<Source<'a>> {
        let (id, scene) = project.choose_scene(options.scene.as_deref())?;
        let pointer = project.pointer_to_scene(&id);
        let name = match id.asset() {
            Some(asset) => asset.id,
            None => project.open_scene_name().map_or_else(|| options.name.clone(), String::from),
        };
        let entities: Vec<_> = migrate_scene(&scene).value.entities().collect();
        let layout = lay_out(project, &entities, &pointer)?;
        for warning in layout.diagnostics {
            notes.push_once(warning);
        }
        Ok(Source { project, context, name, pointer, entities, layout: layout.value, key })
    }

    /// A forest, whatever the entities say.
    pub fn hierarchy(&self) -> &Hierarchy {
        self.layout.hierarchy()
    }

    /// Where an entity stands in the project's JSON.
    pub fn entity_pointer(&self, index: usize) -> String {
        format!("{}/entities/{index}", self.pointer)
    }

    /// A component of an entity, if it has it.
    pub fn get<C: Component>(&self, index: usize) -> Result<Option<C>> {
        self.entities[index].get().map_err(|error| error.at(self.entity_pointer(index)))
    }

    /// What an import from this format kept in `plugins` for the round trip.
    pub fn preserved<T: Record>(&self) -> Result<Option<T>> {
        let Some(json) = self.project.plugin(self.key) else {
            return Ok(None);
        };
        T::read(json).map(Some).map_err(|error| error.at(Place::of("/plugins").key(self.key)))
    }

    /// Runs `ask`, with a warning for each asset that it could not have.
    pub(super) fn resolve<T>(&self, notes: &mut Notes, ask: impl FnOnce(&mut Resolver<'_>) -> T) -> T {
        let mut resolver = Resolver::new(self.project);
        let answer = ask(&mut resolver);
        for Omission { asset, why } in resolver.omissions {
            notes.leave_out_asset(asset, why);
        }
        answer
    }

    /// The asset that a reference names; `None` for an empty id, and with a warning for a missing or
    /// unrecognised record.
    pub fn asset<T: Asset>(&self, id: &str, notes: &mut Notes) -> Result<Option<T>> {
        self.resolve(notes, |resolver| resolver.asset(id))
    }

    /// [`asset`](Self::asset) for one that the output can do without: every fault is a warning, but for a limit.
    pub fn optional_asset<T: Asset>(&self, id: &str, notes: &mut Notes) -> Result<Option<T>> {
        match self.asset(id, notes) {
            Err(error) if error.kind() != codes::LIMIT => {
                notes.leave_out_asset(AssetId::new(T::TABLE, id), error.into());
                Ok(None)
            }
            read => read,
        }
    }

    /// What an entity draws; `None` when it has no mesh, or a missing one.
    pub fn drawing(&self, index: usize, notes: &mut Notes) -> Result<Option<Drawing>> {
        let Some(renderer) = self.get::<MeshRenderer>(index)? else { return Ok(None) };
        if !self.resolve(notes, |resolver| resolver.has_mesh(&renderer.mesh)) {
            return Ok(None);
        }
        let materials = self.resolve(notes, |resolver| resolver.materials(&renderer))?;
        if let Some(id) = materials.hook {
            let why = Diagnostic::warning(NOT_CONVERTED, "it is made of shader hooks, which the format lacks");
            let pointer = self.project.pointer_to(&AssetId::new(Table::Shaders, &id));
            notes.leave_out_asset(AssetId::new(Table::Materials, id), why.at(pointer));
        }
        Ok(Some(Drawing { renderer, material: materials.plain.unwrap_or_default() }))
    }

    /// The material of a [`Drawing`], for a format that has no use for its id.
    pub fn material(&self, drawing: &Drawing) -> Result<Material> {
        if drawing.material.is_empty() { Ok(Material::default()) } else { self.project.get(&drawing.material) }
    }

    /// The mesh that the project has under this id, or else the built-in one. Its arrays and indices agree.
    pub fn mesh(&self, id: &str) -> Result<MeshData> {
        Resolver::new(self.project).mesh(id)
    }

    /// A texture as a PNG file. One that is missing, damaged or has no such form, as a device's has not, gets a warning.
    pub fn texture(&self, id: &str, notes: &mut Notes) -> Result<Option<TexturePng>> {
        self.optional_asset(id, notes)
    }

    /// Names what `plugins` holds for plugins and other formats, which no export takes along.
    pub fn note_other_plugins(&self, notes: &mut Notes) {
        for (key, _) in self.project.plugins() {
            if key != self.key {
                notes.leave_out("the data in plugins of", &key);
            }
        }
    }

    /// Names the other scenes, the tables that are not `converted`, and the assets that the scene does not use.
    pub fn note_other_assets(&self, converted: &[Table], notes: &mut Notes) {
        let mut alone = self.project.clone();
        alone.set_open_scene(Scene::new(self.entities.iter().cloned()));
        alone.set_setting(Setting::Plugins.key(), self.project.plugin(self.key).into());
        let graph = ReferenceGraph::of(&alone, self.context);
        let mut roots = vec![Referrer::OpenScene, Referrer::Setting(Setting::Plugins.key().into())];
        if let Some(name) = alone.open_scene_name() {
            roots.push(AssetId::new(Table::Scenes, name).into());
        }
        let used = graph.reach(roots);
        for asset in self.project.assets() {
            match asset.table {
                Table::Scenes | Table::Prefabs if asset.id == self.name => {}
                Table::Scenes => notes.leave_out("other scenes", &asset.id),
                table if !converted.contains(&table.owner().unwrap_or(table)) => {
                    notes.leave_out("the assets in", table.key())
                }
                // A clip names its skeleton, and nothing need name the clip.
                Table::Clips => {}
                _ if !used.contains(&asset) => {
                    notes.leave_out("assets that the scene does not use", &asset.to_string())
                }
                _ => {}
            }
        }
    }
}
