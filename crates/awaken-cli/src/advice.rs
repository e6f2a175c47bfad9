//! Remedies in the command's own terms. The libraries name no flag, so the flags are added here, by code.

use std::path::Path;

use awaken_assets::core::{Diagnostic, Error, Severity, codes as core_codes};
use awaken_assets::folder::{self, codes as folder_codes};
use awaken_diff::Conflict;
use awaken_toolkit::COMPONENTS_FILE;

/// A finding, warning or error with the advice that its code and file are enough for.
pub(crate) fn for_finding(found: Diagnostic) -> Diagnostic {
    if found.remedy.is_none() {
        return found;
    }
    match found.code {
        _ if found.is_past_budget() => appended(found, ", or allow more with --budget MB"),
        core_codes::UNKNOWN_COMPONENT => appended(found, &format!(" (describe it in {COMPONENTS_FILE})")),
        core_codes::POSSIBLE_ENTITY_ID => appended(found, &components_hint()),
        awaken_assets::codes::WOULD_LOSE => appended(found, " with --lossy"),
        awaken_content::codes::ID_CLASH if found.severity == Severity::Warning => {
            found.with_remedy("to have this one, import with --on-clash rename or replace")
        }
        awaken_content::codes::LEFT_BEHIND => appended(found, " (`awaken convert`)"),
        folder_codes::STRAY_FILE if found.severity == Severity::Warning => {
            found.with_remedy("add it with `awaken import`, or move it away")
        }
        folder_codes::HALF_WRITTEN if found.severity == Severity::Error => with_sync_command(found, "to finish it"),
        folder_codes::FILE_BEHIND | folder_codes::FOLDER_BEHIND => with_sync_command(found, "first"),
        _ => found,
    }
}

/// A conflict that names the file in which components are described, where that would avoid it.
pub(crate) fn for_conflict(conflict: &Conflict) -> Conflict {
    let mut conflict = conflict.clone();
    if conflict.code == Some(core_codes::POSSIBLE_ENTITY_ID)
        && let Some(remedy) = &mut conflict.remedy
    {
        *remedy += &components_hint();
    }
    conflict
}

/// An error of packing, unpacking or syncing, with the commands that get past it.
pub(crate) fn for_pair(error: Error, file: &Path, dir: &Path) -> Error {
    let needs_force = folder::needs_force(&error);
    match error.kind() {
        folder_codes::BOTH_CHANGED => error
            .with_remedy("run `awaken sync` to merge them, or pass --force to overwrite one and keep a backup of it"),
        folder_codes::NO_BASE => {
            let force = if needs_force { " --force" } else { "" };
            let file = file.display();
            let dir = dir.display();
            error.with_remedy(format!(
                "see how with `awaken diff \"{file}\" \"{dir}\"`, then keep the folder's with \
                 `awaken pack \"{dir}\" \"{file}\"{force}` or the file's with \
                 `awaken unpack \"{file}\" \"{dir}\"{force}`; each keeps a backup of the other"
            ))
        }
        _ if needs_force => error.map_diagnostic(|found| appended(found, " (--force)")),
        _ => error,
    }
}

/// `found` with `advice` at the end of its remedy.
pub(crate) fn appended(mut found: Diagnostic, advice: &str) -> Diagnostic {
    *found.remedy.as_mut().unwrap_or(&mut found.message) += advice;
    found
}

fn components_hint() -> String {
    format!(" (a component is registered by describing it in {COMPONENTS_FILE})")
}

/// `found` is about one side of a file and its folder. With no one other side, the library's words stand.
fn with_sync_command(found: Diagnostic, purpose: &str) -> Diagnostic {
    let Some(side) = found.file.clone() else { return found };
    let other = match &folder::counterparts(&side)[..] {
        [other] => other.clone(),
        [] if side.is_dir() => folder::default_file(&side),
        _ => return found,
    };
    let (file, dir) = if side.is_dir() { (other, side) } else { (side, other) };
    found.with_remedy(format!("run `awaken sync \"{}\" \"{}\"` {purpose}", file.display(), dir.display()))
}
