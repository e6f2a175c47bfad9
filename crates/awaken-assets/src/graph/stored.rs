//! Records with their places, found in one pass over a table.

use awaken_core::JsonRef;
use awaken_core::json::Place;

use crate::document::id_in_list;
use crate::{AssetId, Document, Table};

pub(crate) struct Stored<'a> {
    pub(crate) asset: AssetId,
    pub(crate) pointer: String,
    pub(crate) record: JsonRef<'a>,
}

/// Every record that has an id, table by table.
pub(crate) fn records(document: &Document) -> Vec<Stored<'_>> {
    Table::ALL.iter().flat_map(|&table| records_of(document, table)).collect()
}

pub(crate) fn records_of(document: &Document, table: Table) -> impl Iterator<Item = Stored<'_>> {
    let mut positions = listed(document, table).filter(|(_, record)| has_id(*record));
    document.records(table).map(move |(id, record)| {
        let by_key = || Place::ROOT.key(table.key()).key(&id).to_string();
        let pointer = positions.next().map_or_else(by_key, |(pointer, _)| pointer);
        Stored { asset: AssetId::new(table, id), pointer, record }
    })
}

/// The items of a table in list form that have no id, with their pointers. Nothing can refer to them.
pub(crate) fn without_id(document: &Document, table: Table) -> impl Iterator<Item = (String, JsonRef<'_>)> {
    listed(document, table).filter(|(_, record)| !has_id(*record))
}

fn listed(document: &Document, table: Table) -> impl Iterator<Item = (String, JsonRef<'_>)> {
    let items = document.as_json().get(table.key()).into_iter().flat_map(JsonRef::items);
    items.enumerate().map(move |(index, record)| (format!("/{table}/{index}"), record))
}

fn has_id(record: JsonRef<'_>) -> bool {
    id_in_list(record).is_some()
}
