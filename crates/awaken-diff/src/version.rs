//! One version of a file of any kind, for callers that have only its bytes, as git's drivers do.

use crate::assets::{ProjectBundle, decode_project_with, encode_project, is_project};
use crate::change::{Change, DiffOptions};
use crate::conflict::{MergeOptions, Merged, Referee, Three};
use crate::core::{Bytes, Context, Error, Json, JsonRef, Outcome, Result, codes, json};
use crate::project::{diff_projects, merge_projects};
use crate::{loose, outline};

/// What one version of a file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a merge holds four, and a box would only hinder matching")]
pub enum Version {
    /// No file, or an empty one: what git gives as the base of a file that both sides added.
    Absent,
    /// A project or a package.
    Project(ProjectBundle),
    /// A loose scene, a content file, or one JSON file of an unpacked folder.
    Json(Json),
}

impl Version {
    /// Reads a file, telling its kind by its content.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<Version>> {
        let file = file.into();
        Ok(if file.is_empty() {
            Version::Absent.into()
        } else if is_project(&file) {
            decode_project_with(file, context)?.map(Version::Project)
        } else {
            json::parse_file(&file, &context.limits)?.map(|mut json| {
                // Opened, an index of thousands of assets is not scanned again for each of them.
                json.as_object_mut();
                Version::Json(json)
            })
        })
    }

    /// The file's bytes: a project at the current version, and JSON indented.
    pub fn encode(&self) -> Result<Vec<u8>> {
        match self {
            Version::Absent => Ok(Vec::new()),
            Version::Project(project) => encode_project(project),
            Version::Json(json) => Ok(json.view().to_pretty().into_bytes()),
        }
    }

    /// The content as lines that hold no entity id, so that a line diff of two outlines shows only what was done.
    pub fn outline(&self, context: &Context) -> String {
        match self {
            Version::Absent => String::new(),
            Version::Project(project) => outline::of_project(project, context),
            Version::Json(json) => outline::of_json(json.view(), context),
        }
    }

    fn project<'a>(&'a self, empty: &'a ProjectBundle) -> Result<&'a ProjectBundle> {
        match self {
            Version::Absent => Ok(empty),
            Version::Project(project) => Ok(project),
            Version::Json(_) => Err(other_kinds()),
        }
    }

    fn json(&self) -> Option<JsonRef<'_>> {
        if let Version::Json(json) = self { Some(json.view()) } else { None }
    }
}

/// Whether the versions are projects. It is an error if they are of several kinds.
fn are_projects(versions: &[&Version]) -> Result<bool> {
    let kind = |json: JsonRef<'_>| (loose::as_scene(Some(json)).is_some(), json.get("awaken").map(Json::from));
    let mut kinds: Vec<_> = versions.iter().filter_map(|version| version.json()).map(kind).collect();
    kinds.dedup();
    if kinds.len() > 1 { Err(other_kinds()) } else { Ok(versions.iter().any(|it| matches!(it, Version::Project(_)))) }
}

fn other_kinds() -> Error {
    let message = "the files are not of one kind; give projects, or scenes, or content files of one sort";
    Error::new(codes::WRONG_KIND, message)
}

/// What was done to `old` to make it `new`. It is an error if they are of different kinds.
pub fn diff(old: &Version, new: &Version, options: &DiffOptions, context: &Context) -> Result<Outcome<Vec<Change>>> {
    if are_projects(&[old, new])? {
        let empty = ProjectBundle::new();
        return Ok(diff_projects(old.project(&empty)?, new.project(&empty)?, options, context));
    }
    Ok(loose::diff_files([old.json(), new.json()], options, context))
}

/// Merges what `ours` and `theirs` each did to `base`. They must be of one kind, and only the base may be absent.
pub fn merge(
    base: &Version,
    ours: &Version,
    theirs: &Version,
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<Merged<Version>>> {
    if [ours, theirs].iter().any(|side| matches!(side, Version::Absent)) {
        return Err(Error::new(codes::EMPTY_FILE, "one side of the merge is an empty file; restore it from a copy"));
    }
    if are_projects(&[base, ours, theirs])? {
        let empty = ProjectBundle::new();
        let merged =
            merge_projects(base.project(&empty)?, ours.project(&empty)?, theirs.project(&empty)?, options, context)?;
        return Ok(merged.map(|merged| merged.map(Version::Project)));
    }
    let mut referee = Referee::new(options);
    let merged = loose::merge_files(Three { base, ours, theirs }.map(Version::json), context, &mut referee);
    referee.finish(merged.map_or(Version::Absent, Version::Json))
}
