//! Which strings are references, and where they lead.

mod components;
mod imports;
mod names;

use awaken_assets::core::{Context, define_component};
use awaken_assets::graph::{ReferenceKind, Referrer};
use awaken_assets::{AssetId, ProjectBundle, ReferenceGraph, Table};

use crate::common::{demo, project};

/// A project whose scene "Main" has one entity, "Door", with these components, and then the members in `rest`.
pub(crate) fn with_door(components: &str, rest: &str) -> ProjectBundle {
    let scene = format!(r#"{{"version":4,"entities":[{{"id":0,"name":"Door","components":{{{components}}}}}]}}"#);
    project(&format!(r#"{{"scenes":{{"Main":{scene}}}{}{rest}}}"#, if rest.is_empty() { "" } else { "," }))
}

pub(crate) fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

pub(crate) fn graph(project: &ProjectBundle) -> ReferenceGraph {
    ReferenceGraph::of(project, &Context::default())
}

#[test]
fn a_chain_names_scene_entity_field_and_line() {
    let graph = graph(&demo());
    let reach = graph.reach([AssetId::new(Table::Scenes, "Level 1")]);
    let chain = |table, id| reach.chain(&AssetId::new(table, id)).map(texts);
    assert_eq!(
        chain(Table::Sounds, "step2").unwrap(),
        [
            r#"scenes:Level 1, entity "Player", Script.scripts.0.name needs scripts:controller"#,
            "scripts:controller, line 10 may build the name of sounds:step2"
        ]
    );
    assert_eq!(chain(Table::Sounds, "jump").unwrap()[1], "scripts:controller, line 9 mentions sounds:jump");
    assert_eq!(
        chain(Table::Textures, "checker").unwrap()[1..],
        [
            "meshes:island needs meshMaterials:island",
            "meshMaterials:island needs materials:turf",
            "materials:turf, albedo needs textures:checker"
        ]
    );
    assert_eq!(chain(Table::Scenes, "Level 1"), Some(vec![]));
    assert_eq!(chain(Table::Meshes, "spire"), None);
    assert_eq!(graph.missing().count(), 0);
}

#[test]
fn a_material_may_be_a_shader_and_a_script_may_go_by_its_name() {
    let project = with_door(
        r#""MeshRenderer":{"material":"wave"},"Script":{"scripts":[{"name":"Opener"},{"name":"b"}]}"#,
        r#""shaders":{"wave":{"hooks":{}}},
           "scripts":{"a":{"name":"Opener","source":""},"c":{"name":"b","source":""},"b":{"source":""}}"#,
    );
    assert_eq!(texts(graph(&project).references().map(|it| &it.to)), ["shaders:wave", "scripts:a", "scripts:b"]);
}

#[test]
fn an_import_keeps_its_script_without_uses() {
    let project = project(
        r#"{"scripts":{"main":{"source":"import { x } from './a.ts'; import('Bee'); say('Sea'); import('./a.i.ts')"},
            "a.i":{"source":""},
            "a":{"source":""},"b":{"name":"Bee","source":""},"c":{"name":"Sea","source":""}}}"#,
    );
    assert_eq!(texts(graph(&project).references().map(|it| &it.to)), ["scripts:a", "scripts:b", "scripts:a.i"]);
}

#[test]
fn built_in_and_empty_ids_are_never_missing() {
    let project = with_door(
        r#""MeshRenderer":{"mesh":"cube","material":"","skin":null},"Animator":{"graph":"builtin:walk"},
           "AudioSource":{"sound":"cube"},"UINode":{"font":"builtin:sans"}"#,
        r#""meshMaterials":{"cube":"grid"},"materials":{"grid":{}}"#,
    );
    let graph = graph(&project);
    assert_eq!(texts(graph.missing().map(|it| &it.to)), ["sounds:cube", "fonts:builtin:sans"]);
    assert!(graph.reach([AssetId::new(Table::Scenes, "Main")]).contains(&AssetId::new(Table::Materials, "grid")));
}

#[test]
fn values_and_keys_of_unknown_data_are_mentions() {
    let project = with_door(
        r#""Chest":{"loot":[{"a":1},"b"]},"Light":{"cookie":"c"},"UINode":{"text":"z"},
           "Script":{"scripts":[{"params":{"d":1,"list":["\u0065"]}}]}"#,
        r#""uiClips":{"a":{},"b":{},"c":{},"d":{},"e":{},"f":{},"g":{"name":"z"},"z":{},"Door":{}},
           "quests":{"first":"f"},"importSources":{"z":"z"},"dock":["z"],"appSettings":{"title":"z"},
           "sounds":[{"id":"z","name":"z"}]"#,
    );
    let graph = graph(&project);
    assert!(graph.references().all(|it| it.kind == ReferenceKind::Mention));
    assert_eq!(texts(graph.references().map(|it| &it.to.id)), ["a", "b", "c", "d", "e", "f"]);
    let of_quests: Vec<_> = graph.references_from(&Referrer::Setting("quests".into())).collect();
    assert_eq!(of_quests[0].pointer, "/quests/first");
}

#[test]
fn records_that_we_do_not_recognise_still_keep_what_they_name() {
    let project = project(
        r#"{"scripts":{"s":{"code":"play('a')"}},"prefabs":{"p":{"nodes":["b"]}},"materials":[{"map":"c"}],
            "uiClips":{"a":{},"b":{},"c":{}}}"#,
    );
    assert_eq!(texts(graph(&project).references().map(|it| &it.to.id)), ["b", "a", "c"]);
}

#[test]
fn a_registered_component_declares_its_references() {
    define_component! {
        struct Lock {
            creak: String => asset("sounds"),
        }
    }
    let project = with_door(r#""Lock":{"creak":"hinge"}"#, "");
    assert_eq!(graph(&project).missing().count(), 0);
    let mut context = Context::default();
    context.registry.register::<Lock>();
    let missing = texts(ReferenceGraph::of(&project, &context).missing());
    assert_eq!(missing, [r#"scenes:Main, entity "Door", Lock.creak needs sounds:hinge"#]);
}

#[test]
fn a_long_ring_of_scripts_is_walked_to_its_end() {
    let script = |n: usize| format!(r#""s{n}":{{"source":"","uses":["s{}"]}}"#, (n + 1) % 5000);
    let project = project(&format!(r#"{{"scripts":{{{}}}}}"#, (0..5000).map(script).collect::<Vec<_>>().join(",")));
    let graph = graph(&project);
    let chain = graph.reach([AssetId::new(Table::Scripts, "s0")]).chain(&AssetId::new(Table::Scripts, "s4999"));
    assert_eq!(chain.unwrap().len(), 4999);
}
