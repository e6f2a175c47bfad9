//! Git LFS, set up before us or after.

use super::*;

/// Whether the test can run. Where every tool is installed, as in CI, it must.
pub(super) fn has_lfs() -> bool {
    let is_installed = run(&Sandbox::new(), "git", &["lfs", "version"]).status == Some(0);
    assert!(is_installed || std::env::var_os("CI").is_none(), "git-lfs is not installed");
    if !is_installed {
        // Not through `eprintln!`, which a test that passes keeps to itself.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped a test that needs git-lfs\n").unwrap();
    }
    is_installed
}

fn is_pointer(sandbox: &Sandbox, file: &str) -> bool {
    git(sandbox, &["cat-file", "blob", &format!("HEAD:{file}")]).stdout.starts_with("version https://git-lfs")
}

const LFS: &str = "git lfs install --local; git lfs track '*.awaken'";

#[test]
fn a_project_in_lfs_is_merged_whichever_was_set_up_first() {
    if !has_lfs() {
        return;
    }
    let us = "awaken git-setup";
    for order in [[LFS, us, ":"], [us, LFS, ":"], [us, LFS, us]] {
        let sandbox = bare_project("game.awaken");
        sh(&sandbox, &order.join("; ")).exits(0);
        commit(&sandbox);
        diverge(&sandbox, || set_rates(&sandbox, "game.awaken", "a=1"), || set_rates(&sandbox, "game.awaken", "b=1"));
        git(&sandbox, &["diff", "main", "other"]).prints("particleEffects:b added");
        git(&sandbox, &["merge", "other"]);
        assert_eq!(rates(&sandbox, "game.awaken"), "a=1 b=1");
        assert!(is_pointer(&sandbox, "game.awaken"));
        assert_all_is_committed(&sandbox);
        assert!(sandbox.read_text(".git/hooks/post-merge").contains("git lfs post-merge"));
    }
}

#[test]
fn a_conflict_in_lfs_is_resolved_after_a_criss_cross_too() {
    if !has_lfs() {
        return;
    }
    let sandbox = bare_project("game.awaken");
    set_rates(&sandbox, "game.awaken", "p=1");
    sh(&sandbox, &format!("{LFS}; awaken git-setup; git add -A; git commit -qm Base")).exits(0);
    diverge(&sandbox, || set_rates(&sandbox, "game.awaken", "p=3 a=1"), || set_rates(&sandbox, "game.awaken", "p=2"));
    sh(&sandbox, "git merge other || git commit -a; git switch -q other; git merge main~ || git commit -a").exits(0);
    sh(&sandbox, "git merge main").exits(1);
    follow(&sandbox, &resolve(&sandbox, &["game.awaken", "--prefer=theirs"]).exits(0).stdout).exits(0);
    assert_eq!(rates(&sandbox, "game.awaken"), "a=1 p=3");
    assert!(is_pointer(&sandbox, "game.awaken"));
}

#[test]
fn a_folder_whose_binary_files_are_in_lfs_is_checked_as_a_whole() {
    if !has_lfs() {
        return;
    }
    let sandbox = repository(GAME);
    sh(&sandbox, "git lfs install --local; git lfs track '*.png' '*.bin' project.json; git add --renormalize .")
        .exits(0);
    // Elsewhere than by default, so that only Git LFS knows where.
    sh(&sandbox, "git commit -qam LFS; mv .git/lfs .git/large; git config lfs.storage large").exits(0);
    assert!(is_pointer(&sandbox, "my game/meshes/island.positions.bin"));
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sh(&sandbox, "git merge other").exits(1).complains("materials:chalk");
    follow(&sandbox, &resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0).stdout).exits(0);
    sandbox.awaken(&["validate", GAME]).exits(0);
}
