//! An exported file that is edited and read again.

use awaken_interop::assets::core::components::{Camera, Light, MeshRenderer};
use awaken_interop::assets::records::Material;
use awaken_interop::assets::{ClipData, TexturePng};

use super::export::project_of;
use super::*;

fn remove(value: &mut Value, key: &str) {
    value.as_object_mut().unwrap().remove(key).unwrap();
}

fn component_names(project: &ProjectBundle, name: &str) -> Vec<String> {
    entity(project, name).components().map(|(name, _)| name.into_owned()).collect()
}

#[test]
fn without_an_edit_what_gltf_cannot_hold_comes_back() {
    let file = std::fs::read(testdata("gltf/lamp-older-export.glb")).unwrap();
    let older = gltf::to_project(&file, "model", &MemoryFiles::default(), &Context::default()).unwrap();
    for back in [older.value, there_and_back(&stored("lamp.awaken")).value.1] {
        assert!(component::<Light>(&back, "Lamp").cast_shadows);
        assert_eq!(component::<Camera>(&back, "Eye").follow, entity(&back, "Lamp").id());
        let renderer = entity(&back, "Box").component("MeshRenderer").unwrap().to_text().to_string();
        assert_eq!(serde_json::from_str::<Value>(&renderer).unwrap(), json!({"mesh": "cube", "material": "glow"}));
        assert!(!entity(&back, "Ghost").is_active());
    }
}

#[test]
fn what_is_removed_or_replaced_stays_so() {
    let mut file = Model::exported(&stored("lamp.awaken"));
    remove(&mut file.json["nodes"][0], "extensions");
    remove(&mut file.json["nodes"][1], "camera");
    file.json["nodes"][3]["extensions"]["KHR_node_visibility"]["visible"] = true.into();
    file.json["materials"] = json!([{"name": "Red"}]);
    file.primitive()["material"] = 0.into();
    let back = file.import(&[]);
    assert_eq!([component_names(&back, "Lamp"), component_names(&back, "Eye")], [["Transform"]; 2]);
    assert_eq!(back.get::<Material>(&component::<MeshRenderer>(&back, "Box").material).unwrap().name, "Red");
    assert!(entity(&back, "Ghost").is_active());

    remove(&mut file.json["nodes"][2], "mesh");
    remove(&mut file.json["nodes"][3], "extensions");
    let back = file.import_as("model").unwrap().value;
    assert_eq!(component_names(&back, "Box"), ["Transform"]);
    assert!(entity(&back, "Ghost").is_active());
}

#[test]
fn a_stand_in_that_is_painted_or_removed_wins_over_the_hook_material() {
    let metalness = |file: &Model| {
        let back = file.import_as("model").unwrap().value;
        back.get::<Material>(&component::<MeshRenderer>(&back, "Box").material).unwrap().metalness
    };
    let mut file = Model::exported(&stored("lamp.awaken"));
    file.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 0.5.into();
    assert_eq!(metalness(&file), 0.5);
    remove(file.primitive(), "material");
    assert_eq!(metalness(&file), 1.0);
}

#[test]
fn a_mesh_that_is_split_leaves_no_renderer_behind() {
    let mut file = Model::exported(&stored("lamp.awaken"));
    file.json["meshes"][0]["primitives"] = vec![file.primitive().clone(); 2].into();
    assert_eq!(component_names(&file.import(&[]), "Box"), ["Transform"]);
}

#[test]
fn fields_and_components_that_no_node_held_come_back() {
    let components = json!({
        "Camera": {"orthoHeight": 4, "fovDeg": 25},
        "Light": {"type": "directional", "range": 7, "outerDeg": 20},
        "MeshRenderer": {"material": "gold"},
    });
    let project = project_of(json!([
        {"id": 0, "name": "A", "components": components},
        {"id": 1, "name": "B", "components": {"Light": {"type": "area"}, "MeshRenderer": {"mesh": "cube", "skin": "gone"}}},
    ]));
    let back = there_and_back(&project).value.1;
    for name in ["A", "B"] {
        let (old, new) = (entity(&project, name), entity(&back, name));
        assert_eq!((old.get::<Camera>(), old.get::<Light>()), (new.get(), new.get()));
        assert_eq!(old.get::<MeshRenderer>(), new.get());
    }
}

#[test]
fn a_clip_is_as_long_as_it_was_until_its_keys_end_elsewhere() {
    let mut project = rigs::figure().import(&[]);
    project.update("model/Nod", |clip: &mut ClipData| clip.duration = 9.0).unwrap();
    let mut file = Model::exported(&project);
    assert_eq!(only::<ClipData>(&file.import(&[])).duration, 9.0);
    file.json["animations"][0]["samplers"][0]["input"] = file.floats("SCALAR", &[0.0, 2.0]).into();
    assert_eq!(only::<ClipData>(&file.import(&[])).duration, 2.0);
}

/// Adds a copy of a node, extras and all, under `parent`. Returns its index.
fn copy(file: &mut Model, node: usize, suffix: &str, parent: Option<usize>) -> usize {
    let mut twin = file.json["nodes"][node].clone();
    twin["name"] = format!("{}{suffix}", twin["name"].as_str().unwrap()).into();
    twin["children"] = json!([]);
    let index = file.push("nodes", twin);
    let list = parent.map_or("/scenes/0/nodes".into(), |parent| format!("/nodes/{parent}/children"));
    file.json.pointer_mut(&list).unwrap().as_array_mut().unwrap().push(index.into());
    index
}

fn lever_of(project: &ProjectBundle, door: &str) -> String {
    let lever = entity(project, door).as_json().pointer("/components/Script/scripts/0/refs/lever").unwrap().as_i64();
    entities(project)[lever.unwrap() as usize].name().into_owned()
}

#[test]
fn a_copied_group_refers_to_its_own_members() {
    const LEVER: usize = 1;
    const DOOR: usize = 2;
    let mut file = Model::exported(&stored("gate.awaken"));
    let gate = copy(&mut file, 0, ".001", None);
    for (suffix, parent) in [(".001", gate), (".002", gate)] {
        copy(&mut file, LEVER, suffix, Some(parent));
        copy(&mut file, DOOR, suffix, Some(parent));
    }
    copy(&mut file, DOOR, ".003", None);
    copy(&mut file, DOOR, ".004", Some(0));
    file.json["scenes"][0]["nodes"].as_array_mut().unwrap().reverse();
    let back = file.import(&[]);
    for (door, lever) in [("", ""), (".001", ".001"), (".002", ".002"), (".003", ""), (".004", "")] {
        assert_eq!(lever_of(&back, &format!("Door{door}")), format!("Lever{lever}"));
    }
    // The originals keep their ids, which a component that nobody described may hold.
    let names = Vec::from_iter(entities(&back).iter().take(4).map(|entity| entity.name().into_owned()));
    assert_eq!(names, ["Gate", "Lever", "Door", "Ghost"]);
}

#[test]
fn an_image_keeps_its_role_until_it_is_moved_to_another_slot() {
    let role = |file: &Model| only::<TexturePng>(&file.import_as("model").unwrap().value).role;
    let mut project = Model::textured("Art/old%20wood.png").import(&[]);
    let id = ids(&project, Table::Materials).remove(0);
    project.update(&id, |material: &mut Material| std::mem::swap(&mut material.albedo, &mut material.normal)).unwrap();
    let mut file = Model::exported(&project);
    assert_eq!(role(&file), "albedo");

    let material = &mut file.json["materials"][0];
    material["occlusionTexture"] = material["normalTexture"].clone();
    remove(material, "normalTexture");
    assert_eq!(role(&file), "metalRough");
    // An older export does not say where the image was.
    remove(&mut file.json["images"][0]["extras"]["awaken"], "usedAs");
    assert_eq!(role(&file), "albedo");
}
