//! Which scene a game starts with, and which assets ship.

use awaken_core::{Diagnostic, Error, Result, Scene, Severity, typo_hint};

use super::codes;
use super::options::ShipOptions;
use crate::graph::{Reach, ReferenceGraph, Referrer};
use crate::hint::with_hint;
use crate::info::ScriptInfo;
use crate::round_trip::RoundTripData;
use crate::{AssetId, Document, Pattern, Setting, Table};

/// Whether what is under a top-level key of a project can ship. An unknown key does.
pub(super) fn is_shipped_key(key: &str) -> bool {
    match Setting::from_key(key) {
        Some(setting) => setting.ships(),
        None => !Table::from_key(key).is_some_and(Table::is_editor_only),
    }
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
                return Err(no_entry(&cause, &names, typo_hint(&name, &names).as_deref()));
            }
            (None, Some(scene), _) => return Ok(Entry { name: None, scene }),
            (None, None, [only]) => only.clone(),
            (None, None, _) => return Err(no_entry("no scene is open or set as the entry", &names, None)),
        };
        if matches(&options.exclude, &AssetId::new(Table::Scenes, &name)) {
            return Err(no_entry(&format!("the entry scene {name:?} is excluded"), &names, None));
        }
        Ok(Entry { scene: project.scene(&name)?, name: Some(name) })
    }

    fn referrer(&self) -> Referrer {
        self.name.as_ref().map_or(Referrer::OpenScene, |name| AssetId::new(Table::Scenes, name).into())
    }
}

fn no_entry(cause: &str, names: &[String], hint: Option<&str>) -> Error {
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    let remedy = match quoted.as_slice() {
        [] => "add a scene to the project".to_owned(),
        quoted => format!("choose the entry from {}", quoted.join(", ")),
    };
    Error::new(codes::NO_ENTRY, cause).with_remedy(with_hint(&remedy, hint))
}

pub(super) fn matches(patterns: &[Pattern], asset: &AssetId) -> bool {
    patterns.iter().any(|pattern| pattern.matches(asset))
}

pub(super) fn never_ships(project: &Document, asset: &AssetId) -> bool {
    if asset.table == Table::Scripts {
        return project.record(asset).is_some_and(|script| ScriptInfo::new(script).is_editor_only());
    }
    asset.table.is_editor_only()
}

/// What an export with these options would ship, and by which paths. `graph` must be that of `project`.
///
/// It also answers for a project that has no entry scene.
pub fn reach<'a>(project: &Document, graph: &'a ReferenceGraph, options: &ShipOptions) -> Reach<'a> {
    let entry = Entry::of(project, options).ok();
    Selection::new(project, entry.as_ref(), options).reach(graph, RoundTripData::of(project))
}

/// The rules by which assets ship.
pub(super) struct Selection<'a> {
    project: &'a Document,
    entry: Option<Referrer>,
    options: &'a ShipOptions,
}

impl<'a> Selection<'a> {
    pub(super) fn new(project: &'a Document, entry: Option<&Entry>, options: &'a ShipOptions) -> Selection<'a> {
        Selection { project, entry: entry.map(Entry::referrer), options }
    }

    /// The references that stand in `ignored` are not followed.
    pub(super) fn reach<'g>(&self, graph: &'g ReferenceGraph, ignored: RoundTripData) -> Reach<'g> {
        let assets = self.project.assets().filter(|asset| asset.table.always_ships() || self.is_kept(asset));
        let settings = graph
            .referrers_outside_tables()
            .filter(|referrer| matches!(referrer, Referrer::Setting(key) if is_shipped_key(key)));
        let roots = self.entry.iter().cloned().chain(assets.map(Referrer::from)).chain(settings.cloned());
        Reach::search(graph, roots, |asset| self.admits(asset), ignored)
    }

    fn is_kept(&self, asset: &AssetId) -> bool {
        matches(&self.options.keep, asset)
    }

    fn admits(&self, asset: &AssetId) -> bool {
        if matches(&self.options.exclude, asset) || never_ships(self.project, asset) {
            return false;
        }
        if self.options.entry_only && asset.table == Table::Scenes {
            return self.entry.as_ref().and_then(Referrer::asset) == Some(asset) || self.is_kept(asset);
        }
        true
    }
}

/// The assets of `project` that `reach` does not hold. An entry of `meshMaterials` counts as part of its mesh.
pub fn left_out(project: &Document, reach: &Reach<'_>) -> Vec<AssetId> {
    project.assets().filter(|asset| !asset.table.is_companion() && !reach.contains(asset)).collect()
}

/// A warning for each pattern that selects nothing.
pub(super) fn unmatched_patterns(project: &Document, options: &ShipOptions) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for pattern in options.keep.iter().chain(&options.exclude) {
        if let Err(error) = project.select(pattern)
            && error.kind() == awaken_core::codes::NOT_FOUND
        {
            warnings.push(Diagnostic::from(error).with_severity(Severity::Warning));
        }
    }
    warnings
}
