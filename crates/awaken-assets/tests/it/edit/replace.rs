//! Replacing one asset with another.

use awaken_assets::core::{Context, Matrix, Vec3};
use awaken_assets::edit::{ReplaceOptions, Replaced};
use awaken_assets::records::{Material, MeshMaterial, ScriptAsset, Skeleton};
use awaken_assets::stage::Stage;
use awaken_assets::validate::{ValidateOptions, validate_project};
use awaken_assets::{ClipData, JointRef, MeshData, ProjectBundle, Result, RigClipData, SkinData, encode_project};

use crate::common::{codes, project};
use crate::joints::{clip, skeleton};

fn replace(game: &mut ProjectBundle, old: &str, new: &str) -> Result<Replaced> {
    let old = game.find_or_built_in(old)?;
    let new = game.find_replacement(&old, new)?;
    game.replace(&old, &new, &ReplaceOptions::default(), &Context::default())
}

#[track_caller]
fn assert_refused(game: &ProjectBundle, old: &str, new: &str, cause: &str) {
    let mut tried = game.clone();
    let error = replace(&mut tried, old, new).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
    assert!(encode_project(&tried).unwrap() == encode_project(game).unwrap());
}

/// A project whose scene `L` has an entity for each parent and set of components.
pub(super) fn with_entities(entities: &[(Option<usize>, &str)], more: &str) -> ProjectBundle {
    let entity = |(id, (parent, components)): (usize, &(Option<usize>, &str))| {
        let parent = parent.map_or("null".to_owned(), |parent| parent.to_string());
        format!(r#"{{"id":{id},"parent":{parent},"components":{{{components}}}}}"#)
    };
    let entities: Vec<String> = entities.iter().enumerate().map(entity).collect();
    project(&format!(r#"{{"entry":"L","scenes":{{"L":{{"version":4,"entities":[{}]}}}}{more}}}"#, entities.join(",")))
}

pub(super) fn components(game: &ProjectBundle, entity: usize) -> String {
    game.as_json().pointer(&format!("/scenes/L/entities/{entity}/components")).unwrap().to_json().to_string()
}

pub(super) fn triangle(size: f32) -> MeshData {
    let positions = vec![[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0]];
    MeshData { positions, indices: vec![0, 1, 2], ..Default::default() }
}

pub(super) fn skin(skeleton: &str, joint: u16) -> SkinData {
    SkinData { skeleton: skeleton.into(), joints: vec![[joint, 0, 0, 0]; 3], weights: vec![[1.0, 0.0, 0.0, 0.0]; 3] }
}

#[test]
fn a_built_in_mesh_is_replaced_and_replaces_and_the_default_material_is_not_lost() {
    let mut game = with_entities(&[(None, r#""MeshRenderer":{"mesh":"cube"}"#)], "");
    game.insert("rock", &triangle(1.0)).unwrap();
    game.insert("moss", &Material::default()).unwrap();
    game.insert("rock", &MeshMaterial("moss".into())).unwrap();

    assert!(!replace(&mut game, "cube", "rock").unwrap().is_removed);
    assert_eq!(components(&game, 0), r#"{"MeshRenderer":{"mesh":"rock"}}"#);
    assert!(replace(&mut game, "rock", "meshes:sphere").unwrap().is_removed);
    assert_eq!(components(&game, 0), r#"{"MeshRenderer":{"mesh":"sphere","material":"moss"}}"#);
    assert_eq!(game.assets().map(|it| it.to_string()).collect::<Vec<_>>(), ["scenes:L", "materials:moss"]);
    assert_refused(&game, "moss", "moss", "one asset");
}

#[test]
fn a_skinned_mesh_needs_a_skin_for_the_new_vertices() {
    let renderers = [r#""MeshRenderer":{"mesh":"a","skin":"a"}"#, r#""MeshRenderer":{"mesh":"b","skin":"b"}"#];
    let mut game = with_entities(&renderers.map(|it| (None, it)), "");
    for (id, size) in [("a", 1.0), ("b", 2.0), ("c", 3.0), ("like-a", 1.0)] {
        game.insert(id, &triangle(size)).unwrap();
    }
    for (id, skeleton_id) in [("a", "hero"), ("b", "hero"), ("c", "dog")] {
        game.insert(skeleton_id, &skeleton(&[("Hips", -1)])).unwrap();
        game.insert(id, &skin(skeleton_id, 0)).unwrap();
    }
    assert_refused(&game, "meshes:a", "c", "skins:a, which is for the old vertices");
    assert_refused(&game, "meshes:a", "cube", "skins:a, which is for the old vertices");
    assert_refused(&game, "skins:a", "c", "it follows skeletons:dog");
    game.insert("short", &SkinData { skeleton: "hero".into(), ..Default::default() }).unwrap();
    assert_refused(&game, "skins:a", "short", "is for 0 vertices");

    replace(&mut game, "meshes:a", "like-a").unwrap();
    assert_eq!(components(&game, 0), r#"{"MeshRenderer":{"mesh":"like-a","skin":"a"}}"#);
    replace(&mut game, "like-a", "b").unwrap();
    assert_eq!(components(&game, 0), components(&game, 1));
}

fn rigged() -> ProjectBundle {
    let entities = [
        (None, r#""Animator":{"skeleton":"old","graph":"g"}"#),
        (Some(0), r#""Joint":{"skeleton":"old","joint":1}"#),
        (Some(0), r#""MeshRenderer":{"mesh":"body","skin":"body"}"#),
    ];
    let mut game = with_entities(&entities, r#","animGraphs":{"g":{"states":[{"name":"a","clip":"wave"}]}}"#);
    game.insert("old", &skeleton(&[("Hips", -1), ("Hand", 0), ("Unused", 0)])).unwrap();
    game.insert("new", &skeleton(&[("rig:Hips", -1), ("rig:Foot", 0), ("rig:Hand", 0)])).unwrap();
    game.insert("wave", &clip("old", &[1])).unwrap();
    game.insert("body", &triangle(1.0)).unwrap();
    game.insert("body", &skin("old", 1)).unwrap();
    game
}

/// What the stage draws and where each entity is, once it is animated, and the codes of what it says.
pub(super) fn shown(game: &ProjectBundle) -> (String, Vec<&'static str>) {
    let mut stage = Stage::new(game);
    let said = [stage.load(&game.scene("L").unwrap()), stage.animate(0.0)].concat();
    let draws: Vec<_> = stage.draws().map(|it| (it.posed_mesh().positions.clone(), it.material.color)).collect();
    (format!("{draws:?} {:?}", stage.world_matrices().collect::<Vec<_>>()), codes(&said))
}

#[test]
fn a_skeletons_users_follow_its_joints_by_name() {
    let mut game = rigged();
    let before = shown(&game);
    assert!(replace(&mut game, "old", "new").unwrap().is_removed);
    assert_eq!(components(&game, 1), r#"{"Joint":{"skeleton":"new","joint":2}}"#);
    assert_eq!(game.get::<ClipData>("wave").unwrap(), clip("new", &[2]));
    assert_eq!(shown(&game), before);
}

#[test]
fn a_skeleton_that_needs_more_than_other_indices_is_refused() {
    let refused = |change: &dyn Fn(&mut Skeleton), cause| {
        let mut game = rigged();
        game.update("new", change).unwrap();
        assert_refused(&game, "old", "new", cause);
    };
    refused(&|new| new.joints[2].name = "Paw".into(), r#"uses joint "Hand""#);
    let moved = Matrix::compose(Vec3::splat(1.0), Default::default(), Vec3::X);
    refused(&|new| new.joints[2].inverse_bind = moved.0, "is bound in another pose");
    let under_armature = |new: &mut Skeleton| {
        new.joints[0].parent = 3;
        new.joints.extend(skeleton(&[("Armature", -1)]).joints);
        new.joints[3].scale = Vec3::splat(0.01);
    };
    refused(&under_armature, "another origin");

    let mut game = rigged();
    let mut nod = clip("old", &[0]);
    nod.channels[0].joint = JointRef::Name("Hand".into());
    game.insert("nod", &RigClipData(nod)).unwrap();
    assert_refused(&game, "old", "new", r#"no joint called "Hand""#);
}

#[test]
fn a_clip_of_another_skeleton_is_judged_by_the_joints_that_it_moves() {
    let findings = |game: &ProjectBundle| {
        let found = validate_project(game, &ValidateOptions::default(), &Context::default());
        found.iter().map(|it| format!("{}[{}]", it.severity, it.code)).collect::<Vec<_>>()
    };
    let mut game = rigged();
    let (right, _) = shown(&game);
    game.insert("other", &clip("new", &[2])).unwrap();
    assert_refused(&game, "wave", "other", "does not fit");

    game.insert("wave", &clip("new", &[2])).unwrap();
    assert_eq!(findings(&game), ["error[wrong-skeleton]"]);
    assert_eq!(shown(&game), (right, vec!["wrong-skeleton"]));
    game.insert("wave", &clip("new", &[1])).unwrap();
    assert_eq!(findings(&game), ["warning[wrong-skeleton]"]);
    game.insert("wave", &clip("new", &[0])).unwrap();
    assert!(findings(&game).is_empty() && shown(&game).1.is_empty());
}

#[test]
fn a_script_is_replaced_by_id_name_and_import_but_not_in_its_successor() {
    let mut game = with_entities(&[(None, r#""Script":{"scripts":[{"name":"Old One"}]}"#)], "");
    let script =
        |name: &str, source: &str| ScriptAsset { name: name.into(), source: source.into(), ..Default::default() };
    game.insert("old", &script("Old One", "export const a = 1;")).unwrap();
    game.insert("new", &script("", "export * from './old';")).unwrap();
    game.insert("user", &script("", "import './old';")).unwrap();

    let replaced = replace(&mut game, "old", "new").unwrap();
    assert_eq!((replaced.rewritten.len(), replaced.mentions.len(), replaced.is_removed), (2, 1, false));
    assert_eq!(components(&game, 0), r#"{"Script":{"scripts":[{"name":"new"}]}}"#);
    assert_eq!(game.get::<ScriptAsset>("user").unwrap().source, "import './new';");
    assert_eq!(game.get::<ScriptAsset>("new").unwrap().source, "export * from './old';");
}
