//! The list of commands that a rebase works through.

use awaken_assets::core::{Context, Result};
use awaken_assets::files::{Backup, Transaction};

use super::repository::Repository;

const COMMANDS_LEFT: &str = "rebase-merge/git-rebase-todo";

/// A command that applies a commit.
pub(super) struct Pick {
    pub(super) commit: String,
    /// Whether it is a fixup or a squash, which becomes a part of the commit before.
    amends: bool,
}

impl Pick {
    /// The one that the rebase is at, unless that is committed and the rebase has stopped for an edit.
    pub(super) fn current(repository: &Repository) -> Option<Pick> {
        let done = Pick::parse(repository, repository.state("rebase-merge/done")?.lines().next_back()?);
        let pick = match repository.git.hash_of("REBASE_HEAD") {
            // When an older git puts a pick back on its list, it notes the one before as done again.
            Some(commit) if done.as_ref().is_none_or(|done| done.commit != commit) => {
                Pick { commit, amends: repository.has_state("rebase-merge/current-fixups") }
            }
            _ => done?,
        };
        (pick.amends || !repository.has_state("rebase-merge/amend")).then_some(pick)
    }

    fn parse(repository: &Repository, line: &str) -> Option<Pick> {
        let mut words = line.split_whitespace().filter(|word| !word.starts_with('-'));
        let amends = match words.next()? {
            "pick" | "p" | "reword" | "r" | "edit" | "e" => false,
            "fixup" | "f" | "squash" | "s" => true,
            _ => return None,
        };
        Some(Pick { commit: repository.git.hash_of(words.next()?)?, amends })
    }
}

/// Makes a rebase whose current pick is merged, but was refused by a hook, stand as it does at a conflict.
///
/// Git puts such a pick back on its list. It would then refuse to go on with the staged result, or apply the pick a
/// second time on top of it. No command does this: `git rebase --edit-todo` can take the pick off the list, but git
/// would still lack the commit's message, and not know that a fixup amends.
pub(crate) fn stop_as_at_a_conflict(repository: &Repository) -> Result<()> {
    let (Some(current), Ok(todo)) = (Pick::current(repository), std::fs::read(repository.state_file(COMMANDS_LEFT)))
    else {
        return Ok(());
    };
    let first_line = todo.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    if Pick::parse(repository, &String::from_utf8_lossy(first_line)).is_none_or(|next| next.commit != current.commit) {
        return Ok(());
    }
    let mut transaction = Transaction::new(&Context::default());
    let mut write =
        |name: &str, content: &[u8]| transaction.write(repository.state_file(name), Backup::NotNeeded, content);
    let message = if current.amends { "rebase-merge/message-squash" } else { "MERGE_MSG" };
    write("rebase-merge/message", &std::fs::read(repository.state_file(message))?)?;
    write("rebase-merge/stopped-sha", format!("{}\n", current.commit).as_bytes())?;
    if current.amends {
        write("rebase-merge/amend", &repository.git.bytes(&["rev-parse", "HEAD"])?)?;
    }
    write(COMMANDS_LEFT, &todo[first_line.len()..])?;
    transaction.commit()
}
