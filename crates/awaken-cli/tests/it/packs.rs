//! Importing folders of models.

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::records::Material;
use awaken_assets::{AssetId, MeshData, ProjectBundle, Table};
use serde_json::{Value, json};

use crate::common::{Run, Sandbox, testdata};

/// One triangle, `size` metres wide.
fn model(size: u32) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"name": "Body", "mesh": 0, "scale": [size, 1, 1]}],
        "scenes": [{"nodes": [0]}],
    })
}

fn textured(uri: &str) -> String {
    let mut model: Value =
        serde_json::from_slice(&std::fs::read(testdata("gltf/pack/models/crate.gltf")).unwrap()).unwrap();
    model["images"][0]["uri"] = uri.into();
    model.to_string()
}

fn glb(model: &Value) -> Vec<u8> {
    let mut text = model.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = text.len() as u32;
    [b"glTF", &2_u32.to_le_bytes()[..], &(length + 20).to_le_bytes(), &length.to_le_bytes(), b"JSON", &text].concat()
}

fn png(grey: u8) -> Vec<u8> {
    awaken_assets::image::encode_png(1, 1, &[grey, grey, grey, 255]).unwrap()
}

/// A new project, and a model of another size at each path.
fn with_models(paths: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "game.awaken"]).exits(0);
    for (path, size) in paths.iter().zip(1..) {
        sandbox.write(path, model(size).to_string());
    }
    sandbox
}

fn import(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.awaken(&[&["import", "game.awaken"], args].concat())
}

fn open(sandbox: &Sandbox) -> ProjectBundle {
    ProjectBundle::open(sandbox.path("game.awaken")).unwrap()
}

fn ids(sandbox: &Sandbox, table: Table) -> Vec<String> {
    let mut ids: Vec<String> = open(sandbox).records(table).map(|(id, _)| id.into_owned()).collect();
    ids.sort();
    ids
}

/// The texture of the one material that has any.
fn albedo(sandbox: &Sandbox) -> Vec<u8> {
    let project = open(sandbox);
    let (_, material) = project.iter::<Material>().flatten().find(|(_, it)| !it.albedo.is_empty()).unwrap();
    project.get::<awaken_assets::TexturePng>(&material.albedo).unwrap().png.to_vec()
}

#[test]
fn models_of_one_file_name_are_called_after_their_folders() {
    let sandbox = with_models(&["art/chair/scene.gltf", "art/table/scene.gltf"]);
    assert_eq!(import(&sandbox, &["art"]).exits(0).stderr, "");
    assert_eq!(ids(&sandbox, Table::Prefabs), ["chair", "table"]);
    assert_eq!(ids(&sandbox, Table::Meshes), ["chair", "table"]);

    let before = sandbox.read("game.awaken");
    import(&sandbox, &["art/table/scene.gltf", "./art/../art"]).exits(0);
    let mut inside = sandbox.command(crate::common::AWAKEN);
    Run::of(inside.current_dir(sandbox.path("art/chair")).args(["import", "../../game.awaken", "."])).exits(0);
    assert_eq!(sandbox.read("game.awaken"), before);
}

#[test]
fn a_lone_model_keeps_a_bare_name_or_takes_the_one_given() {
    let sandbox = with_models(&["scene.gltf", "wall.gltf.glb"]);
    import(&sandbox, &["scene.gltf", "wall.gltf.glb", "--name", "hut"]).exits(2).complains("for 2 models");
    import(&sandbox, &["scene.gltf", "wall.gltf.glb"]).exits(0);
    import(&sandbox, &["scene.gltf", "--name", "hut"]).exits(0);
    assert_eq!(ids(&sandbox, Table::Prefabs), ["hut", "scene", "wall"]);
    assert_eq!(ids(&sandbox, Table::Meshes), ["hut", "scene", "wall"]);
}

#[test]
fn one_model_in_several_forms_arrives_once_and_two_models_both_do() {
    let sandbox = with_models(&["art/a.gltf"]);
    for (path, image) in [("art/Duck/glTF/Duck.gltf", "duck.png"), ("art/Duck/glTF-Binary/Duck.glb", "0.png")] {
        let duck = serde_json::from_str(&textured(image)).unwrap();
        sandbox.write(path, if path.ends_with(".glb") { glb(&duck) } else { duck.to_string().into_bytes() });
        std::fs::write(sandbox.path(path).with_file_name(image), png(1)).unwrap();
    }
    sandbox.write("art/a.glb", glb(&model(3)));
    import(&sandbox, &["art"]).exits(0).complains("Duck.glb is this model in another form");
    assert_eq!(ids(&sandbox, Table::Prefabs), ["Duck", "a", "a-gltf"]);
    assert_eq!(ids(&sandbox, Table::Meshes), ["Duck", "a", "a-gltf"]);
    assert_eq!(ids(&sandbox, Table::Textures).len(), 1);
}

#[test]
fn a_texture_is_found_under_the_named_folder_and_arrives_once() {
    for uri in ["../textures/wood.png", "wood.png", "C:\\Users\\me\\Wood.png"] {
        for args in
            [&["art"][..], &["art", "--search", "art"], &["art", "--exclude", "*.png"], &["art/models", "art/textures"]]
        {
            let sandbox = with_models(&[]);
            sandbox.write("art/models/crate.gltf", textured(uri));
            sandbox.write("art/textures/wood.png", png(1));
            let run = import(&sandbox, args).exits(0);
            assert!(!run.stderr.contains("warning"), "{uri} {args:?}: {}", run.stderr);
            assert_eq!(albedo(&sandbox), png(1));
            assert_eq!(ids(&sandbox, Table::Textures).len(), 1, "{uri} {args:?}");
        }
    }
}

#[test]
fn a_folder_to_search_gives_images_and_nothing_else() {
    let sandbox = with_models(&[]);
    sandbox.write("models/crate.gltf", textured("../textures/wood.png"));
    sandbox.write("library/old/wood.png", png(1));
    sandbox.write("library/old/stone.png", png(2));
    import(&sandbox, &["models/crate.gltf", "--dry-run"]).exits(0).complains("outside-folder");
    import(&sandbox, &["models/crate.gltf", "--search", "library"]).exits(0).complains("found-by-name");
    assert_eq!(albedo(&sandbox), png(1));
    assert_eq!(ids(&sandbox, Table::Textures).len(), 1);

    let mut other = model(1);
    other["buffers"][0]["uri"] = "scene.bin".into();
    sandbox.write("models/other.gltf", other.to_string());
    sandbox.write("library/scene.bin", [0; 36]);
    import(&sandbox, &["models/other.gltf", "--search", "library"]).exits(2).complains("scene.bin");
}

#[test]
fn of_images_with_one_name_a_model_takes_the_nearest() {
    let sandbox = with_models(&[]);
    sandbox.write("art/table/source/scene.gltf", textured("diffuse.png"));
    sandbox.write("art/chair/textures/diffuse.png", png(1));
    sandbox.write("art/table/textures/diffuse.png", png(2));
    import(&sandbox, &["art"]).exits(0);
    assert_eq!(albedo(&sandbox), png(2));
    assert_eq!(ids(&sandbox, Table::Prefabs), ["table"]);
}

#[test]
fn filters_choose_among_the_files_under_a_folder() {
    let sandbox = with_models(&["art/props/a.gltf", "art/props/old/b.gltf", "art/c.gltf", "d.gltf"]);
    sandbox.write("art/props/old/broken.glb", "Not Found");
    import(&sandbox, &["art", "--include", "art/props"]).exits(2).complains("\"art/props\", matches no file");
    import(&sandbox, &["art", "--exclude", "*"]).exits(2).complains("leave no file");
    import(&sandbox, &["art", "--exclude", "[a"]).exits(2).complains("is no pattern");
    let run = import(&sandbox, &["art", "d.gltf", "--include", "props", "--include", "*.fbx", "--exclude", "old/"]);
    assert_eq!(run.exits(0).complains("\"*.fbx\", matches no file").stderr.matches("unused-filter").count(), 1);
    assert_eq!(ids(&sandbox, Table::Prefabs), ["a", "d"]);
}

#[test]
fn two_scenes_of_one_file_live_in_one_project() {
    let sandbox = with_models(&[]);
    let mut world = model(1);
    world["nodes"] = json!([{"name": "Tree", "mesh": 0}, {"name": "Rock", "mesh": 0}]);
    world["scenes"] = json!([{"name": "Wood", "nodes": [0]}, {"name": "Cave", "nodes": [1]}]);
    sandbox.write("world.gltf", world.to_string());
    import(&sandbox, &["world.gltf", "--scene", "Moon"]).exits(2).complains("Cave");
    import(&sandbox, &["world.gltf", "--scene", "Wood"]).exits(0);
    import(&sandbox, &["world.gltf", "--scene", "Cave", "--as-scene"]).exits(0);
    let project = open(&sandbox);
    assert_eq!(project.prefab("world-Wood").unwrap().entities().next().unwrap().name(), "Tree");
    assert_eq!(project.scene("world-Cave").unwrap().entities().next().unwrap().name(), "Rock");
    assert_eq!(ids(&sandbox, Table::Prefabs), ["world-Wood"]);
    sandbox.awaken(&["validate", "game.awaken", "--strict"]).exits(0);
}

#[test]
fn a_game_still_starts_where_it_did_after_scenes_are_imported() {
    for (had, entry) in [(&[][..], Some("cave")), (&["Yard"], Some("Yard")), (&["Yard", "Hall"], None)] {
        let sandbox = with_models(&["levels/cave.gltf"]);
        sandbox.write("levels/town.json", r#"{"version":4,"entities":[{"id":0,"name":"Well","components":{}}]}"#);
        let mut project = ProjectBundle::new();
        for name in had {
            project.set_scene(name, Default::default()).unwrap();
        }
        sandbox.write("game.awaken", awaken_assets::encode_project(&project).unwrap());
        import(&sandbox, &["levels", "--as-scene"]).exits(0).prints("added scenes:cave").prints("added scenes:town");
        assert_eq!(open(&sandbox).entry().as_deref(), entry);
        assert!(ids(&sandbox, Table::Prefabs).is_empty());
    }
}

#[test]
fn a_flag_for_models_is_refused_without_one() {
    let sandbox = with_models(&[]);
    sandbox.write("wood.png", png(1));
    for flag in ["--as-scene", "--scene=a", "--name=a"] {
        import(&sandbox, &["wood.png", flag]).exits(2).complains("among the files");
    }
}

#[test]
fn the_copyright_and_extras_of_a_model_move_with_its_prefab() {
    let sandbox = with_models(&[]);
    let mut credited = model(1);
    credited["asset"]["copyright"] = "Example Studio, CC BY 4.0".into();
    credited["extras"] = json!({"tool": "x"});
    credited["scenes"][0]["extras"] = json!({"gravity": 3});
    sandbox.write("m.gltf", credited.to_string());
    assert_eq!(import(&sandbox, &["m.gltf"]).exits(0).stderr, "");
    sandbox.awaken(&["validate", "game.awaken", "--strict"]).exits(0);
    sandbox.awaken(&["rename", "game.awaken", "prefabs:m", "hut"]).exits(0);
    sandbox.awaken(&["set", "game.awaken", "Body", "--prefab", "hut", "name=Roof"]).exits(0);

    let kept =
        json!({"copyright": "Example Studio, CC BY 4.0", "extras": {"tool": "x"}, "sceneExtras": {"gravity": 3}});
    for file in ["hut.awakenpkg", "hut.awakenprefab"] {
        sandbox.awaken(&["export", "game.awaken", "prefabs:hut", "-o", file]).exits(0);
        let other = with_models(&[]);
        other.write(file, sandbox.read(file));
        import(&other, &[file]).exits(0);
        let prefab = open(&other).require(&AssetId::new(Table::Prefabs, "hut")).unwrap().to_json().to_string();
        assert_eq!(serde_json::from_str::<Value>(&prefab).unwrap()["gltf"], kept, "{file}");
    }
}

#[test]
fn an_export_credits_the_models_that_it_holds() {
    let sandbox = with_models(&[]);
    for (name, author) in [("hut", "Ann"), ("shed", "Ann"), ("tree", "Bo"), ("unused", "Cy")] {
        let mut credited = model(1);
        credited["asset"]["copyright"] = author.into();
        credited["asset"]["extras"] = json!({"license": "CC-BY-4.0"});
        credited["extras"] = json!({"tool": name});
        credited["scenes"][0]["extras"] = json!({"gravity": 3});
        sandbox.write(&format!("art/{name}.gltf"), credited.to_string());
    }
    import(&sandbox, &["art"]).exits(0);
    for prefab in ["hut", "shed", "tree"] {
        sandbox.awaken(&["place", "game.awaken", prefab, "--scene", "Main"]).exits(0);
    }
    let export = |scene: &str| -> Value {
        sandbox.awaken(&["convert", "game.awaken", "out.gltf", "--scene", scene]).exits(0);
        serde_json::from_slice(&sandbox.read("out.gltf")).unwrap()
    };
    let tree = export("tree");
    assert_eq!(tree["asset"]["copyright"], "Bo");
    assert_eq!(tree["asset"]["extras"]["license"], "CC-BY-4.0");
    assert_eq!(tree["extras"], json!({"tool": "tree"}));
    assert_eq!(tree["scenes"][0]["extras"], json!({"gravity": 3}));
    let level = export("Main");
    assert_eq!(level["asset"]["copyright"], "Ann; Bo");
    assert_eq!(level["extras"], Value::Null);
}

#[test]
fn the_warnings_of_many_models_fit_on_a_screen() {
    let sandbox = with_models(&[]);
    for number in 0..60 {
        sandbox.write(&format!("art/{number}.gltf"), textured(&format!("gone{number}.png")));
    }
    let run = import(&sandbox, &["art", "--dry-run"]).exits(0).complains("and 55 more");
    assert!(run.stderr.lines().count() + run.stdout.lines().count() < 30, "{run:?}");
    assert_eq!(import(&sandbox, &["art", "--verbose"]).exits(0).stderr.matches("missing-file").count(), 60);
}

#[test]
fn only_the_clips_of_a_model_are_taken_for_a_skeleton() {
    let sandbox = with_models(&[]);
    let mut hero = model(1);
    hero["asset"]["copyright"] = "Example Studio".into();
    // The triangle's first two numbers are 0, and its fourth is 1.
    let times = json!({"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]});
    let moves = json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"});
    hero["accessors"].as_array_mut().unwrap().extend([times, moves]);
    hero["nodes"] = json!([{"name": "Rig", "children": [1]}, {"name": "Hand", "mesh": 0}]);
    hero["animations"] = json!([{
        "name": "mixamo.com",
        "samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
    }]);
    for path in ["hero.gltf", "moves/wave.gltf", "moves/run/scene.gltf"] {
        sandbox.write(path, hero.to_string());
    }
    import(&sandbox, &["hero.gltf"]).exits(0);
    import(&sandbox, &["moves", "--skeleton", "herp"]).exits(2).complains("hero");

    let added = import(&sandbox, &["moves", "--skeleton", "hero", "--json"]).exits(0).json()["added"].clone();
    assert_eq!(added, json!(["clips:run", "clips:wave"]));
    let project = open(&sandbox);
    let wave = project.require(&AssetId::new(Table::Clips, "wave")).unwrap();
    assert_eq!(wave.get("skeleton").unwrap().as_str().unwrap(), "hero");
    assert_eq!(wave.get("gltf").unwrap().get("copyright").unwrap().as_str().unwrap(), "Example Studio");
    sandbox.awaken(&["validate", "game.awaken", "--strict"]).exits(0);

    let before = sandbox.read("game.awaken");
    import(&sandbox, &["moves", "--skeleton", "skeletons:hero"]).exits(0);
    assert_eq!(sandbox.read("game.awaken"), before);

    hero["asset"]["copyright"] = "Jo".into();
    sandbox.write("jump.gltf", hero.to_string());
    import(&sandbox, &["jump.gltf", "--skeleton", "hero"]).exits(0);
    sandbox.awaken(&["convert", "game.awaken", "out.gltf", "--scene", "hero"]).exits(0);
    assert!(sandbox.read_text("out.gltf").contains("\"Example Studio; Jo\""));
}

#[test]
fn a_buffer_that_starts_like_an_icon_is_no_image() {
    let sandbox = with_models(&[]);
    let mut indexed = model(1);
    indexed["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 24, "uri": "m.bin"}));
    indexed["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 24}));
    let indices = json!({"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"});
    indexed["accessors"].as_array_mut().unwrap().push(indices);
    indexed["meshes"][0]["primitives"][0]["indices"] = 1.into();
    sandbox.write("art/m.gltf", indexed.to_string());
    sandbox.write("art/m.bin", [0, 0, 1, 0, 2, 0].repeat(4));
    assert_eq!(import(&sandbox, &["art"]).exits(0).stderr, "");

    let image = png(1);
    let entry = [&[1, 1, 0, 0, 1, 0, 32, 0][..], &(image.len() as u32).to_le_bytes(), &22_u32.to_le_bytes()].concat();
    sandbox.write("art/favicon.ico", [&[0, 0, 1, 0, 1, 0][..], &entry, &image].concat());
    import(&sandbox, &["art/favicon.ico"]).exits(2).complains("an icon");
}

/// Exports a model whose mesh is `width` wide and whose material is `roughness` rough, always under the same ids.
fn export_variant(sandbox: &Sandbox, path: &str, width: f32, roughness: f64) {
    sandbox.write("crate.gltf", textured("wood.png"));
    sandbox.write("wood.png", png(1));
    sandbox.awaken(&["convert", "crate.gltf", "source.awaken"]).exits(0);
    let mut project = ProjectBundle::open(sandbox.path("source.awaken")).unwrap();
    let material = project.records(Table::Materials).next().unwrap().0.into_owned();
    project.update(&material, |material: &mut Material| material.roughness = roughness).unwrap();
    project.update("crate", |mesh: &mut MeshData| mesh.positions[1][0] = width).unwrap();
    sandbox.write("source.awaken", awaken_assets::encode_project(&project).unwrap());
    sandbox.awaken(&["convert", "source.awaken", path]).exits(0);
}

fn width_and_roughness(sandbox: &Sandbox, prefab: &str) -> (f32, f64) {
    let project = open(sandbox);
    let renderer: MeshRenderer = project.prefab(prefab).unwrap().entities().find_map(|it| it.get().unwrap()).unwrap();
    let width = project.get::<MeshData>(&renderer.mesh).unwrap().positions[1][0];
    (width.round(), project.get::<Material>(&renderer.material).unwrap().roughness)
}

#[test]
fn exports_that_give_one_id_to_different_assets_are_each_drawn_with_their_own() {
    let sandbox = with_models(&["art/other.gltf"]);
    let mut wanted = vec![("a", (2.0, 0.25)), ("b", (3.0, 0.25)), ("c", (2.0, 0.5))];
    let import_and_check = |wanted: &[(&str, (f32, f64))]| {
        for (name, (width, roughness)) in wanted {
            export_variant(&sandbox, &format!("art/{name}.glb"), *width, *roughness);
        }
        assert_eq!(import(&sandbox, &["art"]).exits(0).stderr, "");
        for (name, look) in wanted {
            assert_eq!(width_and_roughness(&sandbox, name), *look, "{name}");
        }
        let before = sandbox.read("game.awaken");
        import(&sandbox, &["art"]).exits(0);
        assert!(sandbox.read("game.awaken") == before);
    };
    import_and_check(&wanted);
    assert_eq!(ids(&sandbox, Table::Meshes), ["crate", "crate-2", "other"]);
    wanted.push(("d", (4.0, 0.25)));
    import_and_check(&wanted);
    wanted[1].1 = (5.0, 0.25);
    wanted[2].1 = (2.0, 0.75);
    import_and_check(&wanted);
}
