//! Importing files into a project, and importing models again.

use std::path::{Path, PathBuf};

use awaken_toolkit::content::{ImageUse, OnClash};
use awaken_toolkit::{ImportJob, import_files_searching, reimport_among};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::choices::Choices;
use crate::json_text::{Result, read, usage};
use crate::project::Project;
use crate::source::Source;

/// Which of the files to import, and as what. The options are the flags of `awaken import`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct ImportOptions {
    /// The files and folders to add, by their paths among the files. By default all are added.
    paths: Option<Vec<String>>,
    /// What to do when an id is taken by different content. By default a named file of one asset replaces it, and
    /// otherwise it is kept.
    on_clash: Option<Clash>,
    /// Put this before the id of every asset.
    prefix: Option<String>,
    /// Folders among the files in which to look for what the imported assets need. Nothing else is taken from them.
    search: Option<Vec<String>>,
    /// Of the files under a folder, take only those that match, as in `.gitignore`.
    include: Option<Vec<String>>,
    /// Of the files under a folder, leave out those that match. A model still finds its textures among them.
    exclude: Option<Vec<String>>,
    /// Make each model or scene file a library scene, not a prefab.
    as_scene: Option<bool>,
    /// Take this scene of each glTF file, by name or index.
    scene: Option<String>,
    /// What to call the one model that is imported. By default it is named after its file.
    name: Option<String>,
    /// Take only the clips of each model, to drive this skeleton of the project by joint name.
    skeleton: Option<String>,
    /// Add images as images of the user interface, not as textures.
    ui_images: Option<bool>,
    /// The role of the textures, such as `normal`.
    role: Option<String>,
    /// Add to a table even when the records in it are not recognised.
    force: Option<bool>,
}

/// Keep the project's asset, replace it, or give the incoming one a free id.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum Clash {
    Keep,
    Replace,
    Rename,
}

#[wasm_bindgen]
impl Project {
    /// As `awaken import`. The project's name is its path among the files.
    #[wasm_bindgen(js_name = importFiles, unchecked_return_type = "JsonText<Reply<T.ImportReport>>")]
    pub fn import_files(
        &mut self,
        source: Source,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.ImportOptions>")] options: &str,
    ) -> Result<String> {
        let mut job = read::<ImportOptions>(options)?.into_job()?;
        job.files = Some(source.files);
        let imported = import_files_searching(&mut self.bundle, Path::new(&self.name), &job, &self.context);
        self.reply(imported)
    }

    /// As `awaken reimport`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.ReimportReport>>")]
    pub fn reimport(
        &mut self,
        source: Source,
        paths: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.Choices>")] choices: &str,
    ) -> Result<String> {
        let options = read::<Choices>(choices)?.into();
        let location = Path::new(&self.name);
        let reimported = reimport_among(&mut self.bundle, location, &source.files, &paths, &options, &self.context);
        self.reply(reimported)
    }
}

impl ImportOptions {
    fn into_job(self) -> Result<ImportJob> {
        if self.skeleton.is_some() && self.as_scene == Some(true) {
            return Err(usage("`skeleton` takes only a model's clips, which make no scene"));
        }
        let mut job = ImportJob::default();
        job.paths = self.paths.into_iter().flatten().map(PathBuf::from).collect();
        job.import.on_clash = self.on_clash.map(|mode| match mode {
            Clash::Keep => OnClash::Keep,
            Clash::Replace => OnClash::Replace,
            Clash::Rename => OnClash::Rename,
        });
        job.import.prefix = self.prefix.unwrap_or_default();
        job.import.force = self.force == Some(true);
        job.read.images = match (self.role, self.ui_images == Some(true)) {
            (Some(_), true) => return Err(usage("images of the user interface have no role")),
            (Some(role), false) => ImageUse::TextureWithRole(role),
            (None, true) => ImageUse::UiImage,
            (None, false) => ImageUse::Texture,
        };
        job.read.search = self.search.into_iter().flatten().map(PathBuf::from).collect();
        job.read.include = self.include.unwrap_or_default();
        job.read.exclude = self.exclude.unwrap_or_default();
        job.read.as_scene = self.as_scene == Some(true);
        job.read.scene = self.scene;
        job.read.name = self.name;
        job.read.skeleton = self.skeleton;
        Ok(job)
    }
}
