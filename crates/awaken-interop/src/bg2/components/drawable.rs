//! Models and textures, which live in files of their own and so have the asynchronous form.

use std::collections::BTreeSet;

use awaken_assets::core::{Bytes, Context, Result};

use crate::bg2::{AsyncSerializable, Asynchronous, Component, Loader, Material, Model, Protocol, SceneData, Writer};

/// In the order in which bg2 2.x tries them. 1.4 knows only the last.
pub(in crate::bg2) const MODEL_EXTENSIONS: [&str; 2] = ["bg2", "vwglb"];

/// An image file beside the scene.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// Where it is, relative to the scene: the mandatory field `texturePath`.
    pub path: String,
    /// The file; `None` when the loader has none.
    pub file: Option<Bytes>,
}

impl Texture {
    /// An image that saving will write at `path`.
    pub fn new(path: impl Into<String>, file: Bytes) -> Texture {
        Texture { path: path.into(), file: Some(file) }
    }

    async fn load(path: String, loader: &dyn Loader) -> Result<Texture> {
        Ok(Texture { file: loader.load(&path).await?, path })
    }

    async fn write(&self, writer: &mut dyn Writer) -> Result<()> {
        match &self.file {
            Some(file) => writer.write(&self.path, file.clone()).await,
            None => Ok(()),
        }
    }
}

impl Protocol for Texture {
    type Form = Asynchronous;
}

impl AsyncSerializable for Texture {
    async fn serialize(&self, data: &mut SceneData, writer: &mut dyn Writer) -> Result<()> {
        data.set("texturePath", &self.path)?;
        self.write(writer).await
    }

    async fn deserialize(&mut self, data: &SceneData, loader: &dyn Loader) -> Result<()> {
        *self = Texture::load(data.require("texturePath")?, loader).await?;
        Ok(())
    }
}

/// Draws a model that lies beside the scene.
///
/// Each one holds its own copy. To change what one of several nodes draws, give its Drawable another name too.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawable {
    /// The model's file name without its extension. Mandatory.
    pub name: String,
    /// The model; `None` when the loader has none.
    pub model: Option<Model>,
    /// The images that the model's materials name.
    pub textures: Vec<Texture>,
    /// A model that came from `name.bg2` must go back there, or the old file would hide the new one.
    extension: Option<&'static str>,
}

impl Drawable {
    /// Draws `model`, which will be written as `name.vwglb`.
    pub fn new(name: impl Into<String>, model: Model) -> Drawable {
        Drawable { name: name.into(), model: Some(model), ..Drawable::default() }
    }

    async fn load_model(&mut self, loader: &dyn Loader) -> Result<()> {
        for extension in MODEL_EXTENSIONS {
            let path = format!("{}.{extension}", self.name);
            if let Some(file) = loader.load(&path).await? {
                let model = Model::decode(&file, &Context::default()).map_err(|error| error.in_file(&path))?;
                self.model = Some(model.value);
                self.extension = Some(extension);
                break;
            }
        }
        Ok(())
    }
}

impl Protocol for Drawable {
    type Form = Asynchronous;
}

impl Component for Drawable {
    const TYPE: &'static str = "Drawable";
}

impl AsyncSerializable for Drawable {
    async fn serialize(&self, data: &mut SceneData, writer: &mut dyn Writer) -> Result<()> {
        data.set("name", &self.name)?;
        if let Some(model) = &self.model {
            let path = format!("{}.{}", self.name, self.extension.unwrap_or("vwglb"));
            writer.write(&path, model.encode().map_err(|error| error.in_file(&path))?.into()).await?;
        }
        for texture in &self.textures {
            texture.write(writer).await?;
        }
        Ok(())
    }

    async fn deserialize(&mut self, data: &SceneData, loader: &dyn Loader) -> Result<()> {
        let mut drawable = Drawable { name: data.require("name")?, ..Drawable::default() };
        drawable.load_model(loader).await?;
        let materials = drawable.model.iter().flat_map(|model| &model.materials);
        let names: BTreeSet<String> = materials.flat_map(Material::textures).collect();
        for name in names {
            drawable.textures.push(Texture::load(crate::bg2::model::beside(&drawable.name, &name), loader).await?);
        }
        *self = drawable;
        Ok(())
    }
}
