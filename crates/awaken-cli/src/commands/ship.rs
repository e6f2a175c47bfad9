//! `awaken ship`

use std::path::PathBuf;

use awaken_assets::Table;
use awaken_assets::core::{Outcome, Result, format_size};
use awaken_assets::files::Transaction;
use awaken_assets::ship::steps::Optimize;
use awaken_assets::ship::{self, Shipped, TextureFormat};
use awaken_toolkit::AssetSize;

use crate::advice;
use crate::brevity::Brevity;
use crate::opened::Opened;
use crate::reply::{Reply, path_json};
use crate::selection::Selection;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::DryRun;

/// Export the game as one file for the player, and say what was left out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken ship game.awaken -o web/game.fg --textures webp --max-size 20MB --strict")]
pub(crate) struct Args {
    /// A project or a project folder
    project: PathBuf,
    /// The ship file: JSON, or the binary form when the name ends in .awks, or that gzipped for .fg
    #[arg(short, long, value_name = "OUT", default_value = "scene.awaken.json")]
    output: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// The format of textures; both are lossless
    #[arg(long, value_name = "FORMAT", default_value = "png")]
    textures: Textures,
    /// Ship meshes as 32-bit floats instead of quantized
    #[arg(long)]
    float_meshes: bool,
    /// Make the game small, with a loss that is measured and reported
    #[arg(long)]
    optimize: bool,
    /// Fail, writing nothing, if the file would be larger: 500kB, 20MB, 1.5MiB, or a number of bytes
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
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
    options.textures = match args.textures {
        Textures::Png => TextureFormat::Png,
        Textures::Webp => TextureFormat::WebP,
    };
    if args.optimize {
        options.steps = Optimize::default().steps();
    }
    let Outcome { value: shipped, diagnostics } = ship::export(&project, &options, &context).in_file(&args.project);
    let with_advice = |found| advice::for_shipping(found, &project, &context);
    shell.warn(diagnostics.into_iter().map(with_advice));
    let shipped = shipped.map_err(|error| {
        error.in_file(&args.project).map_diagnostic(|found| advice::with_allow_missing(with_advice(found)))
    })?;

    let _phase = context.phase("Writing file", 0);
    let mut transaction = Transaction::new(&context).dry_run(args.write.dry_run);
    let saved = shipped.file.save_in(&mut transaction, &args.output, args.max_size.unwrap_or(u64::MAX));
    let (written, bytes) = saved.map_err(|error| match error.kind() {
        ship::codes::TOO_LARGE => error.in_file(&args.output),
        _ => error.in_file(&args.project),
    })?;
    transaction.commit()?;
    let mut reply = summary(&shipped, bytes, shell.brevity())?;
    reply.set("file", path_json(&args.output));
    args.write.tell(&mut reply, &args.output, &written);
    Ok(reply)
}

fn summary(Shipped { file, left_out, .. }: &Shipped, bytes: u64, brevity: Brevity) -> Result<Reply> {
    let mut reply = Reply::default();
    let title = if file.title().is_empty() { "The game".into() } else { file.title() };
    let entry = file.entry().map_or("the open scene".into(), |name| format!("{name:?}"));
    reply.line(format_args!("{title} starts with {entry}, and takes {}.", format_size(bytes)));
    reply.line("");

    reply.line("Shipped (sizes before base64 or gzip):");
    let mut sizes = file.sizes_by_key();
    sizes.retain(|(key, _)| !matches!(key.as_str(), "version" | "title" | "entry"));
    sizes.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    for (key, bytes) in &sizes {
        let records = Table::from_key(key).map(|table| file.records(table).count().to_string()).unwrap_or_default();
        reply.line(format_args!("  {key:<18}{records:>7}{:>11}", format_size(*bytes)));
    }
    if !left_out.is_empty() {
        reply.lines(format_args!("\nLeft out, {}:", count(left_out.len(), "asset", "assets")));
        reply.list_by_table(left_out, brevity);
    }
    reply.line("");

    reply.set("bytes", bytes);
    reply.set_serialized("assets", &AssetSize::all(file))?;
    reply.set_list("leftOut", left_out);
    Ok(reply)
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
