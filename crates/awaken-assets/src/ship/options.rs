//! What a caller can choose about an export.

use std::sync::Arc;

use super::ScriptCompiler;
use crate::Pattern;

/// How to export a game. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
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
    /// What compiles TypeScript. Without one, no script is compiled, with a warning.
    pub compiler: Option<Arc<dyn ScriptCompiler>>,
}

/// The image format of a ship file's textures. Each is lossless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureFormat {
    /// The PNG that the project holds, copied.
    #[default]
    Png,
    /// WebP, encoded anew.
    #[cfg(feature = "webp")]
    WebP,
}
