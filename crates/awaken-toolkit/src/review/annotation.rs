//! A finding as a workflow command of GitHub Actions.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::path::{MAIN_SEPARATOR, Path};

use awaken_assets::core::json;
use awaken_assets::core::{Context, Diagnostic, Position, SceneTree, Severity};
use awaken_assets::{ProjectBundle, SceneId, folder};

use super::visible::visible;
use crate::formats::Format;
use crate::input::Input;
use crate::outline::EntityPointer;

/// GitHub annotates the first ten of each severity in a step, and only logs the rest.
const MAX_LEADING_OF_A_CODE: usize = 5;
/// The runner cuts a message at 4,096 characters, and the place must come before that.
const MAX_TEXT_CHARS: usize = 1500;

/// A finding at the place where a person would edit it. It prints as one line: `::error file=…,line=…::…`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation {
    /// GitHub needs its `file` to be relative to the top of the repository.
    pub finding: Diagnostic,
    /// The path of the entity that it is about, as a diff prints it.
    pub entity: Option<String>,
}

impl From<Diagnostic> for Annotation {
    fn from(finding: Diagnostic) -> Annotation {
        Annotation { finding, entity: None }
    }
}

impl Annotation {
    /// The findings of [`Input::validate`], [sorted](Self::sort), with the file and line that each has in a folder on
    /// disk or a JSON file. Only the first 200 of a JSON file are sure of a line.
    pub fn locate(input: &Input, findings: Vec<Diagnostic>, context: &Context) -> Vec<Annotation> {
        let mut annotations: Vec<Annotation> = findings.into_iter().map(Annotation::from).collect();
        Annotation::sort(&mut annotations);
        let mut findings: Vec<Diagnostic> = annotations.into_iter().map(|it| it.finding).collect();
        let entities = entities_of(input, &findings, context);
        match (input.bytes(), input.format()) {
            _ if findings.is_empty() => {}
            (None, _) if input.is_folder_on_disk() => folder::locate(input.path(), &mut findings, context),
            // The readers of the other formats give the lines that they know.
            (Some(bytes), Ok(Format::Ship | Format::Gltf)) => json::locate(bytes, &mut findings),
            _ => {}
        }
        findings.into_iter().zip(entities).map(|(finding, entity)| Annotation { finding, entity }).collect()
    }

    /// Puts errors first, and in each severity the first few of each code, so that a flood of one hides no other.
    pub fn sort(annotations: &mut Vec<Annotation>) {
        let mut counts = HashMap::new();
        let mut ranked = Vec::new();
        for annotation in annotations.drain(..) {
            let Diagnostic { severity, code, .. } = annotation.finding;
            let seen = counts.entry((severity, code)).or_insert(0);
            ranked.push(((Reverse(severity), MAX_LEADING_OF_A_CODE.min(*seen)), annotation));
            *seen += 1;
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        annotations.extend(ranked.into_iter().map(|(_, annotation)| annotation));
    }

    /// What was found, and then where: a job's log shows none of a command's properties.
    fn message(&self) -> String {
        let found = &self.finding;
        let mut text = found.text();
        if let Some((end, _)) = text.char_indices().nth(MAX_TEXT_CHARS) {
            text.replace_range(end.., "…");
        }
        let mut place = Vec::from_iter(found.file.as_deref().map(with_slashes));
        place.extend(found.position.map(|position| match position {
            Position::Text { line, .. } => format!("line {line}"),
            other => other.to_string(),
        }));
        place.extend(self.entity.as_ref().map(|path| format!("entity {path}")));
        place.extend((!found.pointer.is_empty()).then(|| found.pointer.clone()));

        let mut lines: Vec<String> = text.split('\n').map(visible).collect();
        if !place.is_empty() {
            lines.push(format!("In {}", visible(&place.join(", "))));
        }
        // The older form of a command may start anywhere in a line.
        lines.join("\n").replace("##[", r"##\[")
    }
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = &self.finding;
        f.write_str(match found.severity {
            Severity::Error => "::error ",
            Severity::Warning => "::warning ",
            Severity::Info => "::notice ",
        })?;
        if let Some(file) = &found.file {
            write!(f, "file={},", escape_property(&with_slashes(file)))?;
            if let Some(Position::Text { line, .. }) = found.position {
                write!(f, "line={line},")?;
            }
        }
        write!(f, "title={}::{}", escape_property(found.code.name()), escape_data(&self.message()))
    }
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    let escaped = escape_data(text).replace(':', "%3A").replace(',', "%2C");
    // The other control characters have no escape, and would steer a terminal.
    if escaped.contains(char::is_control) { visible(&escaped) } else { escaped }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// For each finding, the path of its entity in a project.
fn entities_of(input: &Input, findings: &[Diagnostic], context: &Context) -> Vec<Option<String>> {
    let has_entities = findings.iter().any(|found| found.pointer.contains("/entities/"));
    match has_entities.then(|| input.open_project(context)) {
        Some(Ok(opened)) => {
            let mut scenes = Scenes::of(&opened.value);
            findings.iter().map(|found| scenes.entity_at(&found.pointer)).collect()
        }
        _ => vec![None; findings.len()],
    }
}

struct Scenes<'a> {
    project: &'a ProjectBundle,
    /// By pointer. A tree is made when it is first needed.
    scenes: HashMap<String, (SceneId, Option<SceneTree>)>,
}

impl Scenes<'_> {
    fn of(project: &ProjectBundle) -> Scenes<'_> {
        let scenes = project.scene_ids().into_iter().map(|id| (project.pointer_to_scene(&id), (id, None))).collect();
        Scenes { project, scenes }
    }

    fn entity_at(&mut self, pointer: &str) -> Option<String> {
        let EntityPointer { scene, position: index, .. } = EntityPointer::parse(pointer)?;
        let (id, tree) = self.scenes.get_mut(scene)?;
        let tree = match tree {
            Some(tree) => tree,
            None => tree.insert(SceneTree::of(&self.project.scene_by_id(id).ok()?).value),
        };
        (index < tree.entities().len()).then(|| format!("{id}/{}", tree.path(index)))
    }
}
