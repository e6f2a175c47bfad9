//! Whether the file or folder that a project came from is known to lack somebody's work.
//!
//! Invariant: a build without the `folder` feature passes nothing that a build with it would refuse.

use std::path::Path;

use awaken_core::{Context, Diagnostic, Severity};

use crate::{ProjectBundle, git};

/// An error for each reason why `project` may not be the game as its team has it.
///
/// An asset whose pointer `is_left_out` accepts does not count.
pub(crate) fn check(project: &ProjectBundle, is_left_out: &dyn Fn(&str) -> bool, context: &Context) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(source) = project.source() {
        findings.extend(git::open_conflict(source.path()));
        findings.extend(check_counterparts(project, source.path(), is_left_out, context));
    }
    #[cfg(feature = "folder")]
    if project.is_from_map {
        findings.extend(crate::folder::signs_of_lost_work(project));
    }
    findings.into_iter().map(|found| found.with_severity(Severity::Error)).collect()
}

#[cfg(feature = "folder")]
fn check_counterparts(
    project: &ProjectBundle,
    path: &Path,
    is_left_out: &dyn Fn(&str) -> bool,
    context: &Context,
) -> Vec<Diagnostic> {
    let mut findings = crate::folder::check_in_sync(project, path, context);
    findings.retain(|found| found.code != crate::folder::codes::STALE_WASM || !is_left_out(&found.pointer));
    findings
}

#[cfg(not(feature = "folder"))]
fn check_counterparts(_: &ProjectBundle, path: &Path, _: &dyn Fn(&str) -> bool, _: &Context) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for root in crate::pairing::counterparts(path) {
        let cause =
            format!("this build cannot tell whether the folder {} has changes that this file lacks", root.display());
        let finding = Diagnostic::error(crate::codes::FOLDER_UNCHECKED, cause)
            .with_remedy("build awaken-assets with its `folder` feature, or ship a copy of the file from elsewhere");
        findings.push(finding.in_file(path));
    }
    findings
}

#[cfg(all(test, not(feature = "folder")))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_with_a_folder_beside_it_is_refused_unread() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("game.awaken");
        ProjectBundle::new().save(&file).unwrap();
        let project = ProjectBundle::open(&file).unwrap();
        assert_eq!(check(&project, &|_| false, &Context::default()), []);

        fs::create_dir(home.path().join("game")).unwrap();
        fs::write(home.path().join("game/project.json"), r#"{"$version":15}"#).unwrap();
        assert_eq!(check(&project, &|_| false, &Context::default())[0].code, crate::codes::FOLDER_UNCHECKED);
    }
}
