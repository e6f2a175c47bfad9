//! Files that people try to import, and that must first be saved in another format.

use std::fmt;
use std::path::Path;

use awaken_assets::core::{Error, codes};
use awaken_assets::image;
use awaken_assets::media::{self, MediaKind, MediaType};

/// Formats of models: the signature (empty for none), the extensions, and what messages call it.
const MODELS: &[(&[u8], &[&str], &str)] = &[
    (b"Kaydara FBX Binary", &["fbx"], "an FBX model"),
    (b"; FBX", &[], "an FBX model"),
    (b"BLENDER", &["blend"], "a Blender file"),
    (b"PXR-USDC", &["usd", "usda", "usdc", "usdz"], "a USD scene"),
    (b"", &["obj"], "an OBJ model"),
    (b"", &["dae"], "a COLLADA model"),
    (b"", &["stl"], "an STL model"),
    (b"", &["ply"], "a PLY model"),
    (b"", &["3ds"], "a 3DS model"),
];

/// Whether a file of this format is read, if only to say what is wrong with it.
pub(crate) fn is_importable(format: MediaType) -> bool {
    matches!(format.kind, MediaKind::Sound | MediaKind::Font) || image::FORMATS.contains(&format)
}

/// A model, image or video in a format that is known and is not imported. It prints as "an FBX model".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported {
    description: &'static str,
    /// `None` for a model.
    kind: Option<MediaKind>,
}

impl Unsupported {
    /// Recognises one by its content, or by its name if the format has no signature. Ask only of a file that could
    /// not be read.
    pub fn sniff(path: impl AsRef<Path>, file: &[u8]) -> Option<Unsupported> {
        Unsupported::of(path.as_ref(), file, media::sniff(file))
    }

    pub(crate) fn of(path: &Path, start: &[u8], format: Option<MediaType>) -> Option<Unsupported> {
        if let Some(format) = format {
            let found = Unsupported { description: format.description, kind: Some(format.kind) };
            return (!is_importable(format)).then_some(found);
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let by_content = MODELS.iter().find(|(signature, ..)| !signature.is_empty() && start.starts_with(signature));
        let by_name = || MODELS.iter().find(|(_, extensions, _)| extensions.contains(&extension.as_str()));
        let &(.., description) = by_content.or_else(by_name)?;
        Some(Unsupported { description, kind: None })
    }

    /// Whether it would be imported once exported as glTF.
    pub fn is_model(&self) -> bool {
        self.kind.is_none()
    }

    /// Whether it is a video, which no conversion makes importable.
    pub fn is_video(&self) -> bool {
        self.kind == Some(MediaKind::Video)
    }

    /// The refusal, which says what to save the file as.
    pub fn error(&self) -> Error {
        let (cause, remedy) = match self.kind {
            None => ("which is not read", "export it as glTF (.glb) from a modelling program such as Blender"),
            Some(MediaKind::Video) => {
                ("which a project cannot hold", "to use its sound, save that as a file of its own")
            }
            Some(_) => ("which is not read", "save it as PNG, JPEG or WebP"),
        };
        Error::new(codes::WRONG_KIND, format!("this is {self}, {cause}")).with_remedy(remedy)
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.description)
    }
}
