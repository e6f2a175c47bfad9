//! `awaken resolve`

mod unmerged;

use std::io::{self, Write};
use std::path::PathBuf;

use awaken_assets::core::{Error, Result};
use awaken_assets::files::Backup;
use awaken_diff::{Conflict, MergeOptions, Side};
use unmerged::Unmerged;

use super::diff::context_near;
use super::merge::conflicts::{self, Choices};
use crate::codes;
use crate::opened::DryRun;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::printable;

/// List and settle the conflicts of a file or folder that git could not merge (exit 1 while any is left)
#[derive(clap::Args)]
#[command(
    after_help = "On a terminal, it asks about each conflict.\n\nExample:\n  awaken resolve game.awaken --take 3fa9c1=theirs"
)]
pub(crate) struct Args {
    /// The unmerged file, or an unpacked folder, which is merged again as one project
    file: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(Args { file, choices, write }: Args, shell: &mut Shell) -> Result<Reply> {
    let context = context_near(&file, shell)?;
    let transaction = write.begin(&[&file], &context, shell)?;
    let unmerged = Unmerged::read(&file, &context, shell)?;
    let [base, ours, theirs] = &unmerged.versions;
    let merge = |options: &MergeOptions| awaken_diff::merge(base, ours, theirs, options, &context);

    // The choices of an earlier run still hold while the file is as that run left it.
    let made_present = |options: MergeOptions| {
        let merged = merge(&options).ok()?.value;
        (merged.result.encode().ok()? == *unmerged.present).then_some((options.take, merged.conflicts.is_empty()))
    };
    let earlier = unmerged.earlier_choices().into_iter().chain([MergeOptions::default()]).find_map(made_present);
    if earlier.is_none() && unmerged.has_later_work {
        let message =
            "it has changed since the merge was committed, and would lose that; `git stash -u` the changes first";
        return Err(Error::new(codes::GIT, message).in_file(file));
    }
    let backup = if earlier.is_none() && !unmerged.is_untouched { Backup::Always } else { Backup::NotNeeded };

    let mut options = choices.options();
    let has_choices = options.prefer.is_some() || !options.take.is_empty();
    // With nothing left to settle, --prefer can only mean a change of mind.
    if let Some((taken, _)) = earlier.filter(|&(_, was_complete)| !(was_complete && options.prefer.is_some())) {
        options.take = taken.into_iter().chain(options.take).collect();
    }
    let mut merged = shell.take(&file, merge(&options))?;
    let names = unmerged.names.each_ref().map(String::as_str);
    let mut is_asking = shell.is_interactive() && !has_choices && !write.dry_run;
    while is_asking && !merged.conflicts.is_empty() {
        is_asking = ask(&merged.conflicts, names, &mut options)?;
        merged = merge(&options)?.value;
    }

    let mut reply = conflicts::reply_of(&merged, names);
    if merged.conflicts.is_empty() || !merged.settled.is_empty() {
        write.tell(&mut reply, &file, &unmerged.write(transaction, &merged, backup, shell)?);
    }
    reply.line(match merged.conflicts.is_empty() {
        true => format!("no conflict is left; run `git add \"{}\"` to go on", file.display()),
        false => "choose with --take ID=ours, --take ID=theirs or --prefer SIDE".to_owned(),
    });
    Ok(reply)
}

/// Asks about each conflict, and says whether every one was answered.
fn ask(conflicts: &[Conflict], [ours, theirs]: [&str; 2], options: &mut MergeOptions) -> Result<bool> {
    for conflict in conflicts {
        for line in conflict.describe(ours, theirs).split('\n') {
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
