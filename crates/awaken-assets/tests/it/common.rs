//! What the test modules share.
#![allow(dead_code)]

use std::path::PathBuf;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic};

pub(crate) fn testdata(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}

pub(crate) fn demo() -> ProjectBundle {
    ProjectBundle::open(testdata("demo.awaken")).unwrap()
}

/// A project from the text of its document.
pub(crate) fn project(json: &str) -> ProjectBundle {
    ProjectBundle::from_json(json.parse().unwrap(), &Context::default()).unwrap().value
}

/// A container assembled by hand, so that the reader is not tested against the writer.
pub(crate) fn container(version: u32, json: &str, blob: &[u8]) -> Vec<u8> {
    let mut file = [b"AWKN", &version.to_le_bytes()[..], &(json.len() as u32).to_le_bytes(), json.as_bytes()].concat();
    file.resize(file.len().next_multiple_of(4), 0);
    file.extend(blob);
    file
}

pub(crate) fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|found| found.code.name()).collect()
}
