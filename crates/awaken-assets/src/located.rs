//! Records with their JSON pointers, found in one pass over a table.

use awaken_core::JsonRef;
use awaken_core::json::Place;

use crate::collection::id_in_list;
use crate::{AssetId, Document, Table};

/// A record with its place, which in a list cannot be told from its id.
pub(crate) struct Located<'a> {
    pub(crate) asset: AssetId,
    pub(crate) pointer: String,
    pub(crate) record: JsonRef<'a>,
}

/// Every record that has an id, table by table.
pub(crate) fn records(document: &Document) -> Vec<Located<'_>> {
    Table::ALL.iter().flat_map(|&table| records_of(document, table)).collect()
}

pub(crate) fn records_of(document: &Document, table: Table) -> impl Iterator<Item = Located<'_>> {
    let members = document.as_json().get(table.key()).into_iter().flat_map(JsonRef::members);
    let in_map = members.map(move |(id, record)| {
        let pointer = Place::ROOT.key(table.key()).key(&id).to_string();
        Located { asset: AssetId::new(table, id), pointer, record }
    });
    let in_list = listed(document, table).filter_map(move |(pointer, record)| {
        Some(Located { asset: AssetId::new(table, id_in_list(record)?), pointer, record })
    });
    in_map.chain(in_list)
}

/// The items of a table in list form that have no id, with their pointers. Nothing can refer to them.
pub(crate) fn without_id(document: &Document, table: Table) -> impl Iterator<Item = (String, JsonRef<'_>)> {
    listed(document, table).filter(|(_, record)| id_in_list(*record).is_none())
}

fn listed(document: &Document, table: Table) -> impl Iterator<Item = (String, JsonRef<'_>)> {
    let items = document.as_json().get(table.key()).into_iter().flat_map(JsonRef::items);
    items.enumerate().map(move |(index, record)| (format!("/{table}/{index}"), record))
}
