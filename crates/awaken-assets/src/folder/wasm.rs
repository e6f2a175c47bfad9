//! Scripts whose source was edited in the folder, so that their stored `wasm` is of an earlier source.
//!
//! A pack would make file and folder agree on the mismatch, so `.sync/` remembers it until one of the two changes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use awaken_core::json::parse_file;
use awaken_core::{Diagnostic, Field, Limits, Result, define_record};

use super::codes;
use super::journal::Staging;
use crate::records::ScriptAsset;
use crate::{AssetId, Document, Table};

const RECORD: &str = ".sync/stale-wasm.json";

define_record! {
    /// The checksums of a `wasm` and of the source that it was compiled from.
    struct Build {
        source: u32,
        wasm: u32,
    }
}

/// By script, the build that it still has.
pub(super) struct StaleWasm(BTreeMap<String, Build>);

impl StaleWasm {
    /// The scripts of `now` with another source than they had for the same `wasm`, by the record or in `before`.
    pub(super) fn find(before: Option<&Document>, now: &Document, root: &Path) -> StaleWasm {
        let recorded = read_record(root);
        let before = before.map_or_else(BTreeMap::new, builds);
        let mut stale = BTreeMap::new();
        for (id, build) in builds(now) {
            let known = [recorded.get(&id), before.get(&id)].into_iter().flatten().find(|it| it.wasm == build.wasm);
            if let Some(known) = known.filter(|known| known.source != build.source) {
                stale.insert(id, known.clone());
            }
        }
        StaleWasm(stale)
    }

    /// One for each script, with its pointer in `project`.
    pub(super) fn warnings(&self, project: &Document, root: &Path) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for id in self.0.keys() {
            let script = AssetId::new(Table::Scripts, id);
            let cause = format!("the source of {script} changed and its wasm did not");
            let remedy = format!(
                "compile it again in the editor, and if that gives the same wasm, sync and then delete {}",
                root.join(RECORD).display()
            );
            let warning = Diagnostic::warning(codes::STALE_WASM, cause).with_remedy(remedy);
            warnings.push(warning.at(project.pointer_to(&script)).in_file(root));
        }
        warnings
    }

    pub(super) fn record(&self, root: &Path, staging: &mut Staging) -> Result<()> {
        if self.0 == read_record(root) {
            return Ok(());
        }
        staging.replace(RECORD, self.0.to_json()?.view().to_pretty().as_bytes())
    }
}

/// A record that is absent or damaged remembers nothing.
fn read_record(root: &Path) -> BTreeMap<String, Build> {
    let read = || -> Result<_> {
        let text = fs::read(root.join(RECORD))?;
        Field::read(parse_file(&text, &Limits::default())?.value.view())
    };
    read().unwrap_or_default()
}

fn builds(project: &Document) -> BTreeMap<String, Build> {
    let mut builds = BTreeMap::new();
    for (id, record) in project.records(Table::Scripts).filter(|(_, record)| record.holds_bytes()) {
        if let Ok(ScriptAsset { source, wasm: Some(wasm), .. }) = ScriptAsset::read(record) {
            let build =
                Build { source: crc32fast::hash(source.as_bytes()), wasm: crc32fast::hash(&wasm), ..Build::default() };
            builds.insert(id.into_owned(), build);
        }
    }
    builds
}
