//! Making equal assets one.

use awaken_assets::core::{Color, Context};
use awaken_assets::edit::DedupeOptions;
use awaken_assets::records::{Material, MeshMaterial, ScriptAsset, Sound};
use awaken_assets::{AssetId, ProjectBundle, Table, TextureData, encode_project};

use super::replace::{components, shown, skin, triangle, with_entities};
use crate::common::demo;
use crate::graph::graph;
use crate::joints::{clip, skeleton};

/// Also checks that nothing dangles, and that a second run finds nothing.
fn dedupe(game: &mut ProjectBundle, keep: &[&str]) -> Vec<String> {
    let mut options = DedupeOptions::default();
    options.keep = keep.iter().map(|&pattern| pattern.into()).collect();
    let merged = game.dedupe(&options, &Context::default()).unwrap().merged;
    assert_eq!(graph(game).missing().count(), 0);
    let once = encode_project(game).unwrap();
    assert!(game.dedupe(&options, &Context::default()).unwrap().merged.is_empty());
    assert!(encode_project(game).unwrap() == once);
    merged.iter().map(|(old, new)| format!("{old} {}", new.id)).collect()
}

#[test]
fn equal_pixels_make_materials_and_then_meshes_equal() {
    let renderers = ["z", "a", "red"].map(|id| format!(r#""MeshRenderer":{{"mesh":"{id}"}}"#));
    let mut game = with_entities(&renderers.each_ref().map(|it| (None, &**it)), "");
    for (id, role, color) in [("z", "albedo", 1.0), ("a", "albedo", 1.0), ("red", "normal", 0.0)] {
        let texture = TextureData { width: 1, height: 1, role: role.into(), pixels: vec![9; 4], format: None };
        game.insert(id, &texture).unwrap();
        let color = Color::from([1.0, color, color, 1.0]);
        game.insert(id, &Material { name: id.into(), albedo: id.into(), color, ..Default::default() }).unwrap();
        game.insert(id, &triangle(1.0)).unwrap();
        game.insert(id, &MeshMaterial(id.into())).unwrap();
    }
    let texture = AssetId::new(Table::Textures, "a");
    let mut raw = game.record(&texture).unwrap().to_json();
    raw.remove("png");
    raw.set("data", awaken_assets::core::Bytes::from(vec![9; 4]));
    game.set_record(&texture, raw).unwrap();

    let before = shown(&game);
    assert_eq!(dedupe(&mut game, &[]), ["meshes:a z", "textures:a z", "materials:a z"]);
    assert_eq!(shown(&game), before);
    assert_eq!(components(&game, 1), components(&game, 0));
    assert_eq!(game.records(Table::MeshMaterials).count(), 2);
}

#[test]
fn what_is_kept_or_mentioned_stays_and_stands_for_the_rest() {
    let mut game = with_entities(&[(None, r#""AudioSource":{"sound":"first"}"#)], "");
    for id in ["first", "named", "step1", "wanted"] {
        game.insert(id, &Sound { data: vec![1].into(), ..Default::default() }).unwrap();
    }
    for id in ["one", "two"] {
        let source = "play('named'); play('step' + n);".into();
        game.insert(id, &ScriptAsset { source, ..Default::default() }).unwrap();
    }
    assert_eq!(dedupe(&mut game.clone(), &[]), ["sounds:first named", "sounds:wanted named"]);
    assert_eq!(dedupe(&mut game, &["want*"]), ["sounds:first wanted"]);
    let left = game.dedupe(&DedupeOptions::default(), &Context::default()).unwrap();
    assert_eq!((left.kept, left.mentions.len()), (vec![AssetId::new(Table::Sounds, "step1")], 1));

    assert!(dedupe(&mut demo(), &[]).is_empty());
}

fn with_twins(entities: &[(Option<usize>, &str)], joint_of_second_clip: u32) -> ProjectBundle {
    let mut game = with_entities(entities, r#","animGraphs":{"g":{"states":[{"name":"s","clip":"a"}]}}"#);
    for (id, joint) in [("a", 0), ("b", joint_of_second_clip)] {
        game.insert(id, &skeleton(&[("Hips", -1), ("Hand", 0)])).unwrap();
        game.insert(id, &clip(id, &[joint])).unwrap();
        game.insert(id, &skin(id, 1)).unwrap();
    }
    game
}

#[test]
fn skeletons_stay_apart_where_other_clips_would_ship() {
    let graphless = [(None, r#""Animator":{"skeleton":"b"}"#)];
    assert_eq!(dedupe(&mut with_twins(&graphless, 0), &[]), ["skeletons:b a", "clips:b a", "skins:b a"]);
    assert!(dedupe(&mut with_twins(&graphless, 1), &[]).is_empty());
    let with_graph = [(None, r#""Animator":{"skeleton":"b","graph":"g"}"#)];
    assert_eq!(dedupe(&mut with_twins(&with_graph, 1), &[]), ["skeletons:b a", "skins:b a"]);
}

#[test]
fn skeletons_stay_apart_where_an_entity_would_follow_another_animator() {
    let entities = [
        (None, r#""Animator":{"skeleton":"a","graph":"g"}"#),
        (Some(0), r#""Animator":{"skeleton":"b"}"#),
        (Some(1), r#""Joint":{"skeleton":"a"}"#),
    ];
    assert!(dedupe(&mut with_twins(&entities, 0), &[]).is_empty());
    assert_eq!(dedupe(&mut with_twins(&entities[..2], 0), &[]).len(), 3);
}
