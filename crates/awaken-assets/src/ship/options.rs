//! What a caller can choose about an export.

use std::sync::{Arc, OnceLock};

use super::steps::Step;
use crate::Pattern;
use crate::script::ScriptCompiler;

/// How to export a game. Start from `default()` and change a field.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShipOptions {
    /// The library scene that the game starts with, in place of the project's own choice.
    pub entry: Option<String>,
    /// Whether to leave the other scenes out.
    pub entry_only: bool,
    /// Assets that ship, with what they need, although nothing reaches them.
    pub keep: Vec<Pattern>,
    /// Assets that do not ship, whatever reaches or keeps them.
    pub exclude: Vec<Pattern>,
    /// How textures are encoded.
    pub textures: TextureFormat,
    /// Whether meshes ship as 32-bit floats instead of quantized.
    pub float_meshes: bool,
    /// Whether to ship although a reference leads to nothing that ships. Each is then a warning.
    pub allow_missing: bool,
    /// Whether to decode all binary data, and to fail on any warning but those that `allow_missing` allows.
    pub strict: bool,
    /// What compiles TypeScript: with the feature `typescript`, ours. Without one, a game that has any is refused.
    pub compiler: Option<Arc<dyn ScriptCompiler>>,
    /// What is done to the assets that ship, in order. There are none by default.
    pub steps: Vec<Arc<dyn Step>>,
}

impl Default for ShipOptions {
    fn default() -> ShipOptions {
        ShipOptions {
            entry: None,
            entry_only: false,
            keep: Vec::new(),
            exclude: Vec::new(),
            textures: TextureFormat::default(),
            float_meshes: false,
            allow_missing: false,
            strict: false,
            compiler: default_compiler(),
            steps: Vec::new(),
        }
    }
}

static SUPPLIED_COMPILER: OnceLock<Arc<dyn ScriptCompiler>> = OnceLock::new();

/// Gives a program that is built without the feature `typescript` a compiler for all its work. Edits and merges take no
/// compiler as an option, and without one they cannot tell that a script has stopped compiling. The first call counts.
pub fn supply_compiler(compiler: Arc<dyn ScriptCompiler>) {
    _ = SUPPLIED_COMPILER.set(compiler);
}

/// The compiler of the feature `typescript`, or else the one that was supplied.
pub(crate) fn default_compiler() -> Option<Arc<dyn ScriptCompiler>> {
    #[cfg(feature = "typescript")]
    return Some(Arc::new(crate::typescript::TypeScriptCompiler::default()));
    #[cfg(not(feature = "typescript"))]
    return SUPPLIED_COMPILER.get().cloned();
}

/// The image format of a ship file's textures. Each is lossless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureFormat {
    /// The PNG that the project holds, without its metadata.
    #[default]
    Png,
    /// WebP, encoded anew.
    #[cfg(feature = "webp")]
    WebP,
}
