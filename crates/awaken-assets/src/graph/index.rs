//! Which asset a string names.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;

use crate::{AssetId, Document, Table};

const BUILT_IN_MESHES: &[&str] = &["cube", "sphere", "capsule", "cylinder", "cone", "plane", "quad"];

/// Whether the engine itself supplies this asset, so that a reference to it is never missing.
pub fn is_built_in(table: Table, id: &str) -> bool {
    id.starts_with("builtin:") || (table == Table::Meshes && BUILT_IN_MESHES.contains(&id))
}

/// The ids of a document.
pub(crate) struct Index<'a> {
    tables_by_id: BTreeMap<Cow<'a, str>, Vec<Table>>,
    scripts_by_name: BTreeMap<Cow<'a, str>, Cow<'a, str>>,
}

impl<'a> Index<'a> {
    pub(crate) fn of(document: &'a Document) -> Index<'a> {
        let mut index = Index { tables_by_id: BTreeMap::new(), scripts_by_name: BTreeMap::new() };
        for &table in Table::ALL {
            for (id, _) in document.records(table) {
                let tables = index.tables_by_id.entry(id).or_default();
                tables.extend((!tables.contains(&table)).then_some(table));
            }
        }
        for (id, script) in document.records(Table::Scripts) {
            if let Some(name) = script.get("name").and_then(|name| name.as_str()) {
                index.scripts_by_name.entry(name).or_insert(id);
            }
        }
        index
    }

    pub(crate) fn get(&self, table: Table, id: &str) -> Option<AssetId> {
        self.tables_by_id.get(id)?.contains(&table).then(|| AssetId::new(table, id))
    }

    /// The asset that a field declared for `table` means by `id`.
    pub(crate) fn resolve(&self, table: Table, id: &str) -> Option<AssetId> {
        self.get(table, id).or_else(|| match table {
            Table::Materials => self.get(Table::Shaders, id),
            Table::Scripts => self.scripts_by_name.get(id).map(|id| AssetId::new(table, &**id)),
            // A built-in mesh has no record to lead to its default material.
            Table::Meshes if is_built_in(table, id) => self.get(Table::MeshMaterials, id),
            _ => None,
        })
    }

    /// Every asset whose id is `text`.
    pub(super) fn named(&self, text: &str) -> impl Iterator<Item = AssetId> {
        self.tables_by_id.get_key_value(text).filter(|_| !text.is_empty()).into_iter().flat_map(mentionable)
    }

    /// The script that an import such as `./Score.ts` means. Before version 6 no `uses` says so.
    pub(super) fn imported(&self, path: &str) -> Option<AssetId> {
        let file = path.rsplit('/').next()?;
        let stems = file.rmatch_indices('.').map(|(dot, _)| &file[..dot]);
        [path, file].into_iter().chain(stems).find_map(|name| self.resolve(Table::Scripts, name))
    }

    /// Every asset whose id starts with `prefix`.
    pub(super) fn starting_with(&self, prefix: &str) -> impl Iterator<Item = AssetId> {
        let from_prefix = self.tables_by_id.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from_prefix.take_while(move |(id, _)| id.starts_with(prefix)).flat_map(mentionable)
    }
}

/// An entry of `meshMaterials` is reached through its mesh, where that has a record.
fn mentionable<'a>((id, tables): (&'a Cow<'_, str>, &'a Vec<Table>)) -> impl Iterator<Item = AssetId> + use<'a> {
    let id: &'a str = id;
    let stands_for_mesh = move || is_built_in(Table::Meshes, id) && !tables.contains(&Table::Meshes);
    let tables = tables.iter().filter(move |&&table| table != Table::MeshMaterials || stands_for_mesh());
    tables.map(move |&table| AssetId::new(table, id))
}
