//! `awaken learn`

use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Result};
use awaken_diff::{Learned, Learner, Meaning, Owner};
use awaken_toolkit::codes::USAGE;
use awaken_toolkit::{ComponentsFile, Input, components_file_for, project_of, register_components_near};

use crate::brevity::Brevity;
use crate::git::for_each_edit;
use crate::reply::{Reply, path_json};
use crate::shell::Shell;
use crate::text::count;
use crate::write_args::DryRun;

/// Describe unknown components and script parameters in awaken.components.json
///
/// It finds references to entities and assets, and plain numbers, and adds only what the evidence shows. Telling an
/// entity's id from a small number takes --history.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  awaken learn game.awaken --history")]
pub(crate) struct Args {
    /// Project files, unpacked folders or scenes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read their past commits too, on every branch
    #[arg(long)]
    history: bool,
    /// Add to FILE instead; a new one starts as a copy of awaken.components.json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(mut args: Args, shell: &mut Shell) -> Result<Reply> {
    args.paths = crate::windows::expand_wildcards(args.paths);
    let usual = components_file_for(&args.paths);
    let target = match (&args.output, &usual) {
        (Some(file), _) | (None, Ok(file)) => file.clone(),
        (None, Err(error)) if error.kind() == USAGE => {
            return Err(error.clone().with_remedy("name one with -o, or learn from each by itself"));
        }
        (None, Err(error)) => return Err(error.clone()),
    };
    let mut transaction = args.write.begin(&[&target], &Context::default(), shell)?;
    let mut context = shell.context_near(&args.paths[0])?;
    for path in &args.paths[1..] {
        register_components_near(&mut context.registry, project_of(path))?;
    }
    let file = ComponentsFile::open(&target, usual.ok().as_deref(), &mut context.registry)?;

    let mut reply = Reply::default();
    let mut learner = start(&args.paths, &context, shell)?;
    if args.history {
        let edits = for_each_edit(&args.paths, &context, |old, new| learner.observe_change(old, new))?;
        shell.warn(edits.diagnostics);
        if edits.value == 0 {
            let warning = Diagnostic::warning(GIT, "no commit has edited these paths");
            shell.warn([warning.with_remedy("name the file or folder that you commit")]);
        }
        reply.line(format_args!("read {}", count(edits.value, "past edit", "past edits")));
        reply.set("edits", edits.value);
    }
    let learned = learner.describe(file.content());
    list_fields(&learned, &args, &target, shell.brevity(), &mut reply);
    reply.set("file", path_json(&target));
    reply.set_serialized("described", &learned.described)?;
    reply.set_serialized("undecided", &learned.undecided)?;

    // Whoever names a file expects one, even with nothing in it.
    let mut is_changed = false;
    if !learned.described.is_empty() || (args.output.is_some() && file.is_new()) {
        let written = file.save_in(&mut transaction, &learned.file)?;
        transaction.commit()?;
        args.write.tell(&mut reply, &target, &written);
        is_changed = written.changed;
    }
    reply.set("changed", is_changed);
    Ok(reply)
}

fn start(paths: &[PathBuf], context: &Context, shell: &mut Shell) -> Result<Learner> {
    let mut versions = Vec::new();
    for path in paths {
        let version = shell.take(path, Input::read(path, context)?.open_version(context))?;
        Learner::check_accepts(&version).map_err(|error| error.in_file(path))?;
        versions.push(version);
    }
    let _phase = context.phase("Reading scenes", 0);
    Learner::new(&versions, &context.registry)
}

fn list_fields(
    Learned { described, undecided, .. }: &Learned,
    args: &Args,
    target: &Path,
    brevity: Brevity,
    reply: &mut Reply,
) {
    if described.is_empty() {
        reply.line("found nothing more to describe");
    } else {
        let verb = args.write.verb("would describe", "described");
        reply.line(format_args!("{verb} {}:", count(described.len(), "field", "fields")));
        let mut fields: Vec<_> = described.iter().collect();
        fields.sort_by_key(|field| field.meaning == Meaning::Number);
        reply.list("  ", fields.iter().map(|field| format!("{}: {}", field.path, field.meaning)), brevity);
    }
    if undecided.is_empty() {
        return;
    }
    reply.line(format_args!("left {} undecided:", count(undecided.len(), "field", "fields")));
    reply.list("  ", undecided.iter().map(|field| format!("{}: {}", field.path, field.reason)), brevity);
    if let Some((field, entry)) = undecided.iter().find_map(|field| Some((field, field.entry.as_ref()?))) {
        let list = if matches!(field.path.owner(), Owner::Script(_)) { "scripts" } else { "components" };
        let history = if args.history { "" } else { "pass --history, or " };
        reply.line(format_args!("to settle one, {history}give it a \"type\" in {}", target.display()));
        reply.line(format_args!("if {} is a reference, add this to \"{list}\":", field.path));
        reply.line(format_args!("  {entry}"));
        reply.line("if it is not, its type is \"number\" or \"string\"");
    }
}
