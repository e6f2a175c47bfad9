//! Remedies in the command's own terms. The libraries name no flag, so the flags are added here, by code.
//!
//! One code may stand for several causes. Advice that holds for only one of them is added by the command that knows
//! which it met.

use std::path::{Path, PathBuf};

use awaken_assets::codes::{UNRECOGNISED_RECORD, WOULD_LOSE};
use awaken_assets::core::{Context, Diagnostic, Error, Severity, codes as core_codes};
use awaken_assets::folder::{self, State, codes as folder_codes};
use awaken_assets::validate::codes::{MISSING_ASSET, MISSING_SCENE, WRONG_SKELETON};
use awaken_assets::{ProjectBundle, Table, edit, ship};
use awaken_content::codes::{ID_CLASH, LEFT_BEHIND};
use awaken_diff::Conflict;
use awaken_toolkit::COMPONENTS_FILE;
use awaken_toolkit::Format;
use awaken_toolkit::codes::MISSING_SOURCE;

const IMPORT_STRAY_FILE: &str = "add it with `awaken import`, or move it away";

/// A finding, warning or error with the advice that its code and file are enough for.
pub(crate) fn for_finding(found: Diagnostic) -> Diagnostic {
    if found.is_past_budget() {
        return appended(found, ", or allow more with --budget MB");
    }
    let Some(remedy) = &found.remedy else { return found };
    match (found.code, found.severity) {
        (core_codes::UNKNOWN_COMPONENT, Severity::Info) => {
            // Not at the end, where the remedy may ask "did you mean".
            let remedy = format!("in {COMPONENTS_FILE}, {remedy}");
            found.with_remedy(remedy)
        }
        (core_codes::POSSIBLE_ENTITY_ID, _) => found.with_remedy(describe_field()),
        (edit::codes::NO_TARGET_SCENE, _) => appended(found, " (--scene names it, and --new-scene makes it)"),
        (core_codes::BAD_VALUE, _) if found.pointer.ends_with("/Transform/rotation") => {
            found.with_remedy("give `awaken set` the degrees about X, Y and Z, as in Transform.rotation=0,90,0")
        }
        (WRONG_SKELETON, _) => appended(found, " (`awaken import --skeleton`, `awaken replace`)"),
        (WOULD_LOSE, Severity::Error) => appended(found, " with --lossy"),
        (edit::codes::STILL_USED, Severity::Error) => appended(found, " with --force"),
        (edit::codes::UNKNOWN_NAME, _) => appended(found, " (--allow-unknown adds it as written)"),
        (edit::codes::MISSING_COMPONENT, _) => appended(found, " with --component"),
        (LEFT_BEHIND, _) if is_about_model(&found) => found.with_remedy("`awaken convert` keeps it all"),
        (MISSING_SOURCE, _) => found.with_remedy("put it back, or `awaken import` its new file with that --name"),
        (ID_CLASH, Severity::Warning) if is_about_model(&found) => found.with_remedy(
            "if this is a new export of that model, name it to `awaken reimport`; to have both, add --name NAME or \
             --on-clash rename",
        ),
        (ID_CLASH, Severity::Warning) => {
            found.with_remedy("to have this one, import with --on-clash rename or replace")
        }
        (folder_codes::NOT_A_PROJECT_FOLDER, _) if is_about_project_json(&found) => {
            found.with_remedy("name a folder that `awaken unpack` wrote")
        }
        (folder_codes::STRAY_FILE, Severity::Warning) => found.with_remedy(IMPORT_STRAY_FILE),
        (folder_codes::HALF_WRITTEN, Severity::Error) => with_sync_command(found, "to finish it"),
        (folder_codes::FILE_BEHIND | folder_codes::FOLDER_BEHIND, _) => with_sync_command(found, "first"),
        _ => found,
    }
}

/// A conflict that names the file in which components are described, where that would avoid it.
pub(crate) fn for_conflict(conflict: &Conflict) -> Conflict {
    let mut conflict = conflict.clone();
    if conflict.code == Some(core_codes::POSSIBLE_ENTITY_ID) {
        conflict.remedy = Some(describe_field());
    }
    conflict
}

fn is_about_model(found: &Diagnostic) -> bool {
    found.file.as_ref().and_then(Format::of_name).is_some_and(Format::is_model)
}

/// An error of importing into `project`. Force gets past a table of unrecognised records, and no other refusal.
pub(crate) fn for_import(error: Error, project: &ProjectBundle) -> Error {
    if error.kind() != UNRECOGNISED_RECORD {
        return error;
    }
    let mut refusals = Table::ALL.iter().filter_map(|&table| project.check_accepts(table).err());
    if !refusals.any(|refusal| refusal.diagnostic().message == error.diagnostic().message) {
        return error;
    }
    error.map_diagnostic(|found| appended(found, " (--force adds to the table all the same)"))
}

/// An error that stops `project` from shipping, whether it is the first or a later one.
pub(crate) fn for_shipping(found: Diagnostic, project: &ProjectBundle, context: &Context) -> Diagnostic {
    if found.severity != Severity::Error {
        return found;
    }
    let was_warning = project.warnings().iter().any(|warning| warning.code == found.code && warning.file == found.file);
    match found.code {
        folder_codes::STRAY_FILE if was_warning => found.with_remedy(IMPORT_STRAY_FILE),
        folder_codes::NO_BASE => {
            let Some((file, dir)) = pair_of(&found) else { return found };
            let needs_force = folder::compare(&file, &dir, context).is_ok_and(|both| both.value.state == State::Both);
            found.with_remedy(choose_a_side(&file, &dir, needs_force))
        }
        _ => found,
    }
}

/// The error that ends an export. The flag lets every missing reference through, so it is named only here.
pub(crate) fn with_allow_missing(found: Diagnostic) -> Diagnostic {
    match found.code {
        MISSING_ASSET | MISSING_SCENE | ship::codes::NOT_SHIPPED => {
            appended(found, " (--allow-missing ships without it)")
        }
        _ => found,
    }
}

/// A ship file that is past its budget.
pub(crate) fn for_too_large(found: Diagnostic, is_optimized: bool) -> Diagnostic {
    if is_optimized {
        appended(found, ", or give up some quality with --max-texture, --texture-quality or --clip-error")
    } else {
        appended(found, ", or try --optimize")
    }
}

/// An error of packing, unpacking or syncing, with the commands that get past it.
pub(crate) fn for_pair(error: Error, file: &Path, dir: &Path) -> Error {
    let needs_force = folder::needs_force(&error);
    match error.kind() {
        folder_codes::BOTH_CHANGED => error
            .with_remedy("run `awaken sync` to merge them, or pass --force to overwrite one and keep a backup of it"),
        folder_codes::NO_BASE => error.with_remedy(choose_a_side(file, dir, needs_force)),
        _ if needs_force => error.map_diagnostic(|found| appended(found, " (--force)")),
        _ => error,
    }
}

/// `found` with `advice` at the end of its remedy, but before any list that follows.
fn appended(mut found: Diagnostic, advice: &str) -> Diagnostic {
    let text = found.remedy.as_mut().unwrap_or(&mut found.message);
    let end = text.find(":\n").unwrap_or(text.len());
    text.insert_str(end, advice);
    found
}

fn describe_field() -> String {
    format!("run `awaken learn PROJECT --history`, or describe this field in {COMPONENTS_FILE}")
}

fn is_about_project_json(found: &Diagnostic) -> bool {
    found.file.as_ref().is_some_and(|file| file.ends_with("project.json"))
}

fn choose_a_side(file: &Path, dir: &Path, needs_force: bool) -> String {
    let force = if needs_force { " --force" } else { "" };
    let file = file.display();
    let dir = dir.display();
    format!(
        "see how with `awaken diff \"{file}\" \"{dir}\"`, then keep the folder's with \
         `awaken pack \"{dir}\" \"{file}\"{force}` or the file's with \
         `awaken unpack \"{file}\" \"{dir}\"{force}`; each keeps a backup of the other"
    )
}

fn with_sync_command(found: Diagnostic, purpose: &str) -> Diagnostic {
    let command = match pair_of(&found) {
        Some((file, dir)) => format!("awaken sync \"{}\" \"{}\"", file.display(), dir.display()),
        None => "awaken sync FILE DIR".to_owned(),
    };
    found.with_remedy(format!("run `{command}` {purpose}"))
}

/// The file and the folder, of which `found` is about one. `None` if the other could be any of several.
fn pair_of(found: &Diagnostic) -> Option<(PathBuf, PathBuf)> {
    let side = found.file.clone()?;
    let other = match &folder::counterparts(&side)[..] {
        [other] => other.clone(),
        [] if side.is_dir() => folder::default_file(&side),
        _ => return None,
    };
    Some(if side.is_dir() { (other, side) } else { (side, other) })
}
