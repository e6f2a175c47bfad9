//! `awaken place`

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use awaken_assets::core::json::locate_error;
use awaken_assets::core::{Bytes, Error, Result, Vec3};
use awaken_assets::edit::{PlaceOptions, Placement};
use awaken_assets::{SceneId, files};

use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

/// Add a copy of a prefab, or an empty entity, to a scene
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken place game.awaken Coin --scene 'Level 1' --at -1,2,0 --parent Island\n  \
                        awaken place game.awaken --scene Cave --new-scene --from pieces.json")]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    /// The prefab to copy [default: an entity with only a Transform]
    prefab: Option<String>,
    /// The library scene to add it to, or '(open scene)' [default: the parent's, or the only one]
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Make the scene if it is not there
    #[arg(long)]
    new_scene: bool,
    /// Add it to this prefab, in place of a scene
    #[arg(long, value_name = "NAME", conflicts_with_all = ["scene", "new_scene"])]
    into_prefab: Option<String>,
    /// Its position in metres, from its parent [default: 0,0,0]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = Placement::parse_vector)]
    at: Option<Vec3>,
    /// Turn it by these degrees about X, then the turned Y, then the turned Z
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = Placement::parse_vector)]
    rotate: Option<Vec3>,
    /// Multiply its size by one factor, or by X,Y,Z
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = Placement::parse_scale)]
    scale: Option<Vec3>,
    /// Hang it from the one entity with this name or path
    #[arg(long, value_name = "PATH")]
    parent: Option<String>,
    /// Its name [default: that of the prefab's root]
    #[arg(long)]
    name: Option<String>,
    /// Place each item of a JSON list, or with - of standard input. Its keys are prefab, scene, at, rotate, scale,
    /// parent and name; the other arguments are their defaults
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    save: InPlace,
}

impl Args {
    fn placement(&self) -> Placement {
        let mut placement = Placement::default();
        placement.prefab.clone_from(&self.prefab);
        placement.scene = self.scene.clone().map(SceneId::Library).or(self.into_prefab.clone().map(SceneId::Prefab));
        placement.at = self.at.unwrap_or(placement.at);
        placement.rotate = self.rotate.unwrap_or(placement.rotate);
        placement.scale = self.scale.unwrap_or(placement.scale);
        placement.parent.clone_from(&self.parent);
        placement.name.clone_from(&self.name);
        placement
    }
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    // Read before the project is locked: what writes to the pipe may need that lock.
    let list = args.from.as_deref().map(read_list).transpose()?;
    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let placements = match &list {
        Some((file, bytes)) => {
            shell.take(file, Placement::read_list(bytes, file, &args.placement(), &opened.context))?
        }
        None => vec![args.placement()],
    };
    let mut options = PlaceOptions::default();
    options.new_scene = args.new_scene;
    let placed = opened.project.place(&placements, &options, &opened.context).map_err(|error| match &list {
        Some((file, bytes)) if error.diagnostic().file.as_deref() == Some(file) => locate_error(bytes, error),
        _ => error,
    });
    let placed = shell.take(&args.project, placed)?;

    let mut reply = if shell.is_json() { Reply::of(&placed)? } else { Reply::default() };
    let verb = args.save.write.verb("would add", "added");
    let colon = if placed.roots.is_empty() { "" } else { ", placed as:" };
    reply.line(format_args!("{verb} {}{colon}", count(placed.entities, "entity", "entities")));
    reply.list("  ", placed.roots.iter().map(|root| &root.path), shell.brevity());
    opened.save(transaction, &args.save, shell, &mut reply)?;
    // The process ends next, so freeing each new entity would only take time.
    std::mem::forget((opened.project, placements, placed));
    Ok(reply)
}

/// The name that errors give it, and its content.
fn read_list(file: &Path) -> Result<(&Path, Bytes)> {
    if file != Path::new("-") {
        return Ok((file, files::read(file)?));
    }
    let name = Path::new("standard input");
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| Error::from(error).in_file(name))?;
    Ok((name, bytes.into()))
}
