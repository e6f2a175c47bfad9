//! A folder as people, editors and git leave it.

use awaken_assets::core::{Position, Scene, codes as core_codes};
use awaken_assets::folder::{State, codes};
use awaken_assets::{TextureData, codes as asset_codes, image};

use super::*;

#[test]
fn a_damaged_folder_is_refused_by_file_and_line() {
    let conflict = "{\n<<<<<<< ours\n}\n=======\n}\n>>>>>>> theirs\n";
    let cases: [(&str, &[u8], Code, Option<usize>); 10] = [
        ("scenes/Level 2.json", b"{\n\"entities\": [1,]\n}", core_codes::JSON_SYNTAX, Some(2)),
        ("scenes/Level 2.json", b"", core_codes::EMPTY_FILE, None),
        ("project.json", conflict.as_bytes(), core_codes::CONFLICT_MARKER, Some(2)),
        ("scripts/Score.ts", conflict.as_bytes(), core_codes::CONFLICT_MARKER, Some(2)),
        ("scripts/Score.ts", b"a\nb\n// caf\xE9\n", core_codes::TEXT_ENCODING, Some(3)),
        ("textures/checker.png", b"\x89PNG\r\n\x1a\n cut", asset_codes::BAD_IMAGE, None),
        ("textures/checker.png", b"\xFF\xD8\xFF a JPEG", asset_codes::BAD_IMAGE, None),
        ("textures/checker.png", LFS_POINTER.as_bytes(), core_codes::LFS_POINTER, None),
        ("meshes/coin.positions.bin", LFS_POINTER.as_bytes(), core_codes::LFS_POINTER, None),
        ("meshes/index.json", br#"{"a":{"$base64":"?"}}"#, core_codes::WRONG_TYPE, None),
    ];
    let game = Game::demo();
    for (path, content, code, line) in cases {
        game.write(path, content);
        for refusal in
            [game.refusal(Game::pack), game.refusal(|game| game.pack_with(&forced())), game.refusal(Game::unpack)]
        {
            let found_line = refusal.position.map(|at| if let Position::Text { line, .. } = at { line } else { 0 });
            assert_eq!((refusal.code, refusal.file, found_line), (code, Some(game.path(path)), line));
        }
        let backup = game.unpack_with(&forced()).unwrap().value.backups.remove(0);
        assert_eq!(fs::read(backup.join(path)).unwrap(), content);
        assert_eq!(game.compare().value.state, State::Same);
    }
}

#[test]
fn a_missing_file_stops_pack_and_is_restored_by_unpack() {
    let game = Game::demo();
    fs::remove_file(game.path("meshes/coin.indices.bin")).unwrap();
    let refusal = game.refusal(Game::pack);
    assert_eq!((refusal.code, refusal.file), (codes::MISSING_PART, Some(game.path("meshes/coin.indices.bin"))));
    assert!(refusal.remedy.unwrap().contains("meshes/coin.json"));
    assert_eq!(game.unpack().unwrap().value.written, ["meshes/coin.indices.bin"]);
}

#[test]
fn json_in_any_encoding_and_indentation_is_the_same_project() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace("\n  ", "\n\t").into(),
        |text| format!("\u{FEFF}{text}").into(),
        utf16,
    ];
    for form in forms {
        let game = Game::demo();
        let paths = contents(&game.folder).into_keys().filter(|path| path.ends_with(".json"));
        for path in paths {
            game.write(&path, form(&game.text(&path)));
        }
        assert!(folder::is_project_folder(&game.folder));
        assert_eq!(game.compare().value.state, State::Same);
    }
}

#[test]
fn converted_line_ends_in_a_script_are_named_as_the_cause() {
    let game = Game::demo();
    game.write("scripts/Score.ts", game.text("scripts/Score.ts").replace('\n', "\r\n"));
    let compared = game.compare();
    assert_eq!(compared.value.files, ["scripts/Score.ts"]);
    assert_eq!(codes_of(&compared), [codes::LINE_ENDS]);
    assert!(compared.diagnostics[0].text().contains("-text"));
}

#[test]
fn a_name_is_found_in_either_unicode_form() {
    let game = Game::unpacked(&ProjectBundle::with_scene("Caf\u{E9}", Scene::default()));
    fs::rename(game.path("scenes/Caf\u{E9}.json"), game.path("scenes/Cafe\u{301}.json")).unwrap();
    let packed = game.pack().unwrap();
    assert_eq!((packed.value, packed.diagnostics), (Changes::default(), vec![]));
    assert_eq!(game.unpack().unwrap().value, Changes::default());
}

#[test]
fn a_replaced_texture_packs_unchanged_at_its_own_size() {
    let (game, png) = (Game::demo(), image::encode_png(3, 1, &[7; 12]).unwrap());
    game.write("textures/checker.png", &png);
    assert_eq!(game.compare().value.files, ["textures/checker.png", "textures/index.json"]);
    assert_eq!(codes_of(&game.pack().unwrap()), []);
    let project = game.project();
    let texture = project.get::<TextureData>("checker").unwrap();
    assert_eq!((texture.width, texture.height), (3, 1));
    assert_eq!(**project.as_json().pointer("/textures/checker/data").unwrap().as_bytes().unwrap(), png);
}

#[test]
fn a_16_bit_png_is_rounded_and_its_original_stays_in_the_folder() {
    let mut png = std::io::Cursor::new(Vec::new());
    let samples = ::image::ImageBuffer::<::image::Rgb<u16>, _>::from_raw(1, 1, vec![128, 129, 65_535]).unwrap();
    samples.write_to(&mut png, ::image::ImageFormat::Png).unwrap();
    let game = Game::demo();
    game.write("textures/checker.png", png.get_ref());
    assert_eq!(codes_of(&game.pack().unwrap()), [codes::PNG_CONVERTED]);
    assert_eq!(*game.project().get::<TextureData>("checker").unwrap().pixels, [0, 1, 255, 255]);
    assert_eq!(game.unpack().unwrap().value.written, ["textures/index.json"]);

    game.edit_file(|project| project.rename(&project.find("checker").unwrap(), "plaid", &Context::default()).unwrap());
    let backups = game.unpack().unwrap().value.backups;
    assert_eq!(std::fs::read(backups[0].join("textures/checker.png")).unwrap(), png.into_inner());
}

#[test]
fn a_source_that_changed_without_its_wasm_is_warned_of() {
    let game = Game::demo();
    game.write("scripts/Score.ts", "export {};\n");
    assert_eq!(codes_of(&game.pack().unwrap()), []);
    game.write("scripts/Dice.txt", "fn roll() {}\n");
    assert_eq!(codes_of(&game.pack().unwrap()), [codes::STALE_WASM]);
}

#[test]
fn a_stored_record_of_stale_wasm_is_read() {
    let game = Game::demo();
    fs::copy(testdata("sync/stale-wasm.json"), game.path(".sync/stale-wasm.json")).unwrap();
    assert_eq!(codes_of(&game.pack().unwrap()), [codes::STALE_WASM]);
}

#[test]
fn a_reference_to_an_absent_asset_is_warned_of() {
    let game = Game::demo();
    game.replace("prefabs/Coin.json", r#""gold""#, r#""platinum""#);
    let packed = game.pack().unwrap();
    assert!(packed.value.file_written);
    let [warning] = &packed.diagnostics[..] else { panic!("{:?}", packed.diagnostics) };
    assert!(warning.message.contains("materials:platinum"), "{warning}");
    game.edit_file(|project| project.set_entry("Level 2"));
    game.replace("materials/gold.json", "Gold", "Lead");
    let merge = |[_, _, folder]: [&ProjectBundle; 3]| Ok(Some(folder.clone()));
    let both = folder::sync(&game.file, &game.folder, &Options::default(), &Context::default(), merge).unwrap();
    assert!(both.diagnostics.contains(warning));
}
