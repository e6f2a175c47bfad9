//! `awaken info`

use std::path::PathBuf;

use awaken_assets::core::{Hierarchy, Json, Registry, Result, Scene, SceneEntity};
use awaken_assets::{Document, ProjectBundle, Table};

use crate::formats::{Description, Input};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::{count, size};

const LARGEST_LISTED: usize = 5;
const UNRECOGNISED_LISTED: usize = 20;
/// Deeper entities state their depth instead, or the text would grow with its square.
const DEEPEST_INDENT: usize = 40;

/// Say what a file is and holds, and where its bytes go
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken info game.awaken --tree")]
pub(crate) struct Args {
    /// A project, a project folder, or any other file that awaken reads
    file: PathBuf,
    /// Show the entities of each scene and prefab
    #[arg(long)]
    tree: bool,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let context = shell.context_for(&args.file)?;
    let input = Input::read(&args.file, &context)?;
    let format = input.format(&context)?;
    let described = match format.describe {
        Some(describe) => describe(&input, &context),
        None => (format.open)(&input, &context)
            .map(|it| it.map(|project| Description { kind: format.name, version: None, project })),
    };
    let Description { kind, version, project } = shell.take(&args.file, described)?;

    let mut reply = Reply::default();
    let of_version = version.as_ref().map(|it| format!(", version {}", it.as_str().unwrap_or(it.to_string().into())));
    let of_size = (!input.bytes.is_empty()).then(|| format!(", {}", size(input.bytes.len() as u64)));
    reply.line(format_args!(
        "{}: {kind}{}{}",
        args.file.display(),
        of_version.unwrap_or_default(),
        of_size.unwrap_or_default()
    ));
    reply.set("kind", kind);
    reply.set("version", version);
    tell_contents(&mut reply, &project, matches!(format.name, "project" | "ship"));
    tell_largest(&mut reply, project.as_stored());
    tell_unrecognised(&mut reply, &project, &context.registry);
    if args.tree {
        let trees = project.all_scenes().map(|(pointer, scene)| (tell_tree(&mut reply, &pointer, &scene), pointer));
        let trees = Json::object(trees.map(|(tree, pointer)| (pointer, tree)).collect::<Vec<_>>());
        reply.set("tree", trees);
    }
    Ok(reply)
}

fn tell_contents(reply: &mut Reply, project: &ProjectBundle, is_game: bool) {
    let entities: usize = project.all_scenes().map(|(_, scene)| scene.entity_count()).sum();
    let entry = project.entry().filter(|_| is_game).map(|name| format!("; the game starts with {name:?}"));
    reply.line(format_args!("{}{}", count(entities, "entity", "entities"), entry.unwrap_or_default()));
    reply.line("");

    let records = |table: Table| project.records(table).count();
    let mut sizes = project.as_stored().sizes_by_key();
    let total = sizes.iter().map(|(_, bytes)| bytes).sum::<u64>().max(1);
    reply.set("bytes", Json::object(sizes.iter().map(|(key, bytes)| (key, Json::from(*bytes)))));
    sizes.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    for (key, bytes) in sizes.iter().filter(|(key, _)| !matches!(key.as_str(), "sceneRef" | "entry" | "package")) {
        let records = Table::from_key(key).map(|table| records(table).to_string()).unwrap_or_default();
        reply.line(format_args!(
            "  {key:<18}{records:>7}{:>11}{:>6.1}%",
            size(*bytes),
            *bytes as f64 * 100.0 / total as f64
        ));
    }
    let counts = Table::ALL.iter().map(|&table| (table.key(), records(table).into()));
    reply.set("counts", Json::object(counts.chain([("entities", entities.into())])));
}

fn tell_largest(reply: &mut Reply, document: &Document) {
    let largest: Vec<_> = document.sizes_by_asset().into_iter().take(LARGEST_LISTED).collect();
    if !largest.is_empty() {
        reply.lines("\nLargest:");
    }
    largest.iter().for_each(|(asset, bytes)| reply.line(format_args!("  {:>9}  {asset}", size(*bytes))));
    let entry =
        |(asset, bytes): &(_, u64)| Json::object([("id", format!("{asset}").into()), ("bytes", (*bytes).into())]);
    reply.set("largest", Json::array(largest.iter().map(entry)));
}

fn tell_unrecognised(reply: &mut Reply, project: &Document, registry: &Registry) {
    let mut names: Vec<String> = project.unknown_keys().map(|key| format!("key:{key}")).collect();
    names.extend(project.unknown_components(registry).iter().map(|name| format!("component:{name}")));
    names.extend(project.unrecognised().map(|asset| asset.to_string()));
    if !names.is_empty() {
        reply.lines("\nNot recognised, and kept as it is:");
    }
    names.iter().take(UNRECOGNISED_LISTED).for_each(|name| reply.line(format_args!("  {name}")));
    if let more @ 1.. = names.len().saturating_sub(UNRECOGNISED_LISTED) {
        reply.line(format_args!("  and {more} more; --json lists all"));
    }
    reply.set_list("unrecognised", names);
}

/// Adds the scene's tree to the text, and returns it as a flat list.
fn tell_tree(reply: &mut Reply, pointer: &str, scene: &Scene) -> Json {
    reply.line("");
    reply.line(pointer.trim_start_matches('/'));
    let entities: Vec<SceneEntity> = scene.entities().collect();
    Json::array(Hierarchy::of(&entities).value.depth_first().map(|(index, depth)| {
        let entity = &entities[index];
        let components: Vec<_> = entity.components().map(|(name, _)| name).collect();
        let indent = "  ".repeat(1 + depth.min(DEEPEST_INDENT));
        let too_deep = if depth > DEEPEST_INDENT { format!("(depth {depth}) ") } else { String::new() };
        let inactive = if entity.is_active() { "" } else { " (inactive)" };
        reply.line(format_args!("{indent}{too_deep}{}{inactive}  [{}]", entity.name(), components.join(", ")));
        let components = Json::array(components.iter().map(|name| &**name));
        let row = [
            ("id", entity.id().into()),
            ("name", (&*entity.name()).into()),
            ("depth", depth.into()),
            ("components", components),
        ];
        Json::object(row).compacted()
    }))
}
