//! Telling formats apart, and opening, validating and converting each.

use awaken_toolkit::core::{Context, Position, Severity, codes};
use awaken_toolkit::{ConvertOptions, Format, Input, convert, convert_to_bytes};

use crate::{fixture, testdata};

fn in_memory(name: &str, bytes: impl AsRef<[u8]>) -> Input {
    Input::from_bytes(name, bytes.as_ref(), &Context::default())
}

#[test]
fn every_writable_extension_is_read_back_as_its_format_whatever_the_file_is_called() {
    let context = Context::default();
    let demo = fixture("demo.awaken");
    let mut tried = 0;
    for &format in Format::ALL.iter().filter(|format| format.is_writable()) {
        for extension in format.extensions() {
            let name = format!("Level{}", extension.to_uppercase());
            assert_eq!((Format::of_name(&name), Format::stem(&name)), (Some(format), "Level".to_owned()));
            let export = convert_to_bytes(&demo, &name, &ConvertOptions::default(), &context).unwrap().value;

            let input = in_memory("misnamed.txt", &export.main).with_files(export);
            assert_eq!(input.format(), Ok(format), "{name}");
            let errors =
                input.validate(&context).unwrap().into_iter().filter(|found| found.severity == Severity::Error);
            assert_eq!(Vec::from_iter(errors), [], "{name}");
            assert!(input.describe(&context).unwrap().value.counts["meshes"] > 0, "{name}");
            tried += 1;
        }
    }
    assert!(tried >= 9);
}

#[test]
fn the_formats_that_are_only_read_are_told_by_their_keys() {
    let context = Context::default();
    for (name, format, kind) in [
        ("ship/demo-v1.json", Format::Ship, "ship"),
        ("content/torch.awakenprefab", Format::Content, "prefab"),
        ("content/glow.awakenmat", Format::Content, "material"),
        ("scenes/level-v1.json", Format::Scene, "scene"),
    ] {
        // As an editor on Windows saves it again, which leaves no magic bytes to go by.
        let json: serde_json::Value = serde_json::from_slice(fixture(name).bytes().unwrap()).unwrap();
        let text = format!("\u{FEFF}{json:#}").replace('\n', "\r\n");
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let expected = fixture(name).describe(&context).unwrap().value;
        for input in [fixture(name), in_memory("x", &text), in_memory("x", utf16)] {
            let description = input.describe(&context).unwrap().value;
            assert_eq!((input.format(), description.kind), (Ok(format), kind), "{name}");
            assert_eq!(description.counts, expected.counts, "{name}");
        }
    }
}

#[test]
fn a_duplicate_key_is_reported_once_in_every_format_of_json() {
    let context = Context::default();
    let demo = fixture("demo.awaken");
    let mut inputs = Vec::new();
    for name in ["a.gltf", "a.vitscnj", "a.yugma.json"] {
        let export = convert_to_bytes(&demo, name, &ConvertOptions::default(), &context).unwrap().value;
        inputs.push((name, export.main.clone(), export));
    }
    for name in ["ship/demo-v1.json", "content/red.awakenfx", "scenes/level-v4.json"] {
        inputs.push((name, fixture(name).bytes().unwrap().to_vec(), Default::default()));
    }
    for (name, bytes, files) in inputs {
        let text = String::from_utf8(bytes).unwrap().replacen('{', r#"{"twice":1,"twice":2,"#, 1);
        let input = in_memory(name, text).with_files(files);
        for findings in [input.validate(&context).unwrap(), input.open(&context).unwrap().diagnostics] {
            assert_eq!(findings.iter().filter(|found| found.code == codes::DUPLICATE_KEY).count(), 1, "{name}");
        }
    }
}

#[test]
fn broken_json_gets_the_parsers_error_and_other_files_do_not() {
    let input = in_memory("spark.awakenfx", "{\n  \"awaken\": \"particleEffect\",\n}");
    let error = input.format().unwrap_err();
    assert!(matches!(error.diagnostic().position, Some(Position::Text { line: 2 | 3, .. })), "{error}");
    assert_eq!(input.validate(&Context::default()).unwrap(), [error.into()]);

    for input in [fixture("media/photo.jpg"), in_memory("notes.txt", "Buy milk."), in_memory("a.json", "{}")] {
        let error = input.open(&Context::default()).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().file.as_deref()), (codes::WRONG_KIND, Some(input.path())));
    }
}

#[test]
fn a_failed_download_under_a_models_name_is_not_called_broken_json() {
    for (name, text) in [("a.glb", "Not Found"), ("a.glb", "glT"), ("a.fg", "<html>")] {
        assert_eq!(in_memory(name, text).format().unwrap_err().kind(), codes::WRONG_KIND, "{name}: {text}");
    }
    let commented = in_memory("a.gltf", "// A crate\n{\"asset\":{\"version\":\"2.0\"}}");
    assert_eq!(commented.format().unwrap_err().kind(), codes::JSON_SYNTAX);
}

#[test]
fn only_a_project_is_opened_to_be_saved_again() {
    let error = fixture("scenes/level-v4.json").open_project(&Context::default()).unwrap_err();
    assert_eq!(error.kind(), codes::WRONG_KIND);
}

#[test]
fn a_folder_that_is_no_project_has_no_findings_but_an_error() {
    let error = fixture("media").validate(&Context::default()).unwrap_err();
    assert_eq!(error.kind().name(), "not-a-project-folder");
}

#[test]
fn converting_over_the_input_is_refused_once_that_has_changed() {
    let context = Context::default();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.awaken");
    std::fs::copy(testdata("projects/demo-v07.awaken"), &path).unwrap();
    let input = Input::read(&path, &context).unwrap();
    std::fs::copy(testdata("demo.awaken"), &path).unwrap();

    assert!(convert(&input, &path, &ConvertOptions::default(), &context).is_err());
    assert!(std::fs::read(&path).unwrap() == std::fs::read(testdata("demo.awaken")).unwrap());
}

#[test]
fn an_error_in_converting_a_loose_scene_points_into_that_file() {
    let scene = r#"{"version":4,"entities":[{"id":0,"name":"A","components":{"Transform":{"position":"oops"}}}]}"#;
    let input = in_memory("a.json", scene);
    let error = convert_to_bytes(&input, "a.glb", &ConvertOptions::default(), &Context::default()).unwrap_err();
    assert_eq!(error.diagnostic().pointer, "/entities/0/components/Transform/position");
}
