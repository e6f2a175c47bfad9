//! Two versions of a scene as one tree.

use awaken_diff::assets::{AssetId, ProjectBundle, Table};
use awaken_diff::core::{Context, Entity, Hierarchy, Scene};
use awaken_diff::{Comparison, DiffOptions, Version, compare, diff};

use crate::level::{Level, at, level};

fn meadow() -> Level {
    let (one, two, three) = (at(1.0), at(2.0), at(3.0));
    level(&[
        "Meadow",
        &format!("Meadow/Rock {one}"),
        &format!("Meadow/Tree {two}"),
        &format!("Tree/Nest {three}"),
        "Tree/Branch",
        "Meadow/Pond",
        "Cave",
    ])
}

fn compared(old: &Version, new: &Version) -> Comparison {
    let (options, context) = (DiffOptions::default(), Context::default());
    let comparison = compare(old, new, &options, &context).unwrap().value;
    assert_eq!(comparison.changes, diff(old, new, &options, &context).unwrap().value);
    comparison
}

fn outline(scene: &Scene) -> Vec<String> {
    let entities: Vec<_> = scene.entities().collect();
    Hierarchy::of(&entities).value.depth_first().map(|(index, _)| entities[index].name().into_owned()).collect()
}

fn tree(old: &Level, new: &Level) -> Vec<String> {
    let scenes = [old.scene(), new.scene()];
    let [before, after] = scenes.each_ref().map(outline);
    let [old, new] = scenes.map(|scene| Version::Json(scene.into()));
    let mut lines = Vec::new();
    for entity in &compared(&old, &new).scenes[0].entities {
        let mut names: Vec<_> = entity.before.map(|row| &*before[row]).into_iter().collect();
        names.extend(entity.after.map(|row| &*after[row]));
        names.dedup();
        let mark = entity.mark.map_or(String::new(), |mark| format!(" {mark:?}"));
        lines.push(format!("{}{}{mark}", "-".repeat(entity.depth), names.join(">")));
    }
    lines
}

#[test]
fn a_removed_subtree_keeps_its_place_without_what_was_moved_out() {
    let new = meadow().reparent("Nest", Some("Cave")).remove("Tree");
    let expected = ["Meadow", "-Rock", "-Tree Removed", "--Branch Removed", "-Pond", "Cave", "-Nest Moved"];
    assert_eq!(tree(&meadow(), &new), expected);
}

#[test]
fn each_entity_has_its_first_mark_however_it_is_renumbered() {
    let new = meadow().insert(0, "Sky").insert(1, "Sky/Sun").reparent("Pond", Some("Sky")).remove("Rock");
    let new = new.set("Nest", "Transform/position/y", "5").set("Nest", "Echo", "{}");
    let new = new.set("Branch", "Echo", "{}").rename("Tree", "Oak");
    let expected = [
        "Sky Added",
        "-Sun Added",
        "-Pond Moved",
        "Meadow",
        "-Rock Removed",
        "-Tree>Oak Changed",
        "--Nest Moved",
        "--Branch Changed",
        "Cave",
    ];
    assert_eq!(tree(&meadow(), &new), expected);
}

#[test]
fn only_the_scenes_that_differ_are_listed_and_a_removal_has_its_old_id() {
    let project = |second: &Level| {
        let mut project = ProjectBundle::with_scene("One", meadow().scene());
        project.set_scene("Two", second.scene()).unwrap();
        Version::Project(project)
    };
    let comparison = compared(&project(&meadow()), &project(&meadow().remove("Pond")));
    let assets: Vec<_> = comparison.scenes.into_iter().map(|scene| scene.asset).collect();
    assert_eq!(assets, [Some(AssetId::new(Table::Scenes, "Two"))]);
    assert_eq!(comparison.changes[0].removed_entity, Some(Entity::from_index(5)));
}
