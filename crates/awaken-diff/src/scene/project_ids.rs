//! What all the scenes and prefabs of a merge show about a field, for where one scene shows too little.

use foldhash::{HashMap, HashSet};

use super::id_fields::{IdFields, Verdict};
use super::matching::match_versions;
use super::tree::Tree;
use crate::assets::{ProjectBundle, Table};
use crate::core::{JsonRef, Registry, Scene, migrate_scene};
use crate::three_way::Three;

/// For each field of unknown meaning that the evidence decides, whether it holds ids.
pub(crate) fn id_fields_of_project(projects: Three<&ProjectBundle>, registry: &Registry) -> HashMap<u64, bool> {
    let mut all = IdFields::default();
    for table in Table::ALL.iter().copied().filter(|table| table.holds_scenes()) {
        let records = projects.map(|project| project.records(table).collect::<HashMap<_, _>>());
        let names: HashSet<_> = records.as_ref().all().into_iter().flat_map(HashMap::keys).collect();
        for name in names {
            let tree = |records: &HashMap<_, JsonRef<'_>>| {
                let scene = Scene::from_json(records.get(name)?.to_json()).ok()?;
                Some(Tree::of(&migrate_scene(&scene).value, registry)?.value)
            };
            let base = tree(&records.base);
            for side in [&records.ours, &records.theirs] {
                if side.get(name) == records.base.get(name) {
                    continue;
                }
                match (&base, tree(side)) {
                    (Some(base), Some(side)) => all.add(match_versions(base, [&side]).1),
                    (None, Some(side)) => all.add(IdFields::of(&side, &[])),
                    (_, None) => {}
                }
            }
            if let Some(base) = base {
                all.add(IdFields::of(&base, &[]));
            }
        }
    }
    let verdicts = all.iter().map(|(field, _)| (field, all.verdict(field)));
    verdicts.filter(|&(_, it)| it != Verdict::Unknown).map(|(field, it)| (field, it == Verdict::Reference)).collect()
}
