//! A project's folder, in memory: joined, and cut into files that must join to the same project.
#![no_main]

use awaken_assets::folder::{FileMap, assemble, from_files, split};
use awaken_assets::{ProjectBundle, encode_project};
use awaken_core::Context;
use awaken_fuzz::{accepted, context, files};

fn packed(files: &FileMap, context: &Context) -> Option<ProjectBundle> {
    accepted(ProjectBundle::from_json(accepted(assemble(files, context))?, context))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = files(input).into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
    let context = context();
    accepted(from_files(&files, &context));
    let Some(project) = packed(&files, &context) else { return };
    let (Ok(document), Ok(saved)) = (project.to_saved_json(), encode_project(&project)) else { return };
    let again = packed(&split(&document, &context), &context).expect("an unpacked project packs");
    assert!(encode_project(&again).expect("it saves") == saved, "unpacking and packing changed the bytes");
});
