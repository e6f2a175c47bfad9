//! Two valid sides never merge cleanly into something invalid: one example of each rule.

use awaken_diff::assets::records::Skeleton;
use awaken_diff::assets::validate::{ValidateOptions, validate_project};
use awaken_diff::assets::{MeshData, ProjectBundle};
use awaken_diff::core::{Context, Json, Severity};
use awaken_diff::{ConflictKind, MergeOptions, Side, Version, merge_projects};

use crate::level::{self, assert_conflict, preferring};
use crate::projects::{assert_merge, demo, diff, edited, merge_with, with, with_source};

pub(crate) fn findings(project: &ProjectBundle) -> Vec<String> {
    let findings = validate_project(project, &ValidateOptions::default(), &Context::default());
    findings.iter().filter(|found| found.severity > Severity::Info).map(ToString::to_string).collect()
}

/// Valid sides give one conflict, as `path (code or kind)`, and each side's winning gives its project in `results`. That
/// holds whichever is ours.
#[track_caller]
fn assert_settles([base, one, other]: [&ProjectBundle; 3], conflict: &str, results: [&ProjectBundle; 2]) {
    for project in [one, other].into_iter().chain(results) {
        assert_eq!(findings(project), [""; 0]);
    }
    for (versions, [for_ours, for_theirs]) in
        [([base, one, other], results), ([base, other, one], [results[1], results[0]])]
    {
        let merged = merge_with(versions, &MergeOptions::default());
        let name = |it: &awaken_diff::Conflict| it.code.map_or(it.kind.to_string(), |code| code.to_string());
        assert_eq!(Vec::from_iter(merged.conflicts.iter().map(|it| format!("{} ({})", it.path, name(it)))), [conflict]);
        assert_eq!(diff(for_ours, &merged.result), [""; 0]);

        let mut options = MergeOptions::default();
        options.take.insert(merged.conflicts[0].id.clone(), Side::Theirs);
        let taken = merge_with(versions, &options);
        assert_eq!(taken.conflicts, []);
        assert_eq!(diff(for_theirs, &taken.result), [""; 0]);
    }
}

fn curve(keys: [(f64, f64); 3]) -> String {
    let keys = keys.map(|(t, v)| format!(r#"{{"t":{t},"v":{v}}}"#));
    format!(r#"{{"keys":[{}]}}"#, keys.join(","))
}

#[test]
fn keys_that_cross_conflict_and_the_loser_keeps_its_other_edits() {
    let effect = |keys, rate: &str| {
        with(&with(&demo(), "/particleEffects/embers/sizeCurve", &curve(keys)), "/particleEffects/embers/rate", rate)
    };
    let base = effect([(0.0, 1.0), (0.3, 2.0), (0.7, 3.0)], "6");
    let ours = effect([(0.0, 1.0), (0.6, 2.5), (0.7, 3.0)], "6");
    let theirs = effect([(0.0, 1.5), (0.3, 2.0), (0.4, 3.0)], "9");
    let results =
        [[(0.0, 1.5), (0.6, 2.5), (0.7, 3.0)], [(0.0, 1.5), (0.3, 2.5), (0.4, 3.0)]].map(|it| effect(it, "9"));
    assert_settles([&base, &ours, &theirs], "particleEffects:embers: sizeCurve.keys (bad-keys)", results.each_ref());
}

#[test]
fn bursts_that_both_sides_add_are_put_in_order() {
    let bursts = |times: &[f64]| {
        let bursts: Vec<_> = times.iter().map(|time| format!(r#"{{"time":{time},"count":3}}"#)).collect();
        with(&demo(), "/particleEffects/sparks/bursts", &format!("[{}]", bursts.join(",")))
    };
    assert_merge([&bursts(&[0.0]), &bursts(&[0.0, 2.0]), &bursts(&[0.0, 1.0])], &[], &bursts(&[0.0, 1.0, 2.0]));
}

#[test]
fn a_transition_to_a_removed_state_conflicts() {
    let graph = |states: &[&str], targets: &[&str]| {
        let states: Vec<_> = states.iter().map(|name| format!(r#"{{"name":"{name}","clip":"sway"}}"#)).collect();
        let transitions: Vec<_> = targets.iter().map(|to| format!(r#"{{"from":"a","to":"{to}"}}"#)).collect();
        let record = format!(r#"{{"states":[{}],"transitions":[{}]}}"#, states.join(","), transitions.join(","));
        with(&demo(), "/animGraphs/guide-moves", &record)
    };
    let versions = [graph(&["a", "b", "c"], &[]), graph(&["a"], &[]), graph(&["a", "b", "c", "d"], &["b", "d"])];
    let results = [graph(&["a", "d"], &["d"]), graph(&["a", "b", "d"], &["b", "d"])];
    assert_settles(versions.each_ref(), "animGraphs:guide-moves: transitions (missing-state)", results.each_ref());
}

#[test]
fn a_cameras_planes_that_cross_conflict_whatever_is_renumbered() {
    let base = level::level(&[r#"Eye {"Camera":{"near":0.5,"far":90.5,"fovDeg":50.5}}"#]);
    let ours = base.set("Eye", "Camera/near", "20.5");
    let zoomed = |it: &level::Level| it.insert(0, "Sky").set("Eye", "Camera/fovDeg", "30.5");
    let theirs = zoomed(&base).set("Eye", "Camera/far", "10.5");
    let message =
        "Eye: Camera: the two sides' changes are invalid together: near is 20.5 and far is 10.5, so nothing is drawn";
    assert_conflict([&base, &ours, &theirs], message, [&zoomed(&ours), &theirs]);
}

#[test]
fn a_finding_that_a_side_has_is_no_conflict_where_it_moves_or_quotes_other_numbers() {
    let camera = |it: &ProjectBundle, key: &str, value| {
        with(it, &format!("/scenes/Level 1/entities/1/components/Camera/{key}"), value)
    };
    let ours = camera(&demo(), "near", "300");
    assert_merge([&demo(), &ours, &camera(&demo(), "far", "250")], &[], &camera(&ours, "far", "250"));

    let transitions = |targets: &[&str]| {
        let list: Vec<_> = targets.iter().map(|to| format!(r#"{{"from":"*","to":"{to}"}}"#)).collect();
        with(&demo(), "/animGraphs/guide-moves/transitions", &format!("[{}]", list.join(",")))
    };
    let versions = [&["waiting"][..], &["leading", "waiting"], &["waiting", "lost"]].map(transitions);
    assert_merge(versions.each_ref(), &[], &transitions(&["leading", "waiting", "lost"]));

    let dangling = with(&demo(), "/materials/chalk", "");
    let theirs = with(&demo(), "/materials/gold/roughness", "0.5");
    assert_merge([&demo(), &dangling, &theirs], &[], &with(&theirs, "/materials/chalk", ""));
}

#[test]
fn lines_that_do_not_compile_together_conflict() {
    if ValidateOptions::default().compiler.is_none() {
        return assert_eq!(findings(&with_source(&demo(), "{")), [""; 0]);
    }
    let source = |lines: [&str; 3]| with_source(&demo(), &format!("{}\n\n{}\n\n{}\n", lines[0], lines[1], lines[2]));
    let versions = [["if (a) b();", "// c", "d();"], ["b();", "// c", "d();"], ["if (a) b();", "else c();", "e();"]];
    let results = [["b();", "// c", "e();"], versions[2]].map(source);
    assert_settles(versions.map(source).each_ref(), "scripts:score: source (script-syntax)", results.each_ref());
}

fn with_joints(project: &ProjectBundle, count: usize) -> ProjectBundle {
    let resize = |it: &mut Skeleton| it.joints.resize(count, it.joints[1].clone());
    edited(project, |it| _ = it.update("guide-bones", resize).unwrap())
}

#[test]
fn a_joint_or_clip_that_no_longer_fits_its_skeleton_conflicts() {
    let base = with_joints(&demo(), 3);
    let lantern = "/scenes/Level 1/entities/9/components";
    let brighter = |it: &ProjectBundle| with(it, &format!("{lantern}/Light/intensity"), "7");
    let theirs = brighter(&with(&base, &format!("{lantern}/Joint/joint"), "2"));
    let conflict = "Level 1/Guide/Lantern: Joint.joint (joint-range)";
    assert_settles([&base, &demo(), &theirs], conflict, [&brighter(&demo()), &theirs]);

    let theirs = with(&base, "/clips/sway/channels/0/joint", "2");
    assert_settles([&base, &demo(), &theirs], "clips:sway: channels[1].joint (joint-range)", [&demo(), &theirs]);
}

#[test]
fn a_skin_that_no_longer_fits_its_mesh_conflicts() {
    let base = edited(&demo(), |it| _ = it.insert("twin", &it.get::<MeshData>("guide").unwrap()).unwrap());
    let ours = edited(&base, |it| _ = it.insert("twin", &it.get::<MeshData>("pebble").unwrap()).unwrap());
    let theirs = with(&base, "/scenes/Level 1/entities/8/components/MeshRenderer/mesh", r#""twin""#);
    assert_settles([&base, &ours, &theirs], "Level 1/Guide: MeshRenderer.skin (skin-mismatch)", [&ours, &theirs]);
}

#[test]
fn accepting_a_removal_takes_back_only_the_new_references() {
    let ours = demo();
    let base = with(&ours, "/scenes/Level 3", r#"{"version":4,"entities":[]}"#);
    let theirs = with(&base, "/entry", r#""Level 3""#);
    assert_settles([&base, &ours, &theirs], "Level 3 (removed-used)", [&ours, &theirs]);

    let base = with(&ours, "/scripts/spin", r#"{"name":"Spin","source":""}"#);
    let using = |it: &ProjectBundle, uses: &str, entries: &str| {
        let pointer = "/scenes/Level 1/entities/2/components/Script";
        with(&with(it, "/scripts/pickup/uses", uses), pointer, &format!(r#"{{"scripts":[{entries}]}}"#))
    };
    let theirs = using(&base, r#"["spin","dice","score"]"#, r#"{"name":"Spin"},{"name":"dice"},{"name":"spin"}"#);
    let for_ours = using(&ours, r#"["dice","score"]"#, r#"{"name":"dice"}"#);
    assert_settles([&base, &ours, &theirs], "scripts:spin (removed-used)", [&for_ours, &theirs]);
}

#[test]
fn all_that_a_removal_undoes_is_named() {
    let ours = demo();
    let base = with(&ours, "/scripts/spin", r#"{"name":"Spin","source":"export const a = 1;"}"#);
    let source = r#""import { a } from './spin';\nuse(a);\n""#;
    let mut theirs = with(&base, "/scripts/align/source", source);
    theirs = with(&theirs, "/scripts/user", &format!(r#"{{"name":"User","language":"typescript","source":{source}}}"#));
    theirs = with(&theirs, "/scripts/dice/uses", r#"["user"]"#);
    assert_settles([&base, &ours, &theirs], "scripts:spin (removed-used)", [&ours, &theirs]);

    let merged = merge_projects(&base, &ours, &theirs, &MergeOptions::default(), &Context::default()).unwrap();
    let reason = &merged.value.conflicts[0].reason;
    assert!(reason.ends_with("; the removal undoes the changes to scripts:align, scripts:user"), "{reason}");
    let expected = [
        "one side's changes to the source of scripts:align are left out, since they need scripts:spin",
        "scripts:user is left out, since it needs scripts:spin",
        "the changes to scripts:dice that need scripts:user are left out",
    ];
    assert_eq!(Vec::from_iter(merged.diagnostics.iter().map(|it| &it.message)), expected);
}

#[test]
fn a_script_gets_back_the_name_that_the_winners_import_needs() {
    let named = |name: &str| with(&demo(), "/scripts/score/name", &format!("{name:?}"));
    let theirs = with(&named("Sum"), "/scripts/controller/source", r#""import { award } from './Sum';\naward(1);\n""#);
    let versions = [&demo(), &named("Tally"), &theirs];
    let open = merge_with(versions, &MergeOptions::default());
    let kinds = Vec::from_iter(open.conflicts.iter().map(|it| it.kind));
    assert_eq!(kinds, [ConflictKind::BothChanged, ConflictKind::Invalid]);
    assert_eq!(diff(&named("Tally"), &open.result), [""; 0]);

    let mut options = MergeOptions::default();
    options.take.insert(open.conflicts[1].id.clone(), Side::Theirs);
    assert_eq!(diff(&theirs, &merge_with(versions, &options).result), [""; 0]);
}

#[test]
fn a_default_material_for_a_removed_mesh_conflicts() {
    let base = edited(&demo(), |it| _ = it.insert("twin", &it.get::<MeshData>("guide").unwrap()).unwrap());
    let theirs = with(&base, "/meshMaterials/twin", r#""gold""#);
    assert_settles([&base, &demo(), &theirs], "meshMaterials:twin (stray-mesh-material)", [&demo(), &theirs]);
}

#[test]
fn a_choice_may_name_a_conflict_that_another_choice_removes() {
    let base = level::level(&[r#"Eye {"Camera":{"near":0.5,"far":90.5}}"#]);
    let ours = base.set("Eye", "Camera/near", "20.5");
    let theirs = base.set("Eye", "Camera/near", "1.5").set("Eye", "Camera/far", "10.5");
    let conflicts = level::merge([&base, &ours, &theirs]).conflicts;
    assert_eq!(Vec::from_iter(conflicts.iter().map(|it| it.kind)), [ConflictKind::BothChanged, ConflictKind::Invalid]);
    let mut options = MergeOptions::default();
    options.take.extend(conflicts.into_iter().map(|conflict| (conflict.id, Side::Theirs)));
    assert_eq!(level::merge_with([&base, &ours, &theirs], &options).result, theirs.scene());
}

#[test]
fn content_files_and_files_of_a_folder_follow_the_same_rules() {
    let forms = [
        r#"{"awaken":"particleEffect","version":1,"id":"puff","effect":{"sizeCurve":CURVE}}"#,
        r#"{"id":"puff","sizeCurve":CURVE}"#,
    ];
    for form in forms {
        let file = |[one, two]: [f64; 2]| -> Json {
            form.replace("CURVE", &curve([(0.0, 1.0), (one, 2.0), (two, 3.0)])).parse().unwrap()
        };
        let files = [[0.3, 0.7], [0.6, 0.7], [0.3, 0.4]].map(file);
        let [base, ours, theirs] = files.clone().map(Version::Json);
        for (options, expected) in [(MergeOptions::default(), &files[1]), (preferring(Side::Theirs), &files[2])] {
            let merged = awaken_diff::merge(&base, &ours, &theirs, &options, &Context::default()).unwrap().value;
            assert_eq!(merged.conflicts.len() + merged.settled.len(), 1);
            assert!(matches!(&merged.result, Version::Json(result) if result == expected));
        }
    }
}
