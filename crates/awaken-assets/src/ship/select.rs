//! Which scene a game starts with, and which assets ship.

use awaken_core::{Diagnostic, Error, Result, Scene, Severity, did_you_mean};

use super::records::is_for_the_editor;
use super::{ShipOptions, codes};
use crate::graph::{Reach, ReferenceGraph, Referrer};
use crate::round_trip::Places;
use crate::{AssetId, Document, Pattern, Table};

/// The top-level keys of a project that do not ship as they are.
const PROJECT_ONLY: &[&str] = &["scene", "sceneRef", "entry", "package", "dock", "importSources"];

pub(super) fn is_shipped_key(key: &str) -> bool {
    !PROJECT_ONLY.contains(&key) && !Table::from_key(key).is_some_and(Table::is_editor_only)
}

/// The scene that the game starts with.
pub(super) struct Entry {
    /// Its name in the library; none for an open scene that is not there.
    pub(super) name: Option<String>,
    pub(super) scene: Scene,
}

impl Entry {
    pub(super) fn of(project: &Document, options: &ShipOptions) -> Result<Entry> {
        let names: Vec<String> = project.records(Table::Scenes).map(|(name, _)| name.into()).collect();
        let open_name = || project.open_scene_name().filter(|name| !name.is_empty()).map(Into::into);
        let chosen = options.entry.clone().or_else(|| project.entry().map(Into::into)).or_else(open_name);
        let name = match (chosen, project.open_scene(), names.as_slice()) {
            (Some(name), ..) if names.contains(&name) => name,
            (Some(name), ..) => {
                let cause = format!("the game is to start with {name:?}, but no scene is called so");
                return Err(no_entry(&cause, &names, &did_you_mean(&name, &names)));
            }
            (None, Some(scene), _) => return Ok(Entry { name: None, scene }),
            (None, None, [only]) => only.clone(),
            (None, None, _) => return Err(no_entry("no scene is open or set as the entry", &names, "")),
        };
        if matches(&options.exclude, &AssetId::new(Table::Scenes, &name)) {
            return Err(no_entry(&format!("the entry scene {name:?} is excluded"), &names, ""));
        }
        Ok(Entry { scene: project.scene(&name)?, name: Some(name) })
    }

    fn referrer(&self) -> Referrer {
        self.name.as_ref().map_or(Referrer::OpenScene, |name| AssetId::new(Table::Scenes, name).into())
    }
}

fn no_entry(cause: &str, names: &[String], hint: &str) -> Error {
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    let remedy = match quoted.as_slice() {
        [] => "add a scene to the project".to_owned(),
        quoted => format!("choose the entry from {}", quoted.join(", ")),
    };
    Error::new(codes::NO_ENTRY, format!("{cause}; {remedy}{hint}"))
}

fn matches(patterns: &[Pattern], asset: &AssetId) -> bool {
    patterns.iter().any(|pattern| pattern.matches(asset))
}

pub(super) fn never_ships(project: &Document, asset: &AssetId) -> bool {
    asset.table.is_editor_only()
        || (asset.table == Table::Scripts && project.record(asset).is_some_and(is_for_the_editor))
}

/// What an export with these options would ship, and by which ways. `graph` must be that of `project`.
///
/// It also answers for a project that has no entry scene.
pub fn reach<'a>(project: &Document, graph: &'a ReferenceGraph, options: &ShipOptions) -> Reach<'a> {
    reach_without(project, graph, options, Places::of(project))
}

/// [`reach`], without following the references that stand in `ignored`.
pub(super) fn reach_without<'a>(
    project: &Document,
    graph: &'a ReferenceGraph,
    options: &ShipOptions,
    ignored: Places,
) -> Reach<'a> {
    let entry = Entry::of(project, options).ok().map(|entry| entry.referrer());
    let is_spared = |asset: &AssetId| {
        let is_entry = entry.as_ref().and_then(Referrer::asset) == Some(asset);
        options.entry_only && asset.table == Table::Scenes && !is_entry && !matches(&options.keep, asset)
    };
    let rooted = project.assets().filter(|asset| asset.table.always_ships() || matches(&options.keep, asset));
    let settings = graph
        .referrers_outside_tables()
        .filter(|referrer| matches!(referrer, Referrer::Setting(key) if is_shipped_key(key)));
    let roots = entry.iter().cloned().chain(rooted.map(Referrer::from)).chain(settings.cloned());
    let admits =
        |asset: &AssetId| !matches(&options.exclude, asset) && !is_spared(asset) && !never_ships(project, asset);
    Reach::without(graph, roots, admits, ignored)
}

/// The assets of `project` that `reach` does not hold. An entry of `meshMaterials` counts as part of its mesh.
pub fn left_out(project: &Document, reach: &Reach<'_>) -> Vec<AssetId> {
    project.assets().filter(|asset| asset.table != Table::MeshMaterials && !reach.contains(asset)).collect()
}

/// A warning for each pattern that selects nothing.
pub(super) fn unmatched_patterns(project: &Document, options: &ShipOptions) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for pattern in options.keep.iter().chain(&options.exclude) {
        let nothing = project.select(pattern).err().filter(|error| error.kind() == awaken_core::codes::NOT_FOUND);
        warnings.extend(nothing.map(|error| Diagnostic::from(error).with_severity(Severity::Warning)));
    }
    warnings
}
