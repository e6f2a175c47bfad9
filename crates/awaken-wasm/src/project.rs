//! An open project, and saving it.

use std::rc::Rc;

use awaken_assets::ProjectBundle;
use awaken_assets::folder::{self, FileMap};
use awaken_toolkit::core::{self, Bytes, Context, Outcome, Scene};
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, write};
use crate::sink::Sink;
use crate::source::Source;

/// The package changes only a [`fork`](Self::fork) of one, so that not even a trap leaves an edit half done.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Project {
    pub(crate) name: String,
    pub(crate) bundle: ProjectBundle,
    pub(crate) context: Context,
    /// Those of opening it.
    pub(crate) warnings: Vec<core::Diagnostic>,
    /// The file that it was opened from, until it is changed.
    file: Option<Bytes>,
    /// The folder that it was opened from.
    folder: Option<Rc<FileMap>>,
    is_changed: bool,
}

#[wasm_bindgen]
impl Project {
    /// Opens a project file, a package or a folder. A file that comes with a folder is a changed project of that folder.
    pub fn open(source: Source) -> Result<Project> {
        let context = source.context()?;
        let Outcome { value: bundle, diagnostics: warnings } = source.input(&context)?.open_project(&context)?;
        let folder = source.has_folder().then(|| Rc::new(source.files));
        let is_changed = source.file.is_some() && folder.is_some();
        let file = source.file.filter(|_| !is_changed);
        Ok(Project { name: source.name, bundle, context, warnings, file, folder, is_changed })
    }

    /// A project with one empty scene, and with the name and settings of `source`.
    pub fn create(source: Source, scene: &str) -> Result<Project> {
        let (bundle, context) = (ProjectBundle::with_scene(scene, Scene::default()), source.context()?);
        let name = source.name;
        Ok(Project { name, bundle, context, warnings: Vec::new(), file: None, folder: None, is_changed: true })
    }

    /// What was found on opening.
    #[wasm_bindgen(unchecked_return_type = "JsonText<T.Diagnostic[]>")]
    pub fn warnings(&self) -> Result<String> {
        write(&self.warnings)
    }

    /// The format version that it was stored in.
    #[wasm_bindgen(js_name = storedVersion)]
    pub fn stored_version(&self) -> u32 {
        self.bundle.stored_version()
    }

    /// A copy to change, which shares all its data.
    pub fn fork(&self) -> Project {
        Project { file: None, is_changed: true, ..self.clone() }
    }

    /// As a project file.
    pub fn save(&self, #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink) -> Result<()> {
        self.named(out.write_project(&self.bundle))
    }

    /// As a folder, with whatever else the folder that it came from held.
    #[wasm_bindgen(js_name = saveFolder)]
    pub fn save_folder(&self, #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink) -> Result<()> {
        out.add_files(&self.named(folder::to_files(&self.bundle, self.folder.as_deref(), &self.context))?.value);
        Ok(())
    }

    /// For another instance to read. Until it is changed, that is what it was opened from, with its version and flaws.
    ///
    /// To move, a changed folder goes as a file with the old folder, which needs little memory and cannot be refused.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&self, is_moving: bool, #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink) -> Result<()> {
        match (&self.file, &self.folder) {
            (Some(file), _) => out.append(file),
            (None, Some(files)) if !self.is_changed => out.add_files(files),
            (None, Some(files)) if is_moving => {
                self.save(out)?;
                out.add_files(files);
            }
            (None, Some(_)) => self.save_folder(out)?,
            (None, None) => self.save(out)?,
        }
        Ok(())
    }
}

impl Project {
    /// Makes an error name this project.
    pub(crate) fn named<T>(&self, result: core::Result<T>) -> Result<T> {
        Ok(result.map_err(|error| error.in_file(&self.name))?)
    }

    /// The reply of a call on this project.
    #[cfg(any(feature = "edit", feature = "convert"))]
    pub(crate) fn reply(&self, result: core::Result<Outcome<impl serde::Serialize>>) -> Result<String> {
        crate::json_text::reply(self.named(result)?.in_file(&self.name))
    }
}
