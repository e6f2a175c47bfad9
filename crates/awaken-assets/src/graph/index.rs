//! Which asset a string names.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::OnceLock;

use super::script::literals::Part;
use crate::{AssetId, Document, Table};

const BUILT_IN_MESHES: &[&str] = &["cube", "sphere", "capsule", "cylinder", "cone", "plane", "quad"];

/// Whether the engine itself supplies this asset, so that a reference to it is never missing.
pub fn is_built_in(table: Table, id: &str) -> bool {
    match table {
        Table::AnimGraphs => id.starts_with("builtin:"),
        Table::Meshes => BUILT_IN_MESHES.contains(&id),
        _ => false,
    }
}

/// The ids of a document.
#[derive(Default)]
pub(crate) struct Index<'a> {
    tables_by_id: BTreeMap<Cow<'a, str>, Vec<Table>>,
    scripts_by_name: BTreeMap<Cow<'a, str>, Vec<Cow<'a, str>>>,
    parts: OnceLock<Parts>,
}

/// Finds ids by their ends and their middles.
struct Parts {
    /// Sorted by their bytes from last to first.
    ids: Vec<String>,
    /// For each three bytes, the positions of the ids that hold them.
    by_trigram: HashMap<[u8; 3], Vec<usize>>,
}

impl<'a> Index<'a> {
    pub(crate) fn of(document: &'a Document) -> Index<'a> {
        let mut index = Index::default();
        for &table in Table::ALL {
            for (id, _) in document.records(table) {
                let tables = index.tables_by_id.entry(id).or_default();
                tables.extend((!tables.contains(&table)).then_some(table));
            }
        }
        for (id, script) in document.records(Table::Scripts) {
            if let Some(name) = script.get("name").and_then(|name| name.as_str()) {
                index.scripts_by_name.entry(name).or_default().push(id);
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
            Table::Scripts => self.scripts_called(id).first().map(|id| AssetId::new(table, &**id)),
            // A built-in mesh has no record to lead to its default material.
            Table::Meshes if is_built_in(table, id) => self.get(Table::MeshMaterials, id),
            _ => None,
        })
    }

    /// Every asset whose id is `text`.
    pub(super) fn named(&self, text: &str) -> impl Iterator<Item = AssetId> {
        self.tables_by_id.get_key_value(text).filter(|_| !text.is_empty()).into_iter().flat_map(mentionable)
    }

    /// The ids of the scripts with this display name.
    pub(super) fn scripts_called(&self, name: &str) -> &[Cow<'a, str>] {
        self.scripts_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Every asset whose id is longer than `text` and has it as that `part`.
    pub(super) fn with_part<'s>(&'s self, part: Part, text: &'s str) -> impl Iterator<Item = AssetId> {
        let parts =
            || self.parts.get_or_init(|| Parts::of(self.tables_by_id.keys().map(ToString::to_string).collect()));
        let ids: Box<dyn Iterator<Item = &str>> = match part {
            Part::Prefix => {
                let from_text = self.tables_by_id.range::<str, _>((Bound::Included(text), Bound::Unbounded));
                Box::new(from_text.map(|(id, _)| &**id).take_while(move |id| id.starts_with(text)))
            }
            Part::Suffix => Box::new(parts().ending_with(text)),
            Part::Infix => Box::new(parts().containing(text)),
        };
        ids.filter(move |id| *id != text).flat_map(|id| self.named(id))
    }
}

impl Parts {
    fn of(mut ids: Vec<String>) -> Parts {
        ids.sort_by(|a, b| a.bytes().rev().cmp(b.bytes().rev()));
        let mut by_trigram: HashMap<[u8; 3], Vec<usize>> = HashMap::new();
        for (position, id) in ids.iter().enumerate() {
            for trigram in id.as_bytes().array_windows() {
                let positions = by_trigram.entry(*trigram).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        Parts { ids, by_trigram }
    }

    fn ending_with<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let first = self.ids.partition_point(|id| id.bytes().rev().lt(text.bytes().rev()));
        self.ids[first..].iter().map(String::as_str).take_while(move |id| id.ends_with(text))
    }

    /// Only the ids with the rarest three bytes of `text` are searched.
    fn containing<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let holders = |trigram: &[u8; 3]| self.by_trigram.get(trigram).map_or(&[][..], Vec::as_slice);
        let rarest = text.as_bytes().array_windows().map(holders).min_by_key(|holders| holders.len());
        rarest.into_iter().flatten().map(|&position| self.ids[position].as_str()).filter(move |id| id.contains(text))
    }
}

/// An entry of `meshMaterials` is reached through its mesh, where that has a record.
fn mentionable<'a>((id, tables): (&'a Cow<'_, str>, &'a Vec<Table>)) -> impl Iterator<Item = AssetId> + use<'a> {
    let id: &'a str = id;
    let stands_for_mesh = move || is_built_in(Table::Meshes, id) && !tables.contains(&Table::Meshes);
    let tables = tables.iter().filter(move |&&table| table != Table::MeshMaterials || stands_for_mesh());
    tables.map(move |&table| AssetId::new(table, id))
}
