//! A content file or package: read, validated, written, and imported.
#![no_main]

use awaken_assets::ProjectBundle;
use awaken_assets::validate::ValidateOptions;
use awaken_content::{ContentFile, ImportOptions, Incoming, import, validate};
use awaken_fuzz::{accepted, context, framed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = framed(input);
    let context = context();
    validate(bytes.clone(), &ValidateOptions::default(), &context);
    let Some(file) = accepted(ContentFile::decode(bytes, &context)) else { return };
    if let Ok(written) = file.encode() {
        let again = ContentFile::decode(written.clone(), &context).expect("a written file reads").value;
        assert!(again.encode().expect("it is written again") == written, "a second write changed the bytes");
    }
    if let Ok(incoming) = Incoming::from_content("input", &file) {
        accepted(import(&mut ProjectBundle::new(), &[incoming], &ImportOptions::default()));
    }
});
