//! A file or a map of files that JavaScript has given, with the settings to read it by.

use std::path::Path;

use awaken_assets::files::FileSystem;
use awaken_assets::folder::{self, FileMap};
use awaken_assets::{COMPONENTS_FILE, register_components};
use awaken_toolkit::Input;
use awaken_toolkit::core::{self, Bytes, Context};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::json_text::{Result, read};

/// How much a file may demand. A file that asks for more is refused with the code `limit`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Limits {
    /// The width or height of a texture.
    texture_side: Option<u32>,
    /// The decoded size of one asset.
    asset_bytes: Option<u64>,
    /// The text of a share link once expanded.
    share_link_bytes: Option<u64>,
    /// What any call may make of its input, however small that is.
    budget_floor: Option<u64>,
    /// What a call may make on top of that, for each byte of its input.
    budget_ratio: Option<u64>,
}

#[wasm_bindgen]
extern "C" {
    /// A file that JavaScript reads straight into the module's memory.
    pub type Filler;
    #[wasm_bindgen(method)]
    fn fill(this: &Filler, content: &mut [u8]);
}

/// It is filled by one call for each file, since no call can take a map of them.
#[wasm_bindgen]
pub struct Source {
    pub(crate) name: String,
    /// `None` for a map of files.
    pub(crate) file: Option<Bytes>,
    pub(crate) files: FileMap,
    /// The path among `files` that is meant. Without it they are a project folder. Only `convert` reads it.
    main: Option<String>,
    components: Option<Vec<u8>>,
    limits: core::Limits,
}

#[wasm_bindgen]
impl Source {
    /// `name` is what messages call it.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: String,
        main: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.Limits>")] limits: &str,
    ) -> Result<Source> {
        let given: Limits = read(limits)?;
        let mut limits = core::Limits::default();
        limits.texture_side = given.texture_side.unwrap_or(limits.texture_side);
        limits.asset_bytes = given.asset_bytes.unwrap_or(limits.asset_bytes);
        limits.share_link_bytes = given.share_link_bytes.unwrap_or(limits.share_link_bytes);
        limits.budget_floor = given.budget_floor.unwrap_or(limits.budget_floor);
        limits.budget_ratio = given.budget_ratio.unwrap_or(limits.budget_ratio);
        Ok(Source { name, file: None, files: FileMap::new(), main, components: None, limits })
    }

    /// Makes it a single file.
    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, content: Vec<u8>) {
        self.file = Some(content.into());
    }

    /// Makes it a single file, of which JavaScript holds no copy.
    #[wasm_bindgen(js_name = fillFile)]
    pub fn fill_file(&mut self, size: f64, #[wasm_bindgen(unchecked_param_type = "Filler")] file: &Filler) {
        let mut content = vec![0; size as usize];
        file.fill(&mut content);
        self.set_file(content);
    }

    /// Adds a file to its map.
    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, path: String, content: Vec<u8>) {
        self.files.insert(path, content.into());
    }

    /// Gives it the content of an `awaken.components.json`.
    #[wasm_bindgen(js_name = setComponents)]
    pub fn set_components(&mut self, description: Vec<u8>) {
        self.components = Some(description);
    }
}

impl Source {
    pub(crate) fn has_folder(&self) -> bool {
        self.main.is_none() && (self.file.is_none() || !self.files.is_empty())
    }

    /// The context, which knows the components that are described among the files, and then those that were given.
    pub(crate) fn context(&self) -> Result<Context> {
        let mut context = Context::default().on_progress(crate::report_progress);
        context.limits = self.limits.clone();
        if self.has_folder() {
            folder::register_components(&mut context.registry, &self.files)?;
        }
        for description in self.components_beside_main()?.as_deref().into_iter().chain(self.components.as_deref()) {
            register_components(&mut context.registry, description).map_err(|error| error.in_file(COMPONENTS_FILE))?;
        }
        Ok(context)
    }

    fn components_beside_main(&self) -> Result<Option<Bytes>> {
        let Some(main) = self.main.as_ref().filter(|_| cfg!(feature = "convert")) else { return Ok(None) };
        let (system, path) = (FileSystem::of(&self.files)?, Path::new(main).with_file_name(COMPONENTS_FILE));
        Ok(system.is_file(&path).then(|| system.read(&path)).transpose()?)
    }

    pub(crate) fn input(&self, context: &Context) -> Result<Input> {
        Ok(match (&self.file, &self.main) {
            (Some(file), _) => Input::from_bytes(&self.name, file.clone(), context),
            (None, Some(main)) if cfg!(feature = "convert") => Input::among_files(main, self.files.clone(), context)?,
            (None, _) => Input::from_files(&self.name, self.files.clone(), context),
        })
    }
}
