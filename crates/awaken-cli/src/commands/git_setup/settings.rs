//! The keys of git's configuration that say how to run this program.

use super::hooks::{CHECK_KEY, LINE};
use super::program::Program;
use crate::text::posix_quoted;

/// Each key with its value.
pub(super) fn settings(Program { lookup, install, typed }: &Program) -> [(&'static str, String); 10] {
    let run_or = |instead: &str| format!(r#"{lookup}; command -v "$awaken" >/dev/null || {instead}; "$awaken""#);
    let install_word = posix_quoted(install);
    // A diff that fails would also end `git commit --verbose`.
    let diff = |flag: &str, words: &str| format!("{} diff {flag}", run_or(&format!("{{ printf {words}; exit; }}")));
    // Git then reports a conflict, and keeps both sides in the index.
    let remedy = posix_quoted(&format!("{install}, then run `{typed} resolve` on that file"));
    let unmerged =
        format!(r#"{{ printf 'awaken is missing, so %s holds only our side; %s\n' "$1" {remedy} >&2; exit 1; }}"#);
    let merge = "merge %O %A %B --git=%P";
    let driver = format!("set -- %P; {} {merge} --git-labels %X %Y", run_or(&unmerged).replace('%', "%%"));
    // Git ignores a failure here, and would take one ancestor for the merge of both.
    let ancestors = format!(r#"{}; "$awaken" {merge} --git-ancestors || cp %O %A"#, lookup.replace('%', "%%"));
    // Only a finding stops a commit. A program that is gone, or too old for the flag, must not lock anybody out.
    let unchecked = posix_quoted(&format!(
        "awaken cannot check merges; {install} and run `{typed} git-setup`, or `git config --unset awaken.check`"
    ));
    let check = format!(
        r#"{lookup}; "$awaken" git-setup --before-commit; case $? in 0) ;; 1) exit 1;; *) echo {unchecked} >&2;; esac"#
    );
    [
        ("diff.awaken.command", diff("--git", &format!(r#"'%s differs; %s to see how\n' "$1" {install_word}"#))),
        // `git log -p` and `git show` do not run the command above.
        (
            "diff.awaken.textconv",
            diff(
                "--git-outline",
                &format!(r#"'%s to see this file, whose checksum is %s\n' {install_word} "$(cksum <"$1")""#),
            ),
        ),
        ("merge.awaken.name", "Awaken projects and scenes".to_owned()),
        ("merge.awaken.driver", driver),
        ("merge.awaken.recursive", "awaken-ancestors".to_owned()),
        ("merge.awaken-ancestors.name", "The common ancestors of Awaken projects and scenes".to_owned()),
        ("merge.awaken-ancestors.driver", ancestors),
        (CHECK_KEY, check),
        // A squash is not committed at once. Git LFS needs the `post-merge` file, so only a git that has hooks in its
        // configuration checks one before that.
        ("hook.awaken-squash.event", "post-merge".to_owned()),
        ("hook.awaken-squash.command", format!(r#"test "$1" = 1 || exit 0; {LINE}"#)),
    ]
}
