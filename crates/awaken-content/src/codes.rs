//! The diagnostic codes of content files and of importing.

awaken_assets::core::define_codes! {
    EMPTY_ID = "empty-id": "A content file gives its asset an empty id, which nothing could refer to.";
    NO_CONTENT_FILE = "no-content-file": "An asset has no file of its own kind; a package carries any asset.";
    LEFT_BEHIND = "left-behind": "A part of a file or record does not travel with it.";
    MISLEADING_NAME = "misleading-name": "A file's extension names another kind than its content, which counts.";
    BAD_FONT = "bad-font": "A font file is damaged.";
    ID_CLASH = "id-clash": "An incoming asset's id is taken by different content.";
    NEW_DEFAULT_MATERIAL = "new-default-material": "An import gave a default material to a mesh that the project draws already.";
    SCRIPT_CLASH = "script-clash": "A reference to a script would lead to another of the same name or id.";
    SAME_FACE = "same-face": "Two fonts have one family, weight and style, so text can select only one of them.";
    PASSED_OVER = "passed-over": "A file in a folder was not imported.";
}
