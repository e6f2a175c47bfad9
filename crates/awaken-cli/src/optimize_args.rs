//! `--optimize` and its settings, for `ship` and `report`.

use awaken_assets::ship::steps::Optimize;

#[derive(clap::Args)]
pub(crate) struct OptimizeArgs {
    /// Make the game small: reduce clips, compress textures, weld meshes, merge equal assets and minify scripts
    #[arg(long)]
    optimize: bool,
    /// Scale down each texture that has a longer side
    #[arg(long, value_name = "PIXELS", requires = "optimize", value_parser = clap::value_parser!(u32).range(1..))]
    max_texture: Option<u32>,
    /// The quality of lossy textures; 100 is lossless [default: 80]
    #[arg(long, value_name = "1-100", requires = "optimize", value_parser = clap::value_parser!(u8).range(1..=100))]
    texture_quality: Option<u8>,
}

impl OptimizeArgs {
    /// `None` without `--optimize`.
    pub(crate) fn settings(&self) -> Option<Optimize> {
        if !self.optimize {
            return None;
        }
        let mut optimize = Optimize::default();
        optimize.textures.max_side = self.max_texture;
        optimize.textures.quality = self.texture_quality.unwrap_or(optimize.textures.quality);
        Some(optimize)
    }
}
