//! The diagnostic codes of rig scenes.

awaken_assets::core::define_codes! {
    BAD_VALUE = "rig-value": "A field of a rig file holds what it cannot: bad text, a bad flag, or a number that is not finite.";
    BAD_SKELETON = "rig-skeleton": "A skeleton's joints are not depth-first, or its parents and children disagree.";
    BAD_INDEX = "rig-index": "An index names a record, vertex, joint or object that is not there.";
    COUNT_MISMATCH = "rig-count": "A list does not have one entry for each vertex, joint or key.";
    UNKNOWN_CHUNK = "rig-unknown-chunk": "A rig file has a chunk that this build does not know; it is kept.";
}
