//! One version of a file of any kind, for callers that have only its bytes, as git's drivers do.

use crate::assets::ship::ShipFormat;
use crate::assets::{ProjectBundle, SceneFile, decode_project_with, encode_project, is_project};
use crate::change::{Change, DiffOptions};
use crate::comparison::Comparison;
use crate::conflict::{MergeOptions, Merged};
use crate::core::{Bytes, Context, Error, Json, JsonRef, Outcome, Result, codes, json};
use crate::member::as_scene;
use crate::project::{compare_projects, merge_projects};
use crate::resolver::ConflictResolver;
use crate::three_way::Three;
use crate::value::ValueDiff;
use crate::{loose, outline};

/// One version of a file, ready for [`diff`] and [`merge`] whatever its kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a merge holds four, and a box would only hinder matching")]
pub enum Version {
    /// No file, or an empty one: what git gives as the base of a file that both sides added.
    Absent,
    /// A project or a package, compared and merged asset by asset.
    Project(ProjectBundle),
    /// A loose scene, a content file, or one JSON file of an unpacked folder.
    Json(Json),
    /// A ship file in any of its forms. It can be compared, but not merged.
    Ship(SceneFile),
}

impl Version {
    /// Reads a file, telling its kind by its content.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<Version>> {
        let file = file.into();
        if file.is_empty() {
            return Ok(Version::Absent.into());
        }
        if is_project(&file) {
            return Ok(decode_project_with(file, context)?.map(Version::Project));
        }
        if SceneFile::has_magic(&file) {
            return Ok(SceneFile::decode(file, context)?.map(Version::Ship));
        }
        let Outcome { value: mut json, mut diagnostics } = json::parse_file(&file, &context.limits)?;
        // A file of an unpacked folder may hold a scene too, but has no title beside it.
        if json.get("title").is_some() && SceneFile::has_keys(json.view()) {
            let game = SceneFile::from_json(json, context)?.report_to(&mut diagnostics);
            return Ok(Outcome::new(Version::Ship(game), diagnostics));
        }
        // Opened, an index of thousands of assets is not scanned again for each of them.
        json.as_object_mut();
        Ok(Outcome::new(Version::Json(json), diagnostics))
    }

    /// The file's bytes: a project at the current version, JSON indented, and a ship file in its JSON form.
    pub fn encode(&self) -> Result<Vec<u8>> {
        match self {
            Version::Absent => Ok(Vec::new()),
            Version::Project(project) => encode_project(project),
            Version::Ship(game) => game.encode(ShipFormat::Json),
            Version::Json(json) => Ok(json.view().to_pretty().into_bytes()),
        }
    }

    /// The content as lines that hold no entity id, so that a line diff of two outlines shows only what was done.
    pub fn outline(&self, context: &Context) -> String {
        match self {
            Version::Absent => String::new(),
            Version::Project(project) => outline::of_project(project, context),
            Version::Ship(game) => outline::of_project(game, context),
            Version::Json(json) => outline::of_json(json.view(), context),
        }
    }

    fn project<'a>(&'a self, empty: &'a ProjectBundle) -> Result<&'a ProjectBundle> {
        match self {
            Version::Absent => Ok(empty),
            Version::Project(project) => Ok(project),
            Version::Json(_) | Version::Ship(_) => Err(mixed_kinds()),
        }
    }

    fn json(&self) -> Option<JsonRef<'_>> {
        if let Version::Json(json) = self { Some(json.view()) } else { None }
    }
}

/// Whether the versions are projects. It is an error if they are of several kinds.
fn are_projects(versions: &[&Version]) -> Result<bool> {
    let kind = |json: JsonRef<'_>| (as_scene(Some(json)).is_some(), json.get("awaken").map(Json::from));
    let mut kinds: Vec<_> = versions.iter().filter_map(|version| version.json()).map(kind).collect();
    kinds.dedup();
    if kinds.len() > 1 {
        return Err(mixed_kinds());
    }
    Ok(versions.iter().any(|version| matches!(version, Version::Project(_))))
}

fn mixed_kinds() -> Error {
    Error::new(codes::WRONG_KIND, "the files are not of one kind")
        .with_remedy("give projects, or ship files, or scenes, or content files of one sort")
}

/// What was done to `old` to make it `new`. It is an error if they are of different kinds.
pub fn diff(old: &Version, new: &Version, options: &DiffOptions, context: &Context) -> Result<Outcome<Vec<Change>>> {
    let mut diff = ValueDiff::new(options);
    compare_versions(old, new, context, &mut diff)?;
    Ok(diff.finish())
}

/// [`diff`], with what became of each entity of the scenes that differ.
pub fn compare(old: &Version, new: &Version, options: &DiffOptions, context: &Context) -> Result<Outcome<Comparison>> {
    let mut diff = ValueDiff::new(options);
    diff.scenes = Some(Vec::new());
    compare_versions(old, new, context, &mut diff)?;
    let scenes = diff.scenes.take().unwrap_or_default();
    Ok(diff.finish().map(|changes| Comparison::new(changes, scenes)))
}

fn compare_versions(old: &Version, new: &Version, context: &Context, diff: &mut ValueDiff<'_>) -> Result<()> {
    if [old, new].iter().any(|version| matches!(version, Version::Ship(_))) {
        compare_ship_files(old, new, context, diff)?;
    } else if are_projects(&[old, new])? {
        let empty = ProjectBundle::new();
        compare_projects([old.project(&empty)?, new.project(&empty)?], context, diff);
    } else {
        loose::compare_files([old.json(), new.json()], context, diff);
    }
    Ok(())
}

fn compare_ship_files(old: &Version, new: &Version, context: &Context, diff: &mut ValueDiff<'_>) -> Result<()> {
    let as_project = |version: &Version| match version {
        Version::Absent => Ok(ProjectBundle::new()),
        Version::Ship(game) => {
            let mut project = game.to_project(context)?.value;
            for key in ["title", "compiled"] {
                if let Some(value) = game.as_json().get(key) {
                    project.set_setting(key, value.to_json());
                }
            }
            Ok(project)
        }
        _ => Err(mixed_kinds()),
    };
    // Only this comparison knows that bytes under an unknown key are base64 text in the JSON form.
    if let (Version::Ship(old), Version::Ship(new)) = (old, new)
        && old == new
        && old.encode(ShipFormat::Json).is_ok()
    {
        return Ok(());
    }
    compare_projects([&as_project(old)?, &as_project(new)?], context, diff);
    Ok(())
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
        return Err(Error::new(codes::EMPTY_FILE, "one side of the merge is an empty file")
            .with_remedy("restore it from a copy"));
    }
    if [base, ours, theirs].iter().any(|version| matches!(version, Version::Ship(_))) {
        return Err(Error::new(codes::WRONG_KIND, "a ship file is built from a project, so it is not merged")
            .with_remedy("merge the projects, and ship the result"));
    }
    if are_projects(&[base, ours, theirs])? {
        let empty = ProjectBundle::new();
        let merged =
            merge_projects(base.project(&empty)?, ours.project(&empty)?, theirs.project(&empty)?, options, context)?;
        return Ok(merged.map(|merged| merged.map(Version::Project)));
    }
    let files = Three { base, ours, theirs }.map(Version::json);
    ConflictResolver::run(options, |resolver| {
        Ok(loose::merge_files(files, context, resolver).map_or(Version::Absent, Version::Json))
    })
}
