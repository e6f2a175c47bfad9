//! `awaken git-setup`

mod after_merge;
mod attributes;

use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Result, Severity};
use awaken_assets::files::{self, Backup, Source, Transaction};
use awaken_assets::folder;

use crate::git::{self, Git};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::write_args::DryRun;

const HOOK_MARK: &str = "# Written by `awaken git-setup`.";
/// Each hook, with the flag that it passes.
const HOOKS: [(&str, &str); 2] = [("post-merge", "--after-merge"), ("post-rewrite", "--after-rewrite=\"$1\"")];

/// Teach the current git repository to diff and merge projects and unpacked folders
#[derive(clap::Args)]
#[command(
    after_help = "Run it once in each clone, and again after unpacking a new folder.\n\nExample:\n  awaken git-setup"
)]
pub(crate) struct Args {
    #[command(flatten)]
    write: DryRun,
    /// Run as the post-merge hook: only warn of what git's merge of the unpacked folders missed
    #[arg(long, hide = true)]
    after_merge: bool,
    /// Run as the post-rewrite hook, which does the same after a rebase
    #[arg(long, hide = true, value_name = "COMMAND")]
    after_rewrite: Option<String>,
}

pub(super) fn run(Args { write, after_merge, after_rewrite }: Args, shell: &mut Shell) -> Result<Reply> {
    if after_rewrite.as_ref().is_some_and(|command| command != "rebase") {
        return Ok(Reply::default());
    }
    let to_top = Git::in_folder(Path::new(".")).text(&["rev-parse", "--show-cdup"])?;
    let git = Git::in_folder(Path::new(&to_top));
    let folders = project_folders(&git)?;
    if after_merge || after_rewrite.is_some() {
        let rewritten = after_rewrite.map(|_| std::io::read_to_string(std::io::stdin())).transpose()?;
        after_merge::check(&git, &folders, rewritten.as_deref(), shell)?;
        return Ok(Reply::default());
    }
    let program = program()?;
    let shared = git.folder.join(".gitattributes");
    let transaction = write.begin(&[&shared], &Context::default(), shell)?;
    let mut setup = Setup { git: &git, transaction, reply: Reply::default(), changed: Vec::new(), hooks: Vec::new() };
    let settings = setup.plan_settings(&program);
    let must_commit = setup.update(&shared, |old| attributes::with_block(old, &attributes::shared(&folders)))?;
    let local = attributes::local(&git.folder, &folders, shell)?;
    setup.update(&git.own_file("info/attributes")?, |old| attributes::with_block(old, &local))?;
    for (hook, flag) in HOOKS {
        setup.add_hook(hook, &format!("{program} git-setup {flag}"), !folders.is_empty(), shell)?;
    }

    let Setup { mut reply, changed, transaction, hooks, .. } = setup;
    if !write.dry_run {
        let applied = settings.iter().try_for_each(|setting| git.set_config(setting.key, Some(&setting.new)));
        if let Err(error) = applied.and_then(|()| transaction.commit()) {
            for setting in &settings {
                _ = git.set_config(setting.key, setting.old.as_deref());
            }
            return Err(error);
        }
        reply.has_written = !changed.is_empty();
        for hook in &hooks {
            if let Err(error) = make_executable(hook) {
                shell.warn([Diagnostic::from(error).with_severity(Severity::Warning).in_file(hook)]);
            }
        }
    }
    if changed.is_empty() {
        reply.line("git is set up already");
    } else if must_commit && !write.dry_run {
        reply.line("commit .gitattributes, so that a clone without this set-up conflicts instead of merging wrongly");
    }
    reply.set_list("changed", changed);
    reply.set_list("folders", folders.iter().map(|folder| String::from_utf8_lossy(folder)));
    Ok(reply)
}

struct Setup<'a> {
    git: &'a Git,
    transaction: Transaction,
    reply: Reply,
    changed: Vec<String>,
    /// The hooks that are written.
    hooks: Vec<PathBuf>,
}

/// A key of git's configuration that is to change.
struct Setting {
    key: &'static str,
    old: Option<String>,
    new: String,
}

impl Setup<'_> {
    fn plan_settings(&mut self, program: &str) -> Vec<Setting> {
        let settings = [
            ("diff.awaken.command", format!("{program} diff --git")),
            // `git log -p` and `git show` do not run the command above.
            ("diff.awaken.textconv", format!("{program} diff --outline")),
            ("merge.awaken.name", "Awaken projects and scenes".to_owned()),
            ("merge.awaken.driver", format!("{program} merge %O %A %B --git=%P --git-labels %X %Y")),
            // When git merges two ancestors into one base, a conflict there must not quietly become one side.
            ("merge.awaken.recursive", "binary".to_owned()),
        ];
        let mut changing = Vec::new();
        for (key, new) in settings {
            let old = self.git.text(&["config", "--local", "--get", key]).ok();
            if old.as_ref() != Some(&new) {
                self.note("set", "set", key.to_owned());
                changing.push(Setting { key, old, new });
            }
        }
        changing
    }

    fn note(&mut self, planned: &str, done: &str, what: String) {
        let verb = if self.transaction.is_dry_run() { format!("would {planned}") } else { done.to_owned() };
        self.reply.line(format_args!("{verb} {what}"));
        self.changed.push(what);
    }

    /// Rewrites a file, which may be absent, and says whether that changed it.
    fn update(&mut self, path: &Path, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Result<bool> {
        let old = if path.exists() { files::read(path)? } else { Default::default() };
        let new = change(&old);
        if new == *old {
            return Ok(false);
        }
        if !self.transaction.is_dry_run() {
            self.transaction.expect(&Source::of_file(path, &old));
            self.transaction.create_folder(path.with_file_name(""))?;
            // Only our own lines change.
            self.transaction.write(path, Backup::NotNeeded, &new)?;
        }
        self.note("write", "wrote", path.strip_prefix(".").unwrap_or(path).display().to_string());
        Ok(true)
    }

    fn add_hook(&mut self, hook: &str, command: &str, is_needed: bool, shell: &mut Shell) -> Result<()> {
        let path = self.git.own_file(&format!("hooks/{hook}"))?;
        let old = if path.exists() { Some(String::from_utf8_lossy(&files::read(&path)?).into_owned()) } else { None };
        let is_only_ours = |old: &String| old.lines().count() == 3 && old.contains(HOOK_MARK);
        // A hooks folder that is configured may be committed, or serve other repositories.
        let is_elsewhere = self.git.text(&["config", "--get", "core.hooksPath"]).is_ok();
        if old.as_ref().map_or(!is_elsewhere, is_only_ours) {
            if self.update(&path, |_| format!("#!/bin/sh\n{HOOK_MARK}\n{command}\n").into_bytes())? {
                self.hooks.push(path);
            }
        } else if is_needed && !old.is_some_and(|old| old.contains("git-setup --after-")) {
            let remedy = format!("to have git's merges of a folder checked, add: {command}");
            shell.warn([Diagnostic::info(GIT, "this hook is left as it is").with_remedy(remedy).in_file(path)]);
        }
        Ok(())
    }
}

#[cfg(unix)]
fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    Ok(std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?)
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> Result<()> {
    Ok(())
}

/// The unpacked folders that git tracks or could, from the top: each ends in `/`, and the top itself is empty.
fn project_folders(git: &Git) -> Result<Vec<Vec<u8>>> {
    let listed =
        git.bytes(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", ":(glob)**/project.json"])?;
    let mut folders: Vec<_> =
        listed.split(|&byte| byte == 0).filter_map(|path| path.strip_suffix(b"project.json")).collect();
    folders.retain(|folder| folder::is_project_folder(git.folder.join(git::path_of(folder))));
    folders.sort_unstable();
    folders.dedup();
    Ok(folders.into_iter().map(<[u8]>::to_vec).collect())
}

/// This program, as git's shell is to call it: by name if the PATH leads here, which survives an upgrade.
fn program() -> Result<String> {
    let own = std::env::current_exe()?;
    let folders: Vec<PathBuf> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let name = format!("awaken{}", std::env::consts::EXE_SUFFIX);
    let found = folders.iter().map(|folder| folder.join(&name)).find(|file| file.is_file());
    if found.is_some_and(|found| found.is_absolute() && found.canonicalize().ok() == own.canonicalize().ok()) {
        return Ok("awaken".to_owned());
    }
    Ok(format!("'{}'", own.display().to_string().replace('\'', r"'\''")))
}
