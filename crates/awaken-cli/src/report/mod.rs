//! The HTML report: one page that holds its own style, script and data.
//!
//! Invariant: what comes from a project enters the page only as JSON in which no `<` is left, and the script shows
//! it only as text.

mod assets;
mod scenes;
mod thumbnails;

use awaken_assets::core::{Context, Diagnostic, Json, Outcome};
use awaken_assets::graph::ReferenceGraph;
use awaken_assets::validate::{ValidateOptions, validate_project};
use awaken_assets::{PROJECT_VERSION, ProjectBundle};

use crate::reply::finding_json;
use assets::Inventory;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Each after those that it imports.
const MODULES: [&str; 3] = [include_str!("dom.js"), include_str!("tree.js"), include_str!("page.js")];

/// The page for a project that was opened from the file called `name`.
pub(crate) fn page(name: &str, opened: Outcome<ProjectBundle>, context: &Context) -> String {
    let Outcome { value: project, diagnostics } = opened;
    let title = project.app_settings().map(|settings| settings.title).unwrap_or_default();
    let graph = ReferenceGraph::of(&project, context);
    let inventory = Inventory::of(&project, &graph);
    let data = Json::object([
        ("title", if title.is_empty() { name.into() } else { title.into() }),
        ("subtitle", subtitle(name, &project).into()),
        ("shares", inventory.shares()),
        ("assets", inventory.assets()),
        ("missing", inventory.missing()),
        ("textures", thumbnails::textures(&project, inventory.ids(), context)),
        ("findings", findings(&project, diagnostics, context)),
        ("scenes", scenes::columns(&project, context)),
    ]);
    fill(&data)
}

/// Whether a file that starts so is a report. The script sets the real title, so every one has the same head.
pub(crate) fn is_ours(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).contains("<title>Awaken report</title>")
}

fn subtitle(name: &str, project: &ProjectBundle) -> String {
    let mut parts = vec![name.to_owned()];
    parts.extend(project.entry().map(|scene| format!("the game starts with “{scene}”")));
    if project.stored_version() < PROJECT_VERSION {
        parts.push(format!("version {}, with the sizes that it will have once saved", project.stored_version()));
    }
    parts.join("; ")
}

/// The worst first.
fn findings(project: &ProjectBundle, mut found: Vec<Diagnostic>, context: &Context) -> Json {
    let mut problems = validate_project(project, &ValidateOptions::default(), context);
    problems
        .retain(|problem| !found.iter().any(|known| (known.code, &known.pointer) == (problem.code, &problem.pointer)));
    found.extend(problems);
    found.sort_by_key(|found| std::cmp::Reverse(found.severity));
    Json::array(found.iter().map(|found| finding_json(found).compacted()))
}

fn fill(data: &Json) -> String {
    // One inline module can import nothing, and needs to import nothing.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // The data goes in last, so that a name which looks like a placeholder stays a name.
    let page = TEMPLATE.replace("{{style}}", STYLE).replace("{{script}}", &script);
    page.replace("{{data}}", &data.to_string().replace('<', "\\u003c"))
}
