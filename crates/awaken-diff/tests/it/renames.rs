//! A renamed asset or scene is followed, and never by a guess.

use awaken_diff::assets::{AssetId, ProjectBundle, Table};
use awaken_diff::core::{Context, Json};
use awaken_diff::{DiffOptions, MergeOptions, Side, diff_projects};

use crate::level::preferring;
use crate::projects::{demo, diff, edited, merge_with, with, with_painted_texture, with_source};

const PLAYER: &str = "/scenes/Level 1/entities/0/components";

/// Renames in turn, as in `"gold>x stone>gold"`; `_` stands for a space.
fn rename(project: &ProjectBundle, steps: &str) -> ProjectBundle {
    edited(project, |project| {
        for step in steps.split(' ').map(|step| step.replace('_', " ")) {
            let (old, new) = step.split_once('>').unwrap();
            project.rename(&project.find(old).unwrap(), new, &Context::default()).unwrap();
        }
    })
}

fn copy(project: &ProjectBundle, from: &str, to: &str) -> ProjectBundle {
    let asset = project.find(from).unwrap();
    edited(project, |it| it.set_record(&AssetId::new(asset.table, to), project.record(&asset).unwrap().into()).unwrap())
}

/// Edits gold, and gives it to the player.
fn touch_gold(project: &ProjectBundle) -> ProjectBundle {
    with(&with(project, "/materials/gold/doubleSided", "true"), &format!("{PLAYER}/MeshRenderer/material"), r#""gold""#)
}

/// A diff would pass a result with the wrong ids, if it took them for renamed.
#[track_caller]
fn assert_same(found: &ProjectBundle, expected: &ProjectBundle) {
    assert!(found.as_json() == expected.as_json(), "{:#?}", diff(expected, found));
}

#[track_caller]
pub(crate) fn assert_clean([base, one, other]: [&ProjectBundle; 3], expected: &ProjectBundle) {
    for versions in [[base, one, other], [base, other, one]] {
        let merged = merge_with(versions, &MergeOptions::default());
        assert_eq!(merged.conflicts, []);
        assert_same(&merged.result, expected);
    }
}

/// One conflict, as `path (kind)`; `results` are for `one` winning and for `other`, whichever is ours.
#[track_caller]
fn assert_conflict([base, one, other]: [&ProjectBundle; 3], conflict: &str, results: [&ProjectBundle; 2]) {
    for (versions, results) in [([base, one, other], results), ([base, other, one], [results[1], results[0]])] {
        let merged = merge_with(versions, &MergeOptions::default());
        assert_eq!(Vec::from_iter(merged.conflicts.iter().map(|it| format!("{} ({})", it.path, it.kind))), [conflict]);
        assert_same(&merged.result, results[0]);
        assert_same(&merge_with(versions, &preferring(Side::Theirs)).result, results[1]);
    }
}

#[track_caller]
fn assert_conflicts_at([base, one, other]: [&ProjectBundle; 3], path: &str) {
    for versions in [[base, one, other], [base, other, one]] {
        let conflicts = merge_with(versions, &MergeOptions::default()).conflicts;
        assert!(conflicts.iter().any(|conflict| conflict.path == path), "{conflicts:?}");
    }
}

#[test]
fn every_asset_is_followed_with_the_other_sides_edit_and_is_one_change() {
    let base = demo();
    for asset in base.assets().filter(|asset| !asset.table.is_companion()) {
        let step = format!("{}>other", asset.to_string().replace(' ', "_"));
        let theirs = with(&base, &format!("{}/note", base.pointer_to(&asset)), "1.5");
        assert_clean([&base, &rename(&base, &step), &theirs], &rename(&theirs, &step));
        let changes = diff(&base, &rename(&base, &step));
        assert!(
            matches!(&changes[..], [only] if only.ends_with(&format!("other renamed from {:?}", asset.id))),
            "{changes:?}"
        );
    }
}

#[test]
fn new_references_follow_through_chains_swaps_and_renamed_holders() {
    let base = demo();
    let mut theirs = touch_gold(&base);
    for (pointer, value) in [
        ("/materials/stone/albedo", r#""checker""#),
        ("/materials/turf/metalness", "0.5"),
        ("/meshMaterials/coin", r#""stone""#),
        ("/scripts/align/source", r#""import { award } from './score.ts';\naward(1);\n""#),
        ("/entry", r#""Level 2""#),
        ("/sceneRef", r#""Level 2""#),
        ("/scenes/Level 2/entities/1/active", "false"),
    ] {
        theirs = with(&theirs, pointer, value);
    }
    for steps in [
        "gold>brass",
        "stone>rock gold>stone",
        "gold>x stone>gold x>stone",
        "checker>grid turf>lawn meshes:coin>disc meshes:island>isle Level_1>Start",
        "score>lib/points pickup>take",
        "Level_2>Cave",
        "Level_2>Level_3 Level_1>Level_2",
        "Level_1>x Level_2>Level_1 x>Level_2",
    ] {
        assert_clean([&base, &rename(&base, steps), &theirs], &rename(&theirs, steps));
    }
    let both = rename(&theirs, "gold>brass");
    assert_clean([&base, &rename(&base, "gold>brass"), &both], &both);
}

#[test]
fn a_rename_with_an_edit_is_followed_on_strong_evidence() {
    let base = demo();
    let theirs = with(&touch_gold(&base), "/scenes/Level 1/entities/2/active", "false");
    for (steps, pointer, value) in [
        ("gold>brass", "/materials/brass/roughness", "0.5"),
        ("gold>brass", "/materials/brass/name", r#""Brass""#),
        ("Level_1>Start", "/scenes/Start/entities/1/components/Camera/fovDeg", "30"),
        ("gold>brass", "/materials/gold", r#"{"name":"Leaf","color":[0,1,0,1]}"#),
    ] {
        let edit = |project: &ProjectBundle| with(&rename(project, steps), pointer, value);
        assert_clean([&base, &edit(&base), &theirs], &edit(&theirs));
    }
    let ours = with(&rename(&base, "gold>brass"), "/materials/brass/roughness", "0.5");
    assert_eq!(diff(&base, &ours), [r#"materials:brass renamed from "gold""#, "materials:brass: roughness 0.25 → 0.5"]);

    let smaller = with(&rename(&base, "Level_1>Start"), "/scenes/Start/entities/9/components/Light", "");
    let changes = diff_projects(&base, &smaller, &DiffOptions::default(), &Context::default()).value;
    assert_eq!(changes[1].pointer, "/scenes/Level 1/entities/9/components/Light");
}

#[test]
fn an_unsaved_copy_of_a_renamed_scene_follows_too() {
    let base = demo();
    let opened = |it: &ProjectBundle| edited(it, |it| it.set_open_scene(touch_gold(it).scene("Level 1").unwrap()));
    let steps = "gold>brass Level_1>Start";
    assert_clean([&base, &rename(&base, steps), &opened(&base)], &rename(&opened(&base), steps));
}

#[test]
fn a_replacement_or_a_copy_does_not_get_the_other_sides_edits() {
    let base = demo();
    let theirs = touch_gold(&base);
    let copper = r#"{"name":"Copper","color":[1,0.5,0.2,1],"roughness":0.25,"metalness":1}"#;
    let replaced = with(&rename(&base, "gold>copper"), "/materials/copper", copper);
    let twice = with(&copy(&copy(&base, "gold", "one"), "gold", "two"), "/materials/gold", "");
    let neighbour = with(&copy(&base, "stone", "rock"), "/materials/gold", "");
    for ours in [replaced, twice, neighbour] {
        assert_conflicts_at([&base, &ours, &theirs], "materials:gold");
    }
    let backed_up = |it: &ProjectBundle| with(it, "/materials/gold/roughness", "0.5");
    let spare = base.record(&base.find("gold").unwrap()).unwrap().to_string();
    let expected = with(&backed_up(&theirs), "/materials/spare", &spare);
    assert_clean([&base, &backed_up(&copy(&base, "gold", "spare")), &theirs], &expected);

    let repainted = |it: &ProjectBundle| with_painted_texture(&copy(it, "checker", "old"), 0);
    let using = with(&base, "/materials/stone/albedo", r#""checker""#);
    assert_clean([&base, &repainted(&base), &using], &repainted(&using));

    let moved_on = |it: &ProjectBundle| with(&rename(it, "gold>brass"), "/materials/brass/roughness", "0.5");
    let [ours, expected] = [&base, &theirs].map(|it| with(&moved_on(it), "/materials/spare", &spare));
    assert_clean([&base, &ours, &theirs], &expected);
}

#[test]
fn a_new_scene_from_the_same_template_is_another_scene() {
    let scene = |names: &[&str]| Json::from(crate::level::level(names).scene()).to_string();
    for (old, new) in [(&["Eye", "Sun", "Crab"][..], &["Eye", "Sun", "Title"][..]), (&[], &[])] {
        let base = edited(&ProjectBundle::new(), |it| {
            it.set_record(&AssetId::new(Table::Scenes, "Beach"), scene(old).parse().unwrap()).unwrap();
        });
        let ours = with(&with(&base, "/scenes/Beach", ""), "/scenes/Menu", &scene(new));
        let theirs = with(&base, "/scenes/Beach", &scene(&[old, &["Gull"]].concat()));
        assert_conflicts_at([&base, &ours, &theirs], "Beach");
    }
}

#[test]
fn contents_that_changed_places_under_their_users_are_in_doubt() {
    let base = demo();
    let record = |id: &str| base.record(&base.find(id).unwrap()).unwrap().to_string();
    let ours = with(&with(&base, "/materials/gold", &record("cloth")), "/materials/cloth", &record("gold"));
    let edited = with(&base, "/materials/gold/alphaCutoff", "0.25");
    let using = with(&base, &format!("{PLAYER}/MeshRenderer/material"), r#""gold""#);
    for theirs in [edited, using] {
        assert_conflicts_at([&base, &ours, &theirs], "materials:gold");
    }
    assert_clean([&base, &ours, &with_source(&base, "")], &with_source(&ours, ""));
}

#[test]
fn two_new_ids_conflict_and_later_conflicts_keep_their_ids() {
    let base = demo();
    let [ours, theirs] = [rename(&base, "gold>brass"), rename(&touch_gold(&base), "gold>gilt")];
    let results = [&rename(&touch_gold(&base), "gold>brass"), &theirs];
    assert_conflict([&base, &ours, &theirs], "materials:gold (both-renamed)", results);

    let [ours, theirs] = [("brass", "0.5"), ("gilt", "0.75")]
        .map(|(id, value)| rename(&with(&base, "/materials/gold/roughness", value), &format!("gold>{id}")));
    let open = merge_with([&base, &ours, &theirs], &MergeOptions::default()).conflicts;
    let settled = merge_with([&base, &ours, &theirs], &preferring(Side::Theirs)).settled;
    assert_eq!(open.len(), 2);
    assert!(open.iter().map(|it| &it.id).eq(settled.iter().map(|(it, _)| &it.id)));
}

#[test]
fn a_rename_conflicts_with_a_removal() {
    let base = demo();
    let [ours, theirs] = [rename(&base, "gong>bell"), with(&base, "/sounds/gong", "")];
    assert_conflict([&base, &ours, &theirs], "sounds:gong (removed-changed)", [&ours, &theirs]);
}

#[test]
fn the_loser_of_an_id_keeps_its_old_one_or_gets_a_number() {
    let base = demo();
    let ours = rename(&base, "gold>brass");
    let added = with(&base, "/materials/brass", r#"{"name":"Horn"}"#);
    let theirs = with(&added, &format!("{PLAYER}/MeshRenderer/material"), r#""brass""#);
    let results = [&rename(&theirs, "brass>brass-2 gold>brass"), &theirs];
    assert_conflict([&base, &ours, &theirs], "materials:gold (id-taken)", results);

    let theirs = rename(&base, "stone>brass");
    assert_conflict([&base, &ours, &theirs], "materials:gold (id-taken)", [&ours, &theirs]);
}

#[test]
fn a_material_does_not_take_the_references_of_a_new_shader() {
    let base = demo();
    let added = with(&base, "/shaders/glow", r#"{"id":"glow","hooks":{}}"#);
    let theirs = with(&added, &format!("{PLAYER}/MeshRenderer/material"), r#""glow""#);
    let results = [&rename(&theirs, "glow>glow-2 gold>glow"), &theirs];
    assert_conflict([&base, &rename(&base, "gold>glow"), &theirs], "materials:gold (id-taken)", results);

    let adding = |it: &ProjectBundle, id: &str| with(it, &format!("/materials/{id}"), r#"{"name":"Glow"}"#);
    let versions = [&base, &adding(&base, "glow"), &theirs];
    assert_same(
        &merge_with(versions, &preferring(Side::Ours)).result,
        &adding(&rename(&theirs, "glow>glow-2"), "glow"),
    );
    assert_same(&merge_with(versions, &preferring(Side::Theirs)).result, &adding(&theirs, "glow-2"));
}

#[test]
fn a_new_mention_of_the_old_id_conflicts() {
    let base = demo();
    let ours = rename(&base, "step1>pace gong>step1");
    for theirs in
        [with_source(&base, r#"play("step1");"#), with(&base, &format!("{PLAYER}/Feet"), r#"{"left":"step1"}"#)]
    {
        let results = [&rename(&theirs, "step1>pace gong>step1"), &theirs];
        assert_conflict([&base, &ours, &theirs], "sounds:step1 (renamed-used)", results);
    }
    // The mention of `jump` is old, though its script has a new id.
    let [ours, theirs] = [rename(&base, "jump>hop"), rename(&base, "controller>walker")];
    assert_clean([&base, &ours, &theirs], &rename(&theirs, "jump>hop"));
}

#[test]
fn a_rename_that_cannot_be_rewritten_does_not_stop_the_others() {
    let base = demo();
    let theirs = with(&touch_gold(&base), "/scripts/spin", r#"{"name":"Spin","source":""}"#);
    let with_dice = |it: &ProjectBundle| with(&copy(it, "dice", "Spin"), "/scripts/dice", "");
    // Their new script answers to the new id of `dice`.
    assert_clean([&base, &rename(&base, "dice>Spin gold>brass"), &theirs], &with_dice(&rename(&theirs, "gold>brass")));

    // So does a script of the base, which ours removed.
    let take_name = |it: &ProjectBundle| rename(&with(it, "/scripts/align", ""), "dice>Align gold>brass");
    assert_clean([&base, &take_name(&base), &touch_gold(&base)], &take_name(&touch_gold(&base)));
}

#[test]
fn long_scenes_are_told_apart_when_edited_or_swapped() {
    let scene = |prefix: &str| {
        let names: Vec<_> = (0..300).map(|n| format!("{prefix}{n}")).collect();
        Json::from(crate::level::level(&Vec::from_iter(names.iter().map(String::as_str))).scene()).to_string()
    };
    let base = with(&with(&demo(), "/scenes/North", &scene("Pine")), "/scenes/South", &scene("Palm"));
    let hide = |it: &ProjectBundle, index: usize| {
        let path = |scene: &str| format!("/scenes/{scene}/entities/{index}/active");
        with(&with(it, &path("North"), "false"), &path("South"), "false")
    };
    let theirs = with(&base, "/scenes/North/entities/299/active", "false");
    assert_clean([&base, &hide(&base, 1), &theirs], &hide(&theirs, 1));
    let swap = |it: &ProjectBundle| rename(&hide(it, 1), "North>x South>North x>South");
    assert_clean([&base, &swap(&base), &theirs], &swap(&theirs));
}
