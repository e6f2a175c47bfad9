//! What described components and Animators keep.

use awaken_assets::core::Context;
use awaken_assets::edit::PruneOptions;
use awaken_assets::{AssetId, ReferenceGraph, Table};

use super::{texts, with_door};

fn describing(component: &str, fields: &str) -> Context {
    let mut context = Context::default();
    let file = format!(r#"{{"components":[{{"name":"{component}","fields":[{fields}]}}]}}"#);
    context.registry.register_described(file.as_bytes()).unwrap();
    context
}

#[test]
fn a_described_field_keeps_what_it_or_its_default_names() {
    let sound = r#""type":"asset","kind":"sounds","default":"creak""#;
    for (door, field, wanted) in [
        (r#"{"s":"creak"}"#, r#""type":"string""#, "Door.s mentions"),
        (r#"{"s":"creak"}"#, r#""type":"enum","values":["creak"]"#, "Door.s mentions"),
        (r#"{"s":["creak"]}"#, r#""type":"list","of":{"type":"string"}"#, "Door.s.0 mentions"),
        (r#"{"s":{"creak":null}}"#, r#""type":"entityRefMap""#, "Door.s.creak mentions"),
        (r#"{"s":"creak"}"#, r#""type":"json""#, "Door.s mentions"),
        (r#"{"s":"creak"}"#, sound, "Door.s needs"),
        ("{}", sound, "Door.s needs"),
        ("{}", r#""type":"enum","values":["creak"]"#, "Door.s mentions"),
        ("{}", &format!(r#""type":"record","fields":[{{"name":"t",{sound}}}]"#), "Door.s.t needs"),
        (
            r#"{"s":[{}]}"#,
            &format!(r#""type":"list","of":{{"type":"record","fields":[{{"name":"t",{sound}}}]}}"#),
            "Door.s.0.t needs",
        ),
    ] {
        let project = with_door(&format!(r#""Door":{door}"#), r#""sounds":{"creak":{}}"#);
        let graph = ReferenceGraph::of(&project, &describing("Door", &format!(r#"{{"name":"s",{field}}}"#)));
        assert_eq!(texts(graph.references()), [format!(r#"scenes:Main, entity "Door", {wanted} sounds:creak"#)]);
    }
}

#[test]
fn a_built_in_component_keeps_its_checks_beside_an_added_field() {
    let project = with_door(r#""UINode":{"font":"gone","text":"a","click":"b"}"#, r#""sounds":{"a":{},"b":{}}"#);
    let graph = ReferenceGraph::of(&project, &describing("UINode", r#"{"name":"click","type":"string"}"#));
    assert_eq!(texts(graph.references().map(|it| &it.to)), ["fonts:gone", "sounds:b"]);
    assert_eq!(graph.missing().count(), 1);
}

#[test]
fn renaming_what_a_default_names_writes_the_field_out() {
    let mut project = with_door(r#""Door":{}"#, r#""sounds":{"creak":{}}"#);
    let field =
        r#"{"name":"s","type":"record","fields":[{"name":"t","type":"asset","kind":"sounds","default":"creak"}]}"#;
    project.rename(&AssetId::new(Table::Sounds, "creak"), "squeak", &describing("Door", field)).unwrap();
    let door = project.as_json().pointer("/scenes/Main/entities/0/components/Door").unwrap();
    assert_eq!(door.to_json().to_string(), r#"{"s":{"t":"squeak"}}"#);
}

#[test]
fn the_name_of_a_described_field_is_still_a_mention() {
    let project = with_door(r#""Door":{"coin":"jingle","gem":1}"#, r#""sounds":{"jingle":{},"coin":{},"gem":{}}"#);
    let graph = ReferenceGraph::of(&project, &describing("Door", r#"{"name":"coin","type":"asset","kind":"sounds"}"#));
    assert_eq!(texts(graph.references().map(|it| &it.to)), ["sounds:jingle", "sounds:coin", "sounds:gem"]);
}

#[test]
fn a_described_parameter_or_its_default_is_needed_and_renamed() {
    let mut context = Context::default();
    let file = include_bytes!("../../../../../testdata/components/scripts-and-maps.json");
    context.registry.register_described(file).unwrap();
    let entries = r#"{"name":"chase","params":{"growl":"gone","bone":1},"refs":{"box":0}},{"name":"chase"},
        {"name":"flee","params":{"growl":"grr"}}"#;
    let mut project = with_door(
        &format!(r#""Script":{{"scripts":[{entries}]}},"Collider":{{"shapes":[{{}}]}}"#),
        r#""scripts":{"chase":{"source":""},"flee":{"source":""}},"sounds":{"grr":{},"bone":{},"box":{},"name":{}}"#,
    );
    assert_eq!(texts(ReferenceGraph::of(&project, &context).missing().map(|it| &it.to)), ["sounds:gone"]);
    assert_eq!(texts(project.prune(&PruneOptions::default(), &context).unwrap().value), ["sounds:box", "sounds:name"]);

    let renamed = project.rename(&AssetId::new(Table::Sounds, "grr"), "woof", &context).unwrap();
    assert_eq!((renamed.rewritten.len(), renamed.mentions.len()), (1, 1));
    let entry = project.as_json().pointer("/scenes/Main/entities/0/components/Script/scripts/1").unwrap();
    assert_eq!(entry.to_json().to_string(), r#"{"name":"chase","params":{"growl":"woof"}}"#);

    let renamed = project.rename(&AssetId::new(Table::Scripts, "chase"), "hunt", &context).unwrap();
    assert!(renamed.warnings().any(|warning| warning.message.contains("described under its old id \"chase\"")));
}

#[test]
fn an_animator_without_a_graph_keeps_the_clips_of_its_skeleton() {
    let assets = r#""skeletons":{"knight":{},"horse":{}},"animGraphs":{"g":{"states":[{"clip":"walk"}]}},
        "clips":{"walk":{"skeleton":"knight"},"run":{"skeleton":"knight"},"trot":{"skeleton":"horse"}}"#;
    for (graph, pruned) in
        [("", &["skeletons:horse", "clips:trot"][..]), ("g", &["skeletons:horse", "clips:run", "clips:trot"])]
    {
        let mut project = with_door(&format!(r#""Animator":{{"graph":"{graph}","skeleton":"knight"}}"#), assets);
        assert_eq!(texts(project.prune(&PruneOptions::default(), &Context::default()).unwrap().value), pruned);
    }
}
