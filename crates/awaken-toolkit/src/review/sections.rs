//! Changes as lists under headings: each scene, then prefabs, scripts, other assets and settings.

use awaken_assets::core::{Json, JsonRef};
use awaken_assets::{SceneId, Setting, Table};
use awaken_diff::{Change, ChangeKind, Op, brief, unified_diff};
use indexmap::IndexMap;

use super::fit;
use super::markdown::{code, diff_block};

/// A comment with more lines than this has its longer sections folded.
const MAX_UNFOLDED_LINES: usize = 25;
/// Folding these would take as much room as it saves.
const MAX_LINES_NEVER_FOLDED: usize = 3;
/// Where not everything fits, no change takes more than one part in so many of the room.
const MIN_CHANGES_THAT_FIT: usize = 4;
const MAX_SCENES_WHEN_CUT: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group<'a> {
    Scene(&'a str),
    OpenScene,
    Prefabs,
    Scripts,
    Assets,
    Settings,
    /// The changes of a loose file.
    Other,
}

impl<'a> Group<'a> {
    fn of(change: &'a Change) -> Group<'a> {
        match (&change.subject.asset, &change.subject.setting) {
            (Some(asset), _) => match asset.table {
                Table::Scenes => Group::Scene(&asset.id),
                Table::Prefabs => Group::Prefabs,
                Table::Scripts => Group::Scripts,
                _ => Group::Assets,
            },
            (None, Some(key)) if key == Setting::Scene.key() => Group::OpenScene,
            (None, Some(_)) => Group::Settings,
            (None, None) => Group::Other,
        }
    }

    fn title(self) -> String {
        match self {
            Group::Scene(name) => format!("Scene {}", code(name)),
            Group::OpenScene => "The open scene".to_owned(),
            Group::Prefabs => "Prefabs".to_owned(),
            Group::Scripts => "Scripts".to_owned(),
            Group::Assets => "Assets".to_owned(),
            Group::Settings => "Settings".to_owned(),
            Group::Other => "Changes".to_owned(),
        }
    }

    /// What the title says of each path already.
    fn path_prefix(self) -> Option<String> {
        match self {
            Group::Scene(name) => Some(format!("{}/", SceneId::Library(name.to_owned()))),
            Group::OpenScene => Some(format!("{}/", SceneId::Open)),
            _ => None,
        }
    }
}

struct Section {
    title: String,
    is_scene: bool,
    /// How many changes it has, whether or not they are listed.
    total: usize,
    items: Vec<String>,
}

impl Section {
    fn lines(&self) -> usize {
        self.items.iter().map(|item| item.lines().count()).sum()
    }

    /// The title is outside the fold, since Markdown does not work in a `<summary>`.
    fn frame(&self, items: &str, left_out: usize, is_folded: bool) -> String {
        let Section { title, total, .. } = self;
        let rest = if left_out > 0 { format!("- {left_out} not shown\n") } else { String::new() };
        if is_folded {
            let summary = count(*total, "change", "changes");
            format!("\n#### {title}\n\n<details><summary>{summary}</summary>\n\n{items}{rest}\n</details>\n")
        } else {
            format!("\n#### {title}\n\n{items}{rest}")
        }
    }
}

/// At most `room` bytes, and how many changes they leave out.
pub(super) fn write(changes: &[Change], room: usize) -> (String, usize) {
    let mut sections = sections_of(changes);
    let whole = join(&sections);
    if whole.len() <= room {
        return (whole, 0);
    }
    // Thousands of headings would leave no room for what is under them.
    let scenes = sections.iter().filter(|section| section.is_scene).count();
    sections.drain(scenes.min(MAX_SCENES_WHEN_CUT)..scenes);
    let mut costs = Vec::new();
    for section in &mut sections {
        section.items.retain(|item| item.len() <= room / MIN_CHANGES_THAT_FIT);
        let frame = section.frame("", section.total, true).len();
        costs.push([frame].into_iter().chain(section.items.iter().map(String::len)).collect());
    }
    let mut shown = Vec::new();
    for (mut section, parts) in sections.into_iter().zip(fit::share(&costs, room)) {
        if parts > 0 {
            section.items.truncate(parts - 1);
            shown.push(section);
        }
    }
    (join(&shown), changes.len() - shown.iter().map(|section| section.items.len()).sum::<usize>())
}

fn sections_of(changes: &[Change]) -> Vec<Section> {
    let mut groups: IndexMap<Group<'_>, Vec<&Change>> = IndexMap::new();
    for change in changes {
        groups.entry(Group::of(change)).or_default().push(change);
    }
    groups.sort_keys();
    let mut sections = Vec::new();
    for (group, changes) in groups {
        let prefix = group.path_prefix().unwrap_or_default();
        let items = changes.iter().map(|change| item(change, &prefix)).collect();
        sections.push(Section {
            title: group.title(),
            is_scene: matches!(group, Group::Scene(_)),
            total: changes.len(),
            items,
        });
    }
    sections
}

fn join(sections: &[Section]) -> String {
    let is_long = sections.iter().map(Section::lines).sum::<usize>() > MAX_UNFOLDED_LINES;
    let mut text = String::new();
    for section in sections {
        let is_folded = is_long && section.lines() > MAX_LINES_NEVER_FOLDED;
        text += &section.frame(&section.items.concat(), section.total - section.items.len(), is_folded);
    }
    text
}

/// A list item. Words stand first and between the names, so that one in a right-to-left script cannot turn the line.
fn item(change: &Change, path_prefix: &str) -> String {
    let path = code(change.path.strip_prefix(path_prefix).unwrap_or(&change.path));
    let [before, after] = [&change.before, &change.after].map(|value| code(&brief(value.as_ref())));
    let lines = changed_lines(change);
    let rest = match (change.op, &change.detail) {
        (Op::Change, _) if lines.is_some() => String::new(),
        (_, Some(detail)) => format!(" ({})", code(detail)),
        (Op::Add, None) => format!(" ({after})"),
        (Op::Remove, None) => format!(" ({before})"),
        (Op::Move | Op::Rename, None) => format!(" from {before}"),
        (Op::Reorder, None) => format!(" from place {before} to {after}"),
        (_, None) => format!(" from {before} to {after}"),
    };
    format!("- {} {path}{rest}\n{}", verb(change.op), lines.as_deref().map(diff_block).unwrap_or_default())
}

/// The line diff of source code that was changed, or of a new script or compute shader.
fn changed_lines(change: &Change) -> Option<String> {
    let lines = match change.op {
        Op::Change => change.detail.clone()?,
        Op::Add if change.kind == ChangeKind::Asset => {
            let source = change.after.as_ref().map(Json::view)?.get("source").and_then(JsonRef::as_str)?;
            unified_diff("", &source)
        }
        _ => return None,
    };
    lines.contains('\n').then_some(lines)
}

pub(super) fn verb(op: Op) -> &'static str {
    match op {
        Op::Add => "Added",
        Op::Remove => "Removed",
        Op::Move => "Moved",
        Op::Rename => "Renamed",
        Op::Reorder => "Reordered",
        _ => "Changed",
    }
}

pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
