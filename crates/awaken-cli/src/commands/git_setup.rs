//! `awaken git-setup`

mod attributes;
mod before_commit;
mod hooks;
mod in_step;
mod program;
mod settings;

use std::path::Path;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Result};
use awaken_assets::files::{self, Backup, Source, Transaction};

use self::program::Program;
use crate::git::{self, Git, Repository, Target};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::DryRun;

pub(super) use hooks::is_check_on;

const SHARED_ATTRIBUTES: &str = ".gitattributes";

/// Teach the current git repository to diff and merge projects and unpacked folders
#[derive(clap::Args)]
#[command(
    after_help = "Run it once in each clone, and again after unpacking a new folder.\n\nExample:\n  awaken git-setup"
)]
pub(crate) struct Args {
    #[command(flatten)]
    write: DryRun,
    /// Run as the hook: exit with 1 if the commit that git is about to make is a bad merge
    #[arg(long, hide = true)]
    before_commit: bool,
    /// What the post-merge hook of an earlier version passes
    #[arg(long, hide = true)]
    after_merge: bool,
    /// What the post-rewrite hook of an earlier version passes
    #[arg(long, hide = true, value_name = "COMMAND")]
    after_rewrite: Option<String>,
}

pub(super) fn run(args: Args, shell: &mut Shell) -> Result<Reply> {
    if args.before_commit {
        return before_commit::check(shell);
    }
    if args.after_merge || args.after_rewrite.is_some() {
        if Git::in_folder(Path::new(".")).text(&["config", "--local", hooks::CHECK_KEY]).is_err() {
            let warning = Diagnostic::warning(GIT, "an earlier version set this clone up, so merges are not checked");
            shell.warn([warning.with_remedy("run `awaken git-setup`")]);
        }
        return Ok(Reply::default());
    }
    let repository = Repository::around(Path::new("."))?;
    let git = &Git::in_folder(&Git::in_folder(Path::new(".")).path(&["rev-parse", "--show-cdup"])?);
    let mut folders = git::folders_in_index(&repository)?;
    folders.extend(git::folders_in_work_tree(&repository)?);
    let (shared, write) = (git.folder.join(SHARED_ATTRIBUTES), args.write);
    let mut setup = Setup { write, reply: Reply::default(), changed: Vec::new() };

    let mut transaction = write.begin(&[&shared], &Context::default(), shell)?;
    let program = Program::find(&repository)?;
    shell.warn(program.diagnostics);
    let settings = setup.plan_settings(git, &program.value)?;
    let is_checked_out = Target::file(Path::new(SHARED_ATTRIBUTES)).left_out(&repository)?.is_empty();
    let must_commit =
        is_checked_out && setup.update(&mut transaction, &shared, |old| attributes::shared(old, &folders))?;
    setup.update(&mut transaction, &git.own_file("info/attributes")?, |old| attributes::local(old, &folders))?;
    if write.dry_run {
        drop(transaction);
    } else {
        let applied = settings.iter().try_for_each(|setting| git.set_config(setting.key, Some(&setting.new)));
        if let Err(error) = applied.and_then(|()| transaction.commit()) {
            for setting in &settings {
                _ = git.set_config(setting.key, setting.old.as_deref());
            }
            return Err(error);
        }
    }
    // Two runs must not both move a hook.
    let _lock = write.begin(&[&shared], &Context::default(), shell)?;
    setup.update_hooks(git, !folders.is_empty(), shell)?;

    let Setup { mut reply, changed, .. } = setup;
    reply.has_written = !write.dry_run && !changed.is_empty();
    if changed.is_empty() {
        reply.line("git is set up already");
    } else if must_commit && !write.dry_run {
        reply.line("commit .gitattributes, so that a clone without this set-up conflicts instead of merging wrongly");
    }
    reply.set_list("changed", changed);
    let with_slashes = |folder: &Path| folder.iter().map(|name| format!("{}/", name.display())).collect::<String>();
    reply.set_list("folders", folders.iter().map(|folder| with_slashes(folder)));
    Ok(reply)
}

struct Setup {
    write: DryRun,
    reply: Reply,
    changed: Vec<String>,
}

/// A key of git's configuration that is to change.
struct Setting {
    key: &'static str,
    old: Option<String>,
    new: String,
}

impl Setup {
    fn plan_settings(&mut self, git: &Git, program: &Program) -> Result<Vec<Setting>> {
        let mut changing = Vec::new();
        for (key, new) in settings::settings(program) {
            let old = git.text(&["config", "--local", "--get", key]).ok();
            if old.as_ref() != Some(&new) {
                self.note("would set", "set", Path::new(key));
                changing.push(Setting { key, old, new });
            }
        }
        Ok(changing)
    }

    fn note(&mut self, planned: &str, done: &str, what: &Path) {
        let what = what.strip_prefix(".").unwrap_or(what).display().to_string();
        self.reply.line(format_args!("{} {what}", self.write.verb(planned, done)));
        self.changed.push(what);
    }

    /// Rewrites a file, which may be absent, and says whether that changed it.
    fn update(
        &mut self,
        transaction: &mut Transaction,
        path: &Path,
        change: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Result<bool> {
        let old = if path.exists() { files::read(path)? } else { Default::default() };
        let new = change(&old);
        if new == *old {
            return Ok(false);
        }
        if !transaction.is_dry_run() {
            transaction.expect(&Source::of_file(path, &old));
            transaction.create_folder(path.with_file_name(""))?;
            // Only our own lines change.
            transaction.write(path, Backup::NotNeeded, &new)?;
        }
        self.note("would write", "wrote", path);
        Ok(true)
    }

    fn update_hooks(&mut self, git: &Git, has_folders: bool, shell: &mut Shell) -> Result<()> {
        let (changes, warnings) = hooks::plan(git, has_folders)?;
        shell.warn(warnings);
        for change in changes {
            let applied = if self.write.dry_run { Ok(()) } else { change.apply() };
            match applied {
                Ok(()) if change.is_removal() => self.note("would remove", "removed", &change.path),
                Ok(()) => self.note("would write", "wrote", &change.path),
                Err(warning) => shell.warn([*warning]),
            }
        }
        Ok(())
    }
}
