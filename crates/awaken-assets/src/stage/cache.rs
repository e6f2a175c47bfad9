//! The assets that a stage has decoded.
//!
//! Invariant: each is decoded at most once, and one that cannot be had is reported once.

use std::collections::HashMap;
use std::sync::Arc;

use awaken_core::{Diagnostic, Result};

use super::resolve::{Omission, Resolver};
use crate::{Asset, AssetId, Document, Table};

/// Decoded values by id; `None` for one that cannot be had.
#[derive(Debug)]
pub(super) struct Cache<T>(HashMap<String, Option<Arc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Cache<T> {
        Cache(HashMap::new())
    }
}

impl<T> Cache<T> {
    /// The value that `decode` makes of an asset of `table`, on the first call for this id.
    pub(super) fn get_with(
        &mut self,
        document: &Document,
        (table, id): (Table, &str),
        found: &mut Vec<Diagnostic>,
        decode: impl FnOnce(&mut Resolver<'_>) -> Result<Option<T>>,
    ) -> Option<Arc<T>> {
        if let Some(known) = self.0.get(id) {
            return known.clone();
        }
        let value = resolve(document, &AssetId::new(table, id), found, decode).flatten().map(Arc::new);
        self.0.insert(id.to_owned(), value.clone());
        value
    }
}

impl<T: Asset> Cache<T> {
    pub(super) fn get(&mut self, document: &Document, id: &str, found: &mut Vec<Diagnostic>) -> Option<Arc<T>> {
        self.get_with(document, (T::TABLE, id), found, |resolver| resolver.asset(id))
    }
}

/// Runs `ask`, and reports its omissions. If it fails, `asset` is one more, with the severity of an error.
pub(super) fn resolve<T>(
    document: &Document,
    asset: &AssetId,
    found: &mut Vec<Diagnostic>,
    ask: impl FnOnce(&mut Resolver<'_>) -> Result<T>,
) -> Option<T> {
    let mut resolver = Resolver::new(document);
    let answer = ask(&mut resolver);
    found.extend(resolver.omissions.into_iter().map(Diagnostic::from));
    answer.map_err(|error| found.push(Omission { asset: asset.clone(), why: error.into() }.into())).ok()
}
