//! Importing a model again. A level must come to draw what one built from the new export draws.

mod art;
mod conflicts;
mod copies;
mod random;
mod remembering;
mod sharing;
mod skeletons;
mod unremembered;

use std::collections::BTreeSet;

use awaken_assets::core::components::Joint;
use awaken_assets::core::{SceneEntity, SceneTree};
use awaken_assets::records::{Material, Skeleton};
use awaken_assets::stage::Stage;
use awaken_assets::{ProjectBundle, Table, TextureData};

use self::art::Model;
use crate::common::{Run, Sandbox};

/// Where the two copies stand.
const PLACEMENTS: [&str; 2] = ["--name A --at 10,0,0", "--name B --at 0,0,20 --rotate 0,90,0 --scale 2"];

/// A project `game.awaken`, and its art.
struct Game(Sandbox);

impl Game {
    fn new() -> Game {
        let game = Game(Sandbox::new());
        game.run("new").exits(0);
        game
    }

    /// With the model as `art/thing.gltf`, placed twice in the scene L.
    fn with(model: &Model) -> Game {
        let game = Game::new();
        model.export(&game.0, "art/thing");
        game.ok("import art/thing.gltf");
        for placement in PLACEMENTS {
            game.ok(&format!("place thing --scene L --new-scene {placement}"));
        }
        game
    }

    /// Runs a command on the project.
    fn run(&self, line: &str) -> Run {
        let mut args: Vec<&str> = line.split(' ').collect();
        args.insert(1, "game.awaken");
        self.0.awaken(&args)
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Run {
        self.run(line).exits(0)
    }

    /// Exports the model and imports it again. The result must be valid, and a second run must end as the first did
    /// and change no byte.
    #[track_caller]
    fn reimport(&self, model: &Model) -> Run {
        model.export(&self.0, "art/thing");
        let run = self.run("reimport");
        self.ok("validate");
        let bytes = self.bytes();
        self.run("reimport").exits(run.status.unwrap());
        assert!(self.bytes() == bytes, "the second run changed the project");
        run
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.read("game.awaken")
    }

    fn project(&self) -> ProjectBundle {
        ProjectBundle::open(self.0.path("game.awaken")).unwrap()
    }

    fn ids(&self, table: Table) -> Vec<String> {
        self.project().records(table).map(|(id, _)| id.into_owned()).collect()
    }

    fn only_material(&self) -> Material {
        let [id] = &self.ids(Table::Materials)[..] else { panic!("{:?}", self.ids(Table::Materials)) };
        self.project().get(id).unwrap()
    }

    fn paths(&self) -> BTreeSet<String> {
        let tree = SceneTree::of(&self.project().scene("L").unwrap()).value;
        (0..tree.entities().len()).map(|entity| tree.path(entity)).collect()
    }

    #[track_caller]
    fn entity(&self, path: &str) -> SceneEntity {
        let tree = SceneTree::of(&self.project().scene("L").unwrap()).value;
        let found = (0..tree.entities().len()).find(|&entity| tree.path(entity) == path);
        tree.entities()[found.unwrap_or_else(|| panic!("no {path} in {:?}", self.paths()))].clone()
    }

    /// The name of the joint that an entity hangs from.
    fn joint_of(&self, path: &str) -> String {
        let joint: Joint = self.entity(path).get().unwrap().unwrap();
        self.project().get::<Skeleton>(&joint.skeleton).unwrap().joints[joint.joint as usize].name.clone()
    }

    /// Each triangle of the scene L in the world, with the colour of its texture, while each Animator plays a clip.
    fn drawn(&self, clip: Option<&str>) -> Vec<String> {
        let project = self.project();
        let mut stage = Stage::new(&project);
        assert_eq!(stage.load(&project.scene("L").unwrap()), []);
        for animator in Vec::from_iter(stage.animators().map(|(entity, _)| entity)) {
            if let Some(clip) = clip {
                let pose = stage.clip_pose(animator, clip, 0.5).unwrap();
                stage.set_pose(animator, &pose).unwrap();
            }
        }
        let mut drawn = Vec::new();
        for draw in stage.draws() {
            let corner = |point: &[f32; 3]| {
                let world = draw.matrix.transform_point(point.map(f64::from).into());
                world.to_array().map(|it| (it * 100.0).round() as i64)
            };
            let corners: Vec<_> = draw.posed_mesh().positions.iter().map(corner).collect();
            let paint = project.get::<TextureData>(&draw.material.albedo).ok().map(|texture| texture.pixels);
            drawn.push(format!("{corners:?} {paint:?}"));
        }
        drawn.sort();
        drawn
    }

    #[track_caller]
    fn assert_draws(&self, model: &Model) {
        assert_eq!(self.drawn(None), Game::with(model).drawn(None));
    }
}

#[test]
fn a_placed_and_tuned_model_gets_a_new_texture_part_and_bone_in_one_run() {
    let game = Game::with(&Model::hero());
    let attach = |game: &Game, hand: usize| {
        for copy in ["A", "B"] {
            game.ok(&format!("place --parent L/{copy} --name Sword"));
        }
        game.ok(&format!(r#"set Sword MeshRenderer={{"mesh":"cube"}} Joint={{"skeleton":"thing","joint":{hand}}}"#));
    };
    attach(&game, 2);
    game.ok("set --asset materials:Wood-* roughness=0.1");
    game.ok(r#"set L/B Light={"intensity":3}"#);

    let new = Model::hero().painted([0, 0, 200]).bone("Cape", "Hips", [0.0, 0.0, 1.0]).first("Cape");
    let new = new.part("Hat", "Cape", [0.0, 2.0, 0.0], 3.0);
    game.reimport(&new).exits(0).prints("updated 2 placed copies:\n  L/A\n  L/B\nmerged art/thing.gltf");

    let fresh = Game::with(&new);
    attach(&fresh, 3);
    assert_eq!([game.joint_of("A/Sword"), game.joint_of("B/Sword"), fresh.joint_of("A/Sword")], ["Hand"; 3]);
    assert_eq!([game.joint_of("A/Hat"), game.joint_of("B/Hat")], ["Cape"; 2]);
    for clip in [None, Some("thing/Wave")] {
        assert_eq!(game.drawn(clip), fresh.drawn(clip));
    }
    assert_eq!(game.drawn(None).len(), 6);
    assert_ne!(game.drawn(None), game.drawn(Some("thing/Wave")));
    assert_eq!(game.only_material().roughness, 0.1);
    assert!(game.entity("B").component("Light").is_some());
    assert_eq!(game.ok("prune --json").json()["removed"], serde_json::json!([]));
    game.ok("place thing --scene L --name C");
    assert_eq!(game.joint_of("C/Hat"), "Cape");
}

#[test]
fn an_unchanged_source_changes_no_byte() {
    let game = Game::with(&Model::hero());
    game.ok("set --asset materials:Wood-* roughness=0.1");
    let bytes = game.bytes();
    for command in ["reimport", "reimport art", "reimport art/thing.gltf", "import art/thing.gltf --on-clash replace"] {
        game.ok(command).prints("1 model has not changed\ngame.awaken is unchanged");
        assert!(game.bytes() == bytes, "{command}");
    }
    let json = game.ok("import art/thing.gltf --json").json();
    assert_eq!((json["identical"].as_array().unwrap().len(), &json["added"]), (7, &serde_json::json!([])));
}

#[test]
fn a_second_import_merges_too() {
    for command in ["import art/thing.gltf", "import art"] {
        let game = Game::with(&Model::chest());
        game.ok("set --asset materials:Wood-* roughness=0.1");
        let new = Model::chest().painted([0, 9, 0]).part("Lock", "Lid", [0.0, 0.0, 1.0], 3.0);
        new.export(&game.0, "art/thing");
        game.ok(command).prints("added meshes:thing/Lock");
        game.assert_draws(&new);
        assert_eq!((game.only_material().roughness, game.ids(Table::Textures).len()), (0.1, 1));
    }
}

#[test]
fn a_dry_run_and_a_damaged_export_change_nothing() {
    let game = Game::with(&Model::chest());
    let bytes = game.bytes();
    Model::chest().without("Lid").export(&game.0, "art/thing");
    game.ok("reimport --dry-run").prints("would remove meshes:thing/Lid");
    game.0.write("art/thing.bin", "cut");
    game.run("reimport").exits(2).complains("art/thing.gltf");
    assert!(game.bytes() == bytes);
}
