//! Scripts of one name never capture each other's users.

use awaken_content::assets::core::Context;
use awaken_content::assets::graph::ReferenceGraph;
use awaken_content::assets::records::ScriptAsset;
use awaken_content::assets::{ProjectBundle, Table, encode_project};
use awaken_content::{ImportOptions, Incoming, OnClash, codes, import};

use crate::common::{add, codes_of, incoming, names, package_of, project_of};

const USER: &str = r#"{"version":4,"entities":[{"id":0,"components":{"Script":{"scripts":[{"name":"mover"}]}}}]}"#;

/// A prefab that uses, by the name "mover", a script with this id and source.
fn game(prefab: &str, id: &str, source: &str) -> ProjectBundle {
    project_of(&format!(
        r#"{{"prefabs":{{"{prefab}":{USER}}},"scripts":{{"{id}":{{"name":"mover","source":"{source}"}}}}}}"#
    ))
}

fn package(prefab: &str, id: &str, source: &str) -> Incoming {
    package_of(&game(prefab, id, source), prefab)
}

/// The sources of the scripts that an asset uses.
fn run_by(project: &ProjectBundle, user: &str) -> Vec<String> {
    let graph = ReferenceGraph::of(project, &Context::default());
    let references = graph.references_from(&project.find(user).unwrap().into());
    let scripts = references.filter(|reference| reference.to.table == Table::Scripts && reference.kind.is_certain());
    let mut sources: Vec<_> = scripts.map(|it| project.get::<ScriptAsset>(&it.to.id).unwrap().source).collect();
    sources.dedup();
    sources
}

/// Imports, and checks that doing it again finds everything there.
fn add_twice(project: &mut ProjectBundle, files: &[Incoming], on_clash: Option<OnClash>) {
    _ = add(project, files, on_clash);
    let once = encode_project(project).unwrap();
    assert_eq!(names(&add(project, files, on_clash).value.kept), "");
    assert_eq!(encode_project(project).unwrap(), once);
}

fn refusal(project: &mut ProjectBundle, files: &[Incoming]) -> String {
    let before = encode_project(project).unwrap();
    let error = import(project, files, &ImportOptions::default()).unwrap_err();
    assert_eq!((error.kind(), encode_project(project).unwrap()), (codes::SCRIPT_CLASH, before));
    error.to_string()
}

#[test]
fn each_package_keeps_its_own_script_whichever_has_the_name_as_its_id() {
    for (first, second) in [("s-7", "s-41"), ("mover", "s-41"), ("s-7", "mover")] {
        for mode in [None, Some(OnClash::Keep), Some(OnClash::Replace), Some(OnClash::Rename)] {
            let packages = [package("Lift", first, "rise"), package("Fan", second, "spin")];
            let (mut at_once, mut in_turn) = (ProjectBundle::new(), game("Lift", first, "rise"));
            add_twice(&mut at_once, &packages, mode);
            add_twice(&mut in_turn, &packages[1..], mode);
            for project in [at_once, in_turn] {
                assert_eq!([run_by(&project, "Lift"), run_by(&project, "Fan")], [["rise"], ["spin"]]);
            }
        }
    }
}

#[test]
fn a_source_file_takes_no_users_from_the_script_that_has_its_name() {
    let script = r#"{"s-7":{"name":"mover","source":"rise"},"a":{"source":"attach('mover')"}}"#;
    let mut project = project_of(&format!(r#"{{"scene":{USER},"prefabs":{{"Lift":{USER}}},"scripts":{script}}}"#));
    let outcome = add(&mut project, &[incoming("mover.ts", "other")], None);
    assert_eq!(run_by(&project, "Lift"), ["rise"]);
    assert!(project.setting("scene").unwrap().to_string().contains("s-7"));
    assert_eq!(codes_of(&outcome.diagnostics), [codes::SCRIPT_CLASH; 3]);
    assert!(outcome.diagnostics[0].message.contains("scripts:a, line 1 mentions"));
}

#[test]
fn a_script_that_gets_another_name_keeps_its_users() {
    let mut project = game("Lift", "s-7", "rise");
    let renamed = incoming("a.awakenscript", r#"{"awaken":"script","id":"s-7","name":"lifter","source":"new"}"#);
    add_twice(&mut project, &[renamed], None);
    assert_eq!(run_by(&project, "Lift"), ["new"]);
}

#[test]
fn a_new_prefab_runs_other_code_under_its_scripts_id_only_when_asked() {
    let fan = [package("Fan", "mover", "spin")];
    assert!(refusal(&mut game("Lift", "mover", "rise"), &fan).contains("prefabs:Fan"));
    for (mode, expected) in [(OnClash::Rename, [["rise"], ["spin"]]), (OnClash::Keep, [["rise"], ["rise"]])] {
        let mut project = game("Lift", "mover", "rise");
        _ = add(&mut project, &fan, Some(mode));
        assert_eq!([run_by(&project, "Lift"), run_by(&project, "Fan")], expected);
    }
    assert_eq!(names(&add(&mut game("Fan", "mover", "edited"), &fan, None).value.kept), "scripts:mover");
}

#[test]
fn scripts_that_use_each_other_are_renamed_together_and_once() {
    let pair = |source: &str| {
        project_of(&format!(
            r#"{{"scripts":{{"a":{{"source":"{source}","uses":["b"]}},"b":{{"source":"b","uses":["a"]}}}}}}"#
        ))
    };
    let mut project = pair("old");
    add_twice(&mut project, &[package_of(&pair("new"), "a")], Some(OnClash::Rename));
    assert_eq!([run_by(&project, "b"), run_by(&project, "b-2")], [["old"], ["new"]]);
}

fn folder(files: &[(&str, &str)]) -> Vec<Incoming> {
    files.iter().map(|(path, text)| incoming(&format!("no such folder/{path}"), text).found_in_folder()).collect()
}

const TWO_CONFIGS: [(&str, &str); 4] = [
    ("src/enemy/ai.ts", "import './config'; import '../player/config.js'"),
    ("src/enemy/config.ts", "// enemy"),
    ("src/main.ts", "import './player/config'; import './enemy/config'; import './enemy/ai'"),
    ("src/player/config.ts", "// player"),
];

#[test]
fn sources_of_one_name_get_their_folders_and_stay_as_they_were_written() {
    let (mut project, files) = (ProjectBundle::new(), folder(&TWO_CONFIGS));
    add_twice(&mut project, &files, None);
    let ids = "scripts:enemy/ai scripts:enemy/config scripts:main scripts:player/config";
    assert_eq!(names(&project.assets().collect::<Vec<_>>()), ids);
    assert_eq!(run_by(&project, "main"), ["// player", "// enemy", TWO_CONFIGS[0].1]);
    assert_eq!(run_by(&project, "enemy/ai"), ["// enemy", "// player"]);

    let edited = [incoming("no such folder/src/player/config.ts", "// edited")];
    assert_eq!(names(&add(&mut project, &edited, None).value.replaced), "scripts:player/config");
}

#[test]
fn a_script_that_the_project_has_keeps_its_id_when_its_import_gets_a_namesake() {
    let mut project = ProjectBundle::new();
    _ = add(&mut project, &folder(&[("src/enemy/ai.ts", "import './config'"), TWO_CONFIGS[1]]), None);
    let outcome = add(&mut project, &folder(&TWO_CONFIGS), Some(OnClash::Replace));
    assert_eq!(names(&outcome.value.replaced), "scripts:ai");
    assert_eq!(run_by(&project, "ai"), ["// enemy", "// player"]);
    assert!(outcome.diagnostics[0].message.contains("scripts:config stays"));
}

#[test]
fn every_relative_import_in_every_small_tree_leads_to_its_file() {
    const PATHS: [&str; 7] = ["index", "a", "lib", "lib/index", "lib/a", "lib/lib/a", "a/lib"];
    for chosen in 1..1_u32 << PATHS.len() {
        let paths: Vec<&str> = (0..PATHS.len()).filter(|bit| chosen >> bit & 1 == 1).map(|bit| PATHS[bit]).collect();
        let source = |from: &str| {
            let up = "../".repeat(from.matches('/').count());
            let path_to = |to: &str| match to.strip_suffix("/index") {
                Some(folder) if !paths.contains(&folder) => format!("./{up}{folder}"),
                _ => format!("./{up}{to}"),
            };
            let imports: String = paths.iter().map(|to| format!("\nimport '{}';", path_to(to))).collect();
            format!("//{from}{imports}")
        };
        let files: Vec<_> = paths.iter().flat_map(|path| folder(&[(&format!("{path}.ts"), &source(path))])).collect();
        let mut project = ProjectBundle::new();
        add_twice(&mut project, &files, None);
        assert_eq!(project.assets().count(), paths.len());
        for script in project.assets() {
            let loaded = run_by(&project, &script.to_string());
            let loaded: Vec<&str> = loaded.iter().map(|source| &source.lines().next().unwrap()[2..]).collect();
            assert_eq!(loaded, paths, "{script}");
        }
    }
}

#[test]
fn a_prefab_uses_the_script_of_its_own_folder() {
    let script = |id| format!(r#"{{"awaken":"script","id":"{id}","name":"mover","source":"spin"}}"#);
    for (name, text) in [("b/mover.ts", "spin".to_owned()), ("b/x/m.awakenscript", script("s-41"))] {
        let mut files = folder(&[("a/Lift.json", USER), ("a/mover.ts", "rise"), ("b/Fan.json", USER), (name, &text)]);
        let mut project = ProjectBundle::new();
        add_twice(&mut project, &files, None);
        assert_eq!([run_by(&project, "Lift"), run_by(&project, "Fan")], [["rise"], ["spin"]]);
        files.extend(folder(&[("c/Door.json", USER)]));
        assert!(refusal(&mut ProjectBundle::new(), &files).contains("prefabs:Door"));
    }
}

#[test]
fn a_second_folder_does_not_import_the_first_ones_script() {
    let mut project = ProjectBundle::new();
    _ = add(&mut project, &folder(&[("a/main.ts", "import './config'"), ("a/config.ts", "// a")]), None);
    let second = folder(&[("b/boss.ts", "import './config'"), ("b/config.ts", "// b")]);
    assert!(refusal(&mut project, &second).contains("scripts:boss, line 1 imports scripts:config"));
    add_twice(&mut project, &second, Some(OnClash::Rename));
    assert_eq!([run_by(&project, "main"), run_by(&project, "boss")], [["// a"], ["// b"]]);
}

#[test]
fn an_import_by_name_keeps_its_script_on_both_sides() {
    let with_importer = |user: &str, id: &str| {
        let importer = format!(r#""{user}":{{"source":"import './mover'"}}"#);
        project_of(&format!(r#"{{"scripts":{{{importer},"{id}":{{"name":"mover","source":"// {user}"}}}}}}"#))
    };
    for (first, second) in [("s-7", "s-41"), ("mover", "s-41"), ("s-7", "mover")] {
        for mode in [None, Some(OnClash::Rename)] {
            let mut project = with_importer("lift", first);
            add_twice(&mut project, &[package_of(&with_importer("fan", second), "fan")], mode);
            assert_eq!([run_by(&project, "lift"), run_by(&project, "fan")], [["// lift"], ["// fan"]]);
        }
    }
}
