//! What a prefab needs from the project that it is imported into.

use std::collections::BTreeSet;

use awaken_assets::Table;
use awaken_assets::core::json::Place;
use awaken_assets::core::reflect::Found;
use awaken_assets::core::{Registry, Scene, migrate_scene};
use awaken_assets::graph::is_built_in;

/// The ids that a prefab names, of the four kinds that have a content file. Each list is sorted, without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrefabDependencies {
    /// What its entities run, each by its id or its display name.
    pub scripts: Vec<String>,
    /// What its renderers draw with: plain or hook materials, which share their ids.
    pub materials: Vec<String>,
    /// What its animators play.
    pub anim_graphs: Vec<String>,
    /// What its emitters play.
    pub particle_effects: Vec<String>,
}

/// What the components of `scene`, which may be of any version, refer to. Built-in ids are never listed.
///
/// For everything that an asset needs, meshes and sounds too, see [`ReferenceGraph`](awaken_assets::graph::ReferenceGraph).
pub fn prefab_dependencies(scene: &Scene, registry: &Registry) -> PrefabDependencies {
    let mut named = BTreeSet::new();
    for entity in migrate_scene(scene).value.entities() {
        entity.walk(registry, &Place::ROOT, &mut |found, _| {
            if let Found::Asset { table, id } = found {
                named.insert((id.to_owned(), table.to_owned()));
            }
        });
    }
    let ids_in = |tables: &[Table]| {
        let wanted = |id: &str, key: &str| tables.iter().any(|&table| table.key() == key && !is_built_in(table, id));
        let mut ids: Vec<String> = named.iter().filter(|(id, key)| wanted(id, key)).map(|(id, _)| id.clone()).collect();
        ids.dedup();
        ids
    };
    PrefabDependencies {
        scripts: ids_in(&[Table::Scripts]),
        materials: ids_in(&[Table::Materials, Table::Shaders]),
        anim_graphs: ids_in(&[Table::AnimGraphs]),
        particle_effects: ids_in(&[Table::ParticleEffects]),
    }
}
