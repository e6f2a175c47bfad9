//! The diagnostic codes of bg2 scenes and models.

awaken_assets::core::define_codes! {
    BAD_MODEL = "bg2-bad-model": "A bg2 model's blocks, counts or indices do not fit together.";
    MISSING_MATERIAL = "bg2-missing-material": "A poly list names a material that its model does not have.";
    TRAILING_BYTES = "bg2-trailing-bytes": "Bytes that mean nothing follow the end of a bg2 model.";
    DUPLICATE_COMPONENT = "bg2-duplicate-component": "A bg2 node has two components of one type; the last one counts.";
}
