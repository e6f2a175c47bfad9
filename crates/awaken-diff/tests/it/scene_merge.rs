//! What a merge does with each pair of edits to a scene.

use awaken_diff::core::{Context, Json, Scene, codes};
use awaken_diff::{MergeOptions, Side, merge_scenes};

use crate::level::*;

fn village() -> Level {
    level(&[
        "House",
        &format!("House/Door {}", at(1.0)),
        r#"House/Lamp {"Light":{"intensity":2,"color":[1,1,1,1]}}"#,
        "Barn",
        &format!("Barn/Cow {}", at(5.0)),
        r#"Camera {"Camera":{"follow":"@Cow"},"Script":{"scripts":[{"name":"pan","params":{"speed":1.5}}]}}"#,
    ])
}

#[test]
fn changes_to_other_fields_components_and_entities_are_both_kept() {
    let base = village();
    let ours = base.set("Lamp", "Light/intensity", "3");
    for (key, path) in [("Lamp", "Light/range"), ("Lamp", "Flicker/rate"), ("Cow", "Transform/position/x")] {
        assert_clean_both_ways([&base, &ours, &base.set(key, path, "7.5")], &ours.set(key, path, "7.5"));
    }
}

#[test]
fn the_same_change_is_made_once() {
    let (base, same) = (village(), village().set("Lamp", "Light/intensity", "3"));
    let more = same.insert(0, "Sky");
    assert_clean_both_ways([&base, &same, &more], &more);
}

#[test]
fn two_changes_to_one_value_conflict_and_the_rest_is_merged() {
    let base = village();
    let ours = base.set("Lamp", "Light/intensity", "3");
    let theirs = base.set("Lamp", "Light/intensity", "4").insert(0, "Sky");
    let message = "House/Lamp: Light.intensity: both sides changed it";
    assert_conflict([&base, &ours, &theirs], message, [&ours.insert(0, "Sky"), &theirs]);

    let conflict = &merge([&base, &ours, &theirs]).conflicts[0];
    assert_eq!([&conflict.base, &conflict.ours, &conflict.theirs], [2, 3, 4].map(|n| Some(Json::from(n))).each_ref());
    assert_eq!(conflict.pointer, "/entities/2/components/Light/intensity");
}

#[test]
fn a_vector_or_colour_is_one_value() {
    let base = village();
    let (ours, theirs) = (base.set("Cow", "Transform/position/x", "6"), base.set("Cow", "Transform/position/y", "1"));
    assert_conflict([&base, &ours, &theirs], "Barn/Cow: Transform.position: both sides changed it", [&ours, &theirs]);
    let (ours, theirs) = (base.set("Lamp", "Light/color/0", "0"), base.set("Lamp", "Light/color/2", "0"));
    assert_conflict([&base, &ours, &theirs], "House/Lamp: Light.color: both sides changed it", [&ours, &theirs]);
}

#[test]
fn additions_are_both_kept_ours_first_and_identical_ones_once() {
    let base = village();
    let (ours, theirs) = (base.insert(3, "House/Bed"), base.insert(3, "House/Rug"));
    assert_clean([&base, &ours, &theirs], &ours.insert(4, "House/Rug"));

    let both = ours.insert(4, r#"Bed/Cat {"Camera":{"follow":"@Bed"}}"#);
    assert_clean_both_ways([&base, &both, &both.insert(0, "Sky")], &both.insert(0, "Sky"));
    let elsewhere = base.insert(1, "House/Bed#2");
    assert_clean_both_ways([&base, &ours, &elsewhere], &ours.insert(1, "House/Bed#2"));
}

#[test]
fn script_entries_merge_one_by_one() {
    let base = village();
    let scripts = |entries: &[&str]| base.set("Camera", "Script/scripts", &format!("[{}]", entries.join(",")));
    let (pan, fast) = (r#"{"name":"pan","params":{"speed":1.5}}"#, r#"{"name":"pan","params":{"speed":2.5}}"#);
    let (zoom, aim) = (r#"{"name":"zoom"}"#, r#"{"name":"aim","refs":{"at":"@Door"}}"#);
    assert_clean([&base, &scripts(&[pan, zoom]), &scripts(&[pan, aim])], &scripts(&[pan, zoom, aim]));
    assert_clean_both_ways([&base, &scripts(&[pan, zoom]), &scripts(&[fast, zoom])], &scripts(&[fast, zoom]));
    let renumbered = scripts(&[fast]).insert(0, "Sky");
    assert_clean_both_ways([&base, &scripts(&[aim, pan]), &renumbered], &scripts(&[aim, fast]).insert(0, "Sky"));
    let message = "Camera: Script.scripts[pan]: ours removed it and theirs changed it";
    assert_conflict([&base, &scripts(&[]), &scripts(&[fast])], message, [&scripts(&[]), &scripts(&[fast])]);
}

#[test]
fn an_unknown_list_that_one_side_shifted_is_one_value() {
    let base = village().set("Barn", "Path/points", r#"[{"wait":0.5},{"wait":1.5}]"#);
    let (first, second) =
        (base.set("Barn", "Path/points/0/wait", "0.1"), base.set("Barn", "Path/points/1/wait", "0.2"));
    assert_clean_both_ways([&base, &first, &second], &first.set("Barn", "Path/points/1/wait", "0.2"));
    assert_conflicts_both_ways([&base, &second, &base.set("Barn", "Path/points", r#"[{"wait":1.5}]"#)]);
}

#[test]
fn an_edit_lands_on_the_same_sibling_after_an_insertion_among_its_like() {
    for spacing in [0.0, 1.0] {
        let base =
            (0..200).fold(Level::default(), |all, n| all.add(&format!("Coin#{n} {}", at(spacing * f64::from(n)))));
        let (new, edit) = (format!("Coin#new {}", at(-1.0)), |it: &Level| it.set("Coin#120", "Light/intensity", "9"));
        assert_clean_both_ways([&base, &base.insert(50, &new), &edit(&base)], &edit(&base).insert(50, &new));
    }
}

#[test]
fn one_more_identical_sibling_does_not_stop_an_edit_to_another() {
    let coin = |n: u32| format!("Coin#{n} {}", at(0.0));
    let base = level(&[&coin(1), &coin(2), &coin(3)]);
    let edited = base.set("Coin#2", "Light/intensity", "9");
    assert_clean_both_ways([&base, &base.add(&coin(4)), &edited], &edited.add(&coin(4)));
}

#[test]
fn a_move_or_rename_merges_with_edits_to_it_and_its_children() {
    let base = village();
    let edit = |it: &Level| it.set("House", "Light/intensity", "1").set("Door", "Transform/position/x", "2");
    for other in [base.rename("House", "Home"), base.reparent("House", Some("Barn")), base.rename("Door", "Gate")] {
        let merged = merge([&base, &other, &edit(&base)]);
        assert_eq!(merged.conflicts, []);
        assert_eq!(changes(&merged.result, &edit(&other).scene()), []);
    }
}

#[test]
fn what_one_side_removed_and_the_other_left_alone_is_removed() {
    let base = village();
    let theirs = base.set("Cow", "Transform/position/x", "9");
    assert_clean_both_ways([&base, &base.remove("House"), &theirs], &theirs.remove("House"));
    assert_clean_both_ways(
        [&base, &base.remove("Barn"), &base.insert(0, "Sky")],
        &base.remove("Barn").insert(0, "Sky"),
    );
}

#[test]
fn a_removal_conflicts_with_an_edit_a_new_child_and_a_new_reference() {
    let (base, ours) = (village(), village().remove("House"));
    let cases = [
        (base.set("Lamp", "Light/intensity", "3"), "edited House/Lamp"),
        (base.insert(3, "House/Bed"), "put Bed under it"),
        (base.set("Camera", "Camera/follow", r#""@Door""#), "made Camera refer to House/Door"),
    ];
    for (theirs, deed) in cases {
        assert_conflict(
            [&base, &ours, &theirs],
            &format!("House: ours removed it and theirs {deed}"),
            [&ours, &theirs],
        );
        assert_conflict(
            [&base, &theirs, &ours],
            &format!("House: theirs removed it and ours {deed}"),
            [&theirs, &ours],
        );
    }
}

#[test]
fn keeping_a_removed_entity_keeps_the_references_to_it() {
    let base = village();
    let (ours, theirs) = (base.remove("Cow"), base.set("Cow", "Transform/position/x", "9"));
    assert_conflict([&base, &ours, &theirs], "Barn/Cow: ours removed it and theirs edited it", [&ours, &theirs]);
}

#[test]
fn moves_that_make_a_cycle_conflict() {
    let base = level(&[&format!("A {}", at(1.0)), &format!("B {}", at(2.0))]);
    let (ours, theirs) = (base.reparent("A", Some("B")).reorder("A", 1), base.reparent("B", Some("A")));
    let message = "A: the two sides' moves would together make it its own ancestor";
    assert_conflict([&base, &ours, &theirs], message, [&ours, &theirs]);
}

#[test]
fn reorderings_merge_unless_they_cross() {
    let base = level(&["A", "B", "C", "D"]);
    assert_clean_both_ways([&base, &base.reorder("B", 0), &base.reorder("D", 2)], &level(&["B", "A", "D", "C"]));
    let (ours, theirs) = (base.reorder("B", 0), base.reorder("B", 3));
    assert_conflict([&base, &ours, &theirs], "(top level): both sides reordered its entities", [&ours, &theirs]);
}

fn merge_texts(
    texts: [&str; 3],
    options: &MergeOptions,
) -> awaken_diff::core::Result<(String, usize, Vec<&'static str>)> {
    let [base, ours, theirs] = texts.map(|text| Scene::from_json(text.parse().unwrap()).unwrap());
    let merged = merge_scenes(&base, &ours, &theirs, options, &Context::default())?;
    let warnings = merged.diagnostics.iter().map(|found| found.code.name()).collect();
    Ok((merged.value.result.as_json().to_string(), merged.value.conflicts.len(), warnings))
}

#[test]
fn unknown_data_keeps_its_spelling_and_order() {
    let scene = |top: &str, entities: &str| format!(r#"{{"version":4,"fog":{top},"entities":[{entities}]}}"#);
    let odd = |id: u32| {
        format!(r#"{{"id":{id},"name":"\ud83d","parent":null,"x":{{"b":1e-7,"10":9007199254740993,"2":1.50}}}}"#)
    };
    let both = format!(r#"{{"id":0,"name":"Sky","parent":null}},{}"#, odd(1));
    let merged =
        merge_texts([&scene("1", &odd(0)), &scene("1", &both), &scene("2.50", &odd(0))], &MergeOptions::default());
    assert_eq!(merged.unwrap(), (scene("2.50", &both), 0, vec![]));
}

#[test]
fn a_reference_to_no_entity_does_not_come_to_name_one() {
    let scene = |more: &str, follow: &str| {
        format!(
            r#"{{"version":4,"entities":[{{"id":0,"name":"C","components":{{"Camera":{{"follow":{follow}}}}}}}{more}]}}"#
        )
    };
    let (a, b) = (r#",{"id":1,"name":"A"}"#, r#",{"id":1,"name":"B"}"#);
    let merged = merge_texts([&scene("", "2"), &scene(a, "2"), &scene(b, "2")], &MergeOptions::default()).unwrap();
    let expected = scene(r#",{"id":1,"name":"A"},{"id":2,"name":"B"}"#, "null");
    assert_eq!(merged, (expected, 0, vec![codes::DANGLING_ENTITY.name()]));
}

#[test]
fn scenes_whose_ids_are_not_numbers_conflict_as_a_whole() {
    let scene = |id: &str| format!(r#"{{"version":4,"entities":[{{"id":"{id}"}}]}}"#);
    let texts = [&*scene("a"), &scene("b"), &scene("c")];
    assert_eq!(merge_texts(texts, &MergeOptions::default()).unwrap(), (scene("b"), 1, vec![]));
    assert_eq!(merge_texts(texts, &preferring(Side::Theirs)).unwrap(), (scene("c"), 0, vec![]));
}

#[test]
fn entities_of_a_newer_version_are_not_mixed_with_ours() {
    let scene = |version: u32, entities: &str| format!(r#"{{"version":{version},"entities":[{entities}]}}"#);
    let (ours, theirs) = (scene(4, r#"{"id":0,"name":"A"}"#), scene(5, r#"{"id":0,"name":"B"}"#));
    let merged = merge_texts([&scene(4, ""), &ours, &theirs], &MergeOptions::default()).unwrap();
    assert_eq!(merged, (ours, 1, vec![codes::NEWER_VERSION.name()]));
}

#[test]
fn taking_a_conflict_that_is_not_there_is_an_error() {
    let mut options = MergeOptions::default();
    options.take.insert("abc123".to_owned(), Side::Theirs);
    let error = merge_texts([r#"{"entities":[]}"#; 3], &options).unwrap_err();
    assert_eq!(error.kind(), awaken_diff::codes::UNKNOWN_CONFLICT);
}

#[test]
fn both_sides_can_give_an_entity_its_first_script() {
    let base = level(&["Door"]);
    let with = |scripts| base.set("Door", "Script/scripts", scripts);
    let [open, creak, both] =
        [r#"[{"name":"open"}]"#, r#"[{"name":"creak"}]"#, r#"[{"name":"open"},{"name":"creak"}]"#].map(with);
    assert_clean([&base, &open, &creak], &both);
}
