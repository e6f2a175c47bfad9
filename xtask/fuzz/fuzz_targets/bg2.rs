//! A bg2 scene or model, followed by the files beside it: read, written, and converted.
#![no_main]

use awaken_fuzz::{accepted, check_saves, context, files};
use awaken_interop::MemoryFiles;
use awaken_interop::bg2::{Model, to_project};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = files(input).into_iter();
    let context = context();
    let Some((_, main)) = files.next() else { return };
    if let Some(written) = accepted(Model::decode(&main, &context)).and_then(|model| model.encode().ok()) {
        _ = Model::decode(&written, &context).expect("a written model reads");
    }
    let mut beside = MemoryFiles::default();
    for (path, bytes) in files {
        beside.insert(path, bytes);
    }
    if let Some(project) = accepted(to_project(&main, "input", &beside, &context)) {
        check_saves(&project);
    }
});
