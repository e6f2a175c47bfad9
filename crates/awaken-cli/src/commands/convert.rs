//! `awaken convert`

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Json, Result};
use awaken_toolkit::interop::Folder;
use awaken_toolkit::{ConvertOptions, Format, Input, convert_in};

use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::write_args::DryRun;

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
    /// The scene or prefab to convert, in place of the open scene; of a glTF file, a scene's name or number
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let context = shell.context_for(&args.input)?;
    let mut transaction = args.write.begin(&[&args.output], &context, shell)?;
    let input = Input::read(&args.input, &context).or_else(|error| as_link(&args.input, &context).ok_or(error))?;
    let mut options = ConvertOptions::default();
    options.scene = args.scene;
    let converted = convert_in(&mut transaction, &input, &args.output, &options, &context);
    shell.warn(converted.diagnostics);
    let files = converted.value?;
    transaction.commit()?;

    let mut reply = Reply::default();
    for (path, written) in &files {
        args.write.tell(&mut reply, path, written);
    }
    reply.set("file", path_json(&args.output));
    reply.set("files", Json::array(files.iter().map(|(path, _)| path_json(path))));
    Ok(reply)
}

/// The argument itself as the input, where it is a share link and not a file's name.
fn as_link(argument: &Path, context: &Context) -> Option<Input> {
    let input = Input::from_bytes("link", argument.to_str()?.as_bytes(), context);
    if input.format() != Ok(Format::Yugma) {
        return None;
    }
    Some(input.with_files(Folder::new(".")))
}
