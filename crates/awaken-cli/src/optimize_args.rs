//! `--optimize` and its settings, for `ship` and `report`.

use awaken_assets::ship::steps::Optimize;

#[derive(clap::Args)]
pub(crate) struct OptimizeArgs {
    /// Make the game small: reduce clips, compress textures, weld meshes, merge equal assets and minify scripts
    #[arg(long)]
    optimize: bool,
    /// How far a point near a joint may stray, in percent of the skeleton's size [default: 0.1]
    #[arg(long, value_name = "PERCENT", requires = "optimize", value_parser = parse_percent)]
    clip_error: Option<f64>,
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
        optimize.clips.max_error = self.clip_error.unwrap_or(optimize.clips.max_error);
        optimize.textures.max_side = self.max_texture;
        optimize.textures.quality = self.texture_quality.unwrap_or(optimize.textures.quality);
        Some(optimize)
    }
}

/// The share that a percentage is, with or without its sign.
fn parse_percent(text: &str) -> Result<f64, String> {
    let text = text.trim();
    match text.strip_suffix('%').unwrap_or(text).trim_end().parse::<f64>() {
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent / 100.0),
        _ => Err("give a percentage from 0 to 100, such as 0.1 or 0.1%".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_percent;

    #[test]
    fn a_percentage_may_have_its_sign() {
        for (text, share) in [("0.1", 0.001), ("0.1%", 0.001), ("2 %", 0.02), ("0", 0.0)] {
            assert_eq!(parse_percent(text), Ok(share), "{text}");
        }
        for text in ["", "%", "-1", "101", "NaN", "inf", "1%%", "0,1"] {
            assert!(parse_percent(text).is_err(), "{text}");
        }
    }
}
