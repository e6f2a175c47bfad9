//! Attachments and clips follow joints by name.

use awaken_assets::records::Skeleton;
use awaken_assets::{ClipData, Table};

use super::Game;
use super::art::Model;

fn with_boot() -> Game {
    let game = Game::with(&Model::hero());
    game.ok("place --parent L/B --name Boot --at 0,0,1");
    game.ok(r#"set Boot MeshRenderer={"mesh":"cube"} Joint={"skeleton":"thing","joint":1}"#);
    game
}

fn joints(game: &Game) -> Vec<String> {
    game.project().get::<Skeleton>("thing").unwrap().joints.into_iter().map(|joint| joint.name).collect()
}

#[test]
fn joints_keep_their_numbers_unless_a_parent_comes_between() {
    let game = with_boot();
    let new = Model::hero().bone("Tail", "Hips", [0.0; 3]).first("Tail");
    game.reimport(&new).exits(0);
    assert_eq!(joints(&game), ["Hips", "Foot", "Hand", "Tail"]);
    let new = new.bone("Knee", "Hips", [0.0, 0.5, 0.0]).with("Foot", |foot| foot.parent = Some("Knee".into()));
    game.reimport(&new).exits(0);
    assert_eq!(joints(&game), ["Hips", "Knee", "Foot", "Hand", "Tail"]);
    assert_eq!(game.joint_of("B/Boot"), "Foot");
    game.ok("delete Boot");
    assert_eq!(game.drawn(Some("thing/Wave")), Game::with(&new).drawn(Some("thing/Wave")));
}

#[test]
fn a_renamed_joint_keeps_what_hangs_from_it() {
    let game = with_boot();
    game.reimport(&Model::hero().renamed("Foot", "Paw").first("Hand")).exits(0);
    assert_eq!(game.joint_of("B/Boot"), "Paw");
}

#[test]
fn a_dropped_joint_goes_unless_it_is_in_use() {
    let new = Model::hero().without("Foot");
    let game = Game::with(&Model::hero());
    game.reimport(&new).exits(0);
    assert_eq!(joints(&game), ["Hips", "Hand"]);
    assert_eq!(game.drawn(Some("thing/Wave")), Game::with(&new).drawn(Some("thing/Wave")));

    let game = with_boot();
    let drawn = game.drawn(None);
    game.reimport(&new).exits(1).prints(r#"joints[Foot]: the source no longer has this joint, but L, entity "Boot""#);
    assert_eq!(game.joint_of("B/Boot"), "Foot");
    game.ok("reimport --prefer theirs");
    assert_eq!((game.joint_of("B/Boot"), joints(&game).len(), game.drawn(None)), ("Hips".into(), 2, drawn));
}

#[test]
fn clips_from_their_own_file_follow_the_skeleton_and_their_source() {
    let game = Game::with(&Model::hero());
    let caped = Model::hero().bone("Cape", "Hips", [0.0; 3]).first("Cape");
    Model { clips: vec![("Kick", "Foot"), ("Punch", "Hand")], ..caped.clone() }.export(&game.0, "art/moves");
    game.ok("import art/moves.gltf --skeleton thing");
    let punching = game.drawn(Some("moves/Punch"));

    let clips = vec![("Punch", "Hand"), ("Flap", "Cape")];
    Model { clips, ..caped.clone() }.export(&game.0, "art/moves");
    game.reimport(&caped.without("Foot")).exits(0);
    assert_eq!(game.ids(Table::Clips), ["thing/Wave", "moves/Punch", "moves/Flap"]);
    assert_eq!(joints(&game), ["Hips", "Hand", "Cape"]);
    assert_eq!(game.drawn(Some("moves/Punch")), punching);
    let bytes = game.bytes();
    let run = game.ok("import art");
    assert!(game.bytes() == bytes, "{run:?}");
}

#[test]
fn a_dropped_clip_goes_unless_a_graph_plays_it() {
    let still = Model { clips: Vec::new(), ..Model::hero() };
    Game::with(&Model::hero()).reimport(&still).exits(0).prints("removed clips:thing/Wave");

    let game = Game::with(&Model::hero());
    let graph = r#"{"awaken":"animgraph","id":"moves","graph":{"states":[{"name":"wave","clip":"thing/Wave"}]}}"#;
    game.0.write("moves.awakenanimgraph", graph);
    game.ok("import moves.awakenanimgraph");
    game.ok("set L/A Animator.graph=moves");
    game.reimport(&Model { clips: vec![("Hello", "Hand")], ..Model::hero() }).exits(0);
    game.reimport(&still).exits(1).prints("clips:thing/Wave: the source no longer has it");
    assert_eq!(game.entity("A").as_json().pointer("/components/Animator/graph").unwrap().as_str().unwrap(), "moves");
}

#[test]
fn a_package_with_another_skeleton_keeps_joints_by_name() {
    let other = Game::with(&Model::hero().bone("Cape", "Hips", [0.0; 3]).first("Cape"));
    other.ok("export prefabs:thing -o hero.awakenpkg");
    let game = with_boot();
    game.0.write("hero.awakenpkg", other.0.read("hero.awakenpkg"));
    game.ok("import hero.awakenpkg --on-clash replace");
    assert_eq!((game.joint_of("B/Boot"), joints(&game).len()), ("Foot".into(), 4));
}

#[test]
fn a_file_of_clips_still_drives_a_joint_that_was_renamed() {
    let game = Game::with(&Model::hero());
    let kicking = |bone| Model { clips: vec![("Kick", bone)], ..Model::hero().renamed("Foot", bone) };
    kicking("Foot").export(&game.0, "art/moves");
    game.ok("import art/moves.gltf --skeleton thing");
    let clip = || game.project().get::<ClipData>("moves/Kick").unwrap();
    let kick = clip();
    for name in ["Paw", "Hoof"] {
        game.reimport(&Model::hero().renamed("Foot", name)).exits(0);
        assert_eq!(clip(), kick);
    }
    kicking("Hoof").export(&game.0, "art/moves");
    game.ok("reimport");
    assert_eq!(clip(), kick);
}

#[test]
fn a_joint_that_the_project_renamed_or_moved_stays_so() {
    let game = Game::with(&Model::hero());
    game.ok("set --asset skeletons:thing joints.2.name=Grip joints.1.parent=-1");
    game.reimport(&Model::hero().bone("Tail", "Hips", [0.0; 3])).exits(0);
    assert_eq!(joints(&game), ["Hips", "Foot", "Grip", "Tail"]);
    assert_eq!(game.project().get::<Skeleton>("thing").unwrap().joints[1].parent, -1);
}

#[test]
fn a_part_gains_and_loses_its_animation_and_stays_where_the_project_put_it() {
    let still = Model::chest().part("Door", "Chest", [1.0, 0.0, 0.0], 3.0);
    let game = Game::with(&still);
    game.ok("set L/A/Door Transform.position.z=3 Transform.rotation=0,90,0");
    let drawn = game.drawn(None);
    for clips in [vec![("Open", "Door")], vec![("Open", "Door"), ("Lift", "Lid")], vec![]] {
        game.reimport(&Model { clips, ..still.clone() }).exits(0);
        assert_eq!(game.drawn(None), drawn);
    }
    game.reimport(&still.with("Door", |door| (door.zoom, door.triangles) = (-4, vec![48.0]))).exits(0);
    assert_eq!(game.drawn(None), drawn);
}
