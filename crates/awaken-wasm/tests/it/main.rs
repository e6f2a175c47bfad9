//! Generates the npm package's types, and fails if the committed files differ. `AWAKEN_UPDATE_TYPES=1` rewrites them.
//!
//! It is a test because `cargo test --all-features` has built the crates with `ts` already.
#![allow(clippy::unwrap_used, clippy::panic)]

mod layout;
mod module;
mod stored;

use std::path::Path;
use std::{env, fs};

use awaken_toolkit::assets::Table;
use awaken_toolkit::assets::edit::{
    AssetChanges, Deduped, Deleted, MeasuredEntity, Placed, Removed, Renamed, Replaced,
};
use awaken_toolkit::assets::graph::Reference;
use awaken_toolkit::assets::records::{HookMaterial, Material};
use awaken_toolkit::assets::ship::Savings;
use awaken_toolkit::content::Imported;
use awaken_toolkit::core::components::{Camera, Light};
use awaken_toolkit::core::{Color, Diagnostic, Entity, Json, Limit, Quat, Vec3};
use awaken_toolkit::diff::{Change, Conflict};
use awaken_toolkit::{Description, ImportReport, ReimportReport};
use awaken_wasm::edit::entities;
use awaken_wasm::json_text::Failure;
use awaken_wasm::stage::contents::{AnimatorInfo, StageContents};
use awaken_wasm::stage::stored::ListedScene;
use awaken_wasm::{choices, compare, detect, import, ship, source};

use self::module::Module;

/// What files hold, and the plain values that both modules use.
fn stored() -> Module {
    let mut module = Module::default();
    module.add::<Color>();
    module.add::<Entity>();
    module.add::<Json>();
    module.add::<Quat>();
    module.add::<Table>();
    module.add::<Vec3>();
    stored::add_project(&mut module);
    stored::add_complete::<Camera>(&mut module);
    stored::add_complete::<HookMaterial>(&mut module);
    stored::add_complete::<Light>(&mut module);
    stored::add_complete::<Material>(&mut module);
    module
}

/// What calls take and return. Each type brings those that it uses.
fn results() -> Module {
    let mut module = Module::default();
    module.add::<AssetChanges>();
    module.add::<Change>();
    module.add::<Conflict>();
    module.add::<Deduped>();
    module.add::<Deleted>();
    module.add::<Description>();
    module.add::<Diagnostic>();
    module.add::<ImportReport>();
    module.add::<Imported>();
    module.add::<Limit>();
    module.add::<MeasuredEntity>();
    module.add::<Placed>();
    module.add::<Reference>();
    module.add::<ReimportReport>();
    module.add::<Removed>();
    module.add::<Renamed>();
    module.add::<Replaced>();
    module.add::<Savings>();

    module.add::<compare::Changes>();
    module.add::<compare::Comparison>();
    module.add::<compare::Tolerance>();
    module.add::<detect::FileFormat>();
    module.add::<entities::Changed<Json>>();
    module.add::<entities::Found>();
    module.add::<entities::Placement>();
    module.add::<entities::Selector>();
    module.add::<import::ImportOptions>();
    module.add::<choices::Choices>();
    module.add::<compare::Conflicts>();
    module.add::<ship::ShipOptions>();
    module.add::<ship::ShipSummary>();
    module.add::<source::Limits>();
    module.add::<AnimatorInfo>();
    module.add::<Failure>();
    module.add::<ListedScene>();
    module.add::<StageContents>();
    module
}

#[test]
fn the_committed_types_are_those_of_the_rust_definitions() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../npm/awaken-toolkit/src/generated");
    let stored = stored();
    let files = [("stored.ts", stored.to_text()), ("results.ts", results().to_text_importing(&stored, "./stored.js"))];
    for (name, text) in files {
        if env::var_os("AWAKEN_UPDATE_TYPES").is_some() {
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(name), &text).unwrap();
        }
        let committed = fs::read_to_string(folder.join(name)).unwrap();
        let difference = diffy::create_patch(&committed, &text);
        assert!(committed == text, "{name} is out of date; run this test with AWAKEN_UPDATE_TYPES=1\n{difference}");
    }
}
