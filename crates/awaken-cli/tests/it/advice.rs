//! A message names a flag or a command only where that helps, and doing as it says works.

use serde_json::json;

use crate::common::{Run, Sandbox};

fn unpacked() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox
}

fn edit_folder(sandbox: &Sandbox) {
    sandbox.write("game/materials/gold.json", sandbox.read_text("game/materials/gold.json").replace("Gold", "Lead"));
}

/// Runs the `awaken COMMAND …` that `refusal` quotes.
#[track_caller]
fn follow(sandbox: &Sandbox, refusal: &Run, command: &str) -> Run {
    let start = format!("awaken {command} ");
    let quoted = refusal.stderr.split('`').find(|part| part.starts_with(&start));
    let words = quoted.unwrap_or_else(|| panic!("no `{start}` in:\n{}", refusal.stderr)).split(' ').skip(1);
    sandbox.awaken(&words.map(|word| word.trim_matches('"')).collect::<Vec<_>>())
}

#[test]
fn shipping_a_fresh_clone_whose_sides_differ_gives_the_commands_that_settle_it() {
    for (project, command) in [("game.awaken", "pack"), ("game", "unpack")] {
        let sandbox = unpacked();
        std::fs::remove_dir_all(sandbox.path("game/.sync")).unwrap();
        edit_folder(&sandbox);
        let refusal = sandbox.awaken(&["ship", project]).exits(2).complains("error[no-base]");
        follow(&sandbox, &refusal, "diff").exits(1).prints("Lead");
        follow(&sandbox, &refusal, command).exits(0);
        sandbox.awaken(&["ship", project]).exits(0);
    }
}

#[test]
fn shipping_the_side_that_is_behind_gives_the_command_that_syncs_it() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken", "game"]).exits(0);
    std::fs::rename(sandbox.path("game"), sandbox.path("source")).unwrap();
    sandbox.write("source/materials/gold.json", sandbox.read_text("source/materials/gold.json").replace("Gold", "Tin"));
    let refusal = sandbox.awaken(&["ship", "game.awaken"]).exits(2).complains("error[file-behind]");
    follow(&sandbox, &refusal, "sync").exits(0).prints("packed source into game.awaken");
    sandbox.awaken(&["ship", "game.awaken"]).exits(0);
}

#[test]
fn a_stray_file_names_the_import_command_also_where_it_stops_an_export() {
    let sandbox = unpacked();
    sandbox.write("game/scripts/Extra.ts", "export const extra = 1;");
    let refusal = sandbox.awaken(&["ship", "game", "--json"]).exits(2).json();
    assert_eq!(refusal["error"]["code"], "stray-file");
    assert_eq!(refusal["error"]["remedy"], "add it with `awaken import`, or move it away");
    sandbox.awaken(&["import", "game", "game/scripts/Extra.ts"]).exits(0);
    sandbox.awaken(&["ship", "game"]).exits(0);
}

#[test]
fn a_folder_that_is_no_project_names_the_command_that_makes_one() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/todo.txt", "Buy milk.");
    sandbox.awaken(&["info", "notes"]).exits(2).complains("name a folder that `awaken unpack` wrote");
}

#[test]
fn converting_is_advised_only_for_what_a_model_leaves_behind() {
    let sandbox = Sandbox::with_demo();
    sandbox.copy("released/files/a901170/level.rigscene", "level.rigscene");
    sandbox.copy("released/files/a901170/level-data/checker.png", "level-data/checker.png");
    let model = sandbox.awaken(&["import", "game.awaken", "level.rigscene"]).exits(0);
    model.complains("is not imported; `awaken convert` keeps it all\n");

    sandbox.copy("media/animated.webp", "animated.webp");
    let image = sandbox.awaken(&["import", "game.awaken", "animated.webp"]).exits(0);
    image.complains("warning[left-behind]").complains("import it as a UI image to keep the animation\n");
}

#[test]
fn an_unknown_component_names_the_file_to_describe_it_in_before_any_guess() {
    let sandbox = Sandbox::new();
    let scene = json!({"version": 4, "entities": [{"id": 0, "name": "Sun", "components": {"Lihgt": {}}}]});
    sandbox.write("level.json", scene.to_string());
    let advice = "in awaken.components.json, register it to have it checked; did you mean \"Light\"?\n";
    sandbox.awaken(&["validate", "level.json"]).exits(0).prints(advice);
}

#[test]
fn lossy_is_advised_by_the_refusal_and_not_by_the_warnings_that_follow_it() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["migrate", "game.awaken", "--to", "3"]).exits(2).complains("accept the loss with --lossy\n");
    let lossy = sandbox.awaken(&["migrate", "game.awaken", "--to", "3", "--lossy"]).exits(0).complains("would-lose");
    assert!(!lossy.stderr.contains("--lossy"), "{}", lossy.stderr);
}

#[test]
fn an_asset_in_use_names_force_before_the_list_of_its_users() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["remove", "game.awaken", "meshes:coin"]).exits(2).complains("the removal with --force:\n  ");
    sandbox.awaken(&["remove", "game.awaken", "meshes:coin", "--force"]).exits(0).prints("removed meshes:coin");
}

#[test]
fn a_table_of_unrecognised_records_names_force() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/unfamiliar-v15.awaken", "game.awaken");
    sandbox.copy("media/photo.jpg", "photo.jpg");
    sandbox.awaken(&["import", "game.awaken", "photo.jpg"]).exits(2).complains("(--force adds to the table");
    sandbox.awaken(&["import", "game.awaken", "photo.jpg", "--force"]).exits(0).prints("added textures:photo");
}
