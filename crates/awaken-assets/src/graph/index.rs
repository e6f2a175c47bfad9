//! Which asset a string names.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::OnceLock;

use super::script::literals::Part;
use crate::asset_id::alias;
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

/// The ids of a document, for resolving many references without a search for each.
#[derive(Debug)]
pub struct Index<'a> {
    tables_by_id: BTreeMap<Cow<'a, str>, Vec<Table>>,
    /// The assets by the table and the id of their [alias](AssetId::alias).
    aliased: BTreeMap<Table, BTreeMap<Cow<'a, str>, Vec<AssetId>>>,
    parts: OnceLock<Parts>,
}

/// Finds ids by their ends and their middles.
#[derive(Debug)]
struct Parts {
    /// Sorted by their bytes from last to first.
    ids: Vec<String>,
    /// For each three bytes, the positions of the ids that hold them.
    by_trigram: HashMap<[u8; 3], Vec<usize>>,
}

impl<'a> Index<'a> {
    /// Reads every id, and the name of every script.
    pub fn of(document: &'a Document) -> Index<'a> {
        let mut index = Index { tables_by_id: BTreeMap::new(), aliased: BTreeMap::new(), parts: OnceLock::new() };
        for &table in Table::ALL {
            for (id, record) in document.records(table) {
                if let Some((alias_table, alias)) = alias(table, &id, record) {
                    let assets = index.aliased.entry(alias_table).or_default().entry(alias).or_default();
                    assets.push(AssetId::new(table, &*id));
                }
                let tables = index.tables_by_id.entry(id).or_default();
                if !tables.contains(&table) {
                    tables.push(table);
                }
            }
        }
        index
    }

    /// The asset with exactly this table and id, if it is there.
    pub fn get(&self, table: Table, id: &str) -> Option<AssetId> {
        if self.tables_with(id).contains(&table) { Some(AssetId::new(table, id)) } else { None }
    }

    /// The asset that a field declared for `table` means by `id`: the one with that id, or else the first with that
    /// [alias](AssetId::alias). A built-in mesh has no record, so it leads to its entry in `meshMaterials`, if any.
    pub fn resolve(&self, table: Table, id: &str) -> Option<AssetId> {
        if let Some(asset) = self.get(table, id) {
            return Some(asset);
        }
        if is_built_in(table, id) {
            return self.get(table.companion()?, id);
        }
        self.aliased(table, id).first().cloned()
    }

    /// Whether a field that is declared for the table with this key names nothing by `id`, not even something built in.
    pub(crate) fn lacks(&self, table: &str, id: &str) -> bool {
        Table::from_key(table).is_some_and(|table| !is_built_in(table, id) && self.resolve(table, id).is_none())
    }

    /// The assets whose [alias](AssetId::alias) is `table:name`, in document order. Scripts may share a name.
    pub fn aliased(&self, table: Table, name: &str) -> &[AssetId] {
        match self.aliased.get(&table).and_then(|by_name| by_name.get(name)) {
            Some(assets) => assets,
            None => &[],
        }
    }

    fn tables_with(&self, id: &str) -> &[Table] {
        self.tables_by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// Every asset whose id is `text`. A companion is reached through its owner, where that has a record.
    pub(super) fn named(&self, text: &str) -> impl Iterator<Item = AssetId> {
        let tables = if text.is_empty() { &[] } else { self.tables_with(text) };
        let is_mentioned = move |table: &&Table| match table.owner() {
            Some(owner) => is_built_in(owner, text) && !tables.contains(&owner),
            None => true,
        };
        tables.iter().filter(is_mentioned).map(move |&table| AssetId::new(table, text))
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
