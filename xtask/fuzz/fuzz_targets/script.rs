//! A script's source: searched for imports and names, compiled, shipped without its source, and recovered from that.
#![no_main]

use std::sync::Arc;

use awaken_assets::records::{ScriptAsset, Sound};
use awaken_assets::ship::steps::StripSources;
use awaken_assets::ship::{ShipOptions, bundle_to_scene_file_with};
use awaken_assets::{AssetId, ProjectBundle, ReferenceGraph, Table};
use awaken_core::{Outcome, Scene};
use awaken_fuzz::{accepted, context};

/// A game with the script, and with assets for it to name.
fn game(source: &str) -> ProjectBundle {
    let mut project = ProjectBundle::with_scene("Main", Scene::default());
    for (id, source) in [("main", source), ("score", "export const award = 1;")] {
        let script = ScriptAsset { name: id.into(), source: source.into(), ..ScriptAsset::default() };
        project.insert(id, &script).expect("any text is a script");
    }
    for id in ["jump", "step1", "step2"] {
        project.insert(id, &Sound::default()).expect("a sound is added");
    }
    project
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let context = context();
    let project = game(source);
    ReferenceGraph::of(&project, &context);
    accepted(project.clone().rename(&AssetId::new(Table::Scripts, "score"), "points", &context).map(Outcome::from));

    let mut options = ShipOptions::default();
    options.keep = vec!["scripts:main".into()];
    options.allow_missing = true;
    options.steps = vec![Arc::new(StripSources::default())];
    let Some(shipped) = accepted(bundle_to_scene_file_with(&project, &options, &context)) else { return };
    let recovered = shipped.file.to_project(&context).expect("a shipped game is recovered").value;
    _ = bundle_to_scene_file_with(&recovered, &options, &context).expect("a recovered game ships");
});
