//! Integers of unknown meaning that may be entity ids.

use awaken_diff::assets::ProjectBundle;
use awaken_diff::core::{Context, FieldSpec, FieldType, Json, Scene, codes};
use awaken_diff::{ConflictKind, MergeOptions, Side, merge_projects, merge_scenes};

use crate::level::*;

fn patrols(targets: &[&str]) -> Level {
    let guard = |(n, target): (usize, &&str)| format!(r#"Guard{n} {{"Patrol":{{"target":{target}}}}}"#);
    targets.iter().enumerate().map(guard).fold(level(&["Gate", "Well", "Tower"]), |level, line| level.add(&line))
}

#[test]
fn a_field_in_which_two_values_follow_a_renumbering_holds_ids() {
    let base = patrols(&[r#""@Gate""#, r#""@Well""#, "-1"]);
    let ours = base.insert(0, "Sky");
    assert_eq!(diff(&base, &ours), ["Sky added (no components)"]);

    let add = |it: &Level| it.add(r#"Dog {"Patrol":{"target":"@Tower"}}"#).set("Guard0", "Patrol/target", r#""@Dog""#);
    assert_clean_both_ways([&base, &ours, &add(&base)], &add(&ours));
}

#[test]
fn each_script_has_its_own_parameters() {
    let script =
        |name: &str, to: &str| format!(r#"{{"Script":{{"scripts":[{{"name":"{name}","params":{{"n":{to}}}}}]}}}}"#);
    let lines = [("A", "chase", r#""@B""#), ("B", "chase", r#""@A""#), ("C", "count", "1")];
    let base =
        lines.iter().fold(Level::default(), |all, (key, name, to)| all.add(&format!("{key} {}", script(name, to))));
    assert_clean([&base, &base.insert(0, "Sky"), &base.insert(0, "Sea")], &base.insert(0, "Sea").insert(0, "Sky"));
}

#[test]
fn with_less_evidence_a_written_value_whose_entity_is_renumbered_conflicts() {
    let one_follows = patrols(&[r#""@Well""#]);
    let contradicted = patrols(&[r#""@Gate""#, r#""@Well""#, "2"]);
    for base in [one_follows, contradicted] {
        let conflicts = merge([&base, &base.insert(0, "Sky"), &base.insert(0, "Sea")]).conflicts;
        assert_eq!(conflicts[0].path, "Guard0: Patrol.target");
        assert_eq!(conflicts[0].code, Some(codes::POSSIBLE_ENTITY_ID));
        assert!(conflicts[0].to_string().contains("; if this field names entities, register the component"));
    }
}

#[test]
fn a_value_that_nobody_wrote_or_that_names_no_renumbered_entity_is_left() {
    let base = patrols(&["1"]);
    let ours = base.insert(2, "Sky");
    for value in ["1", "0", "99", "2.5", r#"{"x":2,"y":2,"z":2}"#] {
        let edit = |it: &Level| it.set("Guard0", "Patrol/target", value).insert(0, "Sea").remove("Sea").add("Last");
        assert_clean_both_ways([&base, &ours, &edit(&base)], &edit(&ours));
    }
    assert_clean([&base, &base.insert(0, "Sky"), &base.add("Last")], &base.insert(0, "Sky").add("Last"));
}

#[test]
fn a_list_of_possible_ids_is_one_conflict_and_so_is_one_whose_entity_is_ambiguous() {
    let base = level(&["Gate", "Post#1", "Post#2", "Guard"]);
    let route = |stops| base.set("Guard", "Patrol/stops", stops);
    assert_eq!(merge([&base, &base.insert(0, "Sky"), &route("[0,1,2]")]).conflicts.len(), 1);
    assert_eq!(merge([&base, &base.remove("Post#1"), &route("[1]")]).conflicts.len(), 1);
}

#[test]
fn gaps_stay_for_a_numbers_sake_unless_a_side_renumbered_and_then_it_conflicts() {
    let scene = |more: &str| {
        let guard = r#"{"id":7,"name":"Guard","components":{"Patrol":{"target":7}}}"#;
        Scene::from_json(format!(r#"{{"version":4,"entities":[{guard}{more}]}}"#).parse().unwrap()).unwrap()
    };
    let merge_with = |theirs: &str| {
        let [base, ours, theirs] =
            [r#",{"id":3,"name":"C"}"#, r#",{"id":3,"name":"C"},{"id":8,"name":"A"}"#, theirs].map(scene);
        merge_scenes(&base, &ours, &theirs, &MergeOptions::default(), &Context::default()).unwrap().value
    };
    let kept = merge_with(r#",{"id":3,"name":"C"},{"id":8,"name":"B"}"#);
    let ids = Vec::from_iter(kept.result.entities().map(|entity| entity.id().unwrap().id()));
    assert_eq!((ids, kept.conflicts.len()), (vec![7, 3, 8, 9], 0));
    let renumbered = merge_with(r#",{"id":4,"name":"C"},{"id":8,"name":"B"}"#);
    assert_eq!(renumbered.conflicts.iter().map(|it| it.kind).collect::<Vec<_>>(), [ConflictKind::PossibleId]);
    // From the names of the scene, the script and the field, so that it is the same on every platform.
    let checksum = crc32fast::hash(b"(top level)\n\n/components/Patrol/target");
    assert_eq!(renumbered.conflicts[0].id, format!("{:06x}", checksum >> 8));
}

/// The ids and the number of conflicts, where each version is a guard that holds `target` and the id 3, and more.
fn merge_with_gaps(target: i64, versions: [&str; 3]) -> (Vec<i64>, usize) {
    let [base, ours, theirs] = versions.map(|more| {
        let guard = format!(r#"{{"id":0,"name":"Guard","components":{{"P":{{"t":{target}}},"R":{{"t":3}}}}}}"#);
        Scene::from_json(format!(r#"{{"version":4,"entities":[{guard},{more}]}}"#).parse().unwrap()).unwrap()
    });
    let merged = merge_scenes(&base, &ours, &theirs, &MergeOptions::default(), &Context::default()).unwrap().value;
    (merged.result.entities().map(|entity| entity.id().unwrap().id()).collect(), merged.conflicts.len())
}

#[test]
fn a_fresh_id_is_none_that_a_number_holds() {
    let base = r#"{"id":3,"name":"C"}"#;
    let [ours, theirs] = ["A", "B"].map(|name| format!(r#"{base},{{"id":4,"name":"{name}"}}"#));
    assert_eq!(merge_with_gaps(5, [base, &ours, &theirs]), (vec![0, 3, 4, 6], 0));
}

#[test]
fn a_new_entity_keeps_an_id_that_its_side_freed_unless_the_other_side_holds_it() {
    let base = r#"{"id":3,"name":"C"},{"id":4,"name":"Old","components":{"Light":{}}}"#;
    let ours = r#"{"id":3,"name":"C"},{"id":4,"name":"New","parent":3,"components":{"Q":{"u":4}}}"#;
    let theirs = |n: i64| base.replace(r#""C""#, &format!(r#""C","components":{{"S":{{"n":{n}}}}}"#));
    assert_eq!(merge_with_gaps(0, [base, ours, &theirs(0)]), (vec![0, 3, 4], 0));
    let (ids, conflicts) = merge_with_gaps(0, [base, ours, &theirs(4)]);
    assert!(ids == [0, 3, 5] && conflicts > 0, "{ids:?}, {conflicts}");
}

/// Ours inserts an entity at the top, and theirs adds a seal with one life.
fn with_sky_and_seal(base: &Level) -> [Level; 3] {
    let seal = |it: &Level| it.add(r#"Seal {"Patrol":{"target":1}}"#);
    let ours = base.insert(0, &format!("Sky {}", at(9.0)));
    [seal(&ours), ours, seal(base)]
}

#[test]
fn a_field_holds_numbers_if_two_values_stay_behind_or_one_names_no_entity() {
    for values in [&["1", "2"][..], &["1", "1"], &["40"], &["-3"], &["0.5"]] {
        let base = patrols(values);
        let [expected, ours, theirs] = with_sky_and_seal(&base);
        assert_clean_both_ways([&base, &ours, &theirs], &expected);
    }
}

#[test]
fn one_value_that_stays_or_a_value_for_no_entity_shows_nothing() {
    for values in [&["1"][..], &["-1", "null"], &["4294967295"], &["40", r#""@Well""#]] {
        let base = patrols(values);
        let [_, ours, theirs] = with_sky_and_seal(&base);
        assert_conflicts_both_ways([&base, &ours, &theirs]);
    }
}

#[test]
fn an_id_that_a_removal_left_behind_does_not_show_a_number() {
    let base = patrols(&["4"]).add("Last");
    let ours = base.remove("Last").reorder("Well", 0);
    assert_conflicts_both_ways([&base, &ours, &base.add(r#"Dog {"Patrol":{"target":"@Well"}}"#)]);
}

#[test]
fn references_handed_to_a_new_parent_or_a_new_twin_did_not_stay_behind() {
    let base = patrols(&[r#""@Well""#, r#""@Well""#]).set("Well", "Light/intensity", "2.5");
    let theirs = base.add(r#"Dog {"Patrol":{"target":"@Tower"}}"#);
    let wrapped = base.insert(1, "Heir").reparent("Well", Some("Heir"));
    for ours in [wrapped, base.insert(1, r#"Heir {"Light":{"intensity":0.5}}"#)] {
        let ours = ["Guard0", "Guard1"].iter().fold(ours, |it, key| it.set(key, "Patrol/target", r#""@Heir""#));
        assert_conflicts_both_ways([&base, &ours, &theirs]);
    }
}

#[test]
fn a_route_that_gained_a_first_stop_did_not_stay_behind() {
    let stop = |n: u8| format!("Stop{n} {}", at(n.into()));
    let base = level(&[&stop(1), &stop(2), &stop(3), "Guard"]);
    let route = |it: &Level, key, stops| it.set(key, "Patrol/stops", stops);
    let base = route(&base, "Guard", r#"["@Stop1","@Stop2","@Stop3"]"#);
    let ours = route(&base.insert(0, &stop(9)), "Guard", r#"["@Stop9","@Stop1","@Stop2","@Stop3"]"#);
    assert_conflicts_both_ways([&base, &ours, &route(&base.add("Dog"), "Dog", r#"["@Stop2"]"#)]);
}

#[test]
fn one_value_that_follows_each_side_to_another_id_is_an_id() {
    let base = patrols(&[r#""@Well""#]);
    let [ours, theirs] = [base.insert(0, "Sky"), base.insert(0, "Sea").insert(0, "Sand")];
    assert_clean([&base, &ours, &theirs], &theirs.insert(0, "Sky"));
}

#[test]
fn a_field_is_asked_about_once_and_a_choice_takes_back_only_the_other_sides_numbers() {
    let base = patrols(&["-1", "-1", "-1"]);
    let aim = |it: &Level, guard, value| it.set(guard, "Patrol/target", value);
    let ours = base.insert(0, "Sky");
    let theirs = aim(&aim(&base, "Guard0", "1"), "Guard1", "2");
    let reason = "theirs wrote 1, which may be the id that Well had before the merge (and 1 more in this field)";
    let as_written = aim(&aim(&ours, "Guard0", "1"), "Guard1", "2");
    assert_conflict([&base, &ours, &theirs], &format!("Guard0: Patrol.target: {reason}"), [&ours, &as_written]);

    // Where both wrote some, neither choice may cost the other's.
    let ours = aim(&ours, "Guard2", "3");
    let theirs = theirs.insert(2, "Sea");
    let both = aim(&as_written, "Guard2", "3").insert(3, "Sea");
    assert_eq!(merge([&base, &ours, &theirs]).conflicts.len(), 1);
    for side in [Side::Ours, Side::Theirs] {
        assert_eq!(merge_with([&base, &ours, &theirs], &preferring(side)).result, both.scene());
    }
}

#[test]
fn the_other_scenes_of_a_project_show_what_one_does_not() {
    let merge = |main: [&Level; 3], other: [&Level; 3]| {
        let [base, ours, theirs] = [0, 1, 2].map(|version| {
            let scenes =
                Json::object([("Main", main[version].scene().into()), ("Other", other[version].scene().into())]);
            ProjectBundle::from_json(Json::object([("scenes", scenes)]), &Context::default()).unwrap().value
        });
        let merged =
            merge_projects(&base, &ours, &theirs, &MergeOptions::default(), &Context::default()).unwrap().value;
        merged.conflicts.is_empty().then(|| merged.result.as_json().pointer("/scenes/Main").unwrap().to_json())
    };
    let base = patrols(&[]);
    let [as_number, ours, theirs] = with_sky_and_seal(&base);
    let main = [&base, &ours, &theirs];
    assert_eq!(merge(main, [&patrols(&["1"]); 3]), None);
    assert_eq!(merge(main, [&patrols(&["0.5"]); 3]), Some(as_number.scene().into()));

    let ids = patrols(&[r#""@Gate""#, r#""@Well""#]);
    let as_id = as_number.set("Seal", "Patrol/target", r#""@Well""#);
    assert_eq!(merge(main, [&ids, &ids, &ids.insert(0, "Sea")]), Some(as_id.scene().into()));
}

#[test]
fn registering_the_component_settles_it() {
    let base = patrols(&[r#""@Well""#]);
    let (ours, theirs) = (base.insert(0, "Sky").scene(), base.insert(0, "Sea").scene());
    let mut context = Context::default();
    context.registry.register_fields("Patrol", vec![FieldSpec::new("target", FieldType::EntityRef, Json::NULL)]);
    let merged = merge_scenes(&base.scene(), &ours, &theirs, &MergeOptions::default(), &context).unwrap().value;
    assert_eq!(merged.conflicts, []);
    assert_eq!(merged.result, base.insert(0, "Sea").insert(0, "Sky").scene());
}
