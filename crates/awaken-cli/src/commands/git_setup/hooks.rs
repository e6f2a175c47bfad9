//! Having git run our check before a commit, beside whatever other tools have it run.
//!
//! Invariant: another tool's hook goes on running, under its own name. What we add to one names no path and does
//! nothing in a repository that is not set up, so it may be committed, or shared with other repositories.

use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, Severity};
use awaken_assets::files::{Backup, Transaction, real_path};

use crate::git::Git;

/// The key of git's configuration that holds the command.
pub(super) const CHECK_KEY: &str = "awaken.check";
pub(super) const LINE: &str =
    r#"if awaken_check=$(git config --local awaken.check); then sh -c "$awaken_check" || exit; fi # awaken git-setup"#;
/// Git runs the first before every commit but that of a patch, which has the second. Git LFS uses neither.
const HOOKS: [&str; 2] = ["prepare-commit-msg", "pre-applypatch"];
/// Those that earlier versions wrote, which keep Git LFS from installing its own.
const RETIRED_HOOKS: [&str; 2] = ["post-merge", "post-rewrite"];
const RETIRED_MARK: &str = "# Written by `awaken git-setup`.";
/// Where a hook goes that is no shell script. It is beside the hooks' folder, so that a relative link still holds.
const CHAINED_FOLDER: &str = "hooks-chained";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

pub(super) struct HookChange {
    pub(super) path: PathBuf,
    action: Action,
}

enum Action {
    Create,
    /// Gives a shell script this content.
    Extend(String),
    /// Moves the hook away, and writes one that runs it after the check.
    Chain,
    Remove,
}

/// What must change, and a warning for each hook to which the check cannot be added.
pub(super) fn plan(git: &Git, has_folders: bool) -> Result<(Vec<HookChange>, Vec<Diagnostic>)> {
    let own_folder = git.folder.join(git.path(&["rev-parse", "--git-common-dir"])?);
    let mut folder = git.own_file("hooks")?;
    let (mut changes, mut warnings) = (Vec::new(), Vec::new());
    for path in RETIRED_HOOKS.map(|hook| own_folder.join("hooks").join(hook)) {
        if fs::read_to_string(&path).is_ok_and(|old| old.lines().count() == 3 && old.contains(RETIRED_MARK)) {
            changes.push(HookChange { path, action: Action::Remove });
        }
    }
    let is_private = folder == own_folder.join("hooks") && !folder.is_symlink()
        || real_path(&folder).starts_with(real_path(&own_folder));
    if !is_private && !has_folders {
        return Ok((changes, warnings));
    }
    // Husky writes this folder anew at each install, and runs the scripts in the one above.
    let is_husky = folder.ends_with("_") && folder.join("h").is_file();
    if is_husky {
        folder.pop();
    }
    for path in HOOKS.map(|hook| folder.join(hook)) {
        let text = fs::read_to_string(&path).ok();
        let runs = is_husky || is_executable(&path);
        let action = match text {
            _ if folder.exists() && !folder.is_dir() => None,
            _ if !path.exists() && !path.is_symlink() => Some(Action::Create),
            Some(text) if runs && text.contains(CHECK_KEY) => continue,
            Some(text) if runs && is_shell_script(&text) && !path.is_symlink() => {
                Some(Action::Extend(with_line(&text)))
            }
            _ => is_private.then_some(Action::Chain),
        };
        match action {
            Some(action) => changes.push(HookChange { path, action }),
            None => warnings.push(unchecked("this hook is not ours to change", &path)),
        }
    }
    Ok((changes, warnings))
}

/// Whether git will run the check. It warns if that is set up, but another tool has installed its hook over ours.
pub(crate) fn is_check_on(git: &Git) -> Outcome<bool> {
    let planned = git.text(&["config", "--local", CHECK_KEY]).and_then(|_| plan(git, true));
    let Ok((changes, unchangeable)) = planned else { return false.into() };
    let Some(hook) = changes.into_iter().find(|change| change.path.ends_with(HOOKS[0])) else {
        return unchangeable.is_empty().into();
    };
    let warning = Diagnostic::warning(GIT, "this hook no longer checks the merge of a folder");
    Outcome::new(false, vec![warning.with_remedy("run `awaken git-setup`").in_file(hook.path)])
}

impl HookChange {
    pub(super) fn is_removal(&self) -> bool {
        matches!(self.action, Action::Remove)
    }

    pub(super) fn apply(&self) -> Result<(), Box<Diagnostic>> {
        let applied = match &self.action {
            Action::Remove => {
                let failed = |error| Diagnostic::from(Error::from(error)).with_severity(Severity::Warning);
                return fs::remove_file(&self.path).map_err(|error| failed(error).in_file(&self.path).into());
            }
            Action::Create => self.create(""),
            Action::Extend(text) => self.write(text),
            Action::Chain => self.chain(),
        };
        applied.map_err(|error| unchecked(&error.diagnostic().message, &self.path).into())
    }

    fn create(&self, rest: &str) -> Result<()> {
        self.write(&format!("#!/bin/sh\n{LINE}\n{rest}"))?;
        #[cfg(unix)]
        fs::set_permissions(&self.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(())
    }

    fn write(&self, text: &str) -> Result<()> {
        let mut transaction = Transaction::new(&Context::default());
        transaction.create_folder(self.path.with_file_name(""))?;
        transaction.write(&self.path, Backup::NotNeeded, text.as_bytes())?;
        transaction.commit()
    }

    fn chain(&self) -> Result<()> {
        let folder = self.path.with_file_name("").canonicalize()?;
        let name = self.path.file_name().unwrap_or_default();
        let moved = folder.with_file_name(CHAINED_FOLDER).join(name);
        fs::create_dir_all(moved.with_file_name(""))?;
        // Its tool has installed it again, over the hook that ran this one.
        if moved.symlink_metadata().is_ok() {
            fs::rename(&moved, moved.with_extension("old"))?;
        }
        // A hook may look for other files beside itself.
        #[cfg(unix)]
        for entry in fs::read_dir(&folder)? {
            let other = entry?.file_name();
            if !HOOKS.iter().any(|hook| other == *hook) && !other.as_encoded_bytes().ends_with(b".sample") {
                let target = Path::new("..").join(folder.file_name().unwrap_or_default()).join(&other);
                _ = std::os::unix::fs::symlink(target, moved.with_file_name(other));
            }
        }
        fs::rename(&self.path, &moved)?;
        let hook = format!(r#"hook="$(dirname "$0")/../{CHAINED_FOLDER}/{}""#, name.display());
        let created = self.create(&format!("{hook}\ntest ! -x \"$hook\" || exec \"$hook\" \"$@\"\n"));
        if created.is_err() {
            fs::rename(&moved, &self.path)?;
        }
        created
    }
}

fn unchecked(cause: &str, hook: &Path) -> Diagnostic {
    let warning = Diagnostic::warning(GIT, format!("{cause}, so a bad merge of a folder will not be stopped"));
    warning.with_remedy(format!("have it run this with sh, and fail if that does\n  {LINE}")).in_file(hook)
}

/// Git gives a file without a `#!` line to `sh`.
fn is_shell_script(text: &str) -> bool {
    let Some(first_line) = text.lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return !text.contains('\0');
    };
    let mut programs = first_line.split_whitespace().filter_map(|word| word.rsplit('/').next());
    programs.find(|word| *word != "env" && !word.starts_with('-')).is_some_and(|program| SHELLS.contains(&program))
}

/// Our line goes first, since a script may end with `exec` or `exit`.
fn with_line(script: &str) -> String {
    match script.split_once('\n').unwrap_or((script, "")) {
        (first, rest) if first.starts_with("#!") => format!("{first}\n{LINE}\n{rest}"),
        _ => format!("{LINE}\n{script}"),
    }
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path).is_ok_and(|it| std::os::unix::fs::PermissionsExt::mode(&it.permissions()) & 0o111 != 0);
    #[cfg(not(unix))]
    return path.is_file();
}
