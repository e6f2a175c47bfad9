//! Copies that one side of a merge placed, while the other imported their model again.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::ids::{Ids, marking_asset};
use super::model::Version;
use super::snapshot::Snapshot;
use crate::assets::sources::ImportSource;
use crate::assets::{AssetId, ProjectBundle, SceneId, Setting};
use crate::codes;
use crate::core::{Context, Diagnostic, Scene};
use crate::three_way::{Side, Three};

/// A warning for each scene that gets such copies, if the new export has other parts. They have those of the old one,
/// and from now on count as tuned.
pub(crate) fn outdated_copies(projects: Three<&ProjectBundle>, context: &Context) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if projects.ours.setting(Setting::ImportSources.key()) == projects.theirs.setting(Setting::ImportSources.key()) {
        return warnings;
    }
    let sources = projects.map(|project| project.import_sources().unwrap_or_default());
    for placer in Side::BOTH {
        let mut outdated: HashMap<AssetId, &ImportSource> = HashMap::default();
        for (key, base) in &sources.base {
            if let Some(own) = sources.side(placer).get(key)
                && let Some(other) = sources.side(placer.other()).get(key).filter(|other| *other != own)
                && let [Some(before), Some(placed), Some(after)] = [base, own, other].map(|it| parts(it, context))
                && before == placed
                && before != after
            {
                outdated.extend(base.linked().map(|(asset, _)| (asset, base)));
            }
        }
        if outdated.is_empty() {
            continue;
        }
        for id in projects.side(placer).scene_ids() {
            let [before, after] = [projects.base, projects.side(placer)].map(|it| counts(it, &id, &outdated));
            let gained = after.iter().filter(|&(path, count)| before.get(*path).is_none_or(|old| old < count));
            for path in BTreeSet::from_iter(gained.map(|(path, _)| path)) {
                let cause = format!(
                    "one side placed {path} in {id} while the other imported it again, so those copies have its old parts"
                );
                warnings.push(
                    Diagnostic::warning(codes::NOT_FOLLOWED, cause).with_remedy("delete them, and place it again"),
                );
            }
        }
    }
    warnings
}

/// The parts of a source's last import, with the ids that its assets have in the project.
fn parts(source: &ImportSource, context: &Context) -> Option<Scene> {
    let mut version = Version::of(Snapshot::load(source, context).ok()??);
    version.ids = Ids::of(source);
    Some(version.in_project(&context.registry))
}

/// For the path of each source, how many entities of a scene draw its meshes.
fn counts<'a>(
    project: &ProjectBundle,
    scene: &SceneId,
    sources: &HashMap<AssetId, &'a ImportSource>,
) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::default();
    let scene = project.scene_by_id(scene).unwrap_or_default();
    for source in scene.entities().filter_map(|entity| sources.get(&marking_asset(&entity)?)) {
        *counts.entry(source.path.as_str()).or_default() += 1;
    }
    counts
}
