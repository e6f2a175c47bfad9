//! `awaken import`

mod ask;

use std::io;
use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::graph::Reference;
use awaken_content::{ImageUse, ImportOptions, Imported, OnClash};
use awaken_toolkit::{ImportJob, ImportReport, ReadOptions, import_files};

use crate::advice;
use crate::brevity::Brevity;
use crate::opened::Opened;
use crate::reimported;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::{DryRun, InPlace};

/// Add content files, packages, models, scenes, images, sounds, fonts and script sources to a project: all, or none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken import game.awaken torch.awakenprefab --search library/\n  \
                        awaken import game.awaken coin.awakenpkg --on-clash rename\n  \
                        awaken import game.awaken art/ --include '*.glb' --exclude old/\n  \
                        awaken import game.awaken world.glb --scene Cave --as-scene")]
pub(crate) struct Args {
    /// The project, as a file or an unpacked folder
    project: PathBuf,
    /// The files to add; a folder is read recursively, and a model or scene becomes a prefab
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to do when an id is taken by different content [default: replace for an effect or a named file of one asset, else keep]
    #[arg(long, value_name = "MODE")]
    on_clash: Option<ClashMode>,
    /// Put TEXT before the id of every asset of the given files
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,
    /// Look here for what the imported assets need and the project lacks; nothing else is taken from it
    #[arg(long, value_name = "DIR")]
    search: Vec<PathBuf>,
    /// Of the files under a folder, take only those that match, as in .gitignore
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Of the files under a folder, leave out those that match; a model still finds its textures among them
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Make each model or scene file a library scene, not a prefab
    #[arg(long)]
    as_scene: bool,
    /// Take this scene of each glTF file, by name or index, as FILE-NAME [default: the file's default scene]
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// What to call the one model that is imported [default: after its file, or its folder]
    #[arg(long)]
    name: Option<String>,
    /// Take only the clips of each model, to drive this skeleton of the project by joint name
    #[arg(long, value_name = "ID", conflicts_with = "as_scene")]
    skeleton: Option<String>,
    /// Add images as images of the user interface, not as textures
    #[arg(long, conflicts_with = "role")]
    ui_images: bool,
    /// The role of the textures, such as normal [default: that of the one replaced, else albedo]
    #[arg(long)]
    role: Option<String>,
    /// Do not ask where a missing asset is, even on a terminal
    #[arg(long)]
    no_input: bool,
    /// Add to a table even when the records in it are not recognised
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    save: InPlace,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ClashMode {
    /// The project's stays
    Keep,
    /// The incoming one takes its place
    Replace,
    /// The incoming one gets a free id, and references to it follow
    Rename,
}

impl Args {
    fn options(&self) -> ImportOptions {
        let mut options = ImportOptions::default();
        options.on_clash = self.on_clash.map(|mode| match mode {
            ClashMode::Keep => OnClash::Keep,
            ClashMode::Replace => OnClash::Replace,
            ClashMode::Rename => OnClash::Rename,
        });
        options.prefix = self.prefix.clone().unwrap_or_default();
        options.force = self.force;
        options
    }

    fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.images = self.images();
        options.include.clone_from(&self.include);
        options.exclude.clone_from(&self.exclude);
        options.search.clone_from(&self.search);
        options.name.clone_from(&self.name);
        options.scene.clone_from(&self.scene);
        options.as_scene = self.as_scene;
        options.skeleton.clone_from(&self.skeleton);
        options
    }

    fn images(&self) -> ImageUse {
        match &self.role {
            Some(role) => ImageUse::TextureWithRole(role.clone()),
            None if self.ui_images => ImageUse::UiImage,
            None => ImageUse::Texture,
        }
    }
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.paths = crate::windows::expand_wildcards(args.paths);
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let context = &opened.context;
    let mut job = ImportJob::default();
    job.paths.clone_from(&args.paths);
    job.read = args.read_options();
    job.import = args.options();
    let mut search = job.search()?;
    let may_ask = shell.is_interactive() && !args.no_input;
    let mut dialogue = ask::Dialogue::new(io::stdin().lock(), io::stderr());
    let mut resolve = |missing: &Reference| match search.find(&missing.to, context) {
        None if may_ask => dialogue.where_is(missing, context),
        found => Ok(found),
    };
    let done = import_files(&mut opened.project, &args.project, &job, &mut resolve, context);
    shell.warn(search.unreadable().iter().cloned());
    let done = done.map_err(|error| advice::for_import(error, &opened.project));
    let done = shell.take(&args.project, done)?;
    let ImportReport { imported, reimported, .. } = &done;

    let mut reply = Reply::of(&done)?;
    describe(&mut reply, imported, args.save.write, shell.brevity());
    reimported::tell(&mut reply, reimported, args.save.write, shell.brevity())?;
    opened.move_sources(&args.save)?;
    opened.save(transaction, &args.save, shell, &mut reply)?;
    reimported::advise(&mut reply, reimported, "run `awaken reimport` with --take ID=SIDE or --prefer SIDE");
    Ok(reply)
}

fn describe(reply: &mut Reply, imported: &Imported, write: DryRun, brevity: Brevity) {
    let renames = imported.renamed.iter().map(|(from, to)| format!("{from} to {to}"));
    reply.list(write.verb("would rename ", "renamed "), renames, brevity);
    let Imported { added, replaced, kept, unresolved, identical, .. } = imported;
    let lists = [
        ("would add", "added", added),
        ("would replace", "replaced", replaced),
        ("would keep", "kept", kept),
        ("unresolved", "unresolved", unresolved),
    ];
    for (planned, key, assets) in lists {
        reply.list_assets(write.verb(planned, key), assets, brevity);
    }
    if !identical.is_empty() {
        reply.line(format_args!("{} there already", count(identical.len(), "asset was", "assets were")));
    }
}
