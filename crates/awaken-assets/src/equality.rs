//! When two records are the same asset, for comparing projects, importing and removing duplicates.

use awaken_core::{Json, JsonRef, Limits};

use crate::info::TextureInfo;
use crate::{Asset, Table, TextureData};

/// Whether two records of `table` are the same asset, however each is stored.
///
/// The order of keys and the spelling of numbers do not count, nor a field that repeats the asset's `id`. Textures are
/// compared by their pixels. Display names and unknown fields count.
pub fn is_same_asset(table: Table, id: &str, [one, two]: [JsonRef<'_>; 2], limits: &Limits) -> bool {
    let are_equal_without = |keys: &[&str]| without(one, id, keys) == without(two, id, keys);
    let has_id = || one.get("id").is_some() || two.get("id").is_some();
    if one == two || (has_id() && are_equal_without(&[])) {
        return true;
    }
    table == Table::Textures
        && are_equal_without(TextureInfo::ENCODING_FIELDS)
        && pixels(one, limits).is_some_and(|first| Some(first) == pixels(two, limits))
}

/// The record of the asset `id` without the field that repeats that id, as it does when its table is a list.
pub fn without_own_id(record: JsonRef<'_>, id: &str) -> Json {
    without(record, id, &[])
}

fn pixels(texture: JsonRef<'_>, limits: &Limits) -> Option<Vec<u8>> {
    TextureData::decode(texture, limits).ok().map(|texture| texture.pixels)
}

fn without(record: JsonRef<'_>, id: &str, keys: &[&str]) -> Json {
    let Some(mut members) = record.to_object() else { return record.to_json() };
    members.retain(|key, value| {
        let is_own_id = key == "id" && value.as_str().is_some_and(|own| own == id);
        !is_own_id && !keys.contains(&key)
    });
    members.into()
}
