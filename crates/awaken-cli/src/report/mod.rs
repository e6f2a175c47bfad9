//! The HTML report: one page that holds its own style, script and data.
//!
//! Invariant: what comes from a project enters the page only as JSON in which no `<` is left, and the script shows
//! it only as text.

use awaken_assets::PROJECT_VERSION;
use awaken_assets::core::{Json, Result};
use awaken_toolkit::report::Report;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = concat!(include_str!("shared/look.css"), include_str!("page.css"));
/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("shared/dom.js"),
    include_str!("shared/columns.js"),
    include_str!("shared/search.js"),
    include_str!("shared/folding.js"),
    include_str!("shared/row.js"),
    include_str!("shared/tree.js"),
    include_str!("shared/scenes.js"),
    include_str!("data.js"),
    include_str!("memory.js"),
    include_str!("lists.js"),
    include_str!("chart.js"),
    include_str!("download.js"),
    include_str!("shares.js"),
    include_str!("entities.js"),
    include_str!("selected.js"),
    include_str!("explorer.js"),
    include_str!("problems.js"),
    include_str!("assets.js"),
    include_str!("page.js"),
];

/// The page for the report of the file called `name`.
pub(crate) fn page(name: &str, report: &Report) -> Result<String> {
    let mut data = Json::from_serialize(report)?;
    if report.title.is_empty() {
        data.set("title", name);
    }
    data.set("subtitle", subtitle(name, report));
    Ok(fill(&data))
}

/// Whether a file that starts so is a report. The script sets the real title, so every one has the same head.
pub(crate) fn is_ours(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).contains("<title>Awaken report</title>")
}

fn subtitle(name: &str, report: &Report) -> String {
    let mut subtitle = name.to_owned();
    if let Some(scene) = &report.entry {
        subtitle += &format!("; the game starts with “{scene}”");
    }
    if report.stored_version < PROJECT_VERSION {
        subtitle += &format!("; version {}, with the sizes that it will have once saved", report.stored_version);
    }
    subtitle
}

fn fill(data: &Json) -> String {
    // One inline module can import nothing, and needs to import nothing.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // The data goes in last, so that a name which looks like a placeholder stays a name.
    let page = TEMPLATE.replace("{{style}}", STYLE).replace("{{script}}", &script);
    page.replace("{{data}}", &data.to_string().replace('<', "\\u003c"))
}
