//! `awaken resolve`

mod unmerged;

use std::io::{self, Write};
use std::path::PathBuf;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Error, Result};
use awaken_assets::files::Backup;
use awaken_diff::{Conflict, MergeOptions, Side};
use unmerged::Unmerged;

use crate::advice;
use crate::conflicts::{self, Choices};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::printable;
use crate::write_args::DryRun;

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

/// The run that left the file as it is now.
struct EarlierRun {
    options: MergeOptions,
    was_complete: bool,
}

pub(super) fn run(Args { file, choices, write }: Args, shell: &mut Shell) -> Result<Reply> {
    let context = shell.context_near(&file)?;
    let transaction = write.begin(&[&file], &context, shell)?;
    let unmerged = Unmerged::read(&file, &context, shell)?;
    let [base, ours, theirs] = &unmerged.versions;
    let merge = |options: &MergeOptions| awaken_diff::merge(base, ours, theirs, options, &context);

    // The choices of an earlier run still hold while the file is as that run left it.
    let mut candidates = unmerged.earlier_choices().into_iter().chain([MergeOptions::default()]);
    let earlier = candidates.find_map(|options| {
        let merged = merge(&options).ok()?.value;
        if merged.result.encode().ok()? != *unmerged.present {
            return None;
        }
        Some(EarlierRun { options, was_complete: merged.conflicts.is_empty() })
    });
    if earlier.is_none() && unmerged.has_later_work {
        let refusal = Error::new(GIT, "it has changed since the merge was committed, and would lose that");
        return Err(refusal.with_remedy("`git stash -u` the changes first").in_file(file));
    }
    let backup = if earlier.is_none() && !unmerged.is_untouched { Backup::Always } else { Backup::NotNeeded };

    let mut options = choices.options();
    let has_choices = options.prefer.is_some() || !options.take.is_empty();
    // With nothing left to settle, --prefer can only mean a change of mind.
    if let Some(earlier) = earlier
        && !(earlier.was_complete && options.prefer.is_some())
    {
        options.take = earlier.options.take.into_iter().chain(options.take).collect();
    }
    let mut merged = shell.take(&file, merge(&options))?;
    let names = unmerged.names.each_ref().map(String::as_str);
    let mut is_asking = shell.is_interactive() && !has_choices && !write.dry_run;
    while is_asking && !merged.conflicts.is_empty() {
        is_asking = ask(&merged.conflicts, names, &mut options)?;
        merged = merge(&options)?.value;
    }

    let mut reply = conflicts::reply_of(&merged.conflicts, &merged.settled, names)?;
    if merged.conflicts.is_empty() || !merged.settled.is_empty() {
        write.tell(&mut reply, &file, &unmerged.write(transaction, &merged, backup, shell)?);
    }
    if merged.conflicts.is_empty() {
        reply.line(format_args!("no conflict is left; run `git add \"{}\"` to go on", file.display()));
    } else {
        reply.line("choose with --take ID=ours, --take ID=theirs or --prefer SIDE");
    }
    Ok(reply)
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
