//! Which of a file's scenes is read.

use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Error, Result, codes};

use crate::gltf::document::Document;

const MAX_SCENES_LISTED: usize = 20;

/// The index of the scene to read; `None` in a file without scenes, all of whose nodes are read.
pub(super) fn choose(document: &Document, wanted: Option<&str>, model_name: &str) -> Result<Option<usize>> {
    let scenes = document.scenes.all();
    if let Some(wanted) = wanted {
        let by_name = scenes.iter().position(|scene| scene.name == wanted);
        if let Some(index) = by_name.or_else(|| wanted.parse().ok().filter(|&index| index < scenes.len())) {
            return Ok(Some(index));
        }
        // The default scene is called after the model once it is read, so that name finds it too.
        if wanted != model_name {
            return Err(unknown(document, wanted));
        }
    }
    let first = if scenes.is_empty() { None } else { Some(0) };
    Ok(document.field("/scene")?.or(first))
}

fn unknown(document: &Document, wanted: &str) -> Error {
    let error = Error::new(codes::NOT_FOUND, format!("the file has no scene \"{wanted}\""));
    let scenes = document.scenes.all();
    if scenes.is_empty() {
        return error.with_remedy("name no scene: it has none, so all its nodes are read");
    }
    let labels = scenes.iter().enumerate().map(|(index, scene)| match scene.name.as_str() {
        "" => index.to_string(),
        name => format!("{index} \"{name}\""),
    });
    error.with_remedy(format!("give the name or number of one of its scenes: {}", list_some(labels, MAX_SCENES_LISTED)))
}
