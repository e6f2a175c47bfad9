//! What stops an export, and what does not.

use std::fs;

use awaken_assets::core::{Bytes, Context, Json};
use awaken_assets::{decode_project, folder, image, ship};

use super::*;
use crate::common::container;

fn verdict(project: &ProjectBundle, change: impl FnOnce(&mut ShipOptions)) -> &'static str {
    ship(project, change).map_or_else(|error| error.kind().name(), |_| "ships")
}

fn with_entities(entities: &str) -> ProjectBundle {
    project(&format!(r#"{{"scenes":{{"Main":{{"version":4,"entities":[{entities}]}}}}}}"#))
}

#[test]
fn an_error_in_a_scene_stops_it_whatever_is_allowed() {
    for (entities, code) in [
        (r#"{"id":0,"parent":1},{"id":1,"parent":0}"#, "parent-cycle"),
        (r#"{"id":0},{"id":0}"#, "duplicate-id"),
        (r#"{"id":0,"parent":9}"#, "missing-parent"),
        (r#"{"id":0,"components":{"Transform":{"position":{"x":"1,5"}}}}"#, "wrong-type"),
        (r#"{"id":0,"components":{"Camera":{"follow":9}}}"#, "dangling-entity"),
        (r#"{"id":0,"components":{"Camera":{"near":10,"far":1}}}"#, "bad-value"),
    ] {
        assert_eq!(verdict(&with_entities(entities), |options| options.allow_missing = true), code);
    }
}

#[test]
fn a_fault_counts_only_in_what_ships() {
    let faulty = r#""animGraphs":{"g":{"entry":"none","states":[]}},"materials":{"m":{"albedo":"gone"}},
        "prefabs":{"P":{"version":4,"entities":[{"id":0,"parent":0}]}},"scripts":{"s":{"source":7}}"#;
    let project = with_door("", faulty);
    assert_eq!(verdict(&project, |options| options.strict = true), "ships");
    for (kept, code) in [("g", "missing-state"), ("m", "missing-asset"), ("P", "parent-cycle"), ("s", "wrong-type")] {
        assert_eq!(verdict(&project, |options| options.keep = vec![kept.into()]), code);
    }
    let effect = with_door("", r#""particleEffects":{"fx":{"sizeCurve":{"keys":[]}}}"#);
    assert!(ship(&effect, |_| {}).unwrap_err().diagnostic().pointer.starts_with("/particleEffects/fx/sizeCurve"));
}

#[test]
fn every_error_is_reported_in_one_run() {
    let project = with_entities(r#"{"id":0,"parent":9,"components":{"MeshRenderer":{"mesh":"gone","skin":"too"}}}"#);
    let Outcome { value, diagnostics } = ship::export(&project, &ShipOptions::default(), &Context::default());
    assert_eq!(
        (value.unwrap_err().kind().name(), codes_of(&diagnostics)),
        ("missing-parent", vec!["missing-asset"; 2])
    );
}

#[test]
fn a_reference_to_what_does_not_ship_needs_leave() {
    let scripts = r#""scripts":{"tool":{"source":"","kind":"plugin"},"plain":{"source":""}}"#;
    for (name, code) in [("gone", "missing-asset"), ("tool", "not-shipped"), ("plain", "not-shipped")] {
        let project = with_door(&format!(r#""Script":{{"scripts":[{{"name":"{name}"}}]}}"#), scripts);
        assert_eq!(verdict(&project, |options| options.exclude = vec!["plain".into()]), code);
        let allowed = ship(&project, |options| {
            options.exclude = vec!["plain".into()];
            options.allow_missing = true;
            options.strict = true;
        });
        assert_eq!(warnings(&allowed.unwrap().diagnostics), [code]);
    }
}

#[test]
fn typescript_does_not_ship_without_a_compiler() {
    assert_eq!(verdict(&demo(), |options| options.compiler = None), "not-compiled");
    assert_eq!(bundle_to_scene_file(&demo(), &ShipOptions::default()).is_ok(), cfg!(feature = "typescript"));
}

#[test]
fn a_png_is_checked_by_its_checksums_and_when_strict_by_its_pixels() {
    let with_png = |png: Vec<u8>| {
        let mut project = with_door(r#""Door":{"look":"t"}"#, "");
        let mut record: Json = r#"{"width":2,"height":2,"png":true}"#.parse().unwrap();
        record.set("data", Bytes::from(png));
        project.set_record(&AssetId::new(Table::Textures, "t"), record).unwrap();
        project
    };
    let valid = image::encode_png(2, 2, &[9; 16]).unwrap();
    let data = 37;
    let checksum = valid.len() - 16;
    let mut flipped = valid.clone();
    flipped[data + 6] = 0xFF;
    let mut resealed = flipped.clone();
    resealed[checksum..checksum + 4].copy_from_slice(&crc32fast::hash(&flipped[data..checksum]).to_be_bytes());
    for (png, by_default, when_strict) in [
        (valid.clone(), "ships", "ships"),
        (flipped, "bad-image", "bad-image"),
        (valid[..50].to_vec(), "bad-image", "bad-image"),
        (image::encode_png(1, 1, &[9; 4]).unwrap(), "texture-size", "texture-size"),
        (resealed, "ships", "bad-image"),
    ] {
        let project = with_png(png);
        assert_eq!([false, true].map(|strict| verdict(&project, |it| it.strict = strict)), [by_default, when_strict]);
    }
}

#[test]
fn a_pinned_project_ships_unless_a_pair_in_doubt_would() {
    let with = |members: &str| {
        let json = format!(r#"{{"scene":{{"version":4,"entities":[]}},"sounds":{{"a":{{"data":[8,4]}}}},{members}}}"#);
        let project = decode_project(container(15, &json, b"whose???data")).unwrap();
        assert!(project.pinned().is_some());
        project
    };
    assert_eq!(verdict(&with(r#""dock":[0,4],"render":{"range":[8,2]}"#), |_| {}), "ships");
    let error = ship(&with(r#""plugins":{"nav":[0,4]}"#), |options| options.allow_missing = true).unwrap_err();
    assert_eq!((error.kind().name(), &*error.diagnostic().pointer), ("pinned-blob", "/plugins/nav"));
}

fn pack_as(home: &std::path::Path, name: &str) {
    _ = folder::pack(home.join("g"), home.join(name), &folder::Options::default(), &Context::default()).unwrap();
}

#[cfg(unix)]
#[test]
fn the_other_side_is_found_through_a_link_and_under_another_name() {
    let home = tempfile::tempdir().unwrap();
    let context = Context::default();
    let path = |name: &str| home.path().join(name);
    for (file, root) in [("g.awaken", "g"), ("game.awaken", "src")] {
        demo().save(path(file)).unwrap();
        _ = folder::unpack(path(file), path(root), &folder::Options::default(), &context).unwrap();
        fs::write(path(root).join("scripts/Score.ts"), "export const add = 1;").unwrap();
        ProjectBundle::with_scene("Saved", Default::default()).save(path(file)).unwrap();
    }
    std::os::unix::fs::symlink("g.awaken", path("latest.awaken")).unwrap();
    std::os::unix::fs::symlink("g", path("current")).unwrap();
    for (file, root) in [("latest.awaken", "current"), ("game.awaken", "src")] {
        assert_eq!(verdict(&ProjectBundle::open(path(file)).unwrap(), |_| {}), "file-behind");
        assert_eq!(verdict(&folder::open(path(root), &context).unwrap().value, |_| {}), "folder-behind");
    }
}

#[test]
fn a_side_that_is_out_of_step_does_not_ship() {
    type Edit = fn(&std::path::Path);
    let save: Edit = |home| {
        let mut project = ProjectBundle::open(home.join("g.awaken")).unwrap();
        project.set_entry("Level 2");
        project.save(home.join("g.awaken")).unwrap();
    };
    let pull: Edit = |home| fs::write(home.join("g/scripts/Score.ts"), "export const add = 1;").unwrap();
    let clone: Edit = |home| fs::remove_dir_all(home.join("g/.sync")).unwrap();
    let stray: Edit = |home| fs::write(home.join("g/scripts/New.ts"), "").unwrap();
    let native: Edit = |home| fs::write(home.join("g/scripts/Dice.txt"), "int roll;").unwrap();
    let pack: Edit = |home| pack_as(home, "g.awaken");
    let copies: Edit = |home| {
        for number in 0..5 {
            pack_as(home, &format!("build{number}.awaken"));
        }
    };
    let restored: Edit = |home| {
        let source = demo().get::<awaken_assets::records::ScriptAsset>("dice").unwrap().source;
        fs::write(home.join("g/scripts/Dice.txt"), source).unwrap();
    };
    let cases: [(&[Edit], [&str; 2]); 12] = [
        (&[pull, copies], ["file-behind", "ships"]),
        (&[clone, pull, copies], ["no-base", "no-base"]),
        (&[native, pack], ["stale-wasm", "stale-wasm"]),
        (&[native, pack, restored, pack], ["ships", "ships"]),
        (&[], ["ships", "ships"]),
        (&[clone], ["ships", "ships"]),
        (&[save], ["ships", "folder-behind"]),
        (&[pull], ["file-behind", "ships"]),
        (&[save, pull], ["file-behind", "folder-behind"]),
        (&[clone, pull], ["no-base", "no-base"]),
        (&[stray], ["ships", "stray-file"]),
        (&[native], ["file-behind", "stale-wasm"]),
    ];
    for (edits, expected) in cases {
        let home = tempfile::tempdir().unwrap();
        let context = Context::default();
        let file = home.path().join("g.awaken");
        let root = home.path().join("g");
        demo().save(&file).unwrap();
        _ = folder::unpack(&file, &root, &folder::Options::default(), &context).unwrap();
        for edit in edits {
            edit(home.path());
        }
        let sides = [ProjectBundle::open(&file).unwrap(), folder::open(&root, &context).unwrap().value];
        assert_eq!(sides.each_ref().map(|side| verdict(side, |it| it.keep = vec!["scripts:dice".into()])), expected);
        if expected[1] == "stale-wasm" {
            assert_eq!(verdict(&sides[1], |_| {}), "ships");
        }
    }
}
