//! What people do to a level in real histories, each reduced to a few entities.

use awaken_diff::core::Json;
use awaken_diff::core::components::Light;

use crate::level::*;

fn empty(x: f64) -> String {
    format!(r#"{{"Transform":{{"position":{{"x":{x},"y":0,"z":0}}}}}}"#)
}

fn lamp(x: f64) -> String {
    format!(r#"{{"Transform":{{"position":{{"x":{x},"y":0,"z":0}}}},"Light":{{"range":9.5}}}}"#)
}

fn sign(text: &str) -> String {
    let label = format!(r#"{{"text":"{text}","size":1.5,"font":"serif","align":"left","style":"bold"}}"#);
    format!(r#"{{"Transform":{{"position":{{"x":3,"y":0,"z":0}}}},"Label":{label}}}"#)
}

fn moved(level: &Level, key: &str, x: &str) -> Level {
    level.set(key, "Transform/position/x", x)
}

fn resized(level: &Level, key: &str) -> Level {
    level.set(key, "Label/size", "2.5")
}

fn locked(level: &Level, key: &str) -> Level {
    level.set(key, "Lock/locked", "true")
}

#[test]
fn an_entity_that_was_renamed_and_edited_where_it_stands_is_followed() {
    let alone = level(&[&format!("Sign {}", sign("Hello"))]);
    let with_children = alone.add(&format!("Sign/Start {}", at(1.0))).add(&format!("Sign/Quit {}", lamp(2.0)));
    for base in [alone, with_children] {
        let ours = base.rename("Sign", "Greeting").set("Sign", "Label/text", r#""Welcome""#);
        assert_clean_both_ways([&base, &ours, &resized(&base, "Sign")], &resized(&ours, "Sign"));
    }
}

#[test]
fn a_new_entity_is_not_taken_for_a_removed_one_by_its_place_or_its_defaults_alone() {
    let base = level(&[&format!("Sign {}", sign("Hello")), &format!("Floor {}", at(0.5))]);
    let greeting = format!("Greeting {}", sign("Welcome"));
    let in_another_place = base.remove("Sign").add(&greeting);
    let in_its_place = base.remove("Sign").insert(0, &greeting);
    let elsewhere_in_the_world = moved(&in_its_place, "Greeting", "8");
    let one_of_two = in_its_place.insert(0, &format!("Farewell {}", sign("Bye")));
    for ours in [in_another_place, elsewhere_in_the_world, one_of_two] {
        assert_conflicts_both_ways([&base, &ours, &resized(&base, "Sign")]);
    }

    let light = |name: &str, range: f64| {
        let defaults = Json::from_serialize(&Light::default()).unwrap();
        level(&[&format!(r#"{name} {{"Light":{defaults}}}"#)]).set(name, "Light/range", &range.to_string())
    };
    let base = light("Torch", 2.5);
    assert_conflicts_both_ways([&base, &light("Beacon", 70.5), &locked(&base, "Torch")]);
}

#[test]
fn an_edited_entity_is_itself_unless_a_new_lookalike_took_its_place() {
    for look in [empty, at] {
        let base = level(&[&format!("Sun {}", lamp(0.5)), &format!("Spawn {}", look(1.0))]);
        let theirs = locked(&base, "Spawn");
        let beside = |place| moved(&base, "Spawn", "2").insert(place, &format!("Props {}", look(7.0)));
        for ours in [beside(0), beside(2)] {
            assert_clean_both_ways([&base, &ours, &theirs], &locked(&ours, "Spawn"));
        }
        assert_conflicts_both_ways([&base, &beside(1), &theirs]);
        // Whichever it is, both sides made the same Spawn.
        assert_clean_both_ways([&base, &beside(1), &moved(&base, "Spawn", "2").add("End")], &beside(1).add("End"));
    }
}

#[test]
fn a_renamed_entity_whose_old_name_was_used_again_is_known_by_its_place() {
    let base = level(&[&format!("Cube {}", at(1.0)), &format!("Sun {}", lamp(0.5))]);
    let ours = moved(&base, "Cube", "4").rename("Cube", "Wall").set("Cube", "MeshRenderer/mesh", r#""wall""#);
    assert_conflicts_both_ways([&base, &ours.add(&format!("Cube#new {}", at(2.0))), &locked(&base, "Cube")]);
}

#[test]
fn removing_an_entity_keeps_the_other_sides_copy_of_it() {
    let lift = |level: &Level, key: &str, at: usize| {
        level.insert(at, &format!("{key} {}", empty(1.0))).insert(at + 1, &format!("{key}/Cab#{key} {}", lamp(2.0)))
    };
    let floor = level(&[&format!("Floor {}", at(0.0))]);
    let base = lift(&floor, "Lift", 1);
    let theirs = lift(&base, "Spare", 1);
    assert_clean_both_ways([&base, &floor, &theirs], &lift(&floor, "Spare", 1));
    assert_conflicts_both_ways([&base, &locked(&base, "Lift"), &theirs]);
}

#[test]
fn a_namesake_with_other_components_is_another_entity() {
    let base = level(&[&format!("Boss {}", sign("Hello"))]);
    let theirs = base.set("Boss", "Label/text", r#""Welcome""#).insert(0, &format!("Boss#new {}", at(3.0)));
    assert_clean_both_ways([&base, &resized(&base, "Boss"), &theirs], &resized(&theirs, "Boss"));

    let replaced = level(&[&format!("Boss#new {}", at(3.0))]);
    assert_conflicts_both_ways([&base, &replaced, &base.add("Boss/Hat")]);
}

#[test]
fn a_group_that_took_an_entitys_name_is_not_taken_for_it_nor_the_other_way_round() {
    let plain = level(&[&format!("Rack {}", at(4.0))]);
    let grouped = level(&[&format!("Rack#group {}", empty(4.0)), &format!("Rack#group/Beam {}", at(0.0))]);
    assert_conflicts_both_ways([&plain, &grouped, &plain.add("Rack/Can")]);
    assert_conflicts_both_ways([&grouped, &plain, &grouped.add("Rack#group/Can")]);

    let beside = level(&[&format!("Rack#group {}", empty(4.0)), &format!("Beam {}", at(0.0))]);
    assert_conflicts_both_ways([&plain, &beside, &plain.add("Rack/Can")]);
}

#[test]
fn a_copy_that_keeps_the_old_content_is_not_taken_for_the_original() {
    let base = level(&["Video", &format!("Video/Row {}", sign("Size"))]);
    let edited = base.set("Row", "Label/font", r#""mono""#);
    let under_another_parent = edited.add("Audio").add(&format!("Audio/Volume {}", sign("Size")));
    let after_it = edited.add(&format!("Video/Volume {}", sign("Size")));
    let left_behind = after_it.add("Audio").reparent("Row", Some("Audio")).reorder("Row", 3);
    for theirs in [under_another_parent, after_it, left_behind] {
        assert_conflicts_both_ways([&base, &resized(&base, "Row"), &theirs]);
    }
}

#[test]
fn a_group_that_was_put_under_a_new_parent_is_known_by_its_children() {
    let base = level(&[&format!("Houses {}", empty(1.0)), &format!("Houses/Hut {}", at(2.0))]);
    let under = |x: f64| {
        let level = base.insert(0, &format!("Town {}", empty(x))).reparent("Houses", Some("Town"));
        moved(&level, "Houses", &(1.0 - x).to_string())
    };
    let with_a_successor = under(5.0).add(&format!("Houses#new {}", empty(20.0)));
    for ours in [under(5.0), under(1.0), with_a_successor] {
        assert_clean_both_ways([&base, &ours, &base.add("Houses/Barn")], &ours.insert(3, "Houses/Barn"));
    }
}

#[test]
fn a_child_with_a_name_of_its_own_is_followed_to_a_new_parent() {
    let base = level(&[&format!("Row {}", empty(1.0)), &format!("Row/Back {}", sign("Back"))]);
    let theirs = level(&[&format!("Panel {}", at(7.0)), &format!("Panel/Back {}", sign("Back"))]);
    let theirs = theirs.set("Back", "Label/font", r#""mono""#);
    assert_clean_both_ways([&base, &resized(&base, "Back"), &theirs], &resized(&theirs, "Back"));
}

#[test]
fn one_sides_move_may_pass_over_the_others() {
    let base = level(&["A", "B", "C", "D"]);
    assert_clean_both_ways([&base, &base.reorder("A", 3), &base.reorder("B", 2)], &level(&["C", "B", "D", "A"]));
    assert_conflicts_both_ways([&base, &base.reorder("A", 3), &base.reorder("A", 2)]);
}

#[test]
fn what_both_sides_picked_is_there_once_although_one_went_on_with_it() {
    let base = level(&[&format!("Sun {}", lamp(0.5))]);
    let picked =
        base.add("Spawns").add(&format!("Spawns/North {}", at(2.0))).add(&format!("Spawns/Sign {}", sign("Go")));
    let grown = picked.add(&format!("Spawns/South {}", at(4.0)));
    assert_clean_both_ways([&base, &picked, &grown], &grown);

    let edited = resized(&picked, "Sign");
    assert_conflict(
        [&base, &picked, &edited],
        "Spawns/Sign: Label: both sides added it, differently",
        [&picked, &edited],
    );

    let crate_at = |place| base.insert(place, &format!("Crate {}", at(6.0)));
    assert_clean([&base, &crate_at(0), &crate_at(1)], &crate_at(0));
}

#[test]
fn two_peoples_new_entities_of_one_name_stay_two() {
    let base = level(&[&format!("Sun {}", lamp(0.5))]);
    let coin = |level: &Level, n: u8| level.add(&format!("Coin#{n} {}", at(n.into())));
    assert_clean([&base, &coin(&base, 1), &coin(&base, 2)], &coin(&coin(&base, 1), 2));

    let group =
        |level: &Level, n: u8| level.add(&format!("Props#{n}")).add(&format!("Props#{n}/Coin#{n} {}", at(n.into())));
    assert_clean([&base, &group(&base, 1), &group(&base, 2)], &group(&group(&base, 1), 2));
}
