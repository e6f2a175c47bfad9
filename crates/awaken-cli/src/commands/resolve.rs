//! `awaken resolve`

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Error, Result};
use awaken_assets::files;
use awaken_diff::{Conflict, MergeOptions, Merged, Side, Version};

use super::diff::context_near;
use super::git_setup::git::Git;
use super::merge::conflicts::{self, Choices, parse_choice};
use crate::codes;
use crate::opened::DryRun;
use crate::reply::Reply;
use crate::shell::Shell;
use crate::text::printable;

/// List and settle the conflicts of a file that git could not merge (exit 1 while any is left)
#[derive(clap::Args)]
#[command(
    after_help = "On a terminal, it asks about each conflict.\n\nExample:\n  awaken resolve game.awaken --take 3fa9c1=theirs"
)]
pub(crate) struct Args {
    /// The unmerged file
    file: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    write: DryRun,
}

pub(super) fn run(Args { file, choices, write }: Args, shell: &mut Shell) -> Result<Reply> {
    let context = context_near(&file, shell)?;
    let unmerged = Unmerged::read(&file).map_err(|error| error.in_file(&file))?;
    let [base, ours, theirs] = unmerged.stages.clone().map(|bytes| shell.take(&file, Version::decode(bytes, &context)));
    let (base, ours, theirs) = (base?, ours?, theirs?);
    let merge = |options: &MergeOptions| awaken_diff::merge(&base, &ours, &theirs, options, &context);

    // The choices of an earlier run still hold while the file is as that run left it.
    let present = if file.exists() { files::read(&file)? } else { Bytes::default() };
    let made_present = |options: MergeOptions| {
        let merged = merge(&options).ok()?.value;
        (merged.result.encode().ok()? == *present).then_some((options.take, merged.conflicts.is_empty()))
    };
    let earlier = unmerged.earlier_choices().into_iter().chain([MergeOptions::default()]).find_map(made_present);
    let mut how = write.options();
    how.back_up = earlier.is_none() && !unmerged.stages.contains(&present);

    let mut options = choices.options();
    let has_choices = options.prefer.is_some() || !options.take.is_empty();
    // With nothing left to settle, --prefer can only mean a change of mind.
    if let Some((taken, _)) = earlier.filter(|&(_, was_complete)| !(was_complete && options.prefer.is_some())) {
        options.take = taken.into_iter().chain(options.take).collect();
    }
    let mut merged = shell.take(&file, merge(&options))?;
    let [our_name, their_name] = unmerged.names();
    let mut is_asking = shell.is_interactive() && !has_choices && !write.dry_run;
    while is_asking && !merged.conflicts.is_empty() {
        is_asking = ask(&merged.conflicts, [&our_name, &their_name], &mut options)?;
        merged = merge(&options)?.value;
    }

    let mut reply = conflicts::reply_of(&merged, [&our_name, &their_name]);
    if merged.conflicts.is_empty() || !merged.settled.is_empty() {
        let written = files::write_with(&file, how, |out| Ok(out.write_all(&merged.result.encode()?)?))?;
        write.tell(&mut reply, &file, &written);
        if !write.dry_run {
            unmerged.remember(&merged)?;
        }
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
        writeln!(io::stderr(), "{}", printable(&conflict.describe(ours, theirs)))?;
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

/// A file of which git's index holds several versions.
struct Unmerged {
    git: Git,
    /// The base, which is empty if both sides added the file, then ours and theirs.
    stages: [Bytes; 3],
    /// Where the choices for these three versions are kept.
    choices_file: PathBuf,
}

impl Unmerged {
    fn read(file: &Path) -> Result<Unmerged> {
        let Some(name) = file.file_name().filter(|_| !file.is_dir()) else {
            return Err(Error::new(
                codes::USAGE,
                "this is a folder; name one of the files that `git status` lists as unmerged",
            ));
        };
        let git = Git::in_folder(file.parent().unwrap_or(file));
        let args = ["--literal-pathspecs", "ls-files", "--unmerged", "-z", "--"].map(OsStr::new);
        let listed = String::from_utf8_lossy(&git.bytes(&[&args[..], &[name]].concat())?).into_owned();
        // Each entry is a mode, a hash and a stage, and then the path.
        let entries: Vec<Vec<&str>> = listed.split('\0').map(|it| it.split([' ', '\t']).collect()).collect();
        let hashes = ["1", "2", "3"].map(|stage| entries.iter().find(|it| it.get(2) == Some(&stage)).map(|it| it[1]));
        let problem = match hashes {
            [_, Some(_), Some(_)] => None,
            [None, None, None] => Some("git has no conflict in this file; `git status` lists the unmerged ones"),
            _ => Some("one side deleted this file; keep it with `git add`, or delete it with `git rm`"),
        };
        problem.map_or(Ok(()), |message| Err(Error::new(codes::GIT, message)))?;

        let read = |stage: usize| {
            let mut object = OsString::from(format!(":{}:./", stage + 1));
            object.push(name);
            // With the filters, a file that Git LFS stores comes as its content.
            hashes[stage]
                .map_or(Ok(Vec::new()), |_| git.bytes(&[OsStr::new("cat-file"), OsStr::new("--filters"), &object]))
        };
        let stages = [read(0)?.into(), read(1)?.into(), read(2)?.into()];
        let choices_file =
            git.own_file(&format!("awaken-choices/{}", hashes.map(Option::unwrap_or_default).join("-")))?;
        Ok(Unmerged { git, stages, choices_file })
    }

    /// Each side with its branch, as in `ours (main)`.
    fn names(&self) -> [String; 2] {
        let name = |head: &&str| {
            let hash = self.git.text(&["rev-parse", "--quiet", "--verify", head]).ok()?;
            self.git.text(&["name-rev", "--name-only", "--always", &hash]).ok()
        };
        let ours = self.git.text(&["symbolic-ref", "--short", "HEAD"]).ok().or_else(|| name(&"HEAD"));
        let theirs = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].iter().find_map(name);
        [(Side::Ours, ours), (Side::Theirs, theirs)]
            .map(|(side, name)| name.map_or(side.to_string(), |name| format!("{side} ({name})")))
    }

    fn earlier_choices(&self) -> Option<MergeOptions> {
        let mut options = MergeOptions::default();
        let text = std::fs::read_to_string(&self.choices_file).ok()?;
        options.take = text.lines().filter_map(|line| parse_choice(line).ok()).collect();
        Some(options)
    }

    fn remember(&self, merged: &Merged<Version>) -> Result<()> {
        let lines: String = merged.settled.iter().map(|(conflict, side)| format!("{}={side}\n", conflict.id)).collect();
        self.choices_file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        files::write_atomically(&self.choices_file, lines.as_bytes()).map(drop)
    }
}
