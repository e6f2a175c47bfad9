//! What the document of a stage holds, for a viewer's lists.

use awaken_assets::{AssetId, SceneId};
use awaken_toolkit::SceneOutline;
use awaken_toolkit::core::SceneTree;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Stage, read_entity};
use crate::json_text::{Result, usage, write};
use crate::sink::Sink;
use crate::stored::without_spans;

/// A scene or prefab of a stage's file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ListedScene {
    /// It is null for an open scene that is no copy of a library scene.
    asset: Option<AssetId>,
    /// Whether it is the one that a stage shows unless it is given another.
    is_default: bool,
    /// Whether it is open in the editor, and so is what a diff calls the open scene.
    is_open: bool,
    /// Its tree.
    outline: SceneOutline,
}

#[wasm_bindgen]
impl Stage {
    /// Every scene and prefab.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.ListedScene[]>")]
    pub fn scenes(&self) -> Result<String> {
        let default: Option<SceneId> = self.document.choose_scene(None).ok().map(|(id, _)| id);
        let has_open = self.document.open_scene().is_some();
        let listed = |outline: SceneOutline| {
            let is_default = default.as_ref() == Some(&outline.id);
            ListedScene { asset: outline.id.asset(), is_default, is_open: is_default && has_open, outline }
        };
        write(&Vec::from_iter(SceneOutline::all(&self.document, &self.context).into_iter().map(listed)))
    }

    /// Every asset, table by table.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.AssetId[]>")]
    pub fn assets(&self) -> Result<String> {
        write(&Vec::from_iter(self.document.assets()))
    }

    /// The record of `table:id`, or of an id that is unique.
    pub fn record(&self, asset: &str, #[wasm_bindgen(unchecked_param_type = "Sink")] spans: &Sink) -> Result<String> {
        let record = self.document.find(asset).and_then(|asset| self.document.require(&asset));
        Ok(without_spans(self.named(record)?, spans))
    }

    /// An entity of the scene that is shown.
    pub fn entity(&mut self, id: f64, #[wasm_bindgen(unchecked_param_type = "Sink")] spans: &Sink) -> Result<String> {
        let tree = self.tree.get_or_insert_with(|| SceneTree::of(&self.shown.1).value);
        let entity = self.stage.index_of(read_entity(id)?).and_then(|index| tree.entities().get(index));
        let entity = entity.ok_or_else(|| usage("this entity is not of the scene that is shown"))?;
        Ok(without_spans(entity.as_json().view(), spans))
    }

    /// The clips that were made for a skeleton, and the rig clips.
    #[wasm_bindgen(unchecked_return_type = "JsonText<string[]>")]
    pub fn clips(&self, skeleton: &str) -> Result<String> {
        write(&Vec::from_iter(self.document.clips_of_skeleton(skeleton).into_iter().map(|clip| clip.id)))
    }
}
