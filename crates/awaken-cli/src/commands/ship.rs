//! `awaken ship`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use awaken_assets::core::{Context, Error, Json, Result, Severity};
use awaken_assets::ship::{self, ShipFormat, Shipped, TextureFormat};
use awaken_assets::typescript::TypeScriptCompiler;
use awaken_assets::{AssetId, Pattern, SceneFile, ShipOptions, Table, files};

use super::deps::list_by_table;
use crate::formats::Input;
use crate::opened::{DryRun, Opened};
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::text::{count, size};
use crate::{codes, output, project_folder};

/// Export the game as one file for the player, and say what was left out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken ship game.awaken -o web/game.fg --textures webp --max-size 20MB --strict")]
pub(crate) struct Args {
    /// A project or a project folder
    project: PathBuf,
    /// The ship file: JSON, or the gzipped binary form when the name ends in .fg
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
    /// Fail, writing nothing, if the file would be larger: 500kB, 20MB, 1.5MiB, or a number of bytes
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
    /// Fail, writing nothing, on any warning, such as a missing reference
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    write: DryRun,
}

/// The flags that decide which assets ship.
#[derive(clap::Args)]
pub(super) struct Selection {
    /// The scene that the game starts with, in place of the project's choice
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Leave out every other scene
    #[arg(long)]
    entry_only: bool,
    /// Ship these assets although nothing reaches them, as in 'sounds:voice-*' (repeatable)
    #[arg(long, value_name = "PATTERN")]
    keep: Vec<Pattern>,
    /// Leave these assets out, whatever reaches them (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<Pattern>,
}

impl Selection {
    pub(super) fn into_options(self) -> ShipOptions {
        let mut options = ShipOptions::default();
        (options.entry, options.entry_only) = (self.entry, self.entry_only);
        (options.keep, options.exclude) = (self.keep, self.exclude);
        options
    }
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
    check_output(&args.output, &context)?;
    shell.warn(project_folder::behind_warning(&args.project, &context));
    let mut options = args.selection.into_options();
    options.compiler = Some(Arc::new(TypeScriptCompiler::default()));
    options.float_meshes = args.float_meshes;
    options.textures = match args.textures {
        Textures::Png => TextureFormat::Png,
        Textures::Webp => TextureFormat::WebP,
    };
    let shipped = shell.take(&args.project, ship::bundle_to_scene_file_with(&project, &options, &context))?;
    let warnings = shell.warnings().iter().filter(|found| found.severity >= Severity::Warning).count();
    if args.strict && warnings > 0 {
        let cause = format!("nothing was written, because of {}", count(warnings, "warning", "warnings"));
        return Err(Error::new(ship::codes::STRICT, format!("{cause}; mend the cause, or leave --strict out")));
    }

    let _phase = context.phase("Writing file", 0);
    let (format, mut bytes) = (ShipFormat::for_path(&args.output), 0);
    let written = files::write_with(&args.output, args.write.options(), |out| {
        bytes = shipped.file.write_at_most(args.max_size.unwrap_or(u64::MAX), format, out)?;
        Ok(())
    });
    let written = written.map_err(|error| match error.kind() {
        ship::codes::TOO_LARGE => error.in_file(&args.output),
        _ => error.in_file(&args.project),
    })?;
    let mut reply = summary(&shipped, bytes);
    reply.set("file", path_json(&args.output));
    args.write.tell(&mut reply, &args.output, &written);
    Ok(reply)
}

/// A ship file cannot stand in for what it was made from, so it never replaces a project, a part of one, or a scene.
fn check_output(output: &Path, context: &Context) -> Result<()> {
    let Some(old) = output.canonicalize().ok().filter(|old| old.is_file()) else { return Ok(()) };
    if SceneFile::sniff(&output::start_of(&old)) {
        return Ok(());
    }
    let what = match Input::read(&old, &Context::default())?.format(context).map(|format| format.name) {
        Ok("ship") => return Ok(()),
        _ if project_folder::holding(&old).is_some() => "a part of a project".to_owned(),
        Ok(other) => format!("a {other} file"),
        Err(_) => return Ok(()),
    };
    let message = format!("this is {what}, which a ship file must not replace; choose another output");
    Err(Error::new(codes::FILE_EXISTS, message).in_file(output))
}

fn summary(Shipped { file, left_out, .. }: &Shipped, bytes: u64) -> Reply {
    let mut reply = Reply::default();
    let title = Some(file.title()).filter(|title| !title.is_empty()).unwrap_or("The game".into());
    let entry = file.entry().map_or("the open scene".into(), |name| format!("{name:?}"));
    reply.line(format_args!("{title} starts with {entry}, and takes {}.", size(bytes)));
    reply.line("");

    reply.line("Shipped (sizes before base64 or gzip):");
    let mut sizes = file.sizes_by_key();
    sizes.retain(|(key, _)| !matches!(key.as_str(), "version" | "title" | "entry"));
    sizes.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    for (key, bytes) in &sizes {
        let records = Table::from_key(key).map(|table| file.records(table).count().to_string()).unwrap_or_default();
        reply.line(format_args!("  {key:<18}{records:>7}{:>11}", size(*bytes)));
    }
    if !left_out.is_empty() {
        reply.lines(format_args!("\nLeft out, {}:", count(left_out.len(), "asset", "assets")));
        list_by_table(&mut reply, left_out);
    }
    reply.line("");

    let entry =
        |(asset, bytes): (AssetId, u64)| Json::object([("id", asset.to_string().into()), ("bytes", bytes.into())]);
    reply.set("bytes", bytes);
    reply.set("assets", Json::array(file.sizes_by_asset().into_iter().map(entry)));
    reply.set_list("leftOut", left_out);
    reply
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
