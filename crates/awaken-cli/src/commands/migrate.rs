//! `awaken migrate`

use std::path::{Path, PathBuf};

use awaken_assets::PROJECT_VERSION;
use awaken_assets::core::{Json, Result};
use awaken_toolkit::codes::USAGE;
use awaken_toolkit::{Format, Input, MigrateOptions, Migration, SceneDiff, Target};

use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::write_args::{DryRun, InPlace};

/// Bring projects or loose scenes to the current version
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken migrate old.awaken --diff\n  awaken migrate old.awaken -o new.awaken")]
pub(crate) struct Args {
    /// Projects, project folders or scene files. One that is migrated in place is kept as FILE.bak
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The project version to write: 15, or 3 for builds of the engine that read only FRGE
    #[arg(long, value_name = "VERSION", value_parser = writable_version)]
    to: Option<Target>,
    /// With --to 3, accept losing what that version cannot hold
    #[arg(long, requires = "to")]
    lossy: bool,
    /// Only say whether each file is behind; exit with 1 if one is
    #[arg(long, conflicts_with_all = ["output", "to"])]
    check: bool,
    /// Only show what would change in each scene and prefab, before and after
    #[arg(long, conflicts_with_all = ["output", "to"])]
    diff: bool,
    #[command(flatten)]
    save: InPlace,
}

fn writable_version(text: &str) -> Result<Target, String> {
    let target = Target::ALL.iter().find(|target| text.parse() == Ok(target.version()));
    target.copied().ok_or_else(|| {
        let versions: Vec<String> = Target::ALL.iter().map(|target| target.version().to_string()).collect();
        format!("only {} can be written", versions.join(" and "))
    })
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.files = crate::windows::expand_wildcards(args.files);
    let paths = args.save.distinct_inputs(&args.files)?;
    let targets: Vec<&Path> = paths.iter().map(|path| args.save.target(path)).collect();
    let only_looks = args.check || args.diff;
    let write = DryRun { dry_run: args.save.write.dry_run || only_looks };
    let mut transaction = write.begin(&targets, &shell.context_for(&paths[0])?, shell)?;

    let migrations = paths.iter().map(|path| migrate(path, &args, shell)).collect::<Result<Vec<_>>>()?;
    let mut reply = Reply::default();
    let mut entries = Vec::new();
    for (path, migration) in paths.iter().zip(&migrations) {
        reply.line(format_args!("{}: {}", path.display(), summary(migration, args.check)));
        reply.has_findings |= args.check && migration.is_behind;
        let mut entry = Json::object([
            ("file", path_json(path)),
            ("from", migration.from.into()),
            ("to", migration.to.into()),
            ("behind", migration.is_behind.into()),
        ]);
        if args.diff {
            let diffs = migration.scene_diffs();
            tell_diffs(&mut reply, &diffs);
            entry.set("scenes", Json::from_serialize(&diffs)?);
        }
        if !only_looks {
            let target = args.save.target(path);
            let written = shell.take(path, migration.save_in(&mut transaction, target))?;
            write.tell(&mut reply, target, &written);
        }
        entries.push(entry);
    }
    transaction.commit()?;
    reply.set("files", entries);
    // The process ends next, and freeing a large scene value by value would add a tenth to its time.
    std::mem::forget(migrations);
    Ok(reply)
}

fn migrate(path: &Path, args: &Args, shell: &mut Shell) -> Result<Migration> {
    let context = shell.context_for(path)?;
    let input = Input::read(path, &context)?;
    let mut options = MigrateOptions::default();
    options.target = args.to;
    options.lossy = args.lossy;
    let migrated = Migration::of(&input, &options, &context);
    shell.warn(migrated.diagnostics);
    migrated.value.map_err(|error| match input.format() {
        Ok(Format::Scene) if error.kind() == USAGE => error.with_remedy("leave out --to"),
        Ok(Format::Project | Format::Scene) | Err(_) => error,
        Ok(_) => error.with_remedy("try `awaken convert`"),
    })
}

fn summary(migration: &Migration, only_checking: bool) -> String {
    let from = version_name(migration.from);
    let to = version_name(migration.to);
    match (from == to, migration.is_behind) {
        (true, true) if migration.to == Some(PROJECT_VERSION) => format!("version {from}, with older scenes"),
        (true, _) => format!("stays at version {from}"),
        (false, _) if only_checking => format!("version {from}, behind {to}"),
        (false, _) => format!("version {from} to {to}"),
    }
}

fn tell_diffs(reply: &mut Reply, diffs: &[SceneDiff]) {
    if diffs.is_empty() {
        reply.line("no scene changes");
    }
    for scene in diffs {
        reply.line(format_args!("--- {} (version {})", scene.name, version_name(scene.from)));
        reply.line(format_args!("+++ {} (version {})", scene.name, version_name(scene.to)));
        for line in scene.diff.lines() {
            reply.line(line);
        }
    }
}

fn version_name(version: Option<u32>) -> String {
    version.map_or("unknown".to_owned(), |version| version.to_string())
}
