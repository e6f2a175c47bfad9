//! The page of `awaken report`, used in Chromium.

use anyhow::Result;

use super::suite::Suite;
use super::trial::{Trial, on_path};
use crate::process::args;
use crate::workspace::testdata;

/// Each journey of `report-browse.mjs`, its project, and what it shows.
const JOURNEYS: &[(&str, &str, &str)] = &[
    ("demo", "demo", "the demo game's page works, light and dark, and asks for nothing"),
    ("huge", "huge", "200,000 entities scroll and search, side by side or nested"),
    ("names", "names", "names that look like markup stay text"),
    ("sizes", "demo", "the shipped size comes first, and can be read and filtered on a phone"),
    ("back", "levels", "after Back, controls and content agree"),
    ("links", "levels", "each finding and missing reference has a path, and links to its row"),
    ("search", "levels", "every scene is searched, by name, path, component or asset"),
    ("keys", "levels", "the keys fold the tree and move its selection"),
    ("selected", "levels", "the selected entity is shown whole on a phone, and can be copied"),
];

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for (journey, project, claim) in JOURNEYS {
        suite.check("report", "", claim, |t| browses(t, journey, project));
    }
    Ok(())
}

fn browses(t: &Trial, journey: &str, project: &str) -> Result<()> {
    let chromium = on_path("chromium")?;
    let file = if project == "demo" { testdata("demo.awaken") } else { t.path("made.awaken") };
    if project != "demo" {
        t.oracle("report-projects.mjs", args![project, file])?;
    }
    t.awaken(args!["report", file, "--optimize", "-o", "page.html"])?;
    t.oracle("report-browse.mjs", args![chromium, t.path("page.html"), journey]).map(drop)
}
