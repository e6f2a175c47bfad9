//! The integration tests of awaken-core.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod budget;
mod described;
mod despawn;
mod grammar;
mod json;
mod math;
mod migrate;
mod reflect;
mod serde;
mod world;

use awaken_core::{Diagnostic, Json, Scene};

fn parse(text: &str) -> Json {
    text.parse().unwrap()
}

fn scene(entities: &str) -> Scene {
    Scene::from_json(parse(&format!(r#"{{"version":4,"entities":[{entities}]}}"#))).unwrap()
}

/// Each diagnostic as `code pointer`.
fn places(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|found| format!("{} {}", found.code, found.pointer)).collect()
}
