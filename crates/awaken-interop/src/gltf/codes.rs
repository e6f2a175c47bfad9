//! The diagnostic codes of glTF files.

awaken_assets::core::define_codes! {
    DAMAGED = "gltf-damaged": "A glTF file breaks the format in a way that leaves its meaning unknown.";
    REPAIRED = "gltf-repaired": "Data that glTF does not allow was changed to the nearest that it does.";
    NEEDS_EXTENSION = "gltf-needs-extension": "A glTF file cannot be read without an extension that this build lacks.";
    PLAIN_MATERIAL = "gltf-plain-material": "A glTF material has a look that Awaken lacks, and became the nearest plain one.";
}
