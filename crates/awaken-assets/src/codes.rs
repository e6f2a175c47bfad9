//! The diagnostic codes of containers, projects and their records.

awaken_core::define_codes! {
    BAD_SPAN = "bad-span": "A span is not two whole numbers, is not aligned, or lies outside the blob.";
    PINNED_BLOB = "pinned-blob": "It is not certain which values are spans, so a save keeps every old byte in place.";
    UNRECOGNISED_RECORD = "unrecognised-record": "A record lacks the fields that we expect; it is kept as it is.";
    TWO_OPEN_SCENES = "two-open-scenes": "A project has both `sceneRef` and a different `scene`.";
    UPGRADE_BLOCKED = "upgrade-blocked": "A record cannot be converted, so the project opens but cannot be saved.";
    ID_CHANGED = "id-changed": "An asset got another id, because its own was taken.";
    WOULD_LOSE = "would-lose": "An older format cannot hold something that the project has.";
    ATTRIBUTE_LENGTH = "attribute-length": "An array's length disagrees with the count that it belongs to.";
    INDEX_RANGE = "index-range": "A mesh index is past the last vertex.";
    COARSE_UVS = "coarse-uvs": "A mesh's UVs span so much that quantizing them is visible.";
    BAD_IMAGE = "bad-image": "An image or a texture's data cannot be decoded.";
    TEXTURE_SIZE = "texture-size": "A texture's data is not of its stated width and height.";
    AMBIGUOUS_ID = "ambiguous-id": "An id without its table names several assets.";
    BAD_SOURCE = "bad-source": "What a project remembers of an imported model cannot be read.";
    READ_ONLY = "read-only": "The file to be written is read-only.";
    BAD_FILE_MAP = "bad-file-map": "A map of files has a path that leads out of it, or two that no disk could hold together.";
    FILE_EXISTS = "file-exists": "The command would write over a file that it must not replace.";
    LOCKED = "locked": "Another run is changing the file or folder, and did not finish in time.";
    CHANGED_MEANWHILE = "changed-meanwhile": "Another program changed a file between its reading and its writing.";
    FOLDER_UNCHECKED = "folder-unchecked": "A project file has an unpacked folder, which this build cannot read.";
    GIT = "git": "Git could not be run, or the repository is not in the state that the command needs.";
}
