//! `awaken find`

use std::path::PathBuf;

use awaken_assets::core::{Bounds, Result, Vec3, codes};
use awaken_assets::edit::MeasuredEntity;
use awaken_toolkit::Input;

use crate::reply::Reply;
use crate::selector_args::{EVERYTHING, SELECTOR_HELP, SelectorArgs, list_entities};
use crate::shell::Shell;
use crate::text::unknown_size;

/// List entities by their paths, which `set`, `place` and `delete` take
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken find game.awaken 'Coin *' --component Collider --bounds")]
pub(crate) struct Args {
    /// A project, a project folder, a ship file or a model
    project: PathBuf,
    #[arg(help = SELECTOR_HELP)]
    selector: Option<String>,
    #[command(flatten)]
    narrow: SelectorArgs,
    /// Print each one's box in the world, in metres, as --json does anyway
    #[arg(long)]
    bounds: bool,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let path = &args.project;
    let context = shell.context_for(path)?;
    let project = shell.take(path, Input::read(path, &context)?.open(&context))?;
    let selector = args.narrow.selector(args.selector.as_deref().unwrap_or(EVERYTHING));
    let selection = match project.select_entities(&selector, &context) {
        // Nothing was asked for by name, so nothing is amiss in an empty project.
        Err(error) if error.kind() == codes::NOT_FOUND && args.selector.is_none() && !args.narrow.is_narrowing() => {
            Vec::new()
        }
        selection => selection.map_err(|error| error.in_file(path))?,
    };

    let mut reply = Reply::default();
    if !shell.is_json() && !args.bounds {
        list_entities(&mut reply, "", &selection, shell.brevity());
        return Ok(reply);
    }
    let measured = shell.take(path, Ok(project.measure_entities(&selection)))?;
    if shell.is_json() {
        reply.set_serialized("entities", &measured)?;
    } else {
        reply.list("", measured.iter().map(line), shell.brevity());
    }
    Ok(reply)
}

fn line(entity: &MeasuredEntity) -> String {
    let path = &entity.name.path;
    match entity.bounds {
        Some(Bounds { min, max }) => format!("{path}  from {} to {}", point(min), point(max)),
        None if entity.unread_meshes > 0 => format!("{path}  {}", unknown_size(entity.unread_meshes)),
        None => format!("{path}  draws nothing"),
    }
}

/// To the millimetre, and as `--at` takes it.
fn point(point: Vec3) -> String {
    // Adding zero makes -0 a 0.
    point.to_array().map(|metres| ((metres * 1e3).round() / 1e3 + 0.0).to_string()).join(",")
}
