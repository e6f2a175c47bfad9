//! A project file: opened, upgraded, validated, shipped and saved.
#![no_main]

use awaken_assets::decode_project_with;
use awaken_assets::ship::{ShipOptions, bundle_to_scene_file_with};
use awaken_assets::validate::{ValidateOptions, validate_project_file};
use awaken_fuzz::{accepted, check_saves, context, framed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = framed(input);
    let context = context();
    _ = validate_project_file(file.clone(), &ValidateOptions::default(), &context);
    let Some(project) = accepted(decode_project_with(file, &context)) else { return };
    accepted(bundle_to_scene_file_with(&project, &ShipOptions::default(), &context));
    check_saves(&project);
});
