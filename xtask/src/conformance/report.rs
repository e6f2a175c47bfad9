//! The page of `awaken report`, used in Chromium.

use anyhow::Result;

use super::suite::Suite;
use super::trial::{Trial, on_path};
use crate::process::args;
use crate::workspace::testdata;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let journeys = [
        ("demo", "the demo game's page works, light and dark, and asks for nothing"),
        ("huge", "200,000 entities scroll and search, side by side or nested"),
        ("names", "names that look like markup stay text"),
    ];
    for (journey, claim) in journeys {
        suite.check("report", "", claim, |t| browses(t, journey));
    }
    Ok(())
}

fn browses(t: &Trial, journey: &str) -> Result<()> {
    let chromium = on_path("chromium")?;
    let project = if journey == "demo" { testdata("demo.awaken") } else { t.path("made.awaken") };
    if journey != "demo" {
        t.oracle("report-projects.mjs", args![journey, project])?;
    }
    t.awaken(args!["report", project, "--optimize", "-o", "page.html"])?;
    t.oracle("report-browse.mjs", args![chromium, t.path("page.html"), journey]).map(drop)
}
