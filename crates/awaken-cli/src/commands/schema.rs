//! `awaken schema`

use std::path::Path;

use awaken_assets::core::reflect::schema;
use awaken_assets::core::{Error, Result};
use awaken_content::ContentKind;
use awaken_toolkit::codes::USAGE;

use crate::reply::Reply;
use crate::shell::Shell;

/// Print the JSON Schema of a scene or content file, for an editor to complete and check it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken schema effect > effect.schema.json")]
pub(crate) struct Args {
    /// The kind of file; a scene and a prefab include the components of ./awaken.components.json
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Scene,
    #[value(aliases = ["awakenfx", "fx", "particleEffect"])]
    Effect,
    #[value(alias = "awakenprefab")]
    Prefab,
    #[value(alias = "awakenscript")]
    Script,
    #[value(alias = "awakenanimgraph")]
    Animgraph,
    #[value(alias = "awakenmat")]
    Material,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let registry = shell.context_for(Path::new("."))?.registry;
    let described = match args.kind {
        Kind::Scene => Some(schema::document("Awaken: a scene", schema::of_scene(&registry))),
        Kind::Effect => ContentKind::Effect.schema(&registry),
        Kind::Prefab => ContentKind::Prefab.schema(&registry),
        Kind::Script => ContentKind::Script.schema(&registry),
        Kind::Animgraph => ContentKind::AnimGraph.schema(&registry),
        Kind::Material => ContentKind::Material.schema(&registry),
    };
    let described = described.ok_or_else(|| Error::new(USAGE, "this kind of file is not JSON, and has no schema"))?;
    let mut reply = Reply { text: described.view().to_pretty(), ..Reply::default() };
    reply.set("schema", described);
    Ok(reply)
}
