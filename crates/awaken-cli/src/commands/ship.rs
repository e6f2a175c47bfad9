//! `awaken ship`

mod summary;

use std::path::PathBuf;

use awaken_assets::core::{Outcome, Result};
use awaken_assets::files::Transaction;
use awaken_assets::ship::{self, SaveOptions, TextureFormat};

use crate::advice;
use crate::opened::Opened;
use crate::optimize_args::OptimizeArgs;
use crate::reply::Reply;
use crate::selection::Selection;
use crate::shell::Shell;
use crate::write_args::DryRun;

/// Export the game as one file for the player, and say what was left out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  awaken ship game.awaken -o web/game.fg --textures webp --max-size 20MB --strict
  awaken ship game.awaken -o web/game.awks --optimize --precompress --max-transfer 2MB")]
pub(crate) struct Args {
    /// A project or a project folder
    project: PathBuf,
    /// The ship file: JSON, or the binary form when the name ends in .awks, or that gzipped for .fg
    #[arg(short, long, value_name = "OUT", default_value = "scene.awaken.json")]
    output: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// The format of textures, lossless unless --optimize may use WebP [default: png, or with --optimize the smaller]
    #[arg(long, value_name = "FORMAT")]
    textures: Option<Textures>,
    /// Ship meshes as 32-bit floats instead of quantized
    #[arg(long)]
    float_meshes: bool,
    #[command(flatten)]
    optimize: OptimizeArgs,
    /// Leave out the source of each compiled script
    #[arg(long)]
    strip_sources: bool,
    /// Also write OUT.gz and OUT.br, which a web server sends in place of OUT. Without it, stale ones are removed
    #[arg(long)]
    precompress: bool,
    /// Fail, writing nothing, if the file would be larger: 500kB, 20MB, 1.5MiB, or a number of bytes
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
    /// Fail, writing nothing, if the file would be larger once it is gzipped
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_transfer: Option<u64>,
    /// Ship although a reference leads to nothing that ships
    #[arg(long)]
    allow_missing: bool,
    /// Decode all binary data, and fail on any warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    write: DryRun,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Textures {
    Png,
    Webp,
}

fn parse_size(text: &str) -> Result<u64, String> {
    const UNITS: [(&str, f64); 7] =
        [("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9), ("ki", 1024.0), ("mi", 1_048_576.0), ("gi", 1_073_741_824.0)];
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = UNITS.iter().find(|(name, _)| *name == unit.strip_suffix('b').unwrap_or(unit));
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let bytes = number.zip(factor).map(|(number, (_, factor))| (number * factor).round() as u64);
    bytes.ok_or("give a size such as 500kB, 20MB or 1.5MiB".into())
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Opened { project, context, .. } = Opened::open(&args.project, shell)?;
    let mut options = args.selection.into_options();
    options.allow_missing = args.allow_missing;
    options.strict = args.strict;
    options.float_meshes = args.float_meshes;
    let textures = args.textures.map(|format| match format {
        Textures::Png => TextureFormat::Png,
        Textures::Webp => TextureFormat::WebP,
    });
    let mut saving = SaveOptions::default();
    saving.max_bytes = args.max_size;
    saving.max_transfer = args.max_transfer;
    saving.precompress = args.precompress;
    let optimize = args.optimize.settings();
    let is_optimized = optimize.is_some();
    saving.measure_transfer = is_optimized;
    options.set_output(textures, optimize, args.strip_sources);

    let Outcome { value: shipped, diagnostics } = ship::export(&project, &options, &context).in_file(&args.project);
    let with_advice = |found| advice::for_shipping(found, &project, &context);
    shell.warn(diagnostics.into_iter().map(with_advice));
    let shipped = shipped.map_err(|error| {
        error.in_file(&args.project).map_diagnostic(|found| advice::with_allow_missing(with_advice(found)))
    })?;

    let _phase = context.phase("Writing file", 0);
    let mut transaction = Transaction::new(&context).dry_run(args.write.dry_run);
    let saved = shipped.file.save_in(&mut transaction, &args.output, &saving).map_err(|error| match error.kind() {
        ship::codes::TOO_LARGE => {
            error.in_file(&args.output).map_diagnostic(|found| advice::for_too_large(found, is_optimized))
        }
        _ => error.in_file(&args.project),
    });
    let saved = shell.take(&args.output, saved)?;
    transaction.commit()?;
    summary::reply(&shipped, &saved, &args.output, args.write, shell.brevity())
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_take_decimal_and_binary_units() {
        for (text, bytes) in [("1234", 1234), ("12 B", 12), ("8.2MB", 8_200_000), ("2k", 2000), ("1.5KiB", 1536)] {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "MB", "-1", "inf", "5 parsecs", "1e3"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
