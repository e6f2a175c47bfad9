//! Finding, changing, placing and deleting entities.

use awaken_assets::edit::{self, Assignment, EntityName, MeasuredEntity};
use awaken_assets::{AssetId, Pattern, SceneId};
use awaken_toolkit::core::Vec3;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, read, usage};
use crate::project::Project;

/// Which entities are meant.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Selector {
    /// A name or a path, where `*` stands for any text within a name and `**` for any depth; or several.
    path: Paths,
    /// Search only this library scene, or `(open scene)`. By default every library scene is searched.
    scene: Option<String>,
    /// Search this prefab.
    prefab: Option<String>,
    /// Only entities that have all these components.
    components: Option<Vec<String>>,
    /// Only entities that use these assets, directly or through others, as in `meshes:crate-*`.
    uses: Option<Vec<String>>,
}

/// One path, or several that must each match.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a path or a list of paths")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum Paths {
    One(String),
    Several(Vec<String>),
}

/// One copy of a prefab, or one empty entity.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Placement {
    /// The prefab to copy. Without one, the entity has only a Transform.
    prefab: Option<String>,
    /// The library scene to add it to. By default it is the parent's, or the only one.
    scene: Option<String>,
    /// The prefab to add it to, in place of a scene.
    into_prefab: Option<String>,
    /// In metres, from its parent.
    at: Option<Vector>,
    /// In degrees about X, then the turned Y, then the turned Z.
    rotate: Option<Vector>,
    /// One factor, or one for each axis.
    scale: Option<Scale>,
    /// The name or path of exactly one entity, which an earlier placement may have added.
    parent: Option<String>,
    /// The name of its root, in place of the one in the prefab.
    name: Option<String>,
}

/// One factor, or one for each axis.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a scale is one number or three")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum Scale {
    Uniform(f64),
    Axes(Vector),
}

/// Three numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected [x, y, z] or { x, y, z }")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum Vector {
    List([f64; 3]),
    Named { x: f64, y: f64, z: f64 },
}

impl From<Vector> for Vec3 {
    fn from(vector: Vector) -> Vec3 {
        match vector {
            Vector::List([x, y, z]) | Vector::Named { x, y, z } => Vec3::new(x, y, z),
        }
    }
}

/// The entities that a selector matches.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Found {
    /// Each with its path, and its box in the world.
    entities: Vec<MeasuredEntity>,
}

/// What `set` changed.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Changed<T> {
    /// What had the values already is not listed.
    changed: Vec<T>,
}

#[wasm_bindgen]
impl Project {
    /// As `awaken find`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Found>>")]
    pub fn find(
        &self,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.Selector>")] selector: &str,
    ) -> Result<String> {
        let selection = self.bundle.select_entities(&read_selector(selector)?, &self.context);
        let measured = selection.map(|selection| self.bundle.measure_entities(&selection));
        self.reply(measured.map(|measured| measured.map(|entities| Found { entities })))
    }

    /// As `awaken set`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Changed<T.EntityName>>>")]
    pub fn set(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.Selector>")] selector: &str,
        assignments: Vec<String>,
        allow_unknown: bool,
    ) -> Result<String> {
        let (assignments, options) = read_assignments(&assignments, allow_unknown)?;
        let changed = self.bundle.set_on_entities(&read_selector(selector)?, &assignments, &options, &self.context);
        let names = |selection: Vec<edit::Selected>| selection.iter().flat_map(|selected| selected.names()).collect();
        self.reply(changed.map(|changed| changed.map(|selection| Changed::<EntityName> { changed: names(selection) })))
    }

    /// As `awaken set --asset`.
    #[wasm_bindgen(js_name = setAssets, unchecked_return_type = "JsonText<Reply<T.Changed<T.AssetId>>>")]
    pub fn set_assets(&mut self, pattern: &str, assignments: Vec<String>, allow_unknown: bool) -> Result<String> {
        let (assignments, options) = read_assignments(&assignments, allow_unknown)?;
        let changed = self.bundle.set_on_assets(&Pattern::new(pattern), &assignments, &options, &self.context);
        self.reply(changed.map(|changed| changed.map(|changed| Changed::<AssetId> { changed })))
    }

    /// As `awaken set --settings`.
    #[wasm_bindgen(js_name = setSettings, unchecked_return_type = "JsonText<Reply<T.Changed<string>>>")]
    pub fn set_settings(&mut self, assignments: Vec<String>, allow_unknown: bool) -> Result<String> {
        let (assignments, options) = read_assignments(&assignments, allow_unknown)?;
        let changed = self.bundle.set_on_settings(&assignments, &options, &self.context);
        self.reply(changed.map(|changed| changed.map(|changed| Changed::<String> { changed })))
    }

    /// As `awaken place`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.Placed>>")]
    pub fn place(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "JsonText<readonly T.Placement[]>")] placements: &str,
        new_scene: bool,
    ) -> Result<String> {
        let placements: Vec<Placement> = read(placements)?;
        let placements = placements.into_iter().map(Placement::into_placement).collect::<Result<Vec<_>>>()?;
        let mut options = edit::PlaceOptions::default();
        options.new_scene = new_scene;
        let placed = self.bundle.place(&placements, &options, &self.context);
        self.reply(placed)
    }

    /// As `awaken delete`.
    #[wasm_bindgen(js_name = deleteEntities, unchecked_return_type = "JsonText<Reply<T.Deleted>>")]
    pub fn delete_entities(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.Selector>")] selector: &str,
        force: bool,
    ) -> Result<String> {
        let mut options = edit::DeleteOptions::default();
        options.force = force;
        let deleted = self.bundle.delete_entities(&read_selector(selector)?, &options, &self.context);
        self.reply(deleted)
    }
}

fn read_selector(text: &str) -> Result<edit::Selector> {
    let given: Selector = read(text)?;
    let mut paths = match given.path {
        Paths::One(path) => vec![path],
        Paths::Several(paths) => paths,
    };
    let mut selector = edit::Selector::new(paths.pop().ok_or_else(|| usage("the list of entities is empty"))?);
    selector.more_paths = paths;
    selector.scene = given.scene;
    selector.prefab = given.prefab;
    selector.components = given.components.unwrap_or_default();
    selector.uses = given.uses.into_iter().flatten().map(Pattern::new).collect();
    Ok(selector)
}

fn read_assignments(texts: &[String], allow_unknown: bool) -> Result<(Vec<Assignment>, edit::SetOptions)> {
    if texts.is_empty() {
        return Err(usage("there is nothing to set"));
    }
    let mut options = edit::SetOptions::default();
    options.allow_unknown = allow_unknown;
    Ok((texts.iter().map(|text| text.parse()).collect::<awaken_toolkit::Result<_>>()?, options))
}

impl Placement {
    fn into_placement(self) -> Result<edit::Placement> {
        if self.scene.is_some() && self.into_prefab.is_some() {
            return Err(usage("a placement has both `scene` and `intoPrefab`"));
        }
        let mut placement = edit::Placement::default();
        placement.prefab = self.prefab;
        placement.scene = self.scene.map(SceneId::Library).or(self.into_prefab.map(SceneId::Prefab));
        placement.at = self.at.map_or(placement.at, Vec3::from);
        placement.rotate = self.rotate.map_or(placement.rotate, Vec3::from);
        placement.scale = match self.scale {
            Some(Scale::Uniform(factor)) => Vec3::splat(factor),
            Some(Scale::Axes(factors)) => factors.into(),
            None => placement.scale,
        };
        placement.parent = self.parent;
        placement.name = self.name;
        Ok(placement)
    }
}
