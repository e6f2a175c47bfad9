#![doc = include_str!("../README.md")]

pub mod codes;
mod content_file;
mod dependencies;
mod envelope;
mod import;
mod kind;
mod media;
mod package;
mod refusal;
mod schema;
mod text_files;
mod validate;

pub use awaken_assets as assets;
pub use content_file::ContentFile;
pub use dependencies::{PrefabDependencies, prefab_dependencies};
pub use envelope::CONTENT_VERSION;
pub use import::{
    ImportOptions, Imported, ImportedModel, Incoming, OnClash, Preview, Resolver, Search, files_under, files_under_on,
    import, import_with,
};
pub use kind::ContentKind;
pub use media::{ImageUse, Unsupported};
pub use package::{Package, assemble_package};
pub use text_files::{AnimGraphFile, EffectFile, MaterialFile, PrefabFile, ScriptFile};
pub use validate::{validate, validate_json};
