//! Changes as lists under headings: each scene, then prefabs, scripts, other assets and settings.

use std::collections::HashMap;

use awaken_assets::{SceneId, Setting, Table};
use awaken_diff::Change;
use indexmap::IndexMap;

use super::fit;
use super::item::item;
use super::markdown::code;

/// A comment with more lines than this has its longer sections folded.
const MAX_UNFOLDED_LINES: usize = 25;
/// Folding these would take as much room as it saves.
const MAX_LINES_NEVER_FOLDED: usize = 3;
/// Where not everything fits, no change takes more than one part in so many of the room.
const MIN_CHANGES_THAT_FIT: usize = 4;
const MAX_SCENES_WHEN_CUT: usize = 100;
const MAX_SOURCE_LINES_WHEN_CUT: usize = 40;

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
    items: Vec<Item>,
}

struct Item {
    text: String,
    position: usize,
    /// How many before it in its section do the same to the same sort of thing.
    earlier_alike: usize,
}

impl Section {
    fn lines(&self) -> usize {
        self.items.iter().map(|item| item.text.lines().count()).sum()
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
    let whole = join(&sections_of(changes, |change, prefix| item(change, prefix, usize::MAX)));
    if whole.len() <= room {
        return (whole, 0);
    }
    let max_item_bytes = room / MIN_CHANGES_THAT_FIT;
    let mut sections = sections_of(changes, |change, prefix| {
        let shortened = item(change, prefix, MAX_SOURCE_LINES_WHEN_CUT);
        if shortened.len() <= max_item_bytes { shortened } else { item(change, prefix, 0) }
    });
    // Thousands of headings would leave no room for what is under them.
    let scenes = sections.iter().filter(|section| section.is_scene).count();
    sections.drain(scenes.min(MAX_SCENES_WHEN_CUT)..scenes);
    let mut costs = Vec::new();
    for section in &mut sections {
        section.items.retain(|item| item.text.len() <= max_item_bytes);
        // Two thousand new coins must not push out one removal.
        section.items.sort_by_key(|item| item.earlier_alike);
        let frame = section.frame("", section.total, true).len();
        costs.push([frame].into_iter().chain(section.items.iter().map(|item| item.text.len())).collect());
    }
    let mut shown = Vec::new();
    for (mut section, parts) in sections.into_iter().zip(fit::share(&costs, room)) {
        if parts > 0 {
            section.items.truncate(parts - 1);
            section.items.sort_by_key(|item| item.position);
            shown.push(section);
        }
    }
    (join(&shown), changes.len() - shown.iter().map(|section| section.items.len()).sum::<usize>())
}

fn sections_of(changes: &[Change], write: impl Fn(&Change, &str) -> String) -> Vec<Section> {
    let mut groups: IndexMap<Group<'_>, Vec<&Change>> = IndexMap::new();
    for change in changes {
        groups.entry(Group::of(change)).or_default().push(change);
    }
    groups.sort_keys();
    let mut sections = Vec::new();
    for (group, changes) in groups {
        let prefix = group.path_prefix().unwrap_or_default();
        let mut counts = HashMap::new();
        let mut items = Vec::new();
        for (position, change) in changes.iter().enumerate() {
            let count = counts.entry((change.op, change.kind, &change.subject.component)).or_insert(0);
            items.push(Item { text: write(change, &prefix), position, earlier_alike: *count });
            *count += 1;
        }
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
        let items: String = section.items.iter().map(|item| &*item.text).collect();
        text += &section.frame(&items, section.total - section.items.len(), is_folded);
    }
    text
}

pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
