//! `awaken convert`

use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Json, Result};
use awaken_assets::files::{self, WriteOptions, Written};
use awaken_interop::{Export, ExportOptions};

use crate::formats::{Format, Input};
use crate::opened::DryRun;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::{codes, output};

/// Convert between a project and glTF, bg2, Yugma or rig scenes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken convert knight.glb knight.awaken\n  \
                        awaken convert game.awaken level.glb --scene \"Level 1\"")]
pub(crate) struct Args {
    /// A project, a scene or model in any format, a ship file, or a Yugma share link
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write; its extension picks the format. What it replaces is kept as OUT.bak, unless that is a glTF file of ours
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The scene or prefab to convert, in place of the open scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    #[command(flatten)]
    write: DryRun,
}

/// One file to write.
struct Planned<'a> {
    path: PathBuf,
    bytes: &'a [u8],
    back_up: bool,
    /// Whether it is in a subfolder of the export's own. A missing folder in OUT is more likely a slip.
    makes_folder: bool,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Some(write) = Format::of_name(&args.output).and_then(|format| format.write) else {
        let endings = Format::writable_extensions().join(", ");
        let message = format!("this name does not say which format to write; end it in one of {endings}");
        return Err(Error::new(codes::USAGE, message).in_file(&args.output));
    };
    let context = shell.context_for(&args.input)?;
    let input = Input::read(&args.input, &context).or_else(|error| as_link(&args.input, &context).ok_or(error))?;
    let mut project = shell.take(&input.path, input.open(&context))?;
    // A project keeps every scene, so there the one asked for is opened.
    if let Some(name) = &args.scene {
        let scene = project.scene(name).or_else(|error| project.prefab(name).or(Err(error)));
        project.set_open_scene(scene.map_err(|error| error.in_file(&input.path))?);
    }
    let mut options = ExportOptions::named(Input { path: args.output.clone(), bytes: Default::default() }.stem());
    options.scene.clone_from(&args.scene);
    let export = shell.take(&input.path, write(&project, &args.output, &options, &context))?;

    // Everything is tried first, so that a refusal changes nothing.
    let plan = plan(&export, &options.name, &args);
    let mut written = plan.iter().map(|file| file.write(true)).collect::<Result<Vec<_>>>()?;
    if !args.write.dry_run {
        written = plan.iter().map(|file| file.write(false)).collect::<Result<_>>()?;
    }
    let mut reply = Reply::default();
    plan.iter().zip(&written).for_each(|(file, written)| args.write.tell(&mut reply, &file.path, written));
    reply.set("file", path_json(&args.output));
    reply.set("files", Json::array(plan.iter().map(|file| path_json(&file.path))));
    Ok(reply)
}

/// The argument itself as the input, where it is a share link and not a file's name.
fn as_link(argument: &Path, context: &Context) -> Option<Input> {
    let input = Input { path: "link".into(), bytes: argument.to_str()?.as_bytes().into() };
    input.format(context).is_ok_and(|format| format.name.starts_with("yugma")).then_some(input)
}

/// The main file comes last, so that it never names a file that is not there yet.
fn plan<'a>(export: &'a Export, stem: &str, args: &Args) -> Vec<Planned<'a>> {
    let replaces_our_own = is_our_gltf(&args.output) && !output::is_same(&args.output, &args.input);
    // Only a file that lies beside an earlier output, and is named after it, is ours. Any other is somebody's work.
    let is_ours = |name: &str| replaces_our_own && name.starts_with(stem);
    let beside = export.beside.iter().map(|(name, bytes)| Planned {
        path: args.output.with_file_name(name),
        bytes,
        back_up: !is_ours(name),
        makes_folder: name.contains('/'),
    });
    let main =
        Planned { path: args.output.clone(), bytes: &export.main, back_up: !replaces_our_own, makes_folder: false };
    beside.chain([main]).collect()
}

/// Only glTF says what wrote it, and a modelling tool that saves the file puts its own name there.
fn is_our_gltf(path: &Path) -> bool {
    let start = String::from_utf8_lossy(&output::start_of(path)).replace(' ', "");
    start.contains(r#""generator":"awaken""#)
}

impl Planned<'_> {
    fn write(&self, dry_run: bool) -> Result<Written> {
        if let Some(folder) = self.path.parent().filter(|folder| self.makes_folder && !folder.exists()) {
            if dry_run {
                let mut written = Written::default();
                written.changed = true;
                return Ok(written);
            }
            fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
        }
        let mut options = WriteOptions::default();
        (options.dry_run, options.back_up) = (dry_run, self.back_up);
        files::write_with(&self.path, options, |out| Ok(out.write_all(self.bytes)?))
    }
}
