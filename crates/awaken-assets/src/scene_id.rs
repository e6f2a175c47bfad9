//! One name for every scene of a project: in the library, a prefab, or open in the editor and stored nowhere else.

use std::fmt;

use awaken_core::internal::escape_name;
use awaken_core::{Error, Field, Result, Scene, codes};

use crate::graph::Referrer;
use crate::hint::not_found;
use crate::{AssetId, Document, ProjectBundle, Setting, Table};

const OPEN_SCENE: &str = "(open scene)";

/// A scene or prefab of a project. It prints as the first step of its entities' paths: `Level 1`, `prefabs:Coin` or
/// `(open scene)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SceneId {
    /// The library scene with this name.
    Library(String),
    /// The prefab with this name.
    Prefab(String),
    /// The open scene, where it is no copy of a library scene.
    Open,
}

impl SceneId {
    /// `None` unless the asset is a scene or prefab.
    pub fn of(asset: &AssetId) -> Option<SceneId> {
        match asset.table {
            Table::Scenes => Some(SceneId::Library(asset.id.clone())),
            Table::Prefabs => Some(SceneId::Prefab(asset.id.clone())),
            _ => None,
        }
    }

    /// `None` for the open scene, which is in no table.
    pub fn asset(&self) -> Option<AssetId> {
        match self {
            SceneId::Library(name) => Some(AssetId::new(Table::Scenes, name)),
            SceneId::Prefab(name) => Some(AssetId::new(Table::Prefabs, name)),
            SceneId::Open => None,
        }
    }
}

impl From<&SceneId> for Referrer {
    fn from(scene: &SceneId) -> Referrer {
        scene.asset().map_or(Referrer::OpenScene, Referrer::Asset)
    }
}

impl fmt::Display for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SceneId::Library(name) if name == OPEN_SCENE || name.starts_with("prefabs:") => {
                write!(f, "\\{}", escape_name(name))
            }
            SceneId::Library(name) => f.write_str(&escape_name(name)),
            SceneId::Prefab(name) => write!(f, "prefabs:{}", escape_name(name)),
            SceneId::Open => f.write_str(OPEN_SCENE),
        }
    }
}

impl Document {
    /// Every library scene, then an open scene that is not one of them, then every prefab. Records that we do not
    /// recognise are left out.
    pub fn scene_ids(&self) -> Vec<SceneId> {
        let names = |table: Table| {
            self.records(table).filter(move |(_, record)| table.recognises(*record)).map(|(name, _)| name.into_owned())
        };
        let mut ids: Vec<SceneId> = names(Table::Scenes).map(SceneId::Library).collect();
        if self.scene_by_id(&SceneId::Open).is_ok() {
            ids.push(SceneId::Open);
        }
        ids.extend(names(Table::Prefabs).map(SceneId::Prefab));
        // A table that is a list may have an id twice.
        let mut seen = std::collections::HashSet::new();
        ids.retain(|id| seen.insert(id.clone()));
        ids
    }

    /// The library scene with this name, or for `(open scene)` the one that is open. The error suggests the nearest.
    pub fn find_scene(&self, name: &str) -> Result<SceneId> {
        let id = match self.open_scene_name() {
            _ if name != OPEN_SCENE || self.scene(name).is_ok() => SceneId::Library(name.to_owned()),
            Some(open) => SceneId::Library(open.into_owned()),
            None => SceneId::Open,
        };
        self.scene_by_id(&id)?;
        Ok(id)
    }

    /// As [`find_scene`](Self::find_scene), or else the prefab with this name, which may start with `prefabs:`.
    pub fn find_scene_or_prefab(&self, name: &str) -> Result<SceneId> {
        let prefab = |name: &str| self.prefab(name).map(|_| SceneId::Prefab(name.to_owned()));
        self.find_scene(name)
            .or_else(|error| prefab(name).or_else(|_| name.strip_prefix("prefabs:").map_or(Err(error), prefab)))
    }

    /// A library scene, a prefab or the open scene.
    pub fn scene_by_id(&self, id: &SceneId) -> Result<Scene> {
        match id {
            SceneId::Library(name) => self.scene(name),
            SceneId::Prefab(name) => self.prefab(name),
            SceneId::Open => match self.value_of(Setting::Scene).filter(|scene| !scene.is_null()) {
                Some(scene) => Scene::read(scene).map_err(|error| error.at(Setting::Scene.pointer())),
                None => Err(not_found("no scene is open outside the library".to_owned(), None)),
            },
        }
    }

    /// The scene or prefab to export or draw: that with this `name`, else the open scene, the entry or the only one.
    pub fn choose_scene(&self, name: Option<&str>) -> Result<(SceneId, Scene)> {
        if name.is_none()
            && let Some(open) = self.open_scene()
        {
            let name = self.open_scene_name().filter(|name| self.scene(name).is_ok());
            return Ok((name.map_or(SceneId::Open, |name| SceneId::Library(name.into_owned())), open));
        }
        let only = || {
            let mut scenes = self.records(Table::Scenes);
            scenes.next().filter(|_| scenes.next().is_none()).map(|(name, _)| name)
        };
        let name = name.map(Into::into).or_else(|| self.entry()).or_else(only).ok_or_else(|| self.no_open_scene())?;
        let id = self.find_scene_or_prefab(&name)?;
        let scene = self.scene_by_id(&id)?;
        Ok((id, scene))
    }

    fn no_open_scene(&self) -> Error {
        let scenes = self.records(Table::Scenes).chain(self.records(Table::Prefabs));
        let names: Vec<_> = scenes.map(|(name, _)| name).collect();
        let remedy = if names.is_empty() { "add one".into() } else { format!("name one of {}", names.join(", ")) };
        Error::new(codes::NOT_FOUND, "the project has no open scene").with_remedy(remedy)
    }

    /// The JSON pointer of a scene.
    pub fn pointer_to_scene(&self, id: &SceneId) -> String {
        id.asset().map_or_else(|| Setting::Scene.pointer(), |asset| self.pointer_to(&asset))
    }
}

impl ProjectBundle {
    /// Stores a library scene, a prefab or the open scene.
    pub fn set_scene_by_id(&mut self, id: &SceneId, scene: Scene) -> Result<()> {
        match id.asset() {
            Some(asset) => self.set_record(&asset, scene.into())?,
            None => self.set_setting(Setting::Scene.key(), scene.into()),
        }
        Ok(())
    }
}
