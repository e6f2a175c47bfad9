//! Reading what a project stores, as plain data.

use awaken_assets::Setting;
use awaken_toolkit::core::json::Place;
use awaken_toolkit::core::{Json, JsonRef};
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, write};
use crate::project::Project;
use crate::sink::Sink;

#[wasm_bindgen]
impl Project {
    /// Every asset, table by table.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.AssetId[]>")]
    pub fn assets(&self) -> Result<String> {
        write(&Vec::from_iter(self.bundle.assets()))
    }

    /// The record of `table:id`, or of an id that is unique.
    pub fn record(&self, asset: &str, #[wasm_bindgen(unchecked_param_type = "Sink")] spans: &Sink) -> Result<String> {
        let record = self.bundle.find(asset).and_then(|asset| self.bundle.require(&asset));
        Ok(without_spans(self.named(record)?, spans))
    }

    /// A scene or prefab, as a selector names it.
    pub fn scene(&self, name: &str, #[wasm_bindgen(unchecked_param_type = "Sink")] spans: &Sink) -> Result<String> {
        let scene = self.bundle.find_scene_or_prefab(name).and_then(|id| self.bundle.scene_by_id(&id));
        Ok(without_spans(Json::from(self.named(scene)?).view(), spans))
    }

    /// The settings that it has.
    pub fn settings(&self, #[wasm_bindgen(unchecked_param_type = "Sink")] spans: &Sink) -> String {
        let keys = Setting::ALL.iter().map(|setting| setting.key());
        let settings = Json::object(keys.filter_map(|key| Some((key, self.bundle.setting(key)?.to_json()))));
        without_spans(settings.view(), spans)
    }
}

/// The text of `json` with null for each span. The spans go to `spans`, by their JSON pointers.
pub(crate) fn without_spans(json: JsonRef<'_>, spans: &Sink) -> String {
    json.descend(&Place::ROOT, &mut |value, place| {
        if let Some(bytes) = value.as_bytes() {
            spans.add_file(&place.to_string(), bytes);
        }
        value.holds_bytes()
    });
    let mut json = json.to_json();
    json.for_each_bytes_mut(&mut |span| *span = Json::NULL);
    json.to_string()
}
