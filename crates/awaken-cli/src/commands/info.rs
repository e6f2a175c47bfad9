//! `awaken info`

use std::cmp::Reverse;
use std::path::PathBuf;

use awaken_assets::core::json::Object;
use awaken_assets::core::{Json, Result, format_size};
use awaken_assets::{Setting, Table};
use awaken_toolkit::{Description, Extent, Format, Input, TreeRow};

use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::{count, metres, unknown_size};

/// Deeper entities state their depth instead, or the text would grow with its square.
const MAX_INDENT: usize = 40;

/// Say what a file is and holds, and where its bytes go
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  awaken info game.awaken --tree --scene \"Level 1\"\n  awaken info knight.glb")]
pub(crate) struct Args {
    /// A project, a project folder, or any other file that awaken reads
    file: PathBuf,
    /// Show the entities of each scene and prefab
    #[arg(long)]
    tree: bool,
    /// Show the tree of this scene or prefab alone, and its size in metres
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let context = shell.context_for(&args.file)?;
    let input = Input::read(&args.file, &context)?;
    let mut description = shell.take(&args.file, input.describe(&context))?;
    let project = &description.project;
    let mut scenes = Vec::new();
    if let Some(name) = &args.scene {
        let id = project.find_scene_or_prefab(name).map_err(|error| error.in_file(&args.file))?;
        scenes.push((project.pointer_to_scene(&id), project.scene_by_id(&id)?));
        description.extent = shell.take(&args.file, Extent::of(project, &id))?;
    } else if args.tree {
        scenes.extend(project.all_scenes());
    }

    let mut reply = Reply::default();
    for (key, value) in Json::from_serialize(&description)?.members() {
        reply.set(&key, value);
    }
    tell_heading(&mut reply, &input, &description)?;
    if let Some(Extent { size: Some(size), bounds: Some(bounds), .. }) = description.extent {
        let of_scene = args.scene.as_ref().map_or(String::new(), |name| format!("{name:?} is "));
        let [size, min, max] = [(size, " x "), (bounds.min, ","), (bounds.max, ",")].map(|(it, by)| metres(it, by));
        reply.line(format_args!("{of_scene}{size} m, from {min} to {max}"));
    } else if let Some(unread) = description.extent.and_then(|extent| extent.unread_meshes) {
        reply.line(unknown_size(unread));
    }
    if args.scene.is_none() {
        tell_sizes(&mut reply, &description);
        if !description.unrecognised.is_empty() {
            reply.lines("\nNot recognised, and kept as it is:");
            reply.list("  ", description.unrecognised.iter(), shell.brevity());
        }
    }
    if args.tree || args.scene.is_some() {
        let mut trees = Object::default();
        for (pointer, scene) in scenes {
            let rows = TreeRow::all(&scene);
            tell_tree(&mut reply, &pointer, &rows);
            trees.insert(&pointer, Json::from_serialize(&rows)?);
        }
        reply.set("tree", trees);
    }
    Ok(reply)
}

fn tell_heading(reply: &mut Reply, input: &Input, description: &Description) -> Result<()> {
    let mut heading = format!("{}: {}", input.path().display(), description.kind);
    if let Some(version) = &description.version {
        heading += &format!(", version {}", version.as_str().unwrap_or(version.to_string().into()));
    }
    if let Some(bytes) = input.bytes() {
        heading += &format!(", {}", format_size(bytes.len() as u64));
    }
    reply.line(heading);

    let mut contents = count(description.entity_count(), "entity", "entities");
    if matches!(input.format()?, Format::Project | Format::Ship)
        && let Some(entry) = description.project.entry()
    {
        contents += &format!("; the game starts with {entry:?}");
    }
    reply.line(contents);
    Ok(())
}

fn tell_sizes(reply: &mut Reply, description: &Description) {
    reply.line("");
    let total = description.bytes.values().sum::<u64>().max(1);
    let mut sizes = Vec::from_iter(&description.bytes);
    sizes.retain(|(key, _)| !Setting::from_key(key).is_some_and(Setting::is_marker));
    sizes.sort_by_key(|&(_, bytes)| Reverse(bytes));
    for (key, &bytes) in sizes {
        let records = Table::from_key(key).map_or(String::new(), |table| description.counts[table.key()].to_string());
        let percent = bytes as f64 * 100.0 / total as f64;
        reply.line(format_args!("  {key:<18}{records:>7}{:>11}{percent:>6.1}%", format_size(bytes)));
    }
    if !description.largest.is_empty() {
        reply.lines("\nLargest:");
    }
    for asset in &description.largest {
        reply.line(format_args!("  {:>9}  {}", format_size(asset.bytes), asset.id));
    }
}

fn tell_tree(reply: &mut Reply, pointer: &str, rows: &[TreeRow]) {
    reply.line("");
    reply.line(pointer.trim_start_matches('/'));
    for row in rows {
        let indent = "  ".repeat(1 + row.depth.min(MAX_INDENT));
        let too_deep = if row.depth > MAX_INDENT { format!("(depth {}) ", row.depth) } else { String::new() };
        let inactive = if row.is_active { "" } else { " (inactive)" };
        reply.line(format_args!("{indent}{too_deep}{}{inactive}  [{}]", row.name, row.components.join(", ")));
    }
}
