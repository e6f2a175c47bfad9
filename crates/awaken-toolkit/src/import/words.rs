//! The names of files and folders that do not say what a model is.

use awaken_assets::names::fold;

/// What tools call a model that nobody has named.
const DEFAULT_STEMS: &[&str] =
    &["default", "export", "exported", "mesh", "model", "object", "output", "result", "scene", "unnamed", "untitled"];
/// Folders that say what kind of file is in them.
const KINDS: &[&str] =
    &["3d", "art", "assets", "exports", "files", "meshes", "models", "out", "scenes", "source", "sources", "src"];
/// Folders that hold one form of a glTF model, such as `glTF-Binary` and `GLB format`.
const FORMS: &[&str] = &["binary", "embedded", "format", "glb", "gltf", "png", "separate"];
/// Forms that have lost some of the model's precision.
const LOSSY_FORMS: &[&str] = &["basisu", "draco", "jpg", "ktx", "ktx2", "meshopt", "quantized", "webp"];
/// Folders that hold anything, as do those above them.
const CATCH_ALLS: &[&str] = &["desktop", "documents", "downloads", "temp", "tmp"];

fn has_only_words_of(name: &str, lists: &[&[&str]]) -> bool {
    let folded = fold(name);
    let mut words = folded.split([' ', '-', '_', '.']).filter(|word| !word.is_empty());
    words.all(|word| lists.iter().any(|list| list.contains(&word)))
}

pub(super) fn is_default_stem(stem: &str) -> bool {
    has_only_words_of(stem, &[DEFAULT_STEMS])
}

pub(super) fn is_generic_folder(name: &str) -> bool {
    has_only_words_of(name, &[DEFAULT_STEMS, KINDS, FORMS, LOSSY_FORMS])
}

pub(super) fn is_form_folder(name: &str) -> bool {
    has_only_words_of(name, &[FORMS, LOSSY_FORMS])
}

pub(super) fn is_lossy_form_folder(name: &str) -> bool {
    is_form_folder(name) && !has_only_words_of(name, &[FORMS])
}

pub(super) fn is_catch_all_folder(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("tmp.") || has_only_words_of(name, &[CATCH_ALLS])
}
