//! The JSON of a document, with an index of the tables that are lists.
//!
//! Invariant: the index matches the JSON. Mutable access drops it, and the methods here keep it up to date.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use awaken_core::Json;

use crate::collection::id_in_list;
use crate::{AssetId, Table};

/// The positions of the records with each id, in ascending order.
type Positions = HashMap<String, Vec<usize>>;

/// Not `Clone`, so that `root.clone()` is the JSON.
#[derive(Debug)]
pub(crate) struct Root {
    json: Json,
    /// By table. Each is made when a record of that table is first looked up.
    lists: Box<[OnceLock<Arc<Positions>>; Table::ALL.len()]>,
}

impl From<Json> for Root {
    fn from(json: Json) -> Root {
        Root { json, lists: Box::default() }
    }
}

impl Deref for Root {
    type Target = Json;

    fn deref(&self) -> &Json {
        &self.json
    }
}

impl DerefMut for Root {
    fn deref_mut(&mut self) -> &mut Json {
        self.lists.fill(OnceLock::new());
        &mut self.json
    }
}

impl PartialEq for Root {
    fn eq(&self, other: &Root) -> bool {
        self.json == other.json
    }
}

impl Root {
    /// A copy that shares the index.
    pub(crate) fn share(&self) -> Root {
        Root { json: self.json.clone(), lists: self.lists.clone() }
    }

    /// Where a record is in a table that is a list. Of records with one id the last counts, as of duplicate keys.
    pub(crate) fn position(&self, asset: &AssetId) -> Option<usize> {
        self.positions(asset.table).get(&asset.id)?.last().copied()
    }

    /// A table, for any change.
    pub(crate) fn table_mut(&mut self, table: Table) -> Option<&mut Json> {
        self.lists[table as usize].take();
        self.json.get_mut(table.key())
    }

    /// Puts a record that has `asset`'s id in its old place in a list, or else last.
    pub(crate) fn put_in_list(&mut self, asset: &AssetId, record: Json) {
        let Some((list, positions)) = self.list_mut(asset.table) else { return };
        match positions.get(&asset.id).and_then(|all| all.last()) {
            Some(&position) => list[position] = record,
            None => {
                positions.insert(asset.id.clone(), vec![list.len()]);
                list.push(record);
            }
        }
    }

    /// Gives every record of a list that has `asset`'s id the id `new`.
    pub(crate) fn rename_in_list(&mut self, asset: &AssetId, new: &str) {
        let Some((list, positions)) = self.list_mut(asset.table) else { return };
        let Some(renamed) = positions.remove(&asset.id) else { return };
        for &position in &renamed {
            list[position].set("id", new);
        }
        let all = positions.entry(new.to_owned()).or_default();
        all.extend(renamed);
        all.sort_unstable();
    }

    fn positions(&self, table: Table) -> &Positions {
        self.lists[table as usize].get_or_init(|| index(&self.json, table))
    }

    fn list_mut(&mut self, table: Table) -> Option<(&mut Vec<Json>, &mut Positions)> {
        let cached = &mut self.lists[table as usize];
        if cached.get().is_none() {
            *cached = index(&self.json, table).into();
        }
        let list = self.json.get_mut(table.key())?.as_array_mut()?;
        Some((list, Arc::make_mut(cached.get_mut()?)))
    }
}

fn index(root: &Json, table: Table) -> Arc<Positions> {
    let mut positions = Positions::new();
    if let Some(list) = root.get(table.key()) {
        for (position, record) in list.items().enumerate() {
            if let Some(id) = id_in_list(record) {
                positions.entry(id.into_owned()).or_default().push(position);
            }
        }
    }
    Arc::new(positions)
}
