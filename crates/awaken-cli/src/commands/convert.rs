//! `awaken convert`

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Json, Result};
use awaken_assets::files::{self, Backup, Source, Transaction, Written};
use awaken_interop::{Export, ExportOptions, gltf};

use crate::codes;
use crate::formats::{Format, Input};
use crate::opened::DryRun;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;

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

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Some(write) = Format::of_name(&args.output).and_then(|format| format.write) else {
        let endings = Format::writable_extensions().join(", ");
        let message = format!("this name does not say which format to write; end it in one of {endings}");
        return Err(Error::new(codes::USAGE, message).in_file(&args.output));
    };
    let context = shell.context_for(&args.input)?;
    let mut transaction = args.write.begin(&[&args.output], &context, shell)?;
    let input = Input::read(&args.input, &context).or_else(|error| as_link(&args.input, &context).ok_or(error))?;
    let mut project = shell.take(&input.path, input.open(&context))?;
    if files::is_same(&args.input, &args.output) {
        transaction.expect(&Source::of_file(&input.path, &input.bytes));
    }
    // A project keeps every scene, so there the one asked for is opened.
    if let Some(name) = &args.scene {
        let scene = project.scene(name).or_else(|error| project.prefab(name).or(Err(error)));
        project.set_open_scene(scene.map_err(|error| error.in_file(&input.path))?);
    }
    let mut options = ExportOptions::named(Input { path: args.output.clone(), bytes: Default::default() }.stem());
    options.scene.clone_from(&args.scene);
    let export = shell.take(&input.path, write(&project, &args.output, &options, &context))?;

    let written = stage(&mut transaction, &export, &args)?;
    transaction.commit()?;
    let mut reply = Reply::default();
    for (path, written) in &written {
        args.write.tell(&mut reply, path, written);
    }
    reply.set("file", path_json(&args.output));
    reply.set("files", Json::array(written.iter().map(|(path, _)| path_json(path))));
    Ok(reply)
}

/// The argument itself as the input, where it is a share link and not a file's name.
fn as_link(argument: &Path, context: &Context) -> Option<Input> {
    let input = Input { path: "link".into(), bytes: argument.to_str()?.as_bytes().into() };
    input.format(context).is_ok_and(|format| format.name.starts_with("yugma")).then_some(input)
}

/// The main file comes last, so that it never names a file that is not there yet.
fn stage(transaction: &mut Transaction, export: &Export, args: &Args) -> Result<Vec<(PathBuf, Written)>> {
    let can_be_earlier_output = args.output.is_file() && !files::is_same(&args.output, &args.input);
    let earlier = if can_be_earlier_output { gltf::OwnOutput::of(&files::read(&args.output)?) } else { None };
    let backup = |is_ours: bool| if is_ours { Backup::NotNeeded } else { Backup::Always };
    let mut written = Vec::new();
    for (name, bytes) in export.beside.iter() {
        let path = args.output.with_file_name(name);
        let length = path.metadata().map_or(0, |found| found.len());
        let is_ours = earlier.as_ref().is_some_and(|earlier| earlier.has_buffer(name, length));
        written.push((path, transaction.write_beside(&args.output, name, backup(is_ours), bytes)?));
    }
    written.push((args.output.clone(), transaction.write(&args.output, backup(earlier.is_some()), &export.main)?));
    Ok(written)
}
