//! An outline's paths and assets are those of a selector.

use std::collections::BTreeSet;

use awaken_toolkit::SceneOutline;
use awaken_toolkit::assets::edit::Selector;
use awaken_toolkit::assets::{AssetId, Pattern, ProjectBundle, SceneId};
use awaken_toolkit::core::{Context, Entity, Scene, SceneEntity, SceneTree};

use crate::fixture;

/// As the type's documentation says.
fn path(outline: &SceneOutline, row: usize) -> String {
    let mut steps = Vec::new();
    let mut depth = outline.depths[row] + 1;
    for above in (0..=row).rev() {
        if outline.depths[above] < depth && steps.len() < outline.max_steps {
            depth = outline.depths[above];
            steps.push(if outline.steps[above].is_empty() { &outline.names[above] } else { &outline.steps[above] });
        }
    }
    steps.extend(outline.elisions.get(&row));
    steps.push(&outline.label);
    steps.into_iter().rev().cloned().collect::<Vec<_>>().join("/")
}

fn reaches(outline: &SceneOutline, row: usize, asset: &AssetId) -> bool {
    let mut pending = outline.use_lists[outline.uses[row]].clone();
    let mut seen = BTreeSet::new();
    while let Some(next) = pending.pop() {
        if seen.insert(next) {
            pending.extend(&outline.asset_needs[next]);
        }
    }
    seen.iter().any(|&reached| outline.asset_ids[reached] == *asset)
}

#[test]
fn its_columns_give_each_path() {
    // Two chains that are too deep to spell out, with each child listed before its parent.
    let entities = (0..40).map(|index| {
        let mut entity = SceneEntity::new(Entity::from_index(index), ["a/b", "", "c[2]", "d"][index / 2 % 4]);
        entity.set_parent((index < 38).then(|| Entity::from_index(index + 2)));
        entity
    });
    let scene = Scene::new(entities);
    let tree = SceneTree::of(&scene).value;
    let outlines = SceneOutline::all(&ProjectBundle::with_scene("x/y", scene), &Context::default());
    let [outline] = &outlines[..] else { panic!("{outlines:?}") };
    assert_eq!(outline.id, SceneId::Library("x/y".into()));
    assert_eq!((outline.positions.len(), outline.elisions.len()), (40, 16));
    for (row, &position) in outline.positions.iter().enumerate() {
        assert_eq!(path(outline, row), format!(r"x\/y/{}", tree.path(position)));
        assert_eq!(outline.ids[row], Some(Entity::from_index(position)));
    }
}

#[test]
fn an_entity_reaches_the_assets_by_which_a_selector_finds_it() {
    let context = Context::default();
    let project = fixture("demo.awaken").open(&context).unwrap().value;
    let mut outlines = SceneOutline::all(&project, &context);
    outlines.retain(|outline| matches!(outline.id, SceneId::Library(_)));
    let mut assets: BTreeSet<AssetId> = project.assets().collect();
    assets.extend(outlines.iter().flat_map(|outline| outline.asset_ids.clone()));

    let mut pairs = 0;
    for asset in assets.iter().filter(|asset| !asset.table.is_companion()) {
        let mut selector = Selector::new("*");
        selector.uses.push(Pattern::new(asset.to_string()));
        let mut selected = BTreeSet::new();
        for found in project.select_entities(&selector, &context).unwrap_or_default() {
            selected.extend(found.entities.iter().map(|&position| (found.id.clone(), position)));
        }
        let mut reaching = BTreeSet::new();
        for outline in &outlines {
            let rows = (0..outline.names.len()).filter(|&row| reaches(outline, row, asset));
            reaching.extend(rows.map(|row| (outline.id.clone(), outline.positions[row])));
        }
        assert_eq!(reaching, selected, "{asset}");
        pairs += selected.len();
    }
    assert!(pairs > 30, "{pairs}");
}
