//! Diff and merge of whole projects, with the reference codec as the judge of a merge.

use std::path::Path;

use anyhow::{Result, ensure};

use super::corpus::PLATFORMER;
use super::suite::{Suite, files_with};
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, testdata};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for older in ["v13", "v14"] {
        suite.check("diff", &older[1..], &format!("platformer-{older} and platformer-v15 do not differ"), |t| {
            let old = t.corpus(&format!("projects/platformer-{older}.awaken"))?;
            assert_changes(t, &old, &t.corpus(PLATFORMER)?, 0)
        });
    }
    let mut projects = files_with(&testdata("projects"), &["awaken"])?;
    projects.extend(suite.corpus_files("diff", "projects", &["awaken"]));
    for file in &projects {
        suite.check("diff", "15", &format!("{} does not differ from its folder", file_name(file)), |t| {
            t.awaken(args!["unpack", file, "folder"])?;
            assert_changes(t, file, &t.path("folder"), 0)
        });
    }
    suite.check("merge", "15", "two branches of the demo merge", |t| merges_branches(t, &testdata("demo.awaken")));
    for name in ["platformer-v13", "platformer-v15"] {
        let file = format!("projects/{name}.awaken");
        suite.check("merge", "15", &format!("two branches of {name} merge"), |t| merges_branches(t, &t.corpus(&file)?));
    }
    suite.check("diff", "15", "platformer-v15 differs by just what was placed and deleted", |t| {
        shows_edits(t, &t.corpus(PLATFORMER)?)
    });
    Ok(())
}

/// Its platforms and coins are namesakes, and its scripts have small integers that nothing describes.
fn shows_edits(t: &Trial, base: &Path) -> Result<()> {
    let changes = |file: &str| -> Result<Vec<String>> {
        let listed = t.try_awaken(args!["diff", base, file, "--json"])?.exited(1)?.json()?;
        let changes = listed["changes"].as_array().into_iter().flatten();
        Ok(changes.map(|change| format!("{} {}", change["op"], change["path"]).replace('"', "")).collect())
    };
    let added = "add Level 1/Meadow/Platform[5]/Coin[2]";
    let removed = "remove Level 1/Meadow/Platform[2]";
    t.awaken(args![
        "place",
        base,
        "Coin",
        "--parent",
        "Level 1/Meadow/Platform[5]",
        "--at",
        "0,3,0",
        "-o",
        "a.awaken"
    ])?;
    t.awaken(args!["delete", base, "Level 1/Meadow/Platform[2]", "-o", "b.awaken"])?;
    t.awaken(args!["merge", base, "a.awaken", "b.awaken", "-o", "both.awaken"])?;
    t.awaken(args!["validate", "both.awaken"])?;
    let mut found = [changes("a.awaken")?, changes("b.awaken")?, changes("both.awaken")?];
    found[2].sort();
    let expected = [&[added][..], &[removed], &["add Level 1/Meadow/Platform[4]/Coin[2]", removed]];
    ensure!(found == expected, "expected {expected:?}, found {found:?}");
    Ok(())
}

fn assert_changes(t: &Trial, old: &Path, new: &Path, expected: usize) -> Result<()> {
    let listed = t.try_awaken(args!["diff", old, new, "--json"])?.exited(i32::from(expected > 0))?.json()?;
    let changes = &listed["changes"];
    ensure!(changes.as_array().map(Vec::len) == Some(expected), "expected {expected} changes, found {changes}");
    Ok(())
}

fn merges_branches(t: &Trial, base: &Path) -> Result<()> {
    t.oracle("diff-branches.mjs", args![base])?;
    assert_changes(t, &t.path("base.awaken"), &t.path("ours.awaken"), 2)?;
    t.awaken(args!["merge", "base.awaken", "ours.awaken", "theirs.awaken", "-o", "merged.awaken"])?;
    t.awaken(args!["validate", "merged.awaken"])?;
    t.same_project("merged.awaken", "expected.awaken")
}
