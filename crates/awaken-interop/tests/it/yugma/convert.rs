//! Scenes to projects and back.

use awaken_interop::MemoryFiles;
use awaken_interop::assets::core::components::{Joint, Light, MeshRenderer, Transform};
use awaken_interop::assets::core::{Color, Context, Json, Quat, Vec3, World, codes as core_codes};
use awaken_interop::assets::records::{AlphaMode, Material, Skeleton, SkeletonJoint};
use awaken_interop::assets::{MeshData, ProjectBundle, Table};
use awaken_interop::codes::NOT_CONVERTED;
use awaken_interop::yugma::{self, Document, ObjectKind, codes};
use proptest::prelude::*;

use super::{YARD, bounds, decode, edit, export, import, places, saved};

fn yard() -> ProjectBundle {
    import(YARD, &MemoryFiles::default()).value
}

fn renderer(project: &ProjectBundle, name: &str) -> MeshRenderer {
    project.open_scene().unwrap().entities().find(|entity| entity.name() == name).unwrap().get().unwrap().unwrap()
}

#[test]
fn each_object_is_where_its_world_transform_puts_it() {
    let project = yard();
    let sign = (3_f64.sqrt() + 1.0) / 4.0;
    let d4 = 1.0 / 3_f64.sqrt();
    let d12 = d4 * (1.0 + 5_f64.sqrt()) / 2.0;
    let expected = [
        ("Wall", [0.0, 1.5, -3.0], [4.0, 1.5, 0.1]),
        ("sign", [1.0, 2.0, -2.8], [sign, sign, 0.0]),
        ("lawn", [0.0; 3], [4.0, 0.0, 3.0]),
        ("post", [2.0, 1.0, 0.0], [0.4, 1.0, 0.4]),
        // Rx·Ry takes the cone's axis to Z, where Ry·Rx would take it to X.
        ("lamp", [2.0, 3.0, 0.0], [0.5, 0.5, 1.0]),
        ("ball", [0.0; 3], [1.0; 3]),
        ("ring", [0.0; 3], [1.4, 1.4, 0.4]),
        ("pill", [0.0; 3], [1.0, 1.5, 1.0]),
        ("d4", [0.0; 3], [d4; 3]),
        ("d12", [0.0; 3], [d12; 3]),
    ];
    for (name, centre, reach) in expected {
        let (least, most) = bounds(&project, name);
        assert!(least.midpoint(most).abs_diff_eq(centre.into(), 1e-3), "{name}: {least} to {most}");
        assert!(((most - least) / 2.0).abs_diff_eq(reach.into(), 2e-3), "{name}: {least} to {most}");
    }
}

#[test]
fn a_child_hangs_from_its_parent_unless_that_would_move_it() {
    let flat = YARD.replace(r#""scale":[2,2,2]"#, r#""scale":[2,0,2]"#);
    for (text, detached) in [(YARD, &["sign"][..]), (&flat, &["sign", "lamp"])] {
        let converted = import(text, &MemoryFiles::default());
        let pointers: Vec<_> = detached.iter().map(|id| format!("/objects/{id}/parentId")).collect();
        assert_eq!(
            places(&converted.diagnostics),
            pointers.iter().map(|it| (codes::DETACHED, &**it)).collect::<Vec<_>>()
        );
        let world = World::load(&converted.value.open_scene().unwrap()).unwrap();
        assert_eq!(world.parent(world.find("lamp").unwrap()), world.find("post").filter(|_| text == YARD));
        assert_eq!(bounds(&converted.value, "lamp").1.y, 3.5);
    }
}

#[test]
fn colours_become_linear_and_equal_things_are_shared() {
    let project = yard();
    let wall: Material = project.get(&renderer(&project, "Wall").material).unwrap();
    assert!((wall.color.r - 0.21586).abs() < 1e-5 && (wall.emissive.g - 2.0 * 0.24620).abs() < 1e-4, "{wall:?}");
    assert_eq!((wall.color.a, wall.alpha_mode, wall.emissive.r, wall.roughness), (0.3, AlphaMode::Blend, 2.0, 0.8));
    assert_eq!(renderer(&project, "crate").mesh, renderer(&project, "Wall").mesh);
    assert_eq!((project.records(Table::Meshes).count(), project.records(Table::Materials).count()), (10, 2));
}

#[test]
fn there_and_back_gives_the_same_text() {
    let stored = format!(r#"{{"meta":{{"name":"Yard","ownerId":"u1"}},"scene":{YARD},"rev":1.0}}"#);
    let broken = r#"{"objects":{"a":{"id":"A","type":"blob","parentId":"b"},"b":{"id":"b","type":"box","parentId":"a",
        "material":{"color":"red","opacity":7}},"c":{"id":"c","type":"box","parentId":"x"}},"objectOrder":["a","a","z"]}"#;
    for text in [YARD, &stored, broken, r#"{"objects":{}}"#] {
        let back = export(&saved(&import(text, &MemoryFiles::default()).value));
        assert_eq!(back.diagnostics, []);
        assert_eq!(back.value.0.to_json().unwrap().to_string(), text.parse::<Json>().unwrap().to_string());
    }
}

#[test]
fn edits_in_the_project_win_and_touch_nothing_else() {
    let mut project = yard();
    edit(&mut project, |world| {
        let [post, d4, pill] = ["post", "d4", "pill"].map(|name| world.find(name).unwrap());
        world.update(post, |it: &mut Transform| it.position.x += 0.1).unwrap();
        world.update(d4, |it: &mut Transform| it.rotation = Quat::new(0.0, 1.0, 0.0, 1.0)).unwrap();
        world.set_name(pill, "Pill").unwrap();
        world.set_active(pill, false).unwrap();
    });
    let paint = |it: &mut Material| {
        it.color = Color::new(1.0, 0.0, 0.21586, 0.3);
        it.emissive = Color::new(0.0, 4.0, 0.0, 1.0);
    };
    project.update(&renderer(&project, "Wall").material, paint).unwrap();

    let mut expected = decode(YARD);
    let mut change = |id, change: fn(&mut yugma::Object)| change(expected.scene.objects.get_mut(id).unwrap());
    change("post", |it| it.transform.position[0] = 2.1);
    change("lamp", |it| it.transform.position[0] = 2.1);
    change("d4", |it| it.transform.rotation[1] = 90.0);
    change("pill", |it| {
        it.name = "Pill".into();
        it.visible = false;
    });
    change("wall", |it| {
        it.material.color = "#ff0080".into();
        it.material.emissive = "#00ff00".into();
    });
    change("wall", |it| it.material.emissive_intensity = 4.0);
    assert_eq!(export(&project).value.0.encode().unwrap(), expected.encode().unwrap());
}

#[test]
fn removing_copying_and_reparenting_keep_the_scene_consistent() {
    let mut project = yard();
    edit(&mut project, |world| {
        let [lawn, post, sign, ring, d4] = ["lawn", "post", "sign", "ring", "d4"].map(|name| world.find(name).unwrap());
        world.despawn(post).unwrap();
        world.reparent(sign, Some(d4)).unwrap();
        world.reparent(ring, None).unwrap();
        let copy = world.spawn("lawn", None).unwrap();
        for name in ["yugma", "MeshRenderer"] {
            world.set_component(copy, name, world.component(lawn, name).unwrap().unwrap().to_json()).unwrap();
        }
    });
    let document = export(&project).value.0;
    assert_eq!(document.check(), []);
    let order = ["wall", "lawn", "ball", "ring", "pill", "d4", "d12", "crate", "sign", "lawn-2"];
    assert!(
        order.len() == document.scene.object_order.len()
            && order.iter().all(|&id| document.scene.objects.contains_key(id))
    );
    let json = document.to_json().unwrap();
    let at = |pointer: &str| json.pointer(&format!("/objects/{pointer}")).unwrap().to_string();
    assert_eq!([at("sign/parentId"), at("ring/parentId")], ["\"d4\"", "null"]);
    assert_eq!([at("wall/relationships/parentOf"), at("lawn/relationships/supports")], ["[]", "[\"ball\"]"]);
}

#[test]
fn built_in_meshes_become_primitives_and_what_has_no_place_is_named() {
    let mut project = ProjectBundle::with_scene("main", Default::default());
    edit(&mut project, |world| {
        let group = world.spawn("Group", None).unwrap();
        world.insert(group, &Transform { scale: Vec3::new(2.0, 1.0, 1.0), ..Default::default() }).unwrap();
        world.insert(group, &Light::default()).unwrap();
        world.set_active(group, false).unwrap();
        for (name, mesh, turn) in [("Hat", "cone", 0.0), ("Tilted", "cube", 0.4)] {
            let entity = world.spawn(name, Some(group)).unwrap();
            world.insert(entity, &MeshRenderer { mesh: mesh.into(), ..Default::default() }).unwrap();
            world
                .insert(entity, &Transform { rotation: Quat::new(0.0, 0.0, turn, 1.0), ..Default::default() })
                .unwrap();
        }
    });
    let back = export(&project);
    let hat = &back.value.0.scene.objects["Hat"];
    assert_eq!((&hat.kind, hat.geometry.radius, hat.transform.scale), (&ObjectKind::Cone, Some(0.5), [2.0, 1.0, 1.0]));
    assert!(!hat.visible && back.value.0.to_json().unwrap().pointer("/objects/Hat/parentId").unwrap().is_null());
    let said = [(codes::SHEARED, "Tilted"), (NOT_CONVERTED, "Light"), (NOT_CONVERTED, "Group")];
    assert_eq!(back.diagnostics.len(), said.len());
    for (found, (code, word)) in back.diagnostics.iter().zip(said) {
        assert!(found.code == code && found.message.contains(word), "{found}");
    }
}

#[test]
fn a_primitive_whose_mesh_was_edited_goes_out_as_a_model() {
    let mut project = yard();
    project.update(&renderer(&project, "d4").mesh, |mesh: &mut MeshData| mesh.positions[0][0] = -5.0).unwrap();
    let (document, files) = export(&project).value;
    let d4 = &document.scene.objects["d4"];
    assert_eq!((&d4.kind, files.iter().count()), (&ObjectKind::CustomGltf, 1));
    assert_eq!(bounds(&import(&document.encode().unwrap(), &files).value, "d4").0.x, -5.0);
}

#[test]
fn a_primitive_that_was_only_quantized_again_stays_one() {
    let mut project = yard();
    project.update(&renderer(&project, "ring").mesh, |mesh: &mut MeshData| mesh.positions[0][0] += 4e-5).unwrap();
    assert_eq!(export(&project).value.0, decode(YARD));
}

#[test]
fn another_scene_of_the_project_does_not_get_the_environment() {
    let mut project = yard();
    project.set_open_scene(Default::default());
    assert_eq!(export(&project).value.0.scene.environment, Default::default());
}

#[test]
fn an_entity_on_a_joint_goes_out_where_that_joint_rests() {
    let mut project = yard();
    let joint = |parent| SkeletonJoint { parent, position: Vec3::new(0.0, 2.0, 0.0), ..Default::default() };
    project.insert("bones", &Skeleton { joints: vec![joint(1), joint(-1)], ..Default::default() }).unwrap();
    let on_tip = Joint { skeleton: "bones".into(), joint: 0, ..Default::default() };
    edit(&mut project, |world| world.insert(world.find("pill").unwrap(), &on_tip).unwrap());
    assert_eq!(export(&project).value.0.scene.objects["pill"].transform.position, [0.0, 4.0, 0.0]);
}

#[test]
fn shapes_too_fine_or_too_large_are_refused_at_their_object() {
    for (geometry, code) in [(r#"{"detail":1e9}"#, core_codes::LIMIT), (r#"{"radius":1e300}"#, codes::OUT_OF_RANGE)] {
        let text = format!(
            r#"{{"objects":{{"a":{{"id":"a","type":"tetrahedron","geometry":{geometry}}}}},"objectOrder":["a"]}}"#
        );
        let found = yugma::validate(text.as_bytes(), &MemoryFiles::default(), &Context::default());
        assert_eq!(places(&found), [(code, "/objects/a/geometry")]);
    }
}

#[test]
fn validate_reports_every_field_of_the_wrong_type() {
    let text = br#"{"objects":{"a":{"id":"a","tags":3,"transform":{"position":[null,0,0]}}}}"#;
    let found = yugma::validate(text, &MemoryFiles::default(), &Context::default());
    let expected = [
        (core_codes::WRONG_TYPE, "/objects/a/tags"),
        (core_codes::WRONG_TYPE, "/objects/a/transform/position/0"),
        (core_codes::MISSING_FIELD, "/objects/a"),
    ];
    assert_eq!(places(&found), expected);
    let parsed = str::from_utf8(text).unwrap().parse().unwrap();
    assert_eq!(yugma::validate_json(&parsed, text, &MemoryFiles::default(), &Context::default()), found);
}

#[test]
fn a_parsed_file_converts_as_its_text_does() {
    let files = MemoryFiles::default();
    let parsed = yugma::json_to_project(&YARD.parse().unwrap(), YARD.as_bytes(), "main", &files, &Context::default());
    let parsed = parsed.unwrap();
    assert_eq!(parsed.value.as_json(), yard().as_json());
    assert_eq!(parsed.diagnostics, import(YARD, &files).diagnostics);
}

#[test]
fn after_any_flipped_bit_a_file_is_refused_or_comes_back_equal() {
    let scene = r#"{"objects":{"a":{"id":"a","type":"box","transform":{"scale":[1,2,1]}},
        "b":{"id":"b","type":"plane","parentId":"a","geometry":{"width":2}}},"objectOrder":["a","b"]}"#;
    let context = Context::default();
    let mut accepted = 0;
    for whole in [scene.to_owned(), decode(scene).share_link("").unwrap()] {
        for (at, bit) in (0..whole.len()).flat_map(|at| [0, 1, 4, 7].map(|bit| (at, bit))) {
            let mut bytes = whole.clone().into_bytes();
            bytes[at] ^= 1 << bit;
            let Ok(read) = Document::decode(&bytes, &context) else { continue };
            let project = read.value.to_project("a", &MemoryFiles::default(), &context).unwrap().value;
            assert_eq!(export(&project).value.0.to_json().unwrap(), read.value.to_json().unwrap());
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_turn_in_the_project_comes_back_as_the_same_place(
        degrees in prop::array::uniform3(prop_oneof![(-2..3).prop_map(|quarter| f64::from(quarter) * 90.0), -180.0..180.0]),
        scale in prop::array::uniform3(prop_oneof![Just(-2.0), Just(0.5)]),
    ) {
        let [x, y, z] = degrees.map(f64::to_radians);
        let rotation = glam::DQuat::from_euler(glam::EulerRot::XYZ, x, y, z).to_array().into();
        let text = r#"{"objects":{"a":{"id":"a","type":"tetrahedron"}},"objectOrder":["a"]}"#;
        let mut project = import(text, &MemoryFiles::default()).value;
        let wanted = Transform { rotation, scale: scale.into(), ..Default::default() };
        edit(&mut project, |world| world.insert(world.find("a").unwrap(), &wanted).unwrap());
        let again = import(&export(&project).value.0.encode().unwrap(), &MemoryFiles::default()).value;
        let found = again.open_scene().unwrap().entities().next().unwrap().get::<Transform>().unwrap().unwrap();
        prop_assert!(found.matrix().0.iter().zip(wanted.matrix().0).all(|(a, b)| (a - b).abs() < 1e-7), "{found:?}");
    }
}
