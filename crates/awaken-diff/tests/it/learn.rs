//! What is learned from a project and its past. Every case is also held to the laws in [`learn_from`].

use std::collections::BTreeSet;

use awaken_diff::assets::{ProjectBundle, ReferenceGraph};
use awaken_diff::core::{Context, Json, Registry, Severity, validate_scene};
use awaken_diff::{Learned, Learner, Version};
use proptest::prelude::*;

use crate::level::*;

const ASSETS: &str = r#""sounds":{"creak":{},"slam":{},"bell":{},"coin":{}},"meshes":{"coin":{},"rock":{}},
    "prefabs":{"Gate":{"entities":[]},"Well":{"entities":[]}},"materials":{"oak":{}},"shaders":{"wave":{}},
    "subgraphs":{"stripes":{},"dots":{}}"#;

fn project(level: &Level) -> ProjectBundle {
    let json = format!(r#"{{"scenes":{{"Main":{}}},{ASSETS}}}"#, level.scene().as_json());
    ProjectBundle::from_json(json.parse().unwrap(), &Context::default()).unwrap().value
}

fn registry(file: Option<&Json>) -> Registry {
    let mut registry = Registry::default();
    if let Some(file) = file {
        registry.register_described(file.to_string().as_bytes()).unwrap();
    }
    registry
}

/// `history` ends with the present. Checks that the description adds no finding and loses no reference, and that
/// learning again adds nothing.
#[track_caller]
fn learn_from(history: &[Level], file: Option<Json>) -> Learned {
    let present = history.last().unwrap();
    let versions: Vec<Version> = history.iter().map(|level| Version::Project(project(level))).collect();
    let run = |file: Option<Json>| {
        let mut learner = Learner::new(&versions[versions.len() - 1..], &registry(file.as_ref())).unwrap();
        for pair in versions.windows(2) {
            learner.observe_change(&pair[0], &pair[1]);
        }
        learner.describe(file)
    };
    let effects = |file: Option<&Json>| {
        let mut context = Context::default();
        context.registry = registry(file);
        let findings = validate_scene(&present.scene(), &context.registry);
        let findings = findings.iter().filter(|it| it.severity != Severity::Info).map(|it| it.pointer.clone());
        let graph = ReferenceGraph::of(&project(present), &context);
        let targets = graph.references().map(|it| (it.to.to_string(), it.is_missing));
        (findings.collect::<Vec<_>>(), targets.collect::<BTreeSet<_>>())
    };
    let learned = run(file.clone());
    assert_eq!(effects(Some(&learned.file)), effects(file.as_ref()), "{}", learned.file);
    let again = run(Some(learned.file.clone()));
    assert_eq!((again.described, again.file.to_string()), (Vec::new(), learned.file.to_string()));
    learned
}

/// Each described field with its meaning, and then each undecided one after `?`.
#[track_caller]
fn lines(history: &[Level]) -> Vec<String> {
    let learned = learn_from(history, None);
    let described = learned.described.iter().map(|field| format!("{}: {}", field.path, field.meaning));
    described.chain(learned.undecided.iter().map(|field| format!("? {}", field.path))).collect()
}

/// Five entities to refer to, and one for each of `components`.
fn holding(components: &[&str]) -> Level {
    let targets = level(&["Gate", "Well", "Tower", "Barn", "Mill"]);
    components.iter().enumerate().fold(targets, |level, (n, data)| level.add(&format!("Guard{n} {{{data}}}")))
}

/// The level, and then as many edits that each renumber all of it.
fn renumbered(level: Level, times: usize) -> Vec<Level> {
    let mut history = vec![level];
    for n in 0..times {
        history.push(history[n].insert(0, &format!("Cloud{n} {}", at(n as f64))));
    }
    history
}

#[test]
fn ids_and_numbers_are_told_apart_wherever_they_stand() {
    let guard = |target: &str, n: u8| {
        format!(
            r#""Patrol":{{"to":"@{target}","laps":{n},"stops":[{{"at":"@{target}","wait":{n}}}],"by":{{"7":"@{target}"}}}},
            "Light":{{"aim":"@{target}"}},"Collider":{{"shapes":[{{"ignores":["@{target}"]}}]}},
            "Script":{{"scripts":[{{"name":"chase","params":{{"n":"@{target}"}}}},{{"name":"count","params":{{"n":{n}}}}}]}}"#
        )
    };
    let wanted = [
        "Collider.shapes[].ignores[]: an entity",
        "Light.aim: an entity",
        "Patrol.by.*: an entity",
        "Patrol.laps: a number",
        "Patrol.stops[].at: an entity",
        "Patrol.stops[].wait: a number",
        "Patrol.to: an entity",
        "script chase: n: an entity",
        "script count: n: a number",
    ];
    let two = holding(&[&guard("Gate", 1), &guard("Well", 2)]);
    assert_eq!(lines(&renumbered(two.clone(), 1)), wanted);
    assert_eq!(lines(&renumbered(holding(&[&guard("Well", 2)]), 2)), wanted);
    assert!(lines(&[two]).iter().all(|line| line.starts_with('?')));
    assert!(lines(&renumbered(holding(&[&guard("Well", 2)]), 1)).iter().all(|line| line.starts_with('?')));
}

#[test]
fn one_version_shows_a_number_only_by_a_fraction_or_by_values_far_from_any_id() {
    for (values, is_number) in [
        (&["1", "0.5"][..], true),
        (&["100"], true),
        (&["1", "100", "-5"], true),
        (&["100", "null"], true),
        (&["1", "2"], false),
        (&["1", "100"], false),
        (&["8", "9"], false),
        (&["-1", "4294967295"], false),
    ] {
        let components: Vec<String> = values.iter().map(|value| format!(r#""Door":{{"n":{value}}}"#)).collect();
        let level = holding(&components.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(lines(&[level]), [if is_number { "Door.n: a number" } else { "? Door.n" }], "{values:?}");
    }
}

#[test]
fn what_else_a_field_of_ids_holds_decides_how_it_is_described() {
    for (value, wanted) in [
        ("null", "Door.key: an entity"),
        ("-1", "Door.key: an entity, or -1 for none"),
        ("4294967295", "Door.key: an entity, or 4294967295 for none"),
        ("0", "? Door.key"),
        ("99", "? Door.key"),
        ("0.5", "? Door.key"),
        (r#""none""#, "? Door.key"),
        ("false", "? Door.key"),
    ] {
        let other = format!(r#""Door":{{"key":{value}}}"#);
        let level = holding(&[r#""Door":{"key":"@Gate"}"#, r#""Door":{"key":"@Well"}"#, &other]);
        assert_eq!(lines(&renumbered(level, 1)), [wanted], "{value}");
    }
}

#[test]
fn a_pair_of_an_id_and_a_number_is_taken_for_neither() {
    for (pairs, edits, wanted) in [
        (r#"["@Barn",1],["@Mill",1]"#, 1, "? Door.n[][]"),
        (r#"["@Barn",0.5],["@Mill",0.25]"#, 0, "? Door.n[][]"),
        (r#"["@Barn",100],["@Mill",250]"#, 0, "? Door.n[][]"),
        (r#"["@Barn","@Mill"],["@Mill","@Gate"]"#, 1, "Door.n[][]: an entity"),
        ("[1,0.5,0],[1,0.25,1]", 0, "Door.n[][]: a number"),
        ("[3,4],[4,3]", 1, "Door.n[][]: a number"),
    ] {
        let level = holding(&[&format!(r#""Door":{{"n":[{pairs}]}}"#)]);
        let history = [level.clone(), level.insert(2, "Sky")];
        assert_eq!(lines(&history[..=edits]), [wanted], "{pairs}");
    }
}

#[test]
fn a_long_history_outweighs_one_commit_that_left_ids_stale() {
    let level = holding(&[r#""Door":{"key":"@Well"}"#, r#""Door":{"key":"@Tower"}"#]);
    for (edits, wanted) in [(3, "? Door.key"), (10, "Door.key: an entity")] {
        let mut history = renumbered(level.clone(), edits);
        history.insert(0, level.remove("Gate").set("Guard0", "Door/key", "1").set("Guard1", "Door/key", "2"));
        assert_eq!(lines(&history), [wanted]);
    }
}

#[test]
fn another_level_in_the_same_place_is_no_evidence() {
    let old = holding(&[r#""Door":{"key":"@Well"}"#, r#""Door":{"key":"@Tower"}"#]);
    let mut new = old.insert(0, "Sky").set("Guard0", "Door/key", "1").set("Guard1", "Door/key", "2");
    for thing in &mut new.0[4..] {
        thing.name.push('x');
    }
    assert_eq!(lines(&[old, new]), ["? Door.key"]);
}

#[test]
fn strings_are_references_only_where_chance_is_unlikely_and_nothing_is_lost() {
    for (field, values, wanted) in [
        ("noise", r#"["creak","slam","",null]"#, Some("sounds")),
        ("openSound", r#"["creak"]"#, Some("sounds")),
        ("look", r#"["oak","wave"]"#, Some("materials")),
        ("mesh", r#"["rock","cube"]"#, Some("meshes")),
        ("prefab", r#"["Gate","Well"]"#, Some("prefabs")),
        ("noise", r#"["creak"]"#, None),
        ("noise", r#"["creak","slam","gone"]"#, None),
        ("sound", r#"["creak","coin"]"#, None),
        ("label", r#"["creak","slam"]"#, None),
        ("target", r#"["Gate","Well"]"#, None),
    ] {
        let wanted = wanted.map_or(format!("? Door.{field}[]"), |it| format!("Door.{field}[]: an asset in {it}"));
        assert_eq!(lines(&[holding(&[&format!(r#""Door":{{"{field}":{values}}}"#)])]), [wanted], "{values}");
    }
    for text in [r#"["creak","Hello","Bye"]"#, r#"["stripes","dots"]"#, r#"["cube","sphere"]"#] {
        assert_eq!(lines(&[holding(&[&format!(r#""Door":{{"say":{text}}}"#)])]), [""; 0], "{text}");
    }
}

#[test]
fn past_values_speak_for_or_against_an_asset() {
    let door = |noise: &str| holding(&[&format!(r#""Door":{{"noise":"{noise}"}}"#)]);
    assert_eq!(lines(&[door("slam"), door("creak")]), ["Door.noise: an asset in sounds"]);
    assert_eq!(lines(&[door("Hello"), door("slam"), door("creak")]), ["? Door.noise"]);
}

#[test]
fn objects_are_maps_only_if_their_many_keys_vary_and_all_hold_references() {
    let links = |one: &str, two: &str| {
        renumbered(holding(&[&format!(r#""Door":{{"m":{one}}}"#), &format!(r#""Door":{{"m":{two}}}"#)]), 2)
    };
    assert_eq!(lines(&links(r#"{"a":"@Gate","b":"@Well"}"#, r#"{"c":"@Barn","d":"@Mill"}"#)), ["Door.m.*: an entity"]);
    assert_eq!(
        lines(&links(r#"{"a":"@Gate","b":"@Well"}"#, r#"{"c":"@Barn","d":3}"#)),
        ["Door.m.a: an entity", "Door.m.b: an entity", "Door.m.c: an entity", "Door.m.d: a number"]
    );
    assert_eq!(
        lines(&links(r#"{"a":"creak","b":"slam"}"#, r#"{"c":"bell","d":"slam"}"#)),
        ["Door.m.*: an asset in sounds"]
    );
}

#[test]
fn a_lookalike_is_listed_and_later_typed_but_a_misspelling_keeps_its_warning() {
    let level = holding(&[r#""Door":{"lever1":0.5,"lever2":"@Well"},"Light":{"intensty":0.5}"#]);
    let first = learn_from(std::slice::from_ref(&level), None).file;
    let fields = r#"{"components":[{"name":"Door","fields":[{"name":"lever1","type":"number"},{"name":"lever2"}]}]}"#;
    assert_eq!(first.to_string(), fields);
    let second = learn_from(&renumbered(level, 2), Some(first)).file;
    assert_eq!(second.to_string(), fields.replace(r#""lever2""#, r#""lever2","type":"entityRef""#));
}

#[test]
fn what_the_file_says_stays_in_its_place() {
    let file = |more: [&str; 3]| {
        format!(
            r#"{{"$note":1.50,"components":[{{"fields":[{{"name":"key","type":"json","$why":"ours"}},
            {{"name":"hinge","type":"record","fields":[{}]}},{{"name":"on","type":"scriptList"}}{}],"name":"Door"}}]{}}}"#,
            more[0], more[1], more[2]
        )
    };
    let door = r#""Door":{"key":0.5,"hinge":{"angle":0.5},"on":[{"name":"open","params":{"by":0.5},"delay":0.5}]}"#;
    let learned = learn_from(&[holding(&[door])], Some(file([""; 3]).parse().unwrap()));
    let wanted = file([
        r#"{"name":"angle","type":"number"}"#,
        r#",{"name":"on","type":"list","of":{"type":"record","fields":[{"name":"delay","type":"number"}]}}"#,
        r#","scripts":[{"name":"open","params":[{"name":"by","type":"number"}]}]"#,
    ]);
    assert_eq!(learned.file.to_string(), wanted.parse::<Json>().unwrap().to_string());
}

#[test]
fn the_entry_that_is_offered_settles_its_field() {
    let level = holding(&[r#""Patrol":{"stops":[{"at":"@Well"}]}"#]);
    let entry = learn_from(std::slice::from_ref(&level), None).undecided.remove(0).entry.unwrap();
    let file = Json::object([("components", Json::array([entry]))]);
    assert_eq!(learn_from(&[level], Some(file)).undecided, []);
}

fn any_value() -> impl Strategy<Value = String> {
    let leaf = r#"null|true|-1|0|3|500|0\.5|1e999|""|"(creak|slam|coin|rock|oak|gone)"|"@(Gate|Well|Mill)""#;
    let leaf = proptest::string::string_regex(leaf).unwrap();
    leaf.prop_recursive(3, 12, 3, |inner| {
        let list = prop::collection::vec(inner.clone(), 0..3).prop_map(|items| format!("[{}]", items.join(",")));
        prop_oneof![list, any_object(inner)]
    })
}

fn any_object(values: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::collection::btree_map("x|y|0|1|slot1|slot2|sound|bell|name|shapes|", values, 0..4).prop_map(|members| {
        format!("{{{}}}", members.iter().map(|(key, value)| format!("{key:?}:{value}")).collect::<Vec<_>>().join(","))
    })
}

proptest! {
    #[test]
    fn the_laws_hold_for_any_data(
        entities in prop::collection::vec((any_object(any_value()), any_value()), 1..4),
        edits in 0..3usize,
    ) {
        let components: Vec<String> = entities
            .iter()
            .map(|(object, value)| {
                let script = format!(r#"{{"scripts":[{{"name":"s","params":{object},"extra":{value}}}]}}"#);
                format!(r#""Door":{object},"Odd":{value},"Collider":{object},"Script":{script},"Plain":{{"n":0.5}}"#)
            })
            .collect();
        let level = holding(&components.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert!(!learn_from(&renumbered(level, edits), None).described.is_empty());
    }
}
