//! `awaken deps`

use std::collections::BTreeSet;
use std::path::PathBuf;

use awaken_assets::core::Result;
use awaken_assets::graph::{Reach, Reference};
use awaken_assets::ship::{self, Verdict};
use awaken_assets::{AssetId, ReferenceGraph, Table};

use crate::brevity::Brevity;
use crate::opened::Opened;
use crate::reply::Reply;
use crate::selection::Selection;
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
    if let Some(entry) = &options.entry {
        project.require(&AssetId::new(Table::Scenes, entry)).map_err(in_project)?;
    }

    let graph = ReferenceGraph::of(&project, &context);
    let shipping = ship::reach(&project, &graph, &options);
    let unused = ship::left_out(&project, &shipping);
    let needed = asset.as_ref().map_or_else(|| shipping.clone(), |asset| graph.reach([asset]));
    let missing: Vec<&Reference> = if asset.is_some() { needed.missing().collect() } else { graph.missing().collect() };
    let is_listed = |other: &&AssetId| !other.table.is_companion() && Some(*other) != asset.as_ref();
    let used: Vec<AssetId> = needed.assets().filter(is_listed).cloned().collect();

    let mut reply = Reply { has_findings: args.missing && !missing.is_empty(), ..Reply::default() };
    reply.set_list("used", &used);
    reply.set_list("unused", &unused);
    reply.set_list("missing", missing.iter().map(|reference| &reference.to).collect::<BTreeSet<_>>());
    reply.set_serialized("missingReferences", &missing)?;
    let brevity = shell.brevity();
    match &asset {
        Some(asset) if args.why => {
            let verdict = ship::explain(&project, &shipping, &options, asset);
            tell_why(&mut reply, asset, &verdict, &graph, &shipping, brevity)?;
        }
        _ if args.unused || args.missing => {
            if args.unused {
                for asset in &unused {
                    reply.line(asset);
                }
            }
            if args.missing {
                for reference in &missing {
                    reply.line(with_pointer(reference));
                }
            }
        }
        Some(asset) => tell_lists(&mut reply, &[(&format!("{asset} needs"), &used)], &missing, brevity),
        None => tell_lists(&mut reply, &[("Ships", &used), ("Does not ship", &unused)], &missing, brevity),
    }
    Ok(reply)
}

fn tell_lists(reply: &mut Reply, lists: &[(&str, &[AssetId])], missing: &[&Reference], brevity: Brevity) {
    for (heading, assets) in lists {
        reply.line(format_args!("{heading}:{}", if assets.is_empty() { " nothing" } else { "" }));
        reply.list_by_table(assets, brevity);
    }
    reply.line(if missing.is_empty() { "Nothing is missing." } else { "Missing:" });
    reply.list("  ", missing.iter().map(|reference| with_pointer(reference)), brevity);
}

/// Entities often share a name, so a list of places needs their pointers too.
fn with_pointer(reference: &Reference) -> String {
    format!("{reference} ({})", reference.pointer)
}

fn tell_why(
    reply: &mut Reply,
    asset: &AssetId,
    verdict: &Verdict<'_>,
    graph: &ReferenceGraph,
    shipping: &Reach<'_>,
    brevity: Brevity,
) -> Result<()> {
    let chain = shipping.chain(asset).unwrap_or_default();
    reply.set("ships", verdict.ships());
    reply.set_serialized("chain", &chain)?;
    let references = if verdict.ships() { chain } else { graph.references_to(asset).collect() };
    let words = match verdict {
        Verdict::Needed(_) => "ships, because:".to_owned(),
        Verdict::AlwaysShips => format!("ships, as all {} do.", asset.table),
        Verdict::Kept => "ships, because of --keep.".to_owned(),
        Verdict::OnlyLeftOutRefer(_) => "does not ship, although:".to_owned(),
        _ if references.is_empty() => format!("{verdict}."),
        _ => format!("{verdict}, although:"),
    };
    reply.line(format_args!("{asset} {words}"));
    reply.list("  ", references.iter(), brevity);
    Ok(())
}
