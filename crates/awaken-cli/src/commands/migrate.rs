//! `awaken migrate`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::{
    Context, Error, Json, Result, SCENE_VERSION, Scene, codes as core_codes, json, migrate_scene,
};
use awaken_assets::files::{self, Backup, Source, Transaction};
use awaken_assets::{PROJECT_VERSION, encode_project_v3};

use crate::codes;
use crate::formats::Input;
use crate::opened::{DryRun, InPlace, Opened};
use crate::reply::{Reply, path_json};
use crate::shell::Shell;

const EARLIER_VERSION: u32 = 3;

/// Bring projects or loose scenes to the current version
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken migrate old.awaken -o new.awaken")]
pub(crate) struct Args {
    /// Projects, project folders or scene files. One that is migrated in place is kept as FILE.bak
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The project version to write: 15, or 3 for builds of the engine that read only FRGE
    #[arg(long, value_name = "VERSION", value_parser = writable_version)]
    to: Option<u32>,
    /// With --to 3, accept losing what that version cannot hold
    #[arg(long, requires = "to")]
    lossy: bool,
    /// Only say whether each file is behind; exit with 1 if one is
    #[arg(long, conflicts_with_all = ["output", "to"])]
    check: bool,
    #[command(flatten)]
    save: InPlace,
}

fn writable_version(text: &str) -> Result<u32, String> {
    let version = text.parse().ok().filter(|version| [EARLIER_VERSION, PROJECT_VERSION].contains(version));
    version.ok_or(format!("only {PROJECT_VERSION} and {EARLIER_VERSION} can be written"))
}

/// One input, converted in memory.
struct Migration {
    path: PathBuf,
    from: Option<u32>,
    to: Option<u32>,
    is_behind: bool,
    result: Converted,
}

enum Converted {
    Project(Box<Opened>),
    /// The new bytes, and the input as it was read.
    File(Vec<u8>, Option<Source>),
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    if args.files.len() > 1 && args.save.output.is_some() {
        return Err(Error::new(
            codes::USAGE,
            "-o names one file, but there are several inputs; migrate them one at a time",
        ));
    }
    // A pattern of the shell may name a file that is also named by itself.
    let mut seen = HashSet::new();
    let inputs: Vec<&PathBuf> = args.files.iter().filter(|path| seen.insert(files::real_path(path))).collect();
    let targets: Vec<&Path> = inputs.iter().map(|input| args.save.target(input)).collect();
    let write = DryRun { dry_run: args.save.write.dry_run || args.check };
    let mut transaction = write.begin(&targets, &shell.context_for(inputs[0])?, shell)?;

    let migrations = inputs.iter().map(|path| convert(path, &args, shell)).collect::<Result<Vec<_>>>()?;
    let mut reply = Reply { has_findings: args.check && migrations.iter().any(|it| it.is_behind), ..Reply::default() };
    for migration in &migrations {
        reply.line(format_args!("{}: {}", migration.path.display(), migration.summary(args.check)));
        if !args.check {
            migration.save_in(&mut transaction, &args.save, shell, &mut reply)?;
        }
    }
    transaction.commit()?;
    let entry = |it: &Migration| {
        Json::object([
            ("file", path_json(&it.path)),
            ("from", it.from.into()),
            ("to", it.to.into()),
            ("behind", it.is_behind.into()),
        ])
    };
    reply.set("files", Json::array(migrations.iter().map(entry)));
    // The process ends next, and freeing a large scene value by value would add a tenth to its time.
    std::mem::forget(migrations);
    Ok(reply)
}

fn convert(path: &Path, args: &Args, shell: &mut Shell) -> Result<Migration> {
    let context = shell.context_for(path)?;
    let input = Input::read(path, &context)?;
    let migration = match input.format(&context)?.name {
        "project" => convert_project(input, context, args, shell),
        "scene" if args.to.is_none() => convert_scene(&input, &context, shell),
        "scene" => Err(Error::new(codes::USAGE, "--to names a project version, and this is a scene; leave it out")),
        other => Err(Error::new(
            core_codes::WRONG_KIND,
            format!(
                "its kind is {other:?}, and only projects and scenes have versions to migrate; try `awaken convert`"
            ),
        )),
    };
    migration.map_err(|error| error.in_file(path))
}

fn convert_project(input: Input, context: Context, args: &Args, shell: &mut Shell) -> Result<Migration> {
    let project = shell.take(&input.path, input.open(&context))?;
    let (from, to, is_behind) = (
        project.stored_version(),
        args.to.unwrap_or(PROJECT_VERSION),
        project.was_upgraded() || project.all_scenes().any(|(_, scene)| is_behind(&scene)),
    );
    let result = if to == EARLIER_VERSION {
        let file = shell.take(&input.path, encode_project_v3(&project, args.lossy, &context))?;
        Converted::File(file, project.source().cloned())
    } else {
        Converted::Project(Box::new(Opened { project, path: input.path.clone(), context }))
    };
    Ok(Migration { path: input.path, from: Some(from), to: Some(to), is_behind, result })
}

fn convert_scene(input: &Input, context: &Context, shell: &mut Shell) -> Result<Migration> {
    let stored = Scene::from_json(shell.take(&input.path, json::parse_file(&input.bytes, &context.limits))?)?;
    let migrated = shell.take(&input.path, Ok(migrate_scene(&stored)))?;
    let (from, to) = (stored.version(), migrated.version());
    let file = if from == to { input.bytes.to_vec() } else { migrated.encode().into_bytes() };
    let result = Converted::File(file, Some(Source::of_file(&input.path, &input.bytes)));
    Ok(Migration { path: input.path.clone(), from, to, is_behind: is_behind(&stored), result })
}

fn is_behind(scene: &Scene) -> bool {
    scene.version().is_none_or(|version| version < SCENE_VERSION)
}

impl Migration {
    fn summary(&self, only_checking: bool) -> String {
        let [from, to] = [self.from, self.to].map(|version| version.map_or("unknown".to_owned(), |it| it.to_string()));
        match (from == to, self.is_behind) {
            (true, true) if self.to == Some(PROJECT_VERSION) => format!("version {from}, with older scenes"),
            (true, _) => format!("stays at version {from}"),
            (false, _) if only_checking => format!("version {from}, behind {to}"),
            (false, _) => format!("version {from} to {to}"),
        }
    }

    fn save_in(
        &self,
        transaction: &mut Transaction,
        args: &InPlace,
        shell: &mut Shell,
        reply: &mut Reply,
    ) -> Result<()> {
        match &self.result {
            Converted::Project(opened) => opened.save_in(transaction, args, shell, reply),
            Converted::File(bytes, source) => {
                let target = args.target(&self.path);
                if let Some(source) = source.as_ref().filter(|source| source.is_at(target)) {
                    transaction.expect(source);
                }
                args.write.tell(reply, target, &transaction.write(target, Backup::Always, bytes)?);
                Ok(())
            }
        }
    }
}
