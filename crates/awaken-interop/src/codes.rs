//! The diagnostic codes that every format shares. Each format's module has a `codes` of its own as well.

awaken_assets::core::define_codes! {
    MISSING_FILE = "missing-file": "A file that a scene or model names is not there.";
    OUTSIDE_FOLDER = "outside-folder": "A scene or model names a URL, or a file outside its own folder; it is not read.";
    FOUND_BY_NAME = "found-by-name": "A model's path to a file leads nowhere, so the nearest file of that name is used.";
    NOT_CONVERTED = "not-converted": "A conversion left out something that the other format has no place for.";
}
