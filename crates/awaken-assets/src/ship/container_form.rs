//! How the document in the binary container differs from a ship file's.
//!
//! Invariant: reading undoes all that writing did, so a ship file is the same from every form.

use awaken_core::internal::parallel;
use awaken_core::{Error, Field, Json, JsonRef, Result};

use super::codes;
use super::file::{SceneFile, clips, replace};
use crate::codec::numeric::{to_span, view};
use crate::located::Located;
use crate::{AssetId, Document, Setting, Table};

/// The version of the binary container that this build writes. The document in it has a
/// [version of its own](super::SCENE_FILE_VERSION).
pub const SCENE_CONTAINER_VERSION: u32 = 2;
/// From this version on, a `scene` of null stands for the library scene that `entry` names, and a clip's `keys` may be
/// a list of its numbers.
const FIRST_SHORTENED_VERSION: u32 = 2;
const KEYS: &str = "keys";
/// Two numbers would pass for a span.
const MIN_LIST_LENGTH: usize = 3;
/// A short decimal is a whole number once it is multiplied by this.
const SHORT_SCALE: f64 = 1e9;
/// How many of a clip's numbers must be short for it to be written as a list.
const MIN_SHORT_SHARE: f64 = 0.9;

impl SceneFile {
    /// The version of the container, and its document, whose spans are still bytes.
    pub(super) fn to_container_form(&self) -> (u32, Json) {
        let mut root = self.root.clone();
        // A reader would take the list in a clip that we do not recognise for one of ours.
        if !convert_keys(self, as_span).is_empty() {
            return (FIRST_SHORTENED_VERSION - 1, root);
        }
        if self.repeats_entry_scene() {
            // The key keeps its place.
            root.set(Setting::Scene.key(), Json::NULL);
        }
        for (pointer, list) in convert_keys(self, as_list) {
            replace(&mut root, &pointer, list);
        }
        (SCENE_CONTAINER_VERSION, root)
    }

    /// Whether `scene` is the entry's library scene, to the letter.
    fn repeats_entry_scene(&self) -> bool {
        match (self.value_of(Setting::Scene), entry_scene(self)) {
            (Some(scene), Some(in_library)) => !scene.holds_bytes() && scene.to_text() == in_library.to_text(),
            _ => false,
        }
    }
}

/// Makes the document of a container of `version` that of a ship file.
pub(super) fn from_container_form(document: &mut Document, version: u32) -> Result<()> {
    if version < FIRST_SHORTENED_VERSION {
        return Ok(());
    }
    for (pointer, span) in convert_keys(document, as_span) {
        replace(&mut document.root, &pointer, span);
    }
    restore_entry_scene(document)
}

/// The pointer of each clip's `keys` that `convert` changes, with the new value.
fn convert_keys(document: &Document, convert: fn(JsonRef<'_>) -> Option<Json>) -> Vec<(String, Json)> {
    let clips: Vec<Located<'_>> = clips(document).collect();
    let converted =
        parallel::map(&clips, |clip| Some((format!("{}/{KEYS}", clip.pointer), convert(clip.record.get(KEYS)?)?)));
    converted.into_iter().flatten().collect()
}

/// A short decimal, as a reduced clip has them, is eight bytes of noise as an f64, and compresses worse than its text.
/// Text has no -0, so a span that has one stays.
fn as_list(span: JsonRef<'_>) -> Option<Json> {
    let numbers = view::<f64>(span.as_bytes()?, None, KEYS).ok()?;
    let short = numbers.iter().filter(|&&number| (number * SHORT_SCALE).round() / SHORT_SCALE == number).count();
    let has_negative_zero = numbers.iter().any(|number| *number == 0.0 && number.is_sign_negative());
    if numbers.len() < MIN_LIST_LENGTH || (short as f64) < MIN_SHORT_SHARE * numbers.len() as f64 || has_negative_zero {
        return None;
    }
    let list: Vec<Json> = numbers.iter().map(|&number| Json::number(number).ok()).collect::<Option<_>>()?;
    Some(Json::from(list).compacted())
}

fn as_span(list: JsonRef<'_>) -> Option<Json> {
    let numbers = Vec::<f64>::read(list).ok()?;
    if numbers.len() >= MIN_LIST_LENGTH { Some(to_span(&numbers).into()) } else { None }
}

fn restore_entry_scene(document: &mut Document) -> Result<()> {
    if document.value_of(Setting::Scene).is_some_and(|scene| !scene.is_null()) {
        return Ok(());
    }
    let Some(scene) = entry_scene(document).map(JsonRef::to_json) else {
        let cause = match document.entry() {
            Some(name) => format!("the game is to start with {name:?}, but the file has no scene of that name"),
            None => "the file has neither a scene to start with nor the name of one".to_owned(),
        };
        let error = Error::new(codes::NO_ENTRY, cause).with_remedy("export the game again");
        return Err(error.at(Setting::Entry.pointer()));
    };
    document.root.set(Setting::Scene.key(), scene);
    Ok(())
}

fn entry_scene(document: &Document) -> Option<JsonRef<'_>> {
    document.record(&AssetId::new(Table::Scenes, document.entry()?))
}
