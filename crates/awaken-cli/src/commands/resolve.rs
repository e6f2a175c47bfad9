//! `awaken resolve`

mod place;
mod preview;

use std::io::{self, Write};
use std::path::PathBuf;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Error, Json, Result, Severity};
use awaken_assets::files::{self, Transaction};
use awaken_diff::{Conflict, MergeOptions, Side, brief};
use awaken_toolkit::codes::USAGE;
use place::Place;

use crate::advice;
use crate::brevity::Brevity;
use crate::conflicts::{self, Choices};
use crate::git::{Kind, rebase};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::stopped::{Origin, Present, Scope, Stopped};
use crate::text::{printable, shell_word};
use crate::write_args::DryRun;

/// List and settle the conflicts of a file or folder that git could not merge (exit 1 while any is left)
#[derive(clap::Args)]
#[command(
    after_help = "On a terminal, it asks about each conflict.\n\nExample:\n  awaken resolve game.awaken --take 3fa9c1=theirs"
)]
pub(crate) struct Args {
    /// An unmerged file, or an unpacked folder. A folder is merged as one project, even if only one of its files is named
    file: PathBuf,
    #[command(flatten)]
    choices: Choices,
    /// Merge nothing, and let the next commit take it as it is
    #[arg(long, conflicts_with_all = ["prefer", "take", "output", "take_from"])]
    as_is: bool,
    /// Only write the result here, a folder's as one project file; change nothing else, and remember no choice
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Take the sides that a JSON object gives by conflict id, and ignore an id whose conflict has gone away
    #[arg(long, hide = true, value_name = "FILE")]
    take_from: Option<PathBuf>,
    #[command(flatten)]
    write: DryRun,
}

impl Args {
    /// What may be done to the target, and to what git and we keep about its merge.
    fn in_place(&self) -> DryRun {
        DryRun { dry_run: self.write.dry_run || self.output.is_some() }
    }

    fn merge_options(&self) -> Result<MergeOptions> {
        let mut options = self.choices.options();
        if let Some(file) = &self.take_from {
            options.earlier = serde_json::from_slice(&files::read(file)?).map_err(|cause| {
                Error::new(USAGE, cause.to_string()).with_remedy(r#"write {"3fa9c1": "theirs"}"#).in_file(file)
            })?;
        }
        Ok(options)
    }
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    let place = Place::find(&args.file).map_err(|error| error.in_file(&args.file))?;
    // The record of a run is written after its result, and the next run must see both.
    let _turn = args.in_place().begin(&[&place.repository.state_file("awaken-resolve")], &Context::default(), shell)?;
    let reply = if args.as_is { accept(&place, &args) } else { resolve(&place, &args, shell) };
    let reply = reply.map_err(|error| error.in_file(&args.file))?;
    if !args.in_place().dry_run && place.operation.as_ref().is_some_and(|operation| operation.kind == Kind::Rebase) {
        rebase::stop_as_at_a_conflict(&place.repository)?;
    }
    Ok(reply)
}

fn accept(place: &Place, args: &Args) -> Result<Reply> {
    let Some(operation) = place.operation.as_ref().filter(|it| it.awaits_commit()) else {
        return Err(Error::new(GIT, "no merge is waiting for its commit").with_remedy("commit as usual"));
    };
    let scope = place.holder().map_or_else(|| place.itself(!args.file.is_file()), |(folder, _)| folder);
    if scope.target.staged(&place.repository)?.is_empty() && !place.is_unmerged_file()? {
        return Err(Error::new(GIT, "git has no such file or folder").with_remedy("check the path"));
    }
    if !args.write.dry_run {
        scope.accept()?;
    }
    let mut reply = conflicts::reply_of(&[], &[], ["", ""], Brevity::Screenful)?;
    let next = operation.next_command(&place.repository).unwrap_or_default();
    reply.line(format_args!(
        "{} {} be committed unchecked; run `{next}`",
        scope.shown.display(),
        args.write.verb("would", "will")
    ));
    Ok(reply)
}

fn resolve(place: &Place, args: &Args, shell: &mut Shell) -> Result<Reply> {
    place.check_is_not_deleted()?;
    let is_unmerged = place.is_unmerged_file()?;
    let itself = place.itself(!is_unmerged && !args.file.is_file() && place.holder().is_none());
    if itself.target.is_folder {
        place.check_is_merged_folder()?;
    }
    let holder = place.holder().filter(|_| !args.file.is_dir());
    if let Some((folder, file)) = holder.as_ref().filter(|_| place.operation.is_some()) {
        match Session::begin(folder, args.in_place(), shell) {
            Ok(session) if session.stopped.merge.has_part(file) => return session.settle(Some(file), args, shell),
            Ok(_) => {}
            Err(error) if is_unmerged => shell.warn([Diagnostic::from(error).with_severity(Severity::Warning)]),
            Err(error) => return Err(error),
        }
    }
    let git = &place.repository.git;
    let was_merged_by_line = place.operation.as_ref().is_some_and(|operation| operation.merged_by_file(git).is_none());
    if !itself.target.is_folder && !is_unmerged && !was_merged_by_line {
        return Err(
            Error::new(GIT, "git has no conflict in this file").with_remedy("`git status` lists the unmerged ones")
        );
    }
    let reply = Session::begin(&itself, args.in_place(), shell)?.settle(None, args, shell)?;
    if let Some((folder, _)) = holder {
        let cause = "this file was merged by itself, so a conflict across the folder's files would not show";
        let remedy = format!("run `awaken validate {}` before you commit", shell_word(&folder.shown));
        shell.warn([Diagnostic::warning(GIT, cause).with_remedy(remedy).in_file(&args.file)]);
    }
    Ok(reply)
}

/// A target that is locked and read.
struct Session<'a> {
    stopped: Stopped<'a>,
    transaction: Transaction,
    context: Context,
}

impl<'a> Session<'a> {
    fn begin(scope: &'a Scope<'a>, write: DryRun, shell: &mut Shell) -> Result<Session<'a>> {
        if !scope.is_checked_out()? {
            let remedy = format!("run `git sparse-checkout add {}`", shell_word(&scope.target.path));
            return Err(Error::new(GIT, "the sparse checkout lacks a part of it").with_remedy(remedy));
        }
        let context = shell.context_near(&scope.shown)?;
        let transaction = write.begin(&[&scope.shown], &context, shell)?;
        Ok(Session { stopped: scope.read(Present::WorkTree, &context)?, transaction, context })
    }

    /// With `file`, `--prefer` is meant for that file of the folder.
    fn settle(self, file: Option<&String>, args: &Args, shell: &mut Shell) -> Result<Reply> {
        let Session { stopped, transaction, context } = self;
        let (scope, earlier) = (stopped.scope, stopped.record.clone().unwrap_or_default());
        let mut options = stopped.options();
        options.merge = args.merge_options()?;
        options.file = file.cloned();
        // What was preferred for one file outlasts a preference for the whole folder.
        let is_revocable =
            |origin| origin == Origin::Preferred || (origin == Origin::PreferredInFile && file.is_some());
        options.revocable =
            earlier.choices.iter().filter(|(_, it)| is_revocable(it.origin)).map(|(id, _)| id.clone()).collect();

        let mut resumed = shell.take(&scope.shown, stopped.merge.resume(&options, &context))?;
        let names = side_names(scope);
        let names = names.each_ref().map(String::as_str);
        let has_choices = options.merge.prefer.is_some() || !options.merge.take.is_empty() || args.take_from.is_some();
        let mut is_asking = shell.is_interactive() && !has_choices && !args.in_place().dry_run;
        while is_asking && !resumed.merged.conflicts.is_empty() {
            is_asking = ask(&resumed.merged.conflicts, names, &mut options.merge)?;
            resumed = stopped.merge.resume(&options, &context)?.value;
        }

        let mut record = earlier;
        record.note_choices(&resumed, &options);
        let (by_hand, chosen): (Vec<_>, Vec<_>) = (resumed.merged.settled.iter().cloned())
            .partition(|(conflict, _)| record.choices.get(&conflict.id).is_some_and(|it| it.origin == Origin::ByHand));
        let mut reply = conflicts::reply_of(&resumed.merged.conflicts, &chosen, names, shell.brevity())?;
        for (conflict, _) in by_hand {
            reply.line(format_args!("[{}] {}: left as it was settled by hand", conflict.id, conflict.path));
        }
        let mut replaced = Vec::new();
        for Conflict { path, ours: value, .. } in &resumed.replaced_edits {
            reply.line(format_args!("{path}: the choice replaces your edit, {}", brief(value.as_ref())));
            replaced
                .push(Json::object([("path", path.as_str().into()), ("value", value.clone().unwrap_or(Json::NULL))]));
        }
        reply.set("replacedEdits", replaced);
        reply.set("sides", Json::object([("ours", names[0].into()), ("theirs", names[1].into())]));
        if let Some(output) = &args.output {
            preview::write(&stopped, &resumed.merged.result, output, args.write, &context, shell, &mut reply)?;
            return Ok(reply);
        }
        if resumed.merged.conflicts.is_empty() || !chosen.is_empty() {
            let written = stopped.write(&resumed, &mut record, transaction, &context, shell)?;
            args.write.tell(&mut reply, &scope.shown, &written);
        }
        let flags = "--take ID=ours, --take ID=theirs or --prefer SIDE";
        match file {
            _ if resumed.merged.conflicts.is_empty() && args.write.dry_run => reply.line("no conflict would be left"),
            _ if resumed.merged.conflicts.is_empty() => reply.line(stopped.next_steps(&record)?),
            Some(_) => reply.line(format_args!("run `awaken resolve {}` with {flags}", shell_word(&scope.shown))),
            None => reply.line(format_args!("choose with {flags}")),
        }
        Ok(reply)
    }
}

/// Each side with its branch, as in `ours (main)`.
fn side_names(scope: &Scope<'_>) -> [String; 2] {
    let git = &scope.repository.git;
    let name = |commit: &str| git.text(&["name-rev", "--name-only", "--always", commit]).ok();
    let ours = git.text(&["symbolic-ref", "--short", "HEAD"]).ok().or_else(|| name("HEAD"));
    let steps = scope.operation.iter().flat_map(|operation| &operation.steps);
    let theirs = steps.filter_map(|step| name(&step.theirs)).reduce(|names, next| format!("{names}, {next}"));
    [(Side::Ours, ours), (Side::Theirs, theirs)]
        .map(|(side, name)| name.map_or(side.to_string(), |name| format!("{side} ({name})")))
}

/// Asks about each conflict, and says whether every one was answered.
fn ask(conflicts: &[Conflict], [ours, theirs]: [&str; 2], options: &mut MergeOptions) -> Result<bool> {
    for conflict in conflicts {
        for line in advice::for_conflict(conflict).describe(ours, theirs).split('\n') {
            writeln!(io::stderr(), "{}", printable(line))?;
        }
        let Some(side) = read_side()? else { return Ok(false) };
        options.take.insert(conflict.id.clone(), side);
    }
    Ok(true)
}

fn read_side() -> Result<Option<Side>> {
    loop {
        write!(io::stderr(), "Take [o]urs or [t]heirs, or [q]uit? ")?;
        let Some(answer) = io::stdin().lines().next().transpose()? else { return Ok(None) };
        match answer.trim() {
            "o" | "ours" => return Ok(Some(Side::Ours)),
            "t" | "theirs" => return Ok(Some(Side::Theirs)),
            "q" | "quit" => return Ok(None),
            _ => {}
        }
    }
}
