//! Branches of a real git repository.

use super::*;

/// The project as one file and as a folder, each with the file that holds "Level 1".
const FORMS: [(&str, &str); 2] = [("game.awaken", "game.awaken"), ("my game", "my game/scenes/Level 1.json")];

fn diverge_peacefully(sandbox: &Sandbox, project: &str) {
    let edit = |name, parent, field, value| {
        add(sandbox, project, name, parent);
        set(sandbox, project, field, value);
    };
    diverge(sandbox, || edit("Crab", "Island", SUN, 4), || edit("Hat", "Guide", CAMERA, 70));
}

const BOTH_EDITS: [&str; 4] = [
    "Level 1/Camera: Camera.fovDeg 50 → 70",
    "Level 1/Guide/Hat added (no components)",
    "Level 1/Island/Crab added (no components)",
    "Level 1/Sun: Light.intensity 3 → 4",
];

#[test]
fn branches_that_each_add_and_edit_an_entity_merge_and_rebase() {
    for ((project, _), verb) in FORMS.into_iter().flat_map(|form| [(form, "merge"), (form, "rebase")]) {
        let sandbox = repository(project);
        diverge_peacefully(&sandbox, project);
        assert!(!git(&sandbox, &[verb, "other"]).stderr.contains("warning"));
        assert_eq!(changes_from_demo(&sandbox, project), BOTH_EDITS);
        sandbox.awaken(&["validate", project]).exits(0);
        assert_eq!(git(&sandbox, &["status", "--porcelain"]).stdout, "");
    }
}

#[test]
fn git_diff_and_log_show_what_was_done() {
    for (project, _) in FORMS {
        let sandbox = repository(project);
        add(&sandbox, project, "Crab", "Island");
        let shown = git(&sandbox, &["diff"]).prints("Island/Crab added (no components)");
        assert_eq!(shown.stdout.lines().count(), 2);

        commit(&sandbox);
        let log = git(&sandbox, &["log", "-p", "-1"]).stdout;
        let changed = log
            .lines()
            .filter(|line| line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---"));
        assert_eq!(
            changed.map(|line| line.starts_with('+') && line.contains("Island/Crab")).collect::<Vec<_>>(),
            [true; 2]
        );
        git(&sandbox, &["show", "--ext-diff", "HEAD~"]).prints(" added (");
    }
}

#[test]
fn a_conflict_stops_the_merge_and_resolve_takes_one_from_each_side() {
    for (project, file) in FORMS {
        let sandbox = repository(project);
        let edit = |sun, camera| {
            set(&sandbox, project, SUN, sun);
            set(&sandbox, project, CAMERA, camera);
        };
        diverge(&sandbox, || edit(4, 60), || edit(5, 70));
        run(&sandbox, "git", &["merge", "other"]).exits(1).prints("Sun: Light.intensity: both sides changed it");
        sandbox.awaken(&["validate", project]).exits(0);

        let resolve = |more: &[&str]| run(&sandbox, AWAKEN, &[&["resolve", file], more].concat());
        resolve(&[]).exits(1).prints("ours (main)     4").prints("theirs (other)  5");
        let listed = resolve(&["--json"]).json();
        resolve(&["--prefer=ours"]).exits(0);
        resolve(&["--prefer=theirs"]).exits(0).prints("Camera.fovDeg: took theirs");
        git(&sandbox, &["reset", "--hard"]);
        run(&sandbox, "git", &["merge", "other"]).exits(1);
        resolve(&[&take(&listed, "Sun", "theirs")]).exits(1).prints("1 conflict\n");
        resolve(&[&take(&listed, "Camera", "ours")]).exits(0).prints("git add");
        commit(&sandbox);
        let expected = ["Level 1/Camera: Camera.fovDeg 50 → 60", "Level 1/Sun: Light.intensity 3 → 5"];
        assert_eq!(changes_from_demo(&sandbox, project), expected);
        assert!(!sandbox.path(&format!("{file}.bak")).exists());
        resolve(&[]).exits(2).complains("error[git]").complains("no conflict in this file");
    }
}

#[test]
fn resolve_keeps_a_backup_of_a_file_that_was_edited_after_the_merge_stopped() {
    let sandbox = repository("game.awaken");
    diverge(&sandbox, || set(&sandbox, "game.awaken", SUN, 4), || set(&sandbox, "game.awaken", SUN, 5));
    run(&sandbox, "git", &["merge", "other"]).exits(1);
    set(&sandbox, "game.awaken", SUN, 6);
    run(&sandbox, AWAKEN, &["resolve", "game.awaken", "--prefer", "theirs"]).exits(0);
    assert_eq!(changes_from_demo(&sandbox, "game.awaken"), ["Level 1/Sun: Light.intensity 3 → 5"]);
    assert_eq!(changes_from_demo(&sandbox, "game.awaken.bak"), ["Level 1/Sun: Light.intensity 3 → 6"]);
}

#[test]
fn a_clone_without_the_set_up_conflicts_and_resolve_merges_it() {
    for (project, file) in FORMS {
        let sandbox = repository(project);
        // These two edits lie far enough apart for a text merge to take them.
        diverge(&sandbox, || set(&sandbox, project, SUN, 4), || set(&sandbox, project, CAMERA, 70));
        git(&sandbox, &["clone", "-q", ".", "clone"]);
        run(&sandbox, "git", &["-C", "clone", "merge", "origin/other"]).exits(1).prints("CONFLICT");
        assert_eq!(changes_from_demo(&sandbox, &format!("clone/{project}")), [BOTH_EDITS[3]]);

        run(&sandbox, AWAKEN, &["resolve", &format!("clone/{file}")]).exits(0);
        assert_eq!(changes_from_demo(&sandbox, &format!("clone/{project}")), [BOTH_EDITS[0], BOTH_EDITS[3]]);
    }
}

#[test]
fn a_project_that_both_branches_added_merges_over_an_empty_base() {
    let sandbox = repository("game.awaken");
    let new_with_less = |asset| _ = sandbox.awaken(&["remove", "game.awaken", asset, "-o", "new.awaken"]).exits(0);
    diverge(&sandbox, || new_with_less("sounds:gong"), || new_with_less("clips:crouch"));
    git(&sandbox, &["merge", "other"]);
    assert_eq!(changes_from_demo(&sandbox, "new.awaken"), [""; 0]);
}

#[test]
fn git_setup_can_run_twice_and_keeps_what_is_there() {
    let sandbox = Sandbox::with_demo();
    run(&sandbox, AWAKEN, &["git-setup"]).exits(2).complains("not a git repository");
    git(&sandbox, &["init", "-q"]);
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox.write(".gitattributes", "*.png binary");
    sandbox.write(".git/hooks/post-merge", "#!/bin/sh\nmake\n");
    let config = sandbox.read_text(".git/config");
    run(&sandbox, AWAKEN, &["git-setup", "--dry-run"]).exits(0).prints("would write .gitattributes");
    assert_eq!([sandbox.read_text(".git/config"), sandbox.read_text(".gitattributes")], [&*config, "*.png binary"]);

    run(&sandbox, AWAKEN, &["git-setup"]).exits(0);
    run(&sandbox, AWAKEN, &["git-setup"]).exits(0).prints("set up already");
    assert!(sandbox.read_text(".gitattributes").starts_with("*.png binary\n# begin"));
    assert_eq!(sandbox.read_text(".git/hooks/post-merge"), "#!/bin/sh\nmake\n");
    git(&sandbox, &["check-attr", "text", "merge", "--", "game/scripts/index.json"])
        .prints("text: unset")
        .prints("merge: awaken");
}

#[test]
fn a_folder_at_the_top_of_the_repository_claims_only_its_own_files() {
    let sandbox = repository(".");
    let driver = |file| git(&sandbox, &["check-attr", "merge", file]);
    driver("scenes/Level 1.json").prints("merge: awaken");
    driver("package.json").prints("merge: unspecified");
}

#[cfg(target_os = "linux")]
#[test]
fn git_setup_covers_a_folder_whatever_bytes_its_name_has() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "--quiet"]).exits(0);
    sandbox.awaken(&["new", "g.awaken"]).exits(0);
    let names = [&b"lat\xe9"[..], b"cr\rx", b"a [\"b\"] \\"].map(std::ffi::OsStr::from_bytes);
    for name in names {
        Run::of(sandbox.command(crate::common::AWAKEN).args(["unpack", "g.awaken"]).arg(name)).exits(0);
    }
    run(&sandbox, crate::common::AWAKEN, &["git-setup"]).exits(0);
    for name in names {
        let scene = std::path::Path::new(name).join("scenes/Main.json");
        Run::of(sandbox.command("git").args(["check-attr", "merge", "--"]).arg(scene)).prints(": merge: awaken");
    }
}
