//! A Yugma share link, or the JSON that it holds: read, made a link again, and converted.
#![no_main]

use awaken_fuzz::{accepted, check_saves, context};
use awaken_interop::MemoryFiles;
use awaken_interop::yugma::Document;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let context = context();
    let Some(document) = accepted(Document::decode(input, &context)) else { return };
    document.check();
    if let Ok(link) = document.share_link("https://example.com/view") {
        _ = Document::decode(link.as_bytes(), &context).expect("our own link reads");
    }
    if let Some(project) = accepted(document.to_project("input", &MemoryFiles::default(), &context)) {
        check_saves(&project);
    }
});
