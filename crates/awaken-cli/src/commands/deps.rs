//! `awaken deps`

use std::collections::BTreeSet;
use std::path::PathBuf;

use awaken_assets::core::{Json, Result};
use awaken_assets::graph::{Reach, Reference, ReferenceKind};
use awaken_assets::{AssetId, ReferenceGraph, Table, ship};

use super::ship::Selection;
use crate::opened::Opened;
use crate::reply::Reply;
use crate::shell::Shell;

/// Say what an asset needs, why it ships, what would not ship, and what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken deps game.awaken sounds:jump --why\n  awaken deps game.awaken --unused")]
pub(crate) struct Args {
    /// A project or a project folder
    project: PathBuf,
    /// Show what this asset needs (table:id, or an id that is unique); without it, what the game needs
    asset: Option<String>,
    /// Show the chain of references that makes ASSET ship
    #[arg(long, requires = "asset", conflicts_with_all = ["unused", "missing"])]
    why: bool,
    /// List only what would not ship, one asset a line
    #[arg(long, conflicts_with = "asset")]
    unused: bool,
    /// List only the references to what is absent; exit with 1 if there is one
    #[arg(long)]
    missing: bool,
    #[command(flatten, next_help_heading = "As for ship")]
    selection: Selection,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let Opened { project, context, .. } = Opened::open(&args.project, shell)?;
    let in_project = |error: awaken_assets::Error| error.in_file(&args.project);
    let asset = args.asset.map(|name| project.find(&name)).transpose().map_err(in_project)?;
    let options = args.selection.into_options();
    options.entry.iter().try_for_each(|name| project.scene(name).map(drop)).map_err(in_project)?;

    let graph = ReferenceGraph::of(&project, &context);
    let shipping = ship::reach(&project, &graph, &options);
    let unused = ship::left_out(&project, &shipping);
    let (needed, missing): (_, Vec<&Reference>) = match &asset {
        Some(asset) => (graph.reach([asset]), graph.reach([asset]).missing().collect()),
        None => (shipping.clone(), graph.missing().collect()),
    };
    let is_listed = |other: &&AssetId| other.table != Table::MeshMaterials && Some(*other) != asset.as_ref();
    let used: Vec<AssetId> = needed.assets().filter(is_listed).cloned().collect();

    let mut reply = Reply { has_findings: args.missing && !missing.is_empty(), ..Reply::default() };
    reply.set_list("used", &used);
    reply.set_list("unused", &unused);
    reply.set_list("missing", missing.iter().map(|reference| &reference.to).collect::<BTreeSet<_>>());
    reply.set("missingReferences", Json::array(missing.iter().copied().map(reference_json)));
    match &asset {
        Some(asset) if args.why => tell_why(&mut reply, asset, &graph, &shipping),
        _ if args.unused || args.missing => {
            unused.iter().filter(|_| args.unused).for_each(|asset| reply.line(asset));
            missing.iter().filter(|_| args.missing).for_each(|reference| reply.line(with_pointer(reference)));
        }
        Some(asset) => tell_lists(&mut reply, &[(&format!("{asset} needs"), &used)], &missing),
        None => tell_lists(&mut reply, &[("Ships", &used), ("Does not ship", &unused)], &missing),
    }
    Ok(reply)
}

fn tell_lists(reply: &mut Reply, lists: &[(&str, &[AssetId])], missing: &[&Reference]) {
    for (heading, assets) in lists {
        reply.line(format_args!("{heading}:{}", if assets.is_empty() { " nothing" } else { "" }));
        list_by_table(reply, assets);
    }
    reply.line(if missing.is_empty() { "Nothing is missing." } else { "Missing:" });
    missing.iter().for_each(|reference| reply.line(format_args!("  {}", with_pointer(reference))));
}

/// Entities often share a name, so a list of places needs their pointers too.
fn with_pointer(reference: &Reference) -> String {
    format!("{reference} ({})", reference.pointer)
}

fn tell_why(reply: &mut Reply, asset: &AssetId, graph: &ReferenceGraph, shipping: &Reach<'_>) {
    let chain = shipping.chain(asset);
    reply.set("ships", chain.is_some());
    reply.set("chain", Json::array(chain.iter().flatten().copied().map(reference_json)));
    let (verdict, references) = match chain {
        Some(chain) if !chain.is_empty() => ("ships, because:".to_owned(), chain),
        Some(_) if asset.table.always_ships() => (format!("ships, as all {} do.", asset.table), Vec::new()),
        Some(_) => ("ships, because of --keep.".to_owned(), Vec::new()),
        None => match graph.references_to(asset).collect::<Vec<_>>() {
            referring if referring.is_empty() => ("does not ship: nothing refers to it.".to_owned(), referring),
            referring => ("does not ship, although:".to_owned(), referring),
        },
    };
    reply.line(format_args!("{asset} {verdict}"));
    references.iter().for_each(|reference| reply.line(format_args!("  {reference}")));
}

/// A line for each table, with its ids. `assets` must be in the order of their tables.
pub(super) fn list_by_table(reply: &mut Reply, assets: &[AssetId]) {
    for of_table in assets.chunk_by(|a, b| a.table == b.table) {
        let ids: Vec<&str> = of_table.iter().map(|asset| asset.id.as_str()).collect();
        of_table.iter().take(1).for_each(|first| reply.line(format_args!("  {:<18}{}", first.table, ids.join(", "))));
    }
}

pub(super) fn reference_json(reference: &Reference) -> Json {
    let kind = match reference.kind {
        ReferenceKind::Declared => "declared",
        ReferenceKind::Import => "import",
        ReferenceKind::Prefix => "prefix",
        ReferenceKind::Suffix => "suffix",
        ReferenceKind::Infix => "infix",
        ReferenceKind::Playable => "playable",
        _ => "mention",
    };
    let mut json = Json::object([
        ("from", reference.from.to_string().into()),
        ("to", reference.to.to_string().into()),
        ("kind", kind.into()),
        ("pointer", reference.pointer.as_str().into()),
    ]);
    reference.entity.iter().for_each(|name| json.set("entity", name.as_str()));
    reference.line.iter().for_each(|&line| json.set("line", line));
    json
}
