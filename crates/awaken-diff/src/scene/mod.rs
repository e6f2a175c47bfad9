//! Diff and merge of scenes, by what the ids mean and not by their numbers.

mod diff;
mod facts;
mod id_fields;
mod matching;
mod merge;
mod nodes;
mod tree;

pub(crate) use diff::compare_scenes;
pub(crate) use merge::merge_scene;

use crate::change::{Change, DiffOptions};
use crate::conflict::{MergeOptions, Merged, Referee, Three};
use crate::core::{Context, Diagnostic, Json, Outcome, Result, Scene, migrate_scene};
use crate::location::Location;
use crate::value::ValueDiff;

/// What was done to `old` to make it `new`. Both are compared as they are after migration.
pub fn diff_scenes(old: &Scene, new: &Scene, options: &DiffOptions, context: &Context) -> Outcome<Vec<Change>> {
    let mut diff = ValueDiff::new(options);
    compare_scenes(&Location::default(), [old, new], context, &mut diff);
    diff.finish()
}

/// Merges what `ours` and `theirs` each did to `base`. It fails only if `options` names a conflict that is not there.
pub fn merge_scenes(
    base: &Scene,
    ours: &Scene,
    theirs: &Scene,
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<Merged<Scene>>> {
    let mut referee = Referee::new(options);
    let merged = merge_scene(&Location::default(), Three { base, ours, theirs }, context, &mut referee);
    referee.finish(merged)
}

/// The scene without its entities, and each entity's plain path and body, in which a reference is a path too.
pub(crate) fn entity_bodies(scene: &Scene, context: &Context) -> Option<(Json, Vec<(String, Json)>)> {
    let scene = migrate_scene(scene).value;
    let tree = tree::Tree::of(&scene, &context.registry)?.value;
    let id_fields = id_fields::IdFields::default();
    let numbered = nodes::Numbered::base(&tree, &id_fields);
    let body = |&entity: &usize| {
        let mut body = numbered.body(entity).unwrap_or_default();
        nodes::resolve_markers(&mut body, |target| tree.path(target).into());
        (tree.plain_path(entity), body)
    };
    let mut frame = Json::from(scene);
    frame.remove("entities");
    Some((frame, tree.top_down.iter().map(body).collect()))
}

/// Adds the warnings about one version of the scene at `location`, unless another version gave them already.
fn report_once<T>(outcome: Outcome<T>, location: &Location, warnings: &mut Vec<Diagnostic>) -> T {
    let Outcome { value, mut diagnostics } = outcome.at(&location.pointer);
    let known: foldhash::HashSet<_> = warnings.iter().map(|known| (&known.pointer, &known.message)).collect();
    diagnostics.retain(|found| !known.contains(&(&found.pointer, &found.message)));
    warnings.extend(diagnostics);
    value
}

fn migrated(scene: &Scene, location: &Location, warnings: &mut Vec<Diagnostic>) -> Scene {
    report_once(migrate_scene(scene), location, warnings)
}
