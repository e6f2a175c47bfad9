//! A reference to a script by its display name, or by a loose path, keeps its target through a merge.

use awaken_diff::assets::{AssetId, ProjectBundle, Table};

use crate::projects::{demo, with};
use crate::renames::assert_clean;

fn adding(project: &ProjectBundle, id: &str, name: &str) -> ProjectBundle {
    let mut project = project.clone();
    let script = format!(r#"{{"name":"{name}","source":"export const {} = 1;"}}"#, id.replace('/', "_"));
    let asset = AssetId::new(Table::Scripts, id);
    project.set_record(&asset, script.parse().unwrap()).unwrap();
    project
}

fn running(project: &ProjectBundle, entity: usize, script: &str) -> ProjectBundle {
    let pointer = format!("/scenes/Level 1/entities/{entity}/components/Script");
    with(project, &pointer, &format!(r#"{{"scripts":[{{"name":"{script}"}}]}}"#))
}

fn importing(project: &ProjectBundle, path: &str) -> ProjectBundle {
    with(project, "/scripts/align/source", &format!(r#""import {{ award }} from '{path}';\naward(1);\n""#))
}

#[test]
fn two_new_scripts_of_one_name_each_keep_their_users() {
    let base = demo();
    let ours = running(&adding(&base, "spin", "Spin"), 1, "Spin");
    for (id, name) in [("twirl", "Spin"), ("Spin", "Twirl")] {
        let theirs = running(&adding(&base, id, name), 2, "Spin");
        let expected = running(&running(&adding(&ours, id, name), 1, "spin"), 2, id);
        assert_clean([&base, &ours, &theirs], &expected);
    }
}

#[test]
fn a_new_reference_keeps_its_script_where_the_other_side_took_the_name() {
    let base = demo();
    let called =
        |it: &ProjectBundle, id: &str, name: &str| with(it, &format!("/scripts/{id}/name"), &format!("{name:?}"));
    for ours in [
        adding(&base, "Score", "Other"),
        called(&base, "score", "Tally"),
        called(&called(&base, "score", "Dice"), "dice", "Score"),
    ] {
        assert_clean([&base, &ours, &running(&base, 2, "Score")], &running(&ours, 2, "score"));
        assert_clean([&base, &ours, &importing(&base, "./Score")], &importing(&ours, "./score"));
    }
    let ours = adding(&base, "lib/score", "Other");
    assert_clean([&base, &ours, &importing(&base, "./lib/score")], &importing(&ours, "./score"));
}

#[test]
fn old_references_go_where_the_side_that_moved_the_name_sent_them() {
    let base = running(&demo(), 1, "Score");
    let ours = adding(&with(&base, "/scripts/score/name", r#""Old""#), "points", "Score");
    assert_clean([&base, &ours, &base], &ours);
    let expected = running(&running(&ours, 1, "points"), 2, "score");
    assert_clean([&base, &ours, &running(&base, 2, "Score")], &expected);
}
