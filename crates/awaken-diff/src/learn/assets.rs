//! Whether the strings of a field are the ids of one table's assets.
//!
//! Invariant: in a field that is taken for a reference, every present value names an asset of that table and of no
//! other. So describing it makes nothing missing, and keeps all that its mentions kept.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::assets::graph::is_built_in;
use crate::assets::info::ScriptInfo;
use crate::assets::{AssetId, Table};
use crate::version::Version;

/// One string can equal an id by chance.
const MIN_IDS: usize = 2;

/// A field of such a name holds text, which often equals the id of what it describes.
const TEXT_WORDS: [&str; 5] = ["name", "label", "title", "text", "tag"];

/// The assets that a field can refer to, as the tables that have each id.
#[derive(Default)]
pub(super) struct AssetIds(HashMap<String, BTreeSet<Table>>);

#[derive(Clone, Default)]
pub(super) struct Strings {
    /// The present values, without the empty one.
    values: BTreeSet<String>,
    /// Whether some present value is the name of no entity in its scene.
    differs_from_entity_names: bool,
    /// The past values that were ids, by the table that a field would declare.
    past_ids: BTreeMap<Table, BTreeSet<String>>,
    /// A past value that was no id.
    past_text: Option<String>,
}

pub(super) enum AssetVerdict {
    Reference(Table),
    /// It may refer to this table, and here is why that is not certain.
    Undecided(Table, String),
    Text,
}

impl AssetIds {
    pub(super) fn of(versions: &[Version]) -> AssetIds {
        let mut ids = AssetIds::default();
        for version in versions {
            let Version::Project(project) = version else { continue };
            for &table in Table::ALL.iter().filter(|table| !table.is_companion()) {
                for (id, record) in project.records(table) {
                    // A reference to what never ships would stop an export.
                    let is_editor_script = table == Table::Scripts && ScriptInfo::new(record).is_editor_only();
                    if !table.is_editor_only() && !is_editor_script {
                        ids.0.entry(id.into()).or_default().insert(table);
                    }
                }
            }
        }
        ids
    }

    pub(super) fn of_project(version: &Version) -> Option<AssetIds> {
        matches!(version, Version::Project(_)).then(|| AssetIds::of(std::slice::from_ref(version)))
    }

    fn tables(&self, id: &str) -> impl Iterator<Item = Table> {
        self.0.get(id).into_iter().flatten().copied()
    }

    fn has(&self, declared: Table, id: &str) -> bool {
        self.tables(id).any(|table| declared_as(table) == declared)
    }
}

impl Strings {
    pub(super) fn add(&mut self, text: &str, is_entity_name: bool) {
        if !text.is_empty() {
            self.values.insert(text.to_owned());
            self.differs_from_entity_names |= !is_entity_name;
        }
    }

    pub(super) fn add_past(&mut self, text: &str, assets_now: &AssetIds, assets_then: Option<&AssetIds>) {
        if text.is_empty() || self.values.contains(text) {
            return;
        }
        let mut is_id = Table::ALL.iter().any(|&table| is_built_in(table, text));
        for table in assets_now.tables(text).chain(assets_then.into_iter().flat_map(|assets| assets.tables(text))) {
            self.past_ids.entry(declared_as(table)).or_default().insert(text.to_owned());
            is_id = true;
        }
        if !is_id && assets_then.is_some() {
            self.past_text.get_or_insert_with(|| text.to_owned());
        }
    }

    pub(super) fn absorb(&mut self, other: &Strings) {
        self.values.extend(other.values.iter().cloned());
        self.differs_from_entity_names |= other.differs_from_entity_names;
        for (&table, ids) in &other.past_ids {
            self.past_ids.entry(table).or_default().extend(ids.iter().cloned());
        }
        self.past_text = self.past_text.take().or_else(|| other.past_text.clone());
    }

    /// `keys` lead from the component or the parameters to the field.
    pub(super) fn verdict(&self, keys: &[&str], assets: &AssetIds) -> AssetVerdict {
        let words: Vec<String> = keys.iter().flat_map(|key| words(key)).collect();
        let is_named_for = |table| words.iter().any(|word| names_table(word, table));
        let ids_in = |table| self.values.iter().filter(|value| assets.has(table, value)).count();
        let likeliest = Table::ALL.iter().rev().map(|&table| (ids_in(table), is_named_for(table), table));
        let Some((present_ids @ 1.., is_named, table)) = likeliest.max_by_key(|&(ids, is_named, _)| (ids, is_named))
        else {
            return AssetVerdict::Text;
        };
        let undecided = |reason: String| AssetVerdict::Undecided(table, reason);

        let others: Vec<_> =
            self.values.iter().filter(|it| !assets.has(table, it) && !is_built_in(table, it)).collect();
        if others.len() > present_ids && !is_named {
            return AssetVerdict::Text;
        }
        if let Some(other) = others.first() {
            return undecided(format!("it holds ids of {table}, but also {other:?}, which is none"));
        }
        for value in &self.values {
            let own = assets.tables(value).find(|&found| declared_as(found) == table);
            if let Some(rival) = assets.tables(value).find(|&found| Some(found) != own) {
                return undecided(format!("it holds ids of {table}, but may mean {}", AssetId::new(rival, value)));
            }
        }
        if is_named {
            return AssetVerdict::Reference(table);
        }
        if let Some(text) = &self.past_text {
            return undecided(format!("it holds ids of {table}, but once held {text:?}, which was none"));
        }
        if present_ids + self.past_ids.get(&table).map_or(0, BTreeSet::len) < MIN_IDS {
            return undecided(format!("it holds one id of {table}, which may be chance"));
        }
        if !self.differs_from_entity_names {
            return undecided(format!("it holds ids of {table}, which are the names of entities too"));
        }
        if words.last().is_some_and(|word| TEXT_WORDS.contains(&word.as_str())) {
            return undecided(format!("it holds ids of {table}, but is named like text"));
        }
        AssetVerdict::Reference(table)
    }
}

/// The table that a field declares to refer to an asset of `table`.
fn declared_as(table: Table) -> Table {
    table.stands_in_for().unwrap_or(table)
}

/// Whether `word` is the last of the table's name, or its singular: `image` names `uiImages`.
fn names_table(word: &str, table: Table) -> bool {
    let name = words(table.key()).pop().unwrap_or_default();
    name.strip_prefix(word).is_some_and(|ending| matches!(ending, "" | "s" | "es"))
}

/// The words of a name such as `hitSound2` or `HIT_SOUND`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lower_case = false;
    for letter in name.chars() {
        if is_after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        is_after_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
