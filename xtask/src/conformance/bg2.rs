//! bg2 scenes and models, compared with the corpus's expectations and npm's bg2io.

use std::path::Path;

use anyhow::Result;

use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, has_extension, testdata};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check("bg2", "", "bg2io finds the same demo game in a scene's models and in one model", exports_demo);
    for file in suite.corpus_files("bg2", "bg2", &["bg2", "vwglb", "vitscnj"]) {
        let kind = if has_extension(&file, &["vitscnj"]) { "scene" } else { "model" };
        let claim = format!("{} is as expected in a project, and comes back the same", file_name(&file));
        suite.check(&format!("bg2 {kind}"), "", &claim, |t| round_trips(t, kind, &file));
    }
    Ok(())
}

fn exports_demo(t: &Trial) -> Result<()> {
    for out in ["demo.vitscnj", "whole.bg2"] {
        t.awaken(args!["convert", testdata("demo.awaken"), out])?;
        t.awaken(args!["validate", "--strict", out])?;
    }
    t.oracle("bg2-check.mjs", args!["export", "demo.vitscnj", "whole.bg2"]).map(drop)
}

fn round_trips(t: &Trial, kind: &str, file: &Path) -> Result<()> {
    let corpus = t.corpus("bg2")?;
    let written = file_name(file);
    let key = file.strip_prefix(&corpus)?.to_string_lossy().replace('\\', "/");
    t.awaken(args!["validate", "--strict", file])?;
    t.awaken(args!["convert", file, "a.awaken"])?;
    t.awaken(args!["validate", "a.awaken"])?;
    t.awaken(args!["convert", "a.awaken", written])?;
    t.oracle("bg2-check.mjs", args![kind, file, "a.awaken", written, corpus.join("expected.json"), key]).map(drop)
}
