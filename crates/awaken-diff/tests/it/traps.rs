//! Edits that simpler matching merges cleanly and wrongly.

use crate::level::*;

fn lock(level: &Level, key: &str) -> Level {
    level.set(key, "Lock/locked", "true")
}

fn coins(count: usize) -> Level {
    (1..=count).fold(Level::default(), |level, n| level.add(&format!("Coin#{n} {}", at(0.0))))
}

#[test]
fn edits_to_two_identical_coins_stay_apart() {
    let base = coins(2);
    let ours = base.set("Coin#1", "Transform/position/x", "1");
    assert_clean_both_ways([&base, &ours, &lock(&base, "Coin#2")], &lock(&ours, "Coin#2"));
}

#[test]
fn an_edit_follows_a_renamed_door_and_not_its_successor() {
    let base = level(&[&format!("Door {}", at(1.0))]);
    let ours = base.rename("Door", "OldDoor").add(&format!("Door#new {}", at(2.0)));
    assert_clean_both_ways([&base, &ours, &lock(&base, "Door")], &lock(&ours, "Door"));

    let with_a_copy = base.rename("Door", "OldDoor").add(&format!("Door#new {}", at(1.0)));
    assert_conflicts_both_ways([&base, &with_a_copy, &lock(&base, "Door")]);
    let also_edited = ours.set("Door", "Light/intensity", "2").set("Door#new", "MeshRenderer/mesh", r#""gate""#);
    assert_conflicts_both_ways([&base, &also_edited, &lock(&base, "Door")]);
    let also_moved = ours.set("Door", "Transform/position/x", "5");
    assert_conflicts_both_ways([&base, &also_moved, &lock(&base, "Door")]);
}

#[test]
fn a_row_that_slid_or_spread_onto_its_own_places_is_not_paired_by_place() {
    let row = |places: [u8; 5]| {
        let place = |level: Level, (n, x): (usize, u8)| level.add(&format!("Coin#{n} {}", at(x.into())));
        places.into_iter().enumerate().fold(Level::default(), place)
    };
    let base = row([0, 1, 2, 3, 4]);
    for places in [[1, 2, 3, 4, 5], [0, 2, 4, 6, 8], [0, 1, 2, 4, 5]] {
        assert_conflicts_both_ways([&base, &row(places), &lock(&base, "Coin#4")]);
    }
    let far_off = row([10, 11, 12, 13, 14]);
    assert_clean_both_ways([&base, &far_off, &lock(&base, "Coin#2")], &lock(&far_off, "Coin#2"));
    let exchanged = base.remove("Coin#0").add(&format!("Coin#5 {}", at(9.0)));
    assert_clean_both_ways([&base, &exchanged, &lock(&base, "Coin#2")], &lock(&exchanged, "Coin#2"));
}

#[test]
fn a_new_empty_group_is_not_the_removed_one() {
    let (base, ours) = (level(&["Enemies"]), level(&["Props"]));
    let theirs = base.add("Enemies/Orc");
    let kept = level(&["Props", "Enemies", "Enemies/Orc"]);
    assert_conflict([&base, &ours, &theirs], "Enemies: ours removed it and theirs put Orc under it", [&ours, &kept]);
}

#[test]
fn an_entity_reparented_in_place_is_neither_doubled_nor_revived() {
    for name in ["Key", "Coin#3"] {
        let base = coins(2).add(&format!("A {}", at(10.0))).add(&format!("B {}", at(20.0)));
        let base = base.add(&format!("{name} {}", at(1.0)));
        let under = |parent, x| base.reparent(name, Some(parent)).set(name, "Transform/position/x", x);
        let (ours, theirs) = (under("A", "-9").reorder(name, 3), under("B", "-19"));
        let path = name.replace("#3", "[3]");
        assert_conflict([&base, &ours, &theirs], &format!("{path}: both sides moved it"), [&ours, &theirs]);

        let removed = base.remove(name);
        assert_conflict(
            [&base, &ours, &removed],
            &format!("{path}: theirs removed it and ours moved it"),
            [&ours, &removed],
        );
        assert_clean_both_ways([&base, &theirs, &lock(&base, name)], &lock(&theirs, name));
    }
}

#[test]
fn removing_one_of_identical_coins_conflicts_with_touching_any() {
    let base = coins(3);
    for key in ["Coin#1", "Coin#2", "Coin#3"] {
        assert_conflicts_both_ways([&base, &base.remove("Coin#2"), &lock(&base, key)]);
    }
    assert_conflicts_both_ways([&base, &base.remove("Coin#1"), &base.remove("Coin#3").add("Sky")]);
    assert_clean_both_ways([&base, &base.remove("Coin#2"), &base.add("Sky")], &coins(2).add("Sky"));
}

#[test]
fn two_entities_that_traded_values_did_not_trade_names_or_parents() {
    let trade = |it: &Level, a, b| it.set(a, "Transform/position/x", "2").set(b, "Transform/position/x", "1");
    let base = level(&[&format!("A {}", at(1.0)), &format!("B {}", at(2.0))]);
    assert_eq!(
        diff(&base, &trade(&base, "A", "B")),
        ["A: Transform.position.x 1 → 2", "B: Transform.position.x 2 → 1"]
    );
    assert_conflicts_both_ways([&base, &trade(&base, "A", "B"), &lock(&base, "A")]);

    let base = level(&["Inn", &format!("Inn/Door#1 {}", at(1.0)), "Mill", &format!("Mill/Door#2 {}", at(2.0))]);
    assert_conflicts_both_ways([&base, &trade(&base, "Door#1", "Door#2"), &lock(&base, "Door#1")]);
}

#[test]
fn an_entity_changed_past_recognition_on_both_sides_is_not_doubled() {
    let base = level(&[&format!("Rock {}", at(1.0))]);
    let changed = |name, x| base.rename("Rock", name).set("Rock", "Transform/position/x", x);
    assert_conflicts_both_ways([&base, &changed("Stone", "2"), &changed("Boulder", "3")]);
}

#[test]
fn a_duplicate_that_was_handed_a_child_is_not_taken_for_the_childs_old_parent() {
    let base = coins(1).add("Cave").add(&format!("Cave/Coin#2 {}", at(0.0))).add(&format!("Coin#2/Gem {}", at(5.0)));
    assert_conflicts_both_ways([&base, &base.reparent("Gem", Some("Coin#1")), &lock(&base, "Coin#2")]);
}

#[test]
fn a_group_whose_children_went_to_a_new_group_may_be_that_group() {
    let base = level(&["Enemies", &format!("Enemies/Orc {}", at(1.0))]);
    let ours = base.rename("Enemies", "Bosses").add("Enemies#new");
    assert_conflicts_both_ways([&base, &ours, &base.add("Enemies/Troll")]);
}

#[test]
fn a_removed_child_that_one_side_may_have_moved_conflicts_whichever_side_that_is() {
    let base = level(&[&format!("Rock {}", at(1.0)), &format!("Rock/Coin {}", at(2.0)), "Cave"]);
    let without_the_rock = base.remove("Rock").add(&format!("Stone {}", at(3.0)));
    let elsewhere =
        base.remove("Coin").add(&format!("Cave/Coin#1 {}", at(4.0))).add(&format!("Cave/Coin#2 {}", at(5.0)));
    assert_conflicts_both_ways([&base, &without_the_rock, &elsewhere]);
}
