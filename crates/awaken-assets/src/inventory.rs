//! What a project or ship file holds, and where its bytes go.

use std::collections::BTreeSet;

use awaken_core::{Field, Json, JsonRef, Registry, Scene};

use crate::{AssetId, Document, Setting, Table, located};

/// The size of a value in a container: its spans, and its JSON.
pub(crate) fn stored_size(value: JsonRef<'_>) -> u64 {
    let mut without_spans = value.to_json();
    let mut span_bytes = 0;
    without_spans.for_each_bytes_mut(&mut |span| {
        let length = span.view().as_bytes().map_or(0, |bytes| bytes.len());
        span_bytes += length as u64;
        *span = Json::array([0, length]);
    });
    span_bytes + without_spans.view().text_len() as u64
}

impl Document {
    /// About how many bytes it takes in a container: its JSON and its spans.
    pub fn size(&self) -> u64 {
        stored_size(self.root.view())
    }

    /// The [`size`](Self::size) under each top-level key, in document order.
    pub fn sizes_by_key(&self) -> Vec<(String, u64)> {
        self.root.members().map(|(key, value)| (key.into(), stored_size(value))).collect()
    }

    /// The [`size`](Self::size) of each asset, the largest first.
    pub fn sizes_by_asset(&self) -> Vec<(AssetId, u64)> {
        let sized = |&table: &Table| {
            self.records(table).map(move |(id, record)| (AssetId::new(table, id), stored_size(record)))
        };
        let mut sizes: Vec<(AssetId, u64)> = Table::ALL.iter().flat_map(sized).collect();
        sizes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
        sizes
    }

    /// Every scene with its JSON pointer: the open one if it is stored apart, the library, then the prefabs.
    pub fn all_scenes(&self) -> impl Iterator<Item = (String, Scene)> {
        let open = self.value_of(Setting::Scene).map(|scene| (Setting::Scene.pointer(), scene));
        let tables = Table::ALL.iter().filter(|table| table.holds_scenes());
        let in_tables = tables.flat_map(|&table| located::records_of(self, table)).map(|it| (it.pointer, it.record));
        open.into_iter().chain(in_tables).filter_map(|(pointer, scene)| Some((pointer, Scene::read(scene).ok()?)))
    }

    /// The names of the components that its scenes use and `registry` does not know.
    pub fn unknown_components(&self, registry: &Registry) -> BTreeSet<String> {
        self.all_scenes().flat_map(|(_, scene)| scene.unknown_components(registry)).collect()
    }
}
