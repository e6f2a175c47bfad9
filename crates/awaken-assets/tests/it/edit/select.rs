//! Selecting entities.

use awaken_assets::core::{Context, Entity, Scene, SceneEntity};
use awaken_assets::edit::Selector;
use awaken_assets::{ProjectBundle, Result};
use proptest::prelude::*;

use crate::common::{demo, project};

fn select(project: &ProjectBundle, selector: &Selector) -> Result<Vec<String>> {
    let selection = project.select_entities(selector, &Context::default())?;
    Ok(selection.iter().flat_map(|selected| selected.names()).map(|name| name.path).collect())
}

fn paths(project: &ProjectBundle, path: &str) -> Vec<String> {
    select(project, &Selector::new(path)).unwrap()
}

fn complaint(project: &ProjectBundle, selector: &Selector) -> String {
    select(project, selector).unwrap_err().to_string()
}

fn scene<'a>(entities: impl IntoIterator<Item = (&'a str, Option<usize>)>) -> Scene {
    Scene::new(entities.into_iter().enumerate().map(|(index, (name, parent))| {
        SceneEntity::new(Entity::from_id(0), name).renumbered(Entity::from_index(index), parent.map(Entity::from_index))
    }))
}

#[test]
fn several_paths_select_each_entity_once_and_must_all_match() {
    let project =
        ProjectBundle::with_scene("L", scene([("Rock", None), ("Rock", None), ("Rock", None), ("Moss", Some(0))]));
    let mut selector = Selector::new("L/Rock[2]");
    selector.more_paths = ["Rock[1]", "M*", "L/Rock[1]/Moss"].map(String::from).to_vec();
    assert_eq!(select(&project, &selector).unwrap(), ["L/Rock[1]", "L/Rock[2]", "L/Rock[1]/Moss"]);
    selector.more_paths.push("Fern".into());
    assert!(complaint(&project, &selector).contains("\"Fern\""));
}

#[test]
fn names_match_anywhere_and_paths_from_the_top() {
    let entities = [("Meadow", None), ("Rock", Some(0)), ("Rock", Some(0)), ("Moss", Some(2)), ("Rock", None)];
    let project = ProjectBundle::with_scene("L", scene(entities));
    for (path, expected) in [
        ("Rock", &["L/Meadow/Rock[1]", "L/Meadow/Rock[2]", "L/Rock"][..]),
        ("Rock[2]", &["L/Meadow/Rock[2]"]),
        ("/Rock", &["L/Rock"]),
        ("L/Rock", &["L/Rock"]),
        ("L/*", &["L/Meadow", "L/Rock"]),
        ("M*s", &["L/Meadow/Rock[2]/Moss"]),
        ("Meadow/*", &["L/Meadow/Rock[1]", "L/Meadow/Rock[2]"]),
        ("Meadow/**", &["L/Meadow/Rock[1]", "L/Meadow/Rock[2]", "L/Meadow/Rock[2]/Moss"]),
        ("**/**/Rock/Moss", &["L/Meadow/Rock[2]/Moss"]),
    ] {
        assert_eq!(paths(&project, path), expected, "{path}");
    }
    assert!(complaint(&project, &Selector::new("Rock/Moss")).ends_with(r#"did you mean "L/Meadow/Rock[2]/Moss"?"#));
    assert!(complaint(&project, &Selector::new("Medow")).ends_with(r#"did you mean "L/Meadow"?"#));
}

#[test]
fn a_name_may_be_typed_unescaped_or_in_another_normal_form() {
    let project = ProjectBundle::with_scene("L", scene([("in/out", None), ("Cafe\u{301}", None), ("Bone[1]", None)]));
    assert_eq!(paths(&project, "in/out"), [r"L/in\/out"]);
    assert_eq!(paths(&project, "Caf\u{e9}"), ["L/Cafe\u{301}"]);
    assert_eq!(paths(&project, "Bone[1]"), [r"L/Bone\[1]"]);
}

#[test]
fn prefabs_and_the_open_scene_are_searched_only_when_named() {
    let one = r#"{"version":4,"entities":[{"id":0,"name":"A"}]}"#;
    let open = r#"{"version":4,"entities":[{"id":5,"name":"A"}]}"#;
    let project = project(&format!(r#"{{"scene":{open},"scenes":{{"L":{one}}},"prefabs":{{"P":{one}}}}}"#));
    assert_eq!(paths(&project, "A"), ["L/A"]);
    assert_eq!(paths(&project, "prefabs:P/A"), ["prefabs:P/A"]);
    assert_eq!(paths(&project, "(open scene)/A"), ["(open scene)/A"]);
    let mut selector = Selector::new("A");
    selector.scene = Some("(open scene)".into());
    selector.prefab = Some("P".into());
    assert_eq!(select(&project, &selector).unwrap(), ["(open scene)/A", "prefabs:P/A"]);
}

#[test]
fn components_and_assets_narrow_it() {
    let demo = demo();
    let narrowed = |component: &[&str], uses: &[&str]| {
        let mut selector = Selector::new("**");
        selector.scene = Some("Level 1".into());
        selector.components = component.iter().map(|&name| name.into()).collect();
        selector.uses = uses.iter().map(|&name| name.into()).collect();
        selector
    };
    assert_eq!(select(&demo, &narrowed(&["Light", "Joint"], &[])).unwrap(), ["Level 1/Guide/Lantern"]);
    assert_eq!(select(&demo, &narrowed(&["Checkpoint"], &[])).unwrap(), ["Level 1/Flag"]);
    assert_eq!(select(&demo, &narrowed(&[], &["textures:checker"])).unwrap(), ["Level 1/Island"]);
    assert!(complaint(&demo, &narrowed(&["Chekpoint"], &[])).contains(r#"did you mean "Checkpoint""#));
    assert!(complaint(&demo, &narrowed(&[], &["meshes:con"])).contains(r#"did you mean "coin""#));
}

#[test]
fn a_meshs_default_material_is_used_only_where_no_other_is_named() {
    let project = project(
        r#"{"materials":{"a":{},"b":{}},"meshMaterials":{"cube":"a"},"scenes":{"L":{"version":4,"entities":[
        {"id":0,"name":"Plain","components":{"MeshRenderer":{"mesh":"cube"}}},
        {"id":1,"name":"Painted","components":{"MeshRenderer":{"mesh":"cube","material":"b"}}},{"id":2}]}}}"#,
    );
    for (asset, expected) in [("a", &["L/Plain"][..]), ("b", &["L/Painted"]), ("cube", &["L/Plain", "L/Painted"])] {
        let mut selector = Selector::new("**");
        selector.uses = vec![asset.into()];
        assert_eq!(select(&project, &selector).unwrap(), expected);
    }
}

#[test]
fn a_chain_of_any_depth_is_searched() {
    let project = ProjectBundle::with_scene("L", scene((0..100_000_usize).map(|index| ("A", index.checked_sub(1)))));
    let selection = project.select_entities(&Selector::new("**/A/**/A/**"), &Context::default()).unwrap();
    assert_eq!(selection[0].entities.len(), 99_998);
}

const AWKWARD: [&str; 14] = [
    "A",
    "A[1]",
    "",
    "(unnamed)",
    "…",
    "*",
    "**",
    "A/A",
    "\\",
    " A",
    "\u{e9}",
    "e\u{301}",
    "prefabs:A",
    "(open scene)",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    /// Most entities hang from the one before and are called `A`, so that long paths look alike.
    #[test]
    fn a_printed_path_selects_its_entity_alone(
        scene_name in 0..AWKWARD.len(),
        entities in prop::collection::vec((0..4 * AWKWARD.len(), 0..24_usize), 1..40),
    ) {
        let scene = scene(entities.iter().enumerate().map(|(index, &(name, up))| {
            (*AWKWARD.get(name).unwrap_or(&"A"), index.checked_sub(1 + up.saturating_sub(20)))
        }));
        let mut project = ProjectBundle::with_scene(AWKWARD[scene_name], scene.clone());
        project.set_scene("A/A", scene.clone()).unwrap();
        project.set_prefab("A", scene).unwrap();
        let all = [paths(&project, "**"), paths(&project, "prefabs:A/**")].concat();
        prop_assert!(all.len() >= 2 * entities.len());
        for path in all {
            prop_assert_eq!(paths(&project, &path), [path]);
        }
    }
}
