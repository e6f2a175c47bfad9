//! What a game may read of each mesh.
//!
//! Invariant: what we do not know is taken to read everything that it could.

use std::collections::{HashMap, HashSet};

use awaken_core::components::{Collider, MeshRenderer};
use awaken_core::json::Place;
use awaken_core::reflect::Found;
use awaken_core::{Component, Field, FieldSpec, FieldType, JsonRef, Registry, SceneEntity};

use super::super::game::Game;
use super::super::unknown::{has_unknown_code, unknown_fields};
use crate::graph::{Reference, ReferenceKind};
use crate::records::{AlphaMode, Material, MeshMaterial};
use crate::round_trip::GLTF;
use crate::{AssetId, Table};

/// How much of a mesh is read. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Attributes {
    /// It is only collided with.
    #[default]
    Positions,
    /// Normals, and colours that are not all white.
    Shading,
    Uvs,
    All,
}

/// What must stay as it is in a mesh.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    pub(super) attributes: Attributes,
    pub(super) triangle_order: bool,
    /// Something may know a vertex by its number, so nothing can change.
    pub(super) vertex_numbers: bool,
}

impl Needs {
    const ATTRIBUTES: Needs = Needs { attributes: Attributes::All, triangle_order: false, vertex_numbers: false };
    const ORDER: Needs = Needs { triangle_order: true, ..Needs::ATTRIBUTES };
    const EVERYTHING: Needs = Needs { vertex_numbers: true, ..Needs::ORDER };

    fn add(&mut self, other: Needs) {
        self.attributes = self.attributes.max(other.attributes);
        self.triangle_order |= other.triangle_order;
        self.vertex_numbers |= other.vertex_numbers;
    }
}

/// How a game uses its meshes and skins.
#[derive(Default)]
pub(super) struct Usage {
    /// Every mesh has an entry.
    pub(super) needs: HashMap<AssetId, Needs>,
    /// Each mesh and skin that a renderer names together. Either may be absent.
    pub(super) pairs: HashSet<(AssetId, AssetId)>,
    /// The assets that the game may use in other ways than its renderers and colliders show.
    pub(super) loose: HashSet<AssetId>,
}

impl Usage {
    pub(super) fn of(game: &Game<'_>) -> Usage {
        let mut usage = Usage { loose: loose_assets(game), ..Usage::default() };
        let materials = Materials::of(game, &usage.loose);
        let built_in = Registry::default();
        for (_, scene) in game.all_scenes() {
            for entity in scene.entities() {
                usage.add_entity(&entity, &materials, &built_in);
            }
        }

        let has_code = has_unknown_code(game);
        for (id, _) in game.records(Table::Meshes) {
            let mesh = AssetId::new(Table::Meshes, id);
            if !usage.needs.contains_key(&mesh) {
                usage.loose.insert(mesh.clone());
            }
            let is_loose = usage.loose.contains(&mesh);
            let needs = usage.needs.entry(mesh.clone()).or_default();
            if has_code || is_loose {
                needs.add(Needs::ATTRIBUTES);
                needs.add(materials.default_of(&mesh));
            }
            needs.add(if is_loose { materials.any } else { materials.loose });
        }
        usage
    }

    fn add_entity(&mut self, entity: &SceneEntity, materials: &Materials<'_>, built_in: &Registry) {
        let mut meshes = Vec::new();
        if let Some(renderer) = entity.component(MeshRenderer::NAME) {
            let mesh = AssetId::new(Table::Meshes, text(renderer, "mesh"));
            let mut needs = materials.named(&text(renderer, "material"));
            needs.add(materials.default_of(&mesh));
            let skin = text(renderer, "skin");
            if !skin.is_empty() {
                self.pairs.insert((mesh.clone(), AssetId::new(Table::Skins, skin)));
            }
            meshes.push((mesh, needs));
        }
        for shape in entity.component(Collider::NAME).into_iter().flat_map(|collider| list(collider, "shapes")) {
            for part in list(shape, "parts") {
                meshes.push((AssetId::new(Table::Meshes, text(part, "mesh")), Needs::default()));
            }
        }
        let is_known = meshes.is_empty() || is_known(entity, built_in);
        for (mesh, needs) in meshes {
            self.needs.entry(mesh).or_default().add(if is_known { needs } else { Needs::EVERYTHING });
        }
    }
}

fn text(holder: JsonRef<'_>, field: &str) -> String {
    holder.get(field).and_then(JsonRef::as_str).unwrap_or_default().into_owned()
}

fn list<'a>(holder: JsonRef<'a>, field: &str) -> impl Iterator<Item = JsonRef<'a>> + use<'a> {
    holder.get(field).into_iter().flat_map(JsonRef::items)
}

/// Whether the entity has nothing that could hold the numbers of vertices, as a cloth's pins or painted colours would.
fn is_known(entity: &SceneEntity, built_in: &Registry) -> bool {
    let mut is_known = true;
    entity.walk(built_in, &Place::ROOT, &mut |found, _| match found {
        Found::Unknown { key: GLTF, .. } => {}
        Found::Unknown { .. } | Found::Mismatch { .. } => is_known = false,
        _ => {}
    });
    is_known
}

fn loose_assets(game: &Game<'_>) -> HashSet<AssetId> {
    let graph = game.references();
    let reach = graph.reach_all(game);
    let referred = reach.references().filter(|reference| !is_engines(reference)).map(|reference| reference.to.clone());
    referred.chain(game.assets().filter(|asset| game.is_kept(asset))).collect()
}

/// Whether it is a renderer's, a collider's, or leads from a mesh to its default material.
fn is_engines(reference: &Reference) -> bool {
    if reference.kind != ReferenceKind::Declared {
        return false;
    }
    if reference.entity.is_none() {
        return reference.from.asset().is_some_and(|from| matches!(from.table, Table::Meshes | Table::MeshMaterials));
    }
    // The first two are the table and the id of the scene, or `scene`; then come `entities` and a position.
    let to_component = if reference.from.asset().is_some() { 5 } else { 4 };
    let segments: Vec<_> = Place::segments(&reference.pointer).skip(to_component).collect();
    let segments: Vec<&str> = segments.iter().map(|segment| &**segment).collect();
    matches!(
        segments[..],
        [MeshRenderer::NAME, "mesh" | "material" | "skin"] | [Collider::NAME, "shapes", _, "parts", _, "mesh"]
    )
}

/// What each material needs of the meshes that it is drawn on.
struct Materials<'a> {
    game: &'a Game<'a>,
    by_id: HashMap<String, Needs>,
    /// Of all together.
    any: Needs,
    /// Of those that the game may put on any mesh.
    loose: Needs,
}

impl<'a> Materials<'a> {
    fn of(game: &'a Game<'a>, loose: &HashSet<AssetId>) -> Materials<'a> {
        let mut all = Materials { game, by_id: HashMap::new(), any: Needs::default(), loose: Needs::default() };
        // A plain material goes before a hook material with the same id.
        for table in [Table::Shaders, Table::Materials] {
            for (id, record) in game.records(table) {
                let is_hook = table == Table::Shaders;
                let needs = if is_hook { needs_of_hooks(record) } else { needs_of_material(record) };
                all.any.add(needs);
                if loose.contains(&AssetId::new(table, &*id)) {
                    all.loose.add(needs);
                }
                all.by_id.insert(id.into_owned(), if is_hook { Needs::EVERYTHING } else { needs });
            }
        }
        all
    }

    /// No id stands for plain white.
    fn named(&self, id: &str) -> Needs {
        if id.is_empty() {
            return Needs { attributes: Attributes::Shading, ..Needs::default() };
        }
        self.by_id.get(id).copied().unwrap_or(Needs::EVERYTHING)
    }

    fn default_of(&self, mesh: &AssetId) -> Needs {
        match self.game.try_get(&mesh.id) {
            Ok(Some(MeshMaterial(id))) => self.named(&id),
            Ok(None) => Needs::default(),
            Err(_) => Needs::EVERYTHING,
        }
    }
}

fn needs_of_material(record: JsonRef<'_>) -> Needs {
    let Ok(material) = Material::read(record) else { return Needs::ORDER };
    if unknown_fields(record, Table::Materials.fields()).next().is_some() {
        return Needs::ORDER;
    }
    let names_texture = |spec: &FieldSpec| {
        spec.field_type == FieldType::Asset(Table::Textures.key().into()) && !text(record, &spec.name).is_empty()
    };
    let is_textured = Table::Materials.fields().iter().any(names_texture);
    Needs {
        attributes: if is_textured { Attributes::Uvs } else { Attributes::Shading },
        triangle_order: material.alpha_mode == AlphaMode::Blend,
        vertex_numbers: false,
    }
}

/// Of a mesh that no renderer draws with them, but a script might. WGSL has a vertex's number as `vertex_index`, and the
/// engine may pass it to a hook under a like name.
fn needs_of_hooks(record: JsonRef<'_>) -> Needs {
    let text = record.to_json().to_string().to_ascii_lowercase();
    if text.contains("index") { Needs::EVERYTHING } else { Needs::ORDER }
}
