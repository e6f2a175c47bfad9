//! The diagnostic codes of a project as a folder.

awaken_core::define_codes! {
    NOT_A_PROJECT_FOLDER = "not-a-project-folder": "The folder is not an unpacked project.";
    MISSING_PART = "missing-part": "An index names a file that is not in the folder.";
    BAD_PATH = "bad-path": "A path or link leads out of the folder, or to something that cannot be one of its files.";
    STRAY_FILE = "stray-file": "No index names the file, so it is no part of the project.";
    HALF_WRITTEN = "half-written": "A run that was writing the folder did not finish.";
    BOTH_CHANGED = "both-changed": "The project file and its folder have both changed since they last agreed.";
    NOT_UNPACKABLE = "not-unpackable": "No folder would pack back to the same project.";
    SAVED_FIRST = "saved-first": "The folder holds the project as this build saves it, which is not the file's bytes.";
    PNG_CONVERTED = "png-converted": "A texture's PNG file is stored as non-interlaced 8-bit RGBA.";
    STALE_WASM = "stale-wasm": "A script's source changed, and its compiled form did not.";
    LINE_ENDS = "line-ends": "A script differs between file and folder only in its line ends.";
    CHANGES_BACKED_UP = "changes-backed-up": "Changes were overwritten, and a backup holds them.";
    NO_BASE = "no-base": "The state in which file and folder last agreed is not recorded, or could not be.";
    FILE_BEHIND = "file-behind": "A project file lacks changes that were made to its unpacked folder.";
    FOLDER_BEHIND = "folder-behind": "An unpacked folder lacks changes that were saved to its project file.";
}
