//! A rig scene: read, checked, written, and converted.
#![no_main]

use awaken_fuzz::{accepted, check_saves, context};
use awaken_interop::MemoryFiles;
use awaken_interop::rig::RigFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(file) = accepted(RigFile::decode(input)) else { return };
    file.check();
    if let Ok(written) = file.encode() {
        let again = RigFile::decode(&written).expect("a written file reads").value;
        assert!(again.encode().expect("it is written again") == written, "a second write changed the bytes");
    }
    if let Some(project) = accepted(file.to_project("input", &MemoryFiles::default(), &context())) {
        check_saves(&project);
    }
});
