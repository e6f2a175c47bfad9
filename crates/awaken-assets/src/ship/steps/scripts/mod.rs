//! The steps for scripts.

#[cfg(feature = "minify")]
mod minify;
mod strip;

#[cfg(feature = "minify")]
pub use minify::MinifyScripts;
pub use strip::StripSources;
