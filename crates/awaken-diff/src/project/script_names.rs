//! References that reach a script by something other than its id: its display name, or a path that only ends in the id.
//!
//! Invariant: such a reference leads to the same script after a merge as on the side that wrote it. Where the other
//! side has given its text another meaning, it is replaced by the script's id before the merge.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::new_references::NewReferences;
use crate::assets::graph::{Index, ReferenceGraph, ReferenceKind, imported_script};
use crate::assets::{AssetId, ProjectBundle, Table, info};
use crate::core::{Context, Result};
use crate::three_way::{Side, Three};

/// The three versions, with ids in the references that the merge would otherwise lead astray.
pub(super) fn keep_script_targets(projects: Three<ProjectBundle>, context: &Context) -> Result<Three<ProjectBundle>> {
    if ids_and_names(&projects.ours) == ids_and_names(&projects.theirs) {
        return Ok(projects);
    }
    let versions = projects.as_ref();
    let indexes = versions.map(|project| Index::of(project));
    let names = contested_names(versions, &indexes, context);
    let mut result = projects.clone();
    for side in Side::BOTH {
        redirect_new_imports(result.side_mut(side), side, versions.base, &indexes, context)?;
    }
    if names.is_empty() {
        return Ok(result);
    }
    // In every version, so that the new spelling is nobody's change.
    Ok(Three {
        base: with_ids(&result.base, &names, context)?,
        ours: with_ids(&result.ours, &names, context)?,
        theirs: with_ids(&result.theirs, &names, context)?,
    })
}

fn ids_and_names(project: &ProjectBundle) -> Vec<(String, Option<String>)> {
    project.records(Table::Scripts).map(|(id, script)| (id.into(), info::name(script).map(String::from))).collect()
}

/// Whether the other side took from `script` a text that leads to it on `side`. `meanings` has that text's targets.
fn is_taken_from(script: &AssetId, side: Side, meanings: &Three<Option<AssetId>>, indexes: &Three<Index<'_>>) -> bool {
    match meanings.side(side.other()) {
        Some(other) => other != script,
        None => {
            meanings.base.as_ref() == Some(script) && indexes.side(side.other()).get(script.table, &script.id).is_some()
        }
    }
}

/// The display names that the two sides need for different things.
fn contested_names(projects: Three<&ProjectBundle>, indexes: &Three<Index<'_>>, context: &Context) -> BTreeSet<String> {
    let new_references = NewReferences::new(projects, context);
    let mut names = BTreeSet::new();
    for side in Side::BOTH {
        names.extend(ids_and_names(projects.side(side)).into_iter().filter_map(|(_, name)| name));
    }
    names.retain(|name| {
        let meanings = indexes.as_ref().map(|index| index.resolve(Table::Scripts, name));
        // Of several scripts with one name the first counts, and a merge may put another first.
        let is_shared = Side::BOTH.iter().any(|&side| indexes.side(side).aliased(Table::Scripts, name).len() > 1);
        for side in Side::BOTH {
            let Some(script) = meanings.side(side) else { continue };
            if !is_taken_from(script, side, &meanings, indexes) {
                return false;
            }
            // A side that did nothing with the name just follows the other.
            let is_untouched = meanings.base.as_ref() == Some(script)
                && projects.side(side).record(script) == projects.base.record(script)
                && new_references.first_to(script, side).is_none();
            if is_untouched && !is_shared {
                return false;
            }
        }
        true
    });
    names
}

/// The project with the script's id in each declared reference that holds one of `names`.
fn with_ids(project: &ProjectBundle, names: &BTreeSet<String>, context: &Context) -> Result<ProjectBundle> {
    let index = Index::of(project);
    let mut name_of_script = BTreeMap::new();
    for name in names {
        if let Some(script) = index.resolve(Table::Scripts, name).filter(|script| script.id != *name) {
            name_of_script.insert(script, name);
        }
    }
    if name_of_script.is_empty() {
        return Ok(project.clone());
    }
    let mut document = project.as_json().clone();
    for reference in ReferenceGraph::of(project, context).certain() {
        if reference.kind == ReferenceKind::Declared
            && let Some(&name) = name_of_script.get(&reference.to)
            && let Some(value) = document.pointer_mut(&reference.pointer)
            && value.as_str().is_some_and(|text| text == *name)
        {
            *value = reference.to.id.as_str().into();
        }
    }
    Ok(ProjectBundle::from_json(document, context)?.value)
}

/// Rewrites each import that `side` added, and that would not load its script among those of the other side.
fn redirect_new_imports(
    project: &mut ProjectBundle,
    side: Side,
    base: &ProjectBundle,
    indexes: &Three<Index<'_>>,
    context: &Context,
) -> Result<()> {
    let [graph, base_graph] = [&*project, base].map(|it| ReferenceGraph::of(&only_scripts(it), context));
    let old: HashSet<_> = base_graph.certain().map(|it| (&it.from, it.import_path(), &it.to)).collect();
    let mut changes = Vec::new();
    for import in graph.certain().filter(|it| !it.is_missing) {
        let (Some(importer), Some(path)) = (import.from.asset(), import.import_path()) else { continue };
        if old.contains(&(&import.from, Some(path), &import.to)) {
            continue;
        }
        let meanings = indexes.as_ref().map(|index| imported_script(index, &importer.id, path));
        let other_side_follows = meanings.base.is_some()
            && meanings.base != *meanings.side(side)
            && meanings.base == *meanings.side(side.other());
        if is_taken_from(&import.to, side, &meanings, indexes) && !other_side_follows {
            changes.push((import, import.to.id.as_str()));
        }
    }
    project.redirect_imports(&changes)
}

/// All that imports depend on, so that they are found without reading the scenes.
pub(crate) fn only_scripts(project: &ProjectBundle) -> ProjectBundle {
    let mut scripts = ProjectBundle::new();
    if let Some(table) = project.setting(Table::Scripts.key()) {
        scripts.set_setting(Table::Scripts.key(), table.to_json());
    }
    scripts
}
