//! `awaken import` of the files that lie in a real art folder.

use std::fs;

use serde_json::json;

use crate::common::{Sandbox, testdata};

fn project_with_script() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "g.awaken"]).exits(0);
    sandbox.write("art/a.ts", "// x");
    sandbox
}

#[test]
fn a_format_that_is_not_read_is_named_with_what_to_save_it_as() {
    let sandbox = project_with_script();
    sandbox.write("art/m.dat", "Kaydara FBX Binary  \0\x1a\0");
    sandbox.write("models/m.OBJ", "v 0 0 0\nf 1 1 1\n");
    sandbox.write("a.gif", "GIF89a");
    sandbox.copy("media/film.webm", "art/film.webm");
    for (file, words) in [
        ("art/m.dat", "an FBX model, which is not read; export it as glTF"),
        ("models/m.OBJ", "an OBJ model, which is not read; export it as glTF"),
        ("models", "an OBJ model"),
        ("a.gif", "a GIF image, which is not read; save it as PNG"),
        ("art/film.webm", "a WebM video"),
    ] {
        sandbox.awaken(&["import", "g.awaken", file]).exits(2).complains(words);
    }
    sandbox.awaken(&["convert", "art/m.dat", "m.glb"]).exits(2).complains("an FBX model");
    let run = sandbox.awaken(&["import", "g.awaken", "art"]).exits(0);
    run.complains("film.webm (a WebM video), m.dat (an FBX model)");
}

#[test]
fn a_damaged_image_in_a_folder_is_no_stray_file() {
    let sandbox = project_with_script();
    for (content, words) in [("", "wall.png: the file is empty"), ("<html>", "wall.png: the name says a PNG image")] {
        sandbox.write("art/wall.png", content);
        sandbox.awaken(&["import", "g.awaken", "art"]).exits(2).complains(words);
    }
}

#[test]
fn a_model_with_a_cut_jpeg_is_refused() {
    let sandbox = project_with_script();
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}, {"count": 3, "type": "VEC2", "componentType": 5126}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "a.jpg"}],
    });
    sandbox.write("m.gltf", model.to_string());
    sandbox.copy("media/truncated.jpg", "a.jpg");
    sandbox.awaken(&["import", "g.awaken", "m.gltf"]).exits(2).complains("cut short");
}

#[test]
fn an_unpacked_project_in_a_folder_is_passed_over() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox.write("a.ts", "// x");
    assert_eq!(
        sandbox.awaken(&["import", "game.awaken", ".", "--json"]).exits(0).json()["added"],
        json!(["scripts:a"])
    );
    sandbox.awaken(&["import", "game.awaken", "game"]).exits(2).complains("this is a project");
}

/// The files are sparse, and far larger than any machine's memory.
#[cfg(unix)]
#[test]
fn a_stray_file_is_not_read_whole() {
    let sandbox = project_with_script();
    sandbox.write("art/p.json", r#"{"entities":[{"id":0,"components":{"AudioSource":{"sound":"trailer"}}}]}"#);
    sandbox.copy("media/film.webm", "art/trailer.webm");
    sandbox.copy("demo.awaken", "art/trailer.awaken");
    for name in ["art/trailer.mov", "art/trailer.webm", "art/trailer.awaken"] {
        fs::File::options().append(true).create(true).open(sandbox.path(name)).unwrap().set_len(1 << 40).unwrap();
    }
    for args in [&["art"][..], &["art/p.json", "--search", "art"]] {
        let run = sandbox.awaken(&[&["import", "g.awaken", "--json"], args].concat()).exits(0);
        assert_eq!(run.json()["unresolved"], json!(["sounds:trailer"]));
        assert!(!run.stdout.contains("memory"), "{}", run.stdout);
    }
    sandbox.awaken(&["import", "g.awaken", "art/trailer.webm"]).exits(2).complains("video");
}

#[test]
fn a_folder_whose_sound_has_an_earlier_extension_is_still_in_step() {
    let sandbox = project_with_script();
    sandbox.awaken(&["import", "g.awaken", testdata("media/adts.aac").to_str().unwrap()]).exits(0);
    sandbox.awaken(&["unpack", "g.awaken"]).exits(0);
    fs::rename(sandbox.path("g/sounds/adts.aac"), sandbox.path("g/sounds/adts.bin")).unwrap();
    sandbox.write("g/sounds/index.json", sandbox.read_text("g/sounds/index.json").replace("adts.aac", "adts.bin"));
    sandbox.awaken(&["check", "g.awaken"]).exits(0);
    sandbox.awaken(&["import", "g", "art"]).exits(0);
    assert!(sandbox.path("g/sounds/adts.aac").exists() && !sandbox.path("g/sounds/adts.bin").exists());
}
