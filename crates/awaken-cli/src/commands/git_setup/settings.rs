//! The keys of git's configuration that say how to run this program.

use std::path::PathBuf;

use awaken_assets::core::Result;

use super::hooks::{CHECK_KEY, LINE};
use crate::text::posix_quoted;

/// Each key with its value.
pub(super) fn settings() -> Result<[(&'static str, String); 10]> {
    // A graphical client may have another PATH, and an upgrade may move the program.
    let program = format!(r#""$(command -v {} || echo awaken)""#, posix_quoted(&own_path()?.display().to_string()));
    // A diff that fails would also end `git commit --verbose`.
    let diff = |flag: &str, instead: &str| {
        format!(r#"command -v {program} >/dev/null || exec printf '%s\n' "{instead}"; {program} diff {flag}"#)
    };
    let driver = format!("{} merge %O %A %B --git=%P", program.replace('%', "%%"));
    // Only a finding stops a commit. A program that is gone, or too old for the flag, must not lock anybody out.
    let unchecked =
        "awaken cannot check merges; install it and run `awaken git-setup`, or `git config --unset awaken.check`";
    let check =
        format!("{program} git-setup --before-commit; case $? in 0) ;; 1) exit 1;; *) echo '{unchecked}' >&2;; esac");
    Ok([
        ("diff.awaken.command", diff("--git", "$1 differs; install awaken to see how")),
        // `git log -p` and `git show` do not run the command above.
        (
            "diff.awaken.textconv",
            diff("--git-outline", r#"install awaken to see this file, whose checksum is $(cksum <"$1")"#),
        ),
        ("merge.awaken.name", "Awaken projects and scenes".to_owned()),
        ("merge.awaken.driver", format!("{driver} --git-labels %X %Y")),
        ("merge.awaken.recursive", "awaken-ancestors".to_owned()),
        ("merge.awaken-ancestors.name", "The common ancestors of Awaken projects and scenes".to_owned()),
        // Git ignores a failure here, and would take one ancestor for the merge of both.
        ("merge.awaken-ancestors.driver", format!("{driver} --git-ancestors || cp %O %A")),
        (CHECK_KEY, check),
        // A squash is not committed at once. Git LFS needs the `post-merge` file, so only a git that has hooks in its
        // configuration checks one before that.
        ("hook.awaken-squash.event", "post-merge".to_owned()),
        ("hook.awaken-squash.command", format!(r#"test "$1" = 1 || exit 0; {LINE}"#)),
    ])
}

/// Where the PATH has this program, if it does: a package manager keeps that link across upgrades.
fn own_path() -> Result<PathBuf> {
    let own = std::env::current_exe()?;
    let name = format!("awaken{}", std::env::consts::EXE_SUFFIX);
    let folders: Vec<PathBuf> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let is_this =
        |file: &PathBuf| file.is_absolute() && file.canonicalize().is_ok_and(|it| Some(it) == own.canonicalize().ok());
    Ok(folders.iter().map(|folder| folder.join(&name)).find(is_this).unwrap_or_else(|| own.clone()))
}
