//! `awaken schema`

use crate::common::Sandbox;

#[test]
fn each_kind_has_a_schema_that_names_what_it_requires() {
    for (kind, required) in [
        ("scene", "entities"),
        ("effect", "awaken id effect"),
        ("prefab", "awaken name scene"),
        ("script", "awaken id source"),
        ("animgraph", "awaken id graph"),
        ("material", "id name hooks params"),
    ] {
        let schema = Sandbox::new().awaken(&["schema", kind]).exits(0).json();
        assert_eq!(schema["required"], serde_json::json!(required.split(' ').collect::<Vec<_>>()));
    }
}

#[test]
fn a_scene_schema_has_the_components_that_the_folder_describes() {
    let sandbox = Sandbox::new();
    let described = r#"{"components":[{"name":"Door","fields":[{"name":"speed","type":"number"}]}]}"#;
    sandbox.write("awaken.components.json", described);
    let schema = sandbox.awaken(&["schema", "scene"]).exits(0).json();
    let speed = "/then/properties/entities/items/properties/components/properties/Door/properties/speed/type";
    assert_eq!(schema.pointer(speed).unwrap(), "number");
}
