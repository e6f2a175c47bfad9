//! A ship file as JSON, as a container or gzipped: read, validated, and written in both forms.
#![no_main]

use awaken_assets::ship::{SceneFile, ShipFormat};
use awaken_assets::validate::{ValidateOptions, validate_ship_file};
use awaken_fuzz::{accepted, check_saves, context, framed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = framed(input);
    let context = context();
    _ = validate_ship_file(bytes.clone(), &ValidateOptions::default(), &context);
    let Some(file) = accepted(SceneFile::decode(bytes, &context)) else { return };
    for written in [ShipFormat::Json, ShipFormat::Container].into_iter().flat_map(|format| file.encode(format)) {
        _ = SceneFile::decode(written, &context).expect("a written ship file reads");
    }
    if let Some(project) = accepted(file.to_project(&context)) {
        check_saves(&project);
    }
});
