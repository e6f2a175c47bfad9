//! Matrices, draw lists and bounds of whole scenes.

use awaken_assets::core::components::{Animator, Transform};
use awaken_assets::core::{Bounds, Context, Diagnostic, Entity, Json, Matrix, Scene, Severity, Vec3, World};
use awaken_assets::records::{AnimGraph, AnimState, HookMaterial, Material, MeshMaterial, Skeleton, SkeletonJoint};
use awaken_assets::stage::{Draw, Layout, Stage};
use awaken_assets::{Channel, ClipData, Document, MeshData, ProjectBundle, SceneFile, ShipOptions, SkinData, ship};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{codes, demo};

/// `body` is a triangle that was bound at the origin to `bones`, whose one joint rests 2 up. `rise` lifts that joint
/// from 0 to 10 in 10 seconds.
fn assets() -> ProjectBundle {
    let mut project = ProjectBundle::new();
    let joint = SkeletonJoint { position: Vec3::Y * 2.0, ..Default::default() };
    for id in ["bones", "other"] {
        project.insert(id, &Skeleton { joints: vec![joint.clone()], ..Default::default() }).unwrap();
    }
    let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    project.insert("body", &MeshData { positions, indices: vec![0, 1, 2], ..Default::default() }).unwrap();
    let skin = SkinData { skeleton: "bones".into(), joints: vec![[0; 4]; 3], weights: vec![[1.0, 0.0, 0.0, 0.0]; 3] };
    project.insert("skin", &skin).unwrap();
    let rise = Channel { times: vec![0.0, 10.0], values: vec![0.0, 0.0, 0.0, 0.0, 10.0, 0.0], ..Default::default() };
    project.insert("rise", &ClipData { channels: vec![rise], ..Default::default() }).unwrap();
    let state = |name: &str, speed| AnimState { name: name.into(), clip: "rise".into(), speed, ..Default::default() };
    let states = vec![state("down", -1.0), state("up", 1.0)];
    project.insert("moves", &AnimGraph { entry: "up".into(), states, ..Default::default() }).unwrap();
    project
}

/// Entities by parent and components. Each one's id is its position.
fn scene(entities: impl IntoIterator<Item = (Option<usize>, Value)>) -> Scene {
    let entity = |(id, (parent, components))| json!({"id": id, "parent": parent, "components": components});
    let entities: Vec<Value> = (0_usize..).zip(entities).map(entity).collect();
    Scene::from_json(Json::from(json!({"version": 4, "entities": entities}))).unwrap()
}

fn staged(document: &Document, scene: &Scene) -> Stage {
    let mut stage = Stage::new(document);
    assert_eq!(stage.load(scene), []);
    stage
}

fn at(stage: &Stage, id: i64) -> [f64; 3] {
    stage.world_matrix(Entity::from_id(id)).unwrap().translation().to_array()
}

fn corners(bounds: Option<Bounds>) -> Option<[[f64; 3]; 2]> {
    bounds.map(|bounds| [bounds.min.to_array(), bounds.max.to_array()])
}

/// Two figures, at 0 and 3, each with a helmet and a body whose own Transform must not count.
fn figures() -> Scene {
    let figure = |first: usize, x: f64| {
        let animator = json!({"skeleton": "bones", "graph": "moves"});
        let body = json!({"mesh": "body", "skin": "skin"});
        [
            (None, json!({"Transform": {"position": {"x": x}}, "Animator": animator})),
            (Some(first), json!({"Joint": {"skeleton": "bones"}, "Transform": {"position": {"z": 1}}})),
            (Some(first), json!({"MeshRenderer": body, "Transform": {"position": {"z": 50}}})),
        ]
    };
    scene([figure(0, 10.0), figure(3, 20.0)].concat())
}

#[test]
fn each_animator_has_its_own_pose_and_starts_at_rest() {
    let mut stage = staged(&assets(), &figures());
    assert_eq!([at(&stage, 1), at(&stage, 4)], [[10.0, 2.0, 1.0], [20.0, 2.0, 1.0]]);
    assert_eq!(corners(stage.bounds()), Some([[10.0, 2.0, 0.0], [21.0, 3.0, 0.0]]));

    assert_eq!(stage.animate(15.0), []);
    let second = Entity::from_id(3);
    let pose = stage.state_pose(second, "down", 2.5).unwrap();
    stage.set_pose(second, &pose).unwrap();
    assert_eq!([at(&stage, 1), at(&stage, 4)], [[10.0, 5.0, 1.0], [20.0, 7.5, 1.0]]);
    assert_eq!(corners(stage.entity_bounds(second)), Some([[20.0, 7.5, 0.0], [21.0, 8.5, 0.0]]));
    assert_eq!(stage.clip_pose(second, "rise", 17.5).unwrap(), pose);

    let draws: Vec<_> = stage.draws().collect();
    assert!(std::ptr::eq(draws[0].mesh, draws[1].mesh));
}

#[test]
fn a_wrong_name_is_an_error_that_suggests_the_right_one() {
    let mut stage = staged(&assets(), &figures());
    let figure = Entity::from_id(0);
    assert!(stage.state_pose(figure, "dwon", 0.0).unwrap_err().to_string().contains("\"down\""));
    assert!(stage.clip_pose(figure, "rize", 0.0).unwrap_err().to_string().contains("\"rise\""));
    assert!(stage.clip_pose(Entity::from_id(1), "rise", 0.0).unwrap_err().to_string().contains("no Animator"));
    assert!(stage.set_transform(Entity::from_id(6), &Transform::default()).is_err());
}

#[test]
fn a_joint_follows_the_nearest_animator_of_its_skeleton_and_else_its_parent() {
    let moved = |x: f64| json!({"position": {"x": x}});
    let joint = json!({"Joint": {"skeleton": "bones"}});
    let entities = [
        (None, json!({"Transform": moved(1.0), "Animator": {"skeleton": "bones", "graph": "moves"}})),
        (Some(0), json!({"Transform": moved(10.0), "Animator": {"skeleton": "other"}})),
        (Some(1), joint.clone()),
        (Some(1), json!({"Transform": moved(100.0), "Animator": {"skeleton": "bones"}})),
        (Some(3), joint.clone()),
        (Some(1), joint.clone()),
        (None, json!({"Transform": moved(1000.0)})),
        (Some(6), joint),
    ];
    let mut stage = staged(&assets(), &scene(entities));
    assert_eq!(stage.animate(5.0), []);
    let expected = [[1.0, 5.0, 0.0], [111.0, 2.0, 0.0], [1.0, 5.0, 0.0], [1000.0, 2.0, 0.0]];
    assert_eq!([2, 4, 5, 7].map(|id| at(&stage, id)), expected);
}

#[test]
fn without_an_animator_each_skinned_mesh_stands_on_its_own_entity() {
    let body = |x: f64| json!({"MeshRenderer": {"mesh": "body", "skin": "skin"}, "Transform": {"position": {"x": x}}});
    let joint = json!({"Joint": {"skeleton": "bones"}});
    let stage = staged(&assets(), &scene([(None, body(0.0)), (Some(0), body(10.0)), (Some(1), joint)]));
    assert_eq!(Vec::from_iter(stage.draws().map(|draw| draw.matrix.translation().x)), [0.0, 10.0]);
    assert_eq!(at(&stage, 2), [10.0, 2.0, 0.0]);
}

#[test]
fn graphs_at_one_moment_of_a_clip_share_a_pose_and_the_others_spend_a_budget() {
    let animated = |speed: fn(usize) -> f64| {
        let mut project = assets();
        let joints = vec![SkeletonJoint::default(); 1000];
        project.insert("bones", &Skeleton { joints, ..Default::default() }).unwrap();
        let mut entities = Vec::new();
        for index in 0..400 {
            let states = vec![AnimState { clip: "rise".into(), speed: speed(index), ..Default::default() }];
            project.insert(&format!("g{index}"), &AnimGraph { states, ..Default::default() }).unwrap();
            entities.push((None, json!({"Animator": {"skeleton": "bones", "graph": format!("g{index}")}})));
        }
        let mut stage = staged(&project, &scene(entities));
        let found = stage.animate(1.0);
        let heights = Vec::from_iter(stage.animators().map(|(_, rig)| rig.joint_matrices()[0].translation().y));
        (found, [heights[0], heights[399]])
    };
    assert_eq!(animated(|_| 5.0), (Vec::new(), [5.0, 5.0]));
    let (found, heights) = animated(|index| 5.0 + index as f64 / 100.0);
    assert_eq!(heights, [5.0, 0.0]);
    assert_eq!(codes(&found), [awaken_assets::core::codes::LIMIT.name()]);
}

#[test]
fn a_layout_answers_for_an_entity_or_rig_that_it_lacks() {
    let (stage, empty) = (staged(&assets(), &figures()), Layout::default());
    assert_eq!([empty.world_matrix(3), empty.rig_matrix(&stage.layout().rigs()[1])], [Matrix::IDENTITY; 2]);
    assert!(!empty.is_active(3));
    assert_eq!((empty.attachment(3), empty.animator_rig(3), empty.skin_rig(3)), (None, None, None));
}

#[test]
fn a_camera_stops_following_an_entity_that_is_despawned() {
    let mut world = World::load(&scene([(None, json!({"Camera": {"follow": 1}})), (None, json!({}))])).unwrap();
    let mut stage = Stage::new(&assets());
    let mut followed = |world: &World| {
        assert_eq!(stage.sync(world), []);
        stage.cameras().next().unwrap().component.follow
    };
    assert_eq!(followed(&world), Some(Entity::from_id(1)));
    world.despawn(Entity::from_id(1)).unwrap();
    assert_eq!(followed(&world), None);
}

#[test]
fn a_world_can_change_between_frames_and_poses_stay() {
    let mut world = World::load(&figures()).unwrap();
    let mut stage = Stage::new(&assets());
    assert_eq!(stage.sync(&world), []);
    assert_eq!(stage.animate(5.0), []);

    let (first, second) = (Entity::from_id(0), Entity::from_id(3));
    world.despawn(first).unwrap();
    world.insert(second, &Transform::default()).unwrap();
    assert_eq!(stage.sync(&world), []);
    assert_eq!((stage.world_matrix(first), at(&stage, 4)), (None, [0.0, 5.0, 1.0]));

    stage.set_transform(second, &Transform { position: Vec3::X, ..Default::default() }).unwrap();
    assert_eq!(at(&stage, 4), [1.0, 5.0, 1.0]);

    world.update(second, |animator: &mut Animator| animator.skeleton = "other".into()).unwrap();
    assert_eq!(stage.sync(&world), []);
    assert_eq!(stage.animators().next().unwrap().1.joint_matrices()[0].translation(), Vec3::Y * 2.0);
}

#[test]
fn an_inactive_entity_hides_all_under_it_but_keeps_its_own_bounds() {
    let thing = |y: f64| json!({"MeshRenderer": {"mesh": "cube"}, "Light": {}, "Transform": {"position": {"y": y}}});
    let mut world = World::load(&scene([(None, thing(0.0)), (Some(0), thing(2.0)), (Some(1), thing(2.0))])).unwrap();
    world.set_active(Entity::from_id(1), false).unwrap();
    let stage = staged(&assets(), &world.save());
    assert_eq!([0, 1, 2].map(|id| stage.is_active(Entity::from_id(id))), [true, false, false]);
    assert_eq!((stage.draws().count(), stage.lights().count()), (1, 1));
    let heights: Vec<_> = stage.all_bounds().into_iter().flatten().map(|it| [it.min.y, it.max.y]).collect();
    assert_eq!(heights, [[-0.5, 0.5], [1.5, 4.5], [3.5, 4.5]]);
    assert_eq!(stage.all_bounds(), [0, 1, 2].map(|id| stage.entity_bounds(Entity::from_id(id))));
    assert_eq!(stage.bounds(), stage.all_bounds()[0]);
}

#[test]
fn materials_fall_back_on_the_mesh_and_then_on_white() {
    let mut project = assets();
    for (id, roughness) in [("own", 0.25), ("default", 0.5)] {
        project.insert(id, &Material { roughness, ..Default::default() }).unwrap();
    }
    project.insert("ripple", &HookMaterial { name: "Ripple".into(), ..Default::default() }).unwrap();
    project.insert("body", &MeshMaterial("default".into())).unwrap();
    project.insert("quad", &MeshMaterial("ripple".into())).unwrap();
    let renderers = [("body", "own"), ("body", ""), ("body", "ripple"), ("body", "gone"), ("cube", ""), ("quad", "")];
    let entities = renderers.map(|(mesh, id)| (None, json!({"MeshRenderer": {"mesh": mesh, "material": id}})));
    let mut stage = Stage::new(&project);
    assert_eq!(codes(&stage.load(&scene(entities))), ["not-found"]);
    let found: Vec<_> =
        stage.draws().map(|draw| (draw.material_id, draw.material.roughness, draw.hook_material.is_some())).collect();
    let default = ("default", 0.5, false);
    assert_eq!(
        found,
        [("own", 0.25, false), default, ("default", 0.5, true), default, ("", 1.0, false), ("", 1.0, true)]
    );
}

#[test]
fn what_is_missing_is_a_warning_and_what_is_unreadable_an_error_each_said_once() {
    let entities = scene([
        (None, json!({"MeshRenderer": {"mesh": "gone"}})),
        (None, json!({"MeshRenderer": {"mesh": "gone", "material": "other"}})),
        (None, json!({"MeshRenderer": {"mesh": "cube", "skin": "skin"}, "Transform": {"position": 3}})),
        (
            Some(3),
            json!({"Joint": {"skeleton": "bones", "joint": 9}, "Animator": {"skeleton": "bones", "graph": "gone"}}),
        ),
        (None, json!({"Animator": {"skeleton": "bones", "graph": "builtin:walk"}})),
    ]);
    let mut stage = Stage::new(&assets());
    let mut found = stage.load_at(&entities, "/scenes/A");
    found.extend(stage.animate(1.0));
    let summary = |found: &Diagnostic| (found.severity, found.code.name(), found.pointer.clone());
    let expected = [
        (Severity::Warning, "parent-cycle", "/scenes/A/entities/3/parent"),
        (Severity::Error, "wrong-type", "/scenes/A/entities/2/components/Transform/position"),
        (Severity::Warning, "not-found", "/scenes/A/entities/3"),
        (Severity::Warning, "not-found", ""),
        (Severity::Warning, "skin-mismatch", "/skins/skin"),
        (Severity::Warning, "not-found", ""),
    ];
    assert_eq!(found.iter().map(summary).collect::<Vec<_>>(), expected.map(|(a, b, at)| (a, b, at.to_owned())));
    assert_eq!(corners(stage.bounds()), Some([[-0.5; 3], [0.5; 3]]));
    assert_eq!(stage.animate(2.0), []);
    // The next scene's own faults are new, though they read the same. The assets' are not.
    assert_eq!(stage.load_at(&entities, "/scenes/A"), found[..3]);
}

#[test]
fn ids_need_not_be_positions_and_the_first_of_two_counts() {
    let entity = |id: i64, x: f64| json!({"id": id, "components": {"Transform": {"position": {"x": x}}}});
    let entities = [entity(1, 1.0), entity(1, 2.0), entity(2, 3.0), entity(2, 4.0), entity(-7, 5.0)];
    let mut stage = Stage::new(&assets());
    stage.load(&Scene::from_json(Json::from(json!({"entities": entities}))).unwrap());
    assert_eq!([1, 2, -7].map(|id| at(&stage, id)[0]), [1.0, 3.0, 5.0]);
    assert_eq!(stage.world_matrix(Entity::from_id(0)), None);
}

#[test]
fn a_deep_scene_needs_no_deep_stack() {
    const DEPTH: usize = 100_000;
    let link =
        json!({"Animator": {"skeleton": "other"}, "Joint": {"skeleton": "bones"}, "MeshRenderer": {"mesh": "body"}});
    let stage = staged(&assets(), &scene((0..DEPTH).map(|id| (id.checked_sub(1), link.clone()))));
    assert_eq!(stage.all_bounds()[0].unwrap().max.y, 2.0 * DEPTH as f64 + 1.0);
}

#[test]
fn a_ship_file_plays_as_its_project_does() {
    let project = demo();
    let mut scriptless = project.clone();
    for script in project.assets().filter(|asset| asset.table == awaken_assets::Table::Scripts) {
        scriptless.remove_record(&script);
    }
    let mut options = ShipOptions::default();
    options.allow_missing = true;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.fg");
    ship::export(&scriptless, &options, &Context::default()).value.unwrap().file.save(&path).unwrap();
    let shipped = SceneFile::open(&path).unwrap();

    let frame = |document: &Document, time| {
        let mut stage = staged(document, &document.scene("Level 1").unwrap());
        assert_eq!(stage.animate(time), []);
        let describe = |draw: Draw<'_>| (draw.matrix, draw.posed_mesh().into_owned(), draw.material.clone());
        stage.draws().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(frame(&shipped, 0.25), frame(&project, 0.25));
    assert_ne!(frame(&shipped, 0.25), frame(&shipped, 0.0));
}

#[test]
fn a_mesh_is_measured_by_the_finite_corners_of_its_triangles() {
    let positions = vec![[0.0; 3], [1.0, 2.0, 3.0], [f32::NAN, 9.0, 9.0], [50.0; 3]];
    let mesh = MeshData { positions, indices: vec![0, 1, 2, 0, 1, 77], ..Default::default() };
    assert_eq!(corners(mesh.bounds()), Some([[0.0; 3], [1.0, 2.0, 3.0]]));
    assert_eq!(MeshData { indices: Vec::new(), ..mesh }.bounds(), None);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn bounds_are_those_of_every_vertex_moved(
        mesh in prop::sample::select(vec!["sphere", "cone", "plane", "capsule"]),
        placements in prop::collection::vec(prop::array::uniform7(-2.0..2.0_f64), 1..24),
    ) {
        let entity = |[x, y, z, w, a, b, c]: [f64; 7]| {
            let rotation = json!({"x": x, "y": y, "z": z, "w": w});
            let transform = json!({"rotation": rotation, "scale": {"x": a, "y": b, "z": c}, "position": {"x": c}});
            (None, json!({"Transform": transform, "MeshRenderer": {"mesh": mesh}}))
        };
        let stage = staged(&assets(), &scene(placements.iter().copied().map(entity)));
        prop_assert_eq!(stage.draws().count(), placements.len());
        for (draw, found) in stage.draws().zip(stage.all_bounds()) {
            let moved = draw.mesh.indices.iter().map(|&at| draw.matrix.transform_point(draw.mesh.positions[at as usize].into()));
            let (found, expected) = (found.unwrap(), Bounds::of(moved).unwrap());
            prop_assert!(found.min.distance(expected.min) + found.max.distance(expected.max) < 1e-12);
        }
    }
}

#[test]
fn an_asset_is_previewed_by_itself() {
    let mut project = assets();
    project.insert("red", &Material::default()).unwrap();
    let drawn = |asset: &str| {
        let stage = staged(&project, &project.preview(&project.find(asset).unwrap()).unwrap()?);
        Some(Vec::from_iter(stage.draws().map(|draw| format!("{} {}", draw.mesh_id, draw.material_id))))
    };
    assert_eq!(drawn("meshes:body").unwrap(), ["body "]);
    assert_eq!(drawn("materials:red").unwrap(), ["sphere red"]);
    assert_eq!(drawn("clips:rise"), None);
}

#[test]
fn a_skeleton_has_the_clips_that_were_made_for_it() {
    let mut project = assets();
    project.insert("wave", &ClipData { skeleton: "other".into(), ..Default::default() }).unwrap();
    assert_eq!(project.clips_of_skeleton("other"), [project.find("wave").unwrap()]);
}
