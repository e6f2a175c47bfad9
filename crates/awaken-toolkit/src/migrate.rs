//! Bringing a project or a loose scene to another version, and showing what that changes.

use std::collections::HashMap;
use std::path::Path;

use awaken_assets::core::json::Place;
use awaken_assets::core::{
    Context, Diagnostic, Error, Outcome, Result, SCENE_VERSION, Scene, codes as core_codes, migrate_scene,
};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_assets::{PROJECT_VERSION, ProjectBundle, encode_project_v3};
use awaken_diff::unified_diff;
use serde::Serialize;

use crate::codes;
use crate::formats::{Format, scene};
use crate::input::Input;
use crate::save::{check_project_name, save_project_in};

/// A version of the project format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// [`PROJECT_VERSION`].
    Current,
    /// Version 3, for builds of the engine that read only `FRGE`. It holds less.
    Version3,
}

impl Target {
    /// Every version that can be written.
    pub const ALL: &[Target] = &[Target::Current, Target::Version3];

    /// The number in the file's header.
    pub fn version(self) -> u32 {
        match self {
            Target::Current => PROJECT_VERSION,
            Target::Version3 => 3,
        }
    }
}

/// How to migrate. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MigrateOptions {
    /// The project version to write, if not the current one. With any, a loose scene is refused.
    pub target: Option<Target>,
    /// Accept losing what the target cannot hold.
    pub lossy: bool,
}

/// A project or loose scene that has been migrated in memory, and not yet written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Migration {
    /// The version that it had; `None` if what a scene states is no version.
    pub from: Option<u32>,
    /// The version that it has now. A scene from a later engine keeps its own.
    pub to: Option<u32>,
    /// Whether the input, or any scene in it, is older than this build writes.
    pub is_behind: bool,
    input: Input,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Scene { before: Scene, after: Scene },
    Project(ProjectBundle),
    Version3(ProjectBundle, Vec<u8>),
}

/// What a migration changes in one scene or prefab.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SceneDiff {
    /// `scenes:Main`, `prefabs:Coin`, `scene` for a project's open scene, or a loose scene's name.
    pub name: String,
    /// The scene's version before.
    pub from: Option<u32>,
    /// The scene's version after.
    pub to: Option<u32>,
    /// The hunks of a unified diff between the two, each printed as a scene file is.
    pub diff: String,
}

impl Migration {
    /// Migrates a project, a project folder or a loose scene. Other formats have no versions to migrate.
    ///
    /// The warnings of opening `input` come with a failure too, since they may explain it.
    pub fn of(input: &Input, options: &MigrateOptions, context: &Context) -> Outcome<Result<Migration>> {
        let mut diagnostics = Vec::new();
        let migration = input.format().and_then(|format| match format {
            Format::Project => Migration::of_project(input, options, context, &mut diagnostics),
            Format::Scene if options.target.is_none() => Ok(Migration::of_scene(input)?.report_to(&mut diagnostics)),
            Format::Scene => Err(Error::new(codes::USAGE, "this is a scene, and the version asked for is a project's")
                .with_remedy("ask for none")),
            other => {
                let message = format!("its kind is \"{other}\", and only projects and scenes have versions to migrate");
                Err(Error::new(core_codes::WRONG_KIND, message).with_remedy("convert it instead"))
            }
        });
        Outcome::new(migration.map_err(|error| error.in_file(input.path())), diagnostics).in_file(input.path())
    }

    fn of_project(
        input: &Input,
        options: &MigrateOptions,
        context: &Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Migration> {
        let project = input.open(context)?.report_to(diagnostics);
        let target = options.target.unwrap_or(Target::Current);
        let from = Some(project.stored_version());
        let is_behind = project.was_upgraded() || project.all_scenes().any(|(_, scene)| is_behind(&scene));
        let content = match target {
            Target::Current => Content::Project(project),
            Target::Version3 => {
                let file = encode_project_v3(&project, options.lossy, context)?.report_to(diagnostics);
                Content::Version3(project, file)
            }
        };
        Ok(Migration { from, to: Some(target.version()), is_behind, input: input.clone(), content })
    }

    fn of_scene(input: &Input) -> Result<Outcome<Migration>> {
        let (_, source) = input.source()?;
        let before = scene::as_stored(&source)?;
        Ok(source.with_parser_warnings(migrate_scene(&before)).map(|after| Migration {
            from: before.version(),
            to: after.version(),
            is_behind: is_behind(&before),
            input: input.clone(),
            content: Content::Scene { before, after },
        }))
    }

    /// A before-and-after view of each scene and prefab that changes.
    pub fn scene_diffs(&self) -> Vec<SceneDiff> {
        let project = match &self.content {
            Content::Scene { before, after } => {
                return Vec::from_iter(scene_diff(Format::stem(self.input.path()), before, after));
            }
            Content::Project(project) | Content::Version3(project, _) => project,
        };
        let mut migrated: HashMap<String, Scene> = project.all_scenes().collect();
        let mut diffs = Vec::new();
        for (pointer, before) in project.as_stored().all_scenes() {
            // A scene that is no longer stored by itself, such as a copy of the open one, was migrated all the same.
            let after = migrated.remove(&pointer).unwrap_or_else(|| migrate_scene(&before).value);
            let name = Vec::from_iter(Place::segments(&pointer)).join(":");
            diffs.extend(scene_diff(name, &before, &after));
        }
        diffs
    }

    /// Writes the result to `target` as a part of `transaction`, keeping a backup of a file that it replaces.
    pub fn save_in(&self, transaction: &mut Transaction, target: impl AsRef<Path>) -> Result<Outcome<Written>> {
        let target = target.as_ref();
        let written = match (&self.content, self.input.bytes()) {
            (Content::Project(project), _) => return save_project_in(transaction, project, target),
            (Content::Version3(project, file), _) => {
                check_project_name(target)?;
                replace(transaction, project.source(), target, file)
            }
            // A scene that needs no migration keeps its own spelling.
            (Content::Scene { .. }, Some(file)) if self.from == self.to => {
                replace(transaction, self.input.fingerprint().as_ref(), target, file)
            }
            (Content::Scene { after, .. }, _) => {
                replace(transaction, self.input.fingerprint().as_ref(), target, after.encode().as_bytes())
            }
        };
        Ok(written?.into())
    }
}

/// Writes `file`. If the input was read from `target`, the commit fails when it has changed since.
fn replace(
    transaction: &mut Transaction,
    input: Option<&files::Source>,
    target: &Path,
    file: &[u8],
) -> Result<Written> {
    if let Some(input) = input.filter(|input| input.is_at(target)) {
        transaction.expect(input);
    }
    transaction.write(target, Backup::Always, file)
}

fn is_behind(scene: &Scene) -> bool {
    scene.version().is_none_or(|version| version < SCENE_VERSION)
}

fn scene_diff(name: String, before: &Scene, after: &Scene) -> Option<SceneDiff> {
    let diff = unified_diff(&before.encode(), &after.encode());
    if diff.is_empty() {
        return None;
    }
    Some(SceneDiff { name, from: before.version(), to: after.version(), diff })
}
