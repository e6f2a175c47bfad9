//! Which entities are copies, and what of them follows the source.

use awaken_assets::Table;
use awaken_assets::core::components::Collider;

use super::Game;
use super::art::Model;

fn paths(game: &Game) -> String {
    Vec::from_iter(game.paths()).join(" ")
}

#[test]
fn parts_are_added_moved_renamed_and_removed() {
    let old = Model::chest().part("Handle", "Chest", [1.0, 0.0, 0.0], 3.0);
    let game = Game::with(&old);
    game.ok(r#"set L/A/Lid Light={}"#);
    let new = old.without("Handle").renamed("Lid", "Top").group("Hinge", "Chest", [0.0, 0.0, 1.0]);
    let new = new.with("Top", |top| top.parent = Some("Hinge".into())).part("Lock", "Top", [0.0; 3], 4.0);
    game.reimport(&new).exits(0).prints("removed meshes:thing/Handle");
    game.assert_draws(&new);
    assert_eq!(paths(&game), "A A/Hinge A/Hinge/Top A/Hinge/Top/Lock B B/Hinge B/Hinge/Top B/Hinge/Top/Lock");
    assert!(game.entity("A/Hinge/Top").component("Light").is_some());
}

#[test]
fn a_part_without_a_name_is_known_by_its_content() {
    let old = Model::chest().renamed("Lid", "Node 1").part("Node 2", "Chest", [1.0, 0.0, 0.0], 3.0);
    let game = Game::with(&old);
    game.0
        .awaken(&["set", "game.awaken", "L/A/Node 1", r#"Collider={"shapes":[{"parts":[{"mesh":"thing/Node-1"}]}]}"#])
        .exits(0);
    let new = old.renamed("Node 2", "Node 3").renamed("Node 1", "Node 2").part("Node 1", "Chest", [0.0; 3], 4.0);
    game.reimport(&new).exits(0);
    game.assert_draws(&new);
    let lid = game.entity("A/Node 2");
    assert_eq!(
        lid.as_json().pointer("/components/Collider/shapes/0/parts/0/mesh"),
        lid.component("MeshRenderer").unwrap().get("mesh")
    );
}

#[test]
fn a_copy_keeps_its_place_when_the_roots_transform_changes() {
    let old = Model::chest().with("Chest", |root| (root.at, root.turns) = ([1.0, 2.0, 3.0], 1));
    let game = Game::with(&old);
    let new = old.with("Chest", |root| (root.at, root.turns) = ([0.0, 5.0, 0.0], 3));
    game.reimport(&new).exits(0);
    game.assert_draws(&new);
}

#[test]
fn a_second_root_joins_each_copy_and_is_found_again() {
    let one = Model::new().part("Box", "", [1.0, 0.0, 0.0], 1.0);
    let game = Game::with(&one);
    let two = one.part("Lid", "", [0.0, 1.0, 0.0], 2.0);
    game.reimport(&two).exits(0);
    assert_eq!(paths(&game), "A A/Lid B B/Lid");
    let moved = two.with("Lid", |lid| lid.at[1] = 7.0).with("Box", |it| it.turns = 1);
    game.reimport(&moved).exits(0);
    game.assert_draws(&moved);
}

#[test]
fn a_new_parent_above_the_model_takes_the_copys_name() {
    let game = Game::with(&Model::chest());
    let new = Model::chest().group("Root", "", [0.0, 3.0, 0.0]).with("Chest", |it| it.parent = Some("Root".into()));
    game.reimport(&new).exits(0);
    game.assert_draws(&new);
    assert_eq!(paths(&game), "A A/Chest A/Chest/Lid B B/Chest B/Chest/Lid");
}

#[test]
fn what_was_done_to_one_copy_stays() {
    let old = Model::chest().part("Handle", "Chest", [1.0, 0.0, 0.0], 3.0).part("Foot", "Chest", [0.0; 3], 4.0);
    let game = Game::with(&old);
    game.ok("delete L/A/Handle");
    game.ok("set L/A/Lid name=Door Transform.rotation=90,0,0");
    game.ok("place --parent L/B --name Hinge");
    game.ok("set L/B/Lid parent=B/Hinge");
    let new =
        old.with("Lid", |lid| lid.at[1] = 4.0).part("Ring", "Handle", [0.0; 3], 5.0).part("Lock", "Lid", [0.0; 3], 6.0);
    game.reimport(&new).exits(0);
    let expected = "A A/Door A/Door/Lock A/Foot B B/Foot B/Handle B/Handle/Ring B/Hinge B/Hinge/Lid B/Hinge/Lid/Lock";
    assert_eq!(paths(&game), expected);
    for lid in ["A/Door", "B/Hinge/Lid"] {
        assert_eq!(game.entity(lid).as_json().pointer("/components/Transform/position/y").unwrap().as_f64(), Some(4.0));
    }
    assert_ne!(game.entity("A/Door").component("Transform"), game.entity("B/Hinge/Lid").component("Transform"));
}

#[test]
fn a_copy_in_another_prefab_and_one_on_another_copy_follow() {
    let game = Game::with(&Model::chest());
    game.ok("place thing --parent L/A/Lid --name Small");
    Model::new().part("Table", "", [0.0; 3], 9.0).export(&game.0, "art/table");
    game.ok("import art/table.gltf");
    game.ok("place thing --into-prefab table --parent Table");
    game.reimport(&Model::chest().part("Lock", "Lid", [0.0; 3], 3.0)).exits(0).prints("prefabs:table/Table/Chest");
    assert_eq!(game.ok("find Lock --json").json()["entities"].as_array().unwrap().len(), 3);
    game.ok("find Table/Chest/Lid/Lock --prefab table");
}

#[test]
fn an_entity_that_borrows_a_mesh_does_not_get_the_rest() {
    let game = Game::with(&Model::chest());
    game.ok("place --scene L --name Plank --at 5,5,5");
    game.ok(r#"set Plank MeshRenderer={"mesh":"thing/Lid"}"#);
    let new = Model::chest().with("Lid", |lid| lid.at[0] = 3.0).part("Foot", "Chest", [0.0; 3], 4.0);
    let before = game.entity("Plank");
    game.reimport(&new).exits(0);
    assert_eq!(game.entity("Plank"), before);
    assert_eq!(paths(&game), "A A/Foot A/Lid B B/Foot B/Lid Plank");
}

#[test]
fn pieces_of_a_kit_are_no_copy_of_it() {
    let kit = Model::new().part("Wall", "", [0.0; 3], 1.0).part("Door", "", [5.0, 0.0, 0.0], 2.0);
    let kit = kit.part("Roof", "", [10.0, 0.0, 0.0], 3.0);
    let game = Game::with(&kit);
    game.ok("place thing --scene L --name House");
    game.ok("set House/Door Transform.position=1,0,0");
    game.ok("set House/Roof Transform.position=0,3,0");
    game.ok("place --parent L/House --name Wall2");
    game.ok(r#"set Wall2 MeshRenderer={"mesh":"thing/Wall"}"#);
    let new = kit.with("Door", |door| door.at[0] = 6.0).part("Stairs", "", [15.0, 0.0, 0.0], 4.0);
    game.reimport(&new.with("Wall", |wall| wall.triangles.push(7.0))).exits(0).complains("L/House/Door");
    assert!(game.paths().contains("A/Stairs") && !game.paths().contains("House/Stairs"));
    // The wall got a second material, and is still drawn whole.
    assert!(game.paths().contains("House/Wall/Wall 2"), "{}", paths(&game));
}

#[test]
fn a_level_that_was_imported_as_a_scene_keeps_what_was_added_to_it() {
    let game = Game::new();
    let old = Model::new().part("Ground", "", [0.0; 3], 1.0).part("Tree", "", [1.0; 3], 2.0);
    old.export(&game.0, "art/L");
    game.ok("import art/L.gltf --as-scene");
    game.ok("place --scene L --name Spawn");
    old.without("Tree").part("Rock", "", [2.0; 3], 3.0).export(&game.0, "art/L");
    game.ok("reimport");
    assert_eq!(paths(&game), "Ground Rock Spawn");
    assert_eq!(game.ids(Table::Prefabs), [""; 0]);
}

#[test]
fn a_copy_of_the_tuned_prefab_follows_and_so_does_one_whose_parts_were_all_moved() {
    let mut old = Model::new().group("House", "", [0.0; 3]);
    for (size, name) in (1..).zip(["Wall", "Door", "Roof", "Sign", "Flag"]) {
        old = old.part(name, "House", [0.0; 3], size as f32);
    }
    let game = Game::with(&old);
    game.ok("set L/A/* Transform.position.x=1");
    for spare in ["Roof", "Sign", "Flag"] {
        game.ok(&format!("delete {spare} --prefab thing"));
    }
    game.ok("set House/* --prefab thing Transform.position.y=1");
    game.ok("place thing --scene L --name C");
    game.reimport(&old.part("Chimney", "House", [0.0; 3], 9.0)).exits(0).prints("updated 3 placed copies");
    assert!(["A/Chimney", "B/Chimney", "C/Chimney"].iter().all(|path| game.paths().contains(*path)));
}

#[test]
fn parts_of_one_name_are_told_apart_by_their_places() {
    let wheels = |order: [u8; 3], height| {
        let wheel =
            |cart: Model, x: u8| cart.part(&format!("Wheel#{x}"), "Cart", [x.into(), height, 0.0], 1.0 + height as f32);
        order.into_iter().fold(Model::new().group("Cart", "", [0.0; 3]), wheel)
    };
    let game = Game::with(&wheels([1, 2, 3], 0.0));
    game.ok("set L/A/Wheel[1] active=false");
    game.reimport(&wheels([3, 1, 2], 0.1)).exits(0);
    let hidden = game.entity("A/Wheel[1]");
    assert!(!hidden.is_active());
    assert_eq!(hidden.as_json().pointer("/components/Transform/position/x").unwrap().as_f64(), Some(1.0));
}

#[test]
fn what_is_attached_stays_in_place_when_a_scale_is_applied_and_follows_when_the_part_grows() {
    let old = Model::new().part("Box", "", [0.0; 3], 16.0).with("Box", |it| it.zoom = -4);
    let game = Game::with(&old);
    game.ok("place --parent L/B --name Coin --at 16,0,0");
    game.ok(r#"set Coin MeshRenderer={"mesh":"cube"}"#);
    game.ok(r#"set L/B Collider={"shapes":[{"shape":"box","size":[8,8,8],"center":[8,8,0]}]}"#);
    let drawn = game.drawn(None);
    let applied = old.with("Box", |it| (it.zoom, it.triangles) = (0, vec![1.0]));
    game.reimport(&applied).exits(0);
    assert_eq!(game.drawn(None), drawn);
    let shape = game.entity("B").get::<Collider>().unwrap().unwrap().shapes.remove(0);
    assert_eq!([shape.size.to_array(), shape.center.to_array()], [[0.5; 3], [0.5, 0.5, 0.0]]);

    let coin = game.entity("B/Coin");
    game.reimport(&applied.with("Box", |it| it.zoom = 1)).exits(0);
    assert_eq!(game.entity("B/Coin"), coin);
}

#[test]
fn a_mesh_that_gets_a_second_material_keeps_its_override_and_its_collider_is_listed() {
    let game = Game::with(&Model::chest());
    Model::new().part("Bar", "", [0.0; 3], 9.0).painted([9, 9, 0]).export(&game.0, "gold/bar");
    game.ok("import gold/bar.gltf");
    let gold = game.ids(Table::Materials).remove(1);
    game.ok(&format!("set L/A/Lid MeshRenderer.material={gold}"));
    game.ok(r#"set L/B/Lid Collider={"shapes":[{"shape":"mesh","parts":[{"mesh":"thing/Lid"}]}]}"#);
    game.ok("place thing --scene L --name C");
    game.ok("set L/C/Lid MeshRenderer=null");
    let run = game.reimport(&Model::chest().with("Lid", |lid| lid.triangles.push(7.0))).exits(1);
    run.prints("meshes:thing/Lid: the source no longer has it").prints("\n1 conflict\n");
    let drawn = game.drawn(None);
    assert_eq!((drawn.len(), drawn.iter().filter(|it| it.contains("[9, 9, 0, 255]")).count()), (7, 2));
}

#[test]
fn a_merge_names_the_copies_that_were_placed_from_the_old_export() {
    let game = Game::with(&Model::chest());
    game.0.write("base.awaken", game.bytes());
    game.ok("place thing --scene L --name C -o theirs.awaken");
    let merge = || game.0.awaken(&["merge", "base.awaken", "game.awaken", "theirs.awaken", "--dry-run"]).exits(0);
    game.reimport(&Model::chest().painted([1, 1, 1])).exits(0);
    assert_eq!(merge().stderr, "");
    game.reimport(&Model::chest().part("Lock", "Lid", [0.0; 3], 3.0)).exits(0);
    merge().complains("one side placed art/thing.gltf in L while the other imported it again");
}

#[test]
fn a_merge_of_two_new_exports_says_how_to_get_one_of_them() {
    let game = Game::with(&Model::chest());
    game.0.write("base.awaken", game.bytes());
    let theirs = Model::chest().part("Lock", "Lid", [0.0; 3], 3.0);
    theirs.export(&game.0, "art/thing");
    game.ok("reimport -o theirs.awaken");
    game.reimport(&Model::chest().with("Lid", |lid| lid.at[1] = 5.0).part("Foot", "Chest", [0.0; 3], 4.0)).exits(0);
    let merge = ["merge", "base.awaken", "game.awaken", "theirs.awaken"];
    game.0.awaken(&[&merge[..], &["--dry-run"]].concat()).exits(1).prints("take the side whose file you do not keep");
    game.0.awaken(&[&merge[..], &["--prefer", "ours"]].concat()).exits(0);
    game.reimport(&theirs).exits(0);
    game.assert_draws(&theirs);
}
