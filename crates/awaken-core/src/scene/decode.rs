//! Reading a scene from outside, which always migrates it.

use serde::{Deserialize, Deserializer, de};

use super::migrate::migrate_scene;
use super::stored::{SCENE_VERSION, Scene};
use crate::{Context, Json, Outcome, Result, codes, json};

impl Scene {
    /// Reads a loose scene file and migrates it.
    pub fn decode(file: &[u8], context: &Context) -> Result<Outcome<Scene>> {
        let mut diagnostics = Vec::new();
        let scene = Scene::from_json(json::parse_file(file, &context.limits)?.report_to(&mut diagnostics))?;
        let scene = migrate_scene(&scene).report_to(&mut diagnostics);
        Ok(Outcome::new(scene, diagnostics))
    }
}

/// Migrates, as [`Scene::decode`] does. serde has no warnings, so a scene that cannot be brought to
/// [`SCENE_VERSION`], such as a newer one, is an error; to carry such a scene, hold a [`Json`].
impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Scene, D::Error> {
        let stored = Scene::from_json(Json::deserialize(deserializer)?).map_err(de::Error::custom)?;
        let migrated = migrate_scene(&stored);
        let Some(stop) = migrated.diagnostics.into_iter().next() else { return Ok(migrated.value) };
        // The warning's own remedy says that the scene is kept, which here it is not.
        let stop = if stop.code == codes::NEWER_VERSION { stop.with_remedy("use a later build") } else { stop };
        Err(de::Error::custom(format_args!("cannot read the scene as version {SCENE_VERSION}: {stop}")))
    }
}
