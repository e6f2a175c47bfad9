//! The diagnostic codes of references, and of the checks between assets.

awaken_core::define_codes! {
    MISSING_ASSET = "missing-asset": "A field, or a script's `uses` or import, names an asset that is not there.";
    MISSING_SCENE = "missing-scene": "`entry` or `sceneRef` names a scene that is not in the library.";
    SCRIPT_SYNTAX = "script-syntax": "A TypeScript script, or its module in a ship file, has a syntax error.";
    NOT_COMPILED = "not-compiled": "A script has no JavaScript or WebAssembly that a player could run.";
    SKIN_MISMATCH = "skin-mismatch": "A skin has another number of vertices than the mesh that it is drawn with.";
    JOINT_RANGE = "joint-range": "A skin, clip, joint or component names a joint that its skeleton does not have.";
    WRONG_SKELETON = "wrong-skeleton": "A graph plays a clip on a skeleton whose joints are not those that it was made for.";
    UNSORTED_TIMES = "unsorted-times": "The times of a clip's channel do not ascend.";
    MISSING_STATE = "missing-state": "An animation graph's entry or transition names no state of it.";
    ID_MISMATCH = "id-mismatch": "A record's own `id` is not its key in the table.";
    STRAY_MESH_MATERIAL = "stray-mesh-material": "`meshMaterials` has an entry for a mesh that is not there.";
    IMAGE_NOT_CHECKED = "image-not-checked": "A JPEG or WebP image was not decoded, since this build lacks that feature.";
    UNKNOWN_KEY = "unknown-key": "A top-level key is not known; it is kept, and it ships.";
}
