//! `awaken set`

use std::path::PathBuf;

use awaken_assets::core::{Context, Error, Json, Result};
use awaken_assets::edit::{Assignment, Selector, SetOptions};
use awaken_assets::{Document, Pattern};
use awaken_toolkit::codes::USAGE;

use crate::opened::Opened;
use crate::reply::Reply;
use crate::selector_args::{EVERYTHING, SELECTOR_HELP, SelectorArgs, list_entities};
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::InPlace;

const USAGE_LINES: &str = "\
awaken set [OPTIONS] <PROJECT> <SELECTOR> <FIELD=VALUE>...
       awaken set [OPTIONS] <PROJECT> --asset <PATTERN> <FIELD=VALUE>...
       awaken set [OPTIONS] <PROJECT> --settings <FIELD=VALUE>...";

const EXAMPLES: &str = "\
Example:
  awaken set game.awaken 'Coin *' Transform.position.y+=0.5 'Light={\"type\": \"point\"}'
  awaken set game.awaken --asset materials:gold roughness=0.2
  awaken set game.awaken --settings 'entry=Level 2'";

/// Change fields of entities, assets or settings, unless that would make the project invalid
#[derive(clap::Args)]
#[command(override_usage = USAGE_LINES, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A project or a project folder. Without -o, the old file is kept as FILE.bak
    project: PathBuf,
    #[arg(help = SELECTOR_HELP)]
    selector: Option<String>,
    /// Component.field=VALUE, with JSON or bare text; +=, -= and *= calculate; Component={…} adds and
    /// Component=null removes; name=, parent=, active= and static= are the entity's own
    #[arg(value_name = "FIELD=VALUE")]
    assignments: Vec<String>,
    #[command(flatten)]
    narrow: SelectorArgs,
    /// In place of SELECTOR: change the records of these assets, as in 'materials:stone-*'
    #[arg(long, value_name = "PATTERN", conflicts_with = "narrowing")]
    asset: Option<Pattern>,
    /// In place of SELECTOR: change entry and the settings, as in appSettings.title=Hop
    #[arg(long, conflicts_with_all = ["narrowing", "asset"])]
    settings: bool,
    /// Add a field, component or choice although it is not described, and may be a misspelling
    #[arg(long)]
    allow_unknown: bool,
    #[command(flatten)]
    save: InPlace,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let mut words = args.selector.iter().chain(&args.assignments);
    let mut selector = if args.settings || args.asset.is_some() { None } else { words.next().map(String::as_str) };
    let mut assignments = words.map(|word| word.parse()).collect::<Result<Vec<Assignment>>>()?;
    // With a narrowing flag, the selector may be left out.
    let first = selector.filter(|_| args.narrow.is_narrowing()).and_then(|word| word.parse::<Assignment>().ok());
    if assignments.is_empty() && first.is_none() {
        return Err(Error::new(USAGE, "there is nothing to set")
            .with_remedy("give a selector, --asset PATTERN or --settings, and then FIELD=VALUE"));
    }
    let mut options = SetOptions::default();
    options.allow_unknown = args.allow_unknown;

    let (mut opened, transaction) = Opened::to_change(&args.project, &args.save, shell)?;
    let Opened { project, context, .. } = &mut opened;
    // An entity's name may look like an assignment.
    if let Some((first, path)) = first.zip(selector)
        && (assignments.is_empty() || !selects_any(project, &args.narrow.selector(path), context))
    {
        assignments.insert(0, first);
        selector = Some(EVERYTHING);
    }
    let verb = args.save.write.verb("would change", "changed");
    let mut reply = Reply::default();
    let is_changed = if let Some(path) = selector {
        let changed = project.set_on_entities(&args.narrow.selector(path), &assignments, &options, context);
        let changed = shell.take(&args.project, changed)?;
        if shell.is_json() {
            reply.set_serialized("changed", &Vec::from_iter(changed.iter().flat_map(|selected| selected.names())))?;
        } else {
            let total = changed.iter().map(|selected| selected.entities.len()).sum();
            reply.line(format_args!("{verb} {}", count(total, "entity", "entities")));
            list_entities(&mut reply, "  ", &changed, shell.brevity());
        }
        !changed.is_empty()
    } else if let Some(pattern) = &args.asset {
        let changed = shell.take(&args.project, project.set_on_assets(pattern, &assignments, &options, context))?;
        reply.list_assets(verb, &changed, shell.brevity());
        reply.set("changed", objects("asset", changed.iter().map(ToString::to_string)));
        !changed.is_empty()
    } else {
        let changed = shell.take(&args.project, project.set_on_settings(&assignments, &options, context))?;
        reply.list(&format!("{verb} "), changed.iter(), shell.brevity());
        reply.set("changed", objects("setting", changed.iter().cloned()));
        !changed.is_empty()
    };
    // Saving in place would upgrade an old file, although nothing was to change.
    if is_changed || args.save.output.is_some() {
        opened.save(transaction, &args.save, shell, &mut reply)?;
    } else {
        reply.line(format_args!("{} is unchanged", args.project.display()));
    }
    Ok(reply)
}

/// Whatever its components, so that a flag which excludes the entity does not turn its name into an assignment.
fn selects_any(project: &Document, selector: &Selector, context: &Context) -> bool {
    let mut by_path = selector.clone();
    by_path.components.clear();
    by_path.uses.clear();
    project.select_entities(&by_path, context).is_ok()
}

/// Each name under `key`, as in the subject of a diff's change.
fn objects(key: &str, names: impl Iterator<Item = String>) -> Json {
    Json::array(names.map(|name| Json::object([(key, name.into())])))
}
