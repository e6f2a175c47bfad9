//! The lines that tell git which files are ours.
//!
//! A driver's settings are not cloned, and git merges as text where an attribute names a driver that it lacks. So the
//! committed lines only forbid a text merge, and the drivers are named in the clone's own attributes, which outrank them.

use std::collections::BTreeSet;
use std::path::Path;

use awaken_assets::core::Result;
use awaken_assets::folder;

use crate::opened::Opened;
use crate::shell::Shell;

const BEGIN: &str = "# begin awaken git-setup";
const END: &str = "# end awaken git-setup";
/// The files whose text merge can succeed and be wrong.
const NEVER_AS_TEXT: [&str; 3] = ["*.awaken", "*.awakenpkg", "*.awakenprefab"];
const OTHER_CONTENT: [&str; 4] = ["*.awakenfx", "*.awakenscript", "*.awakenanimgraph", "*.awakenmat"];

/// The lines to commit.
pub(super) fn shared(folders: &[Vec<u8>]) -> Vec<String> {
    let mut lines: Vec<_> = NEVER_AS_TEXT.iter().map(|pattern| format!("{pattern} merge=binary -text")).collect();
    for folder in folders {
        lines.push(format!("{} -text", pattern(folder, "**")));
        for (files, attribute) in folder::SCENE_GIT_ATTRIBUTES {
            lines.push(format!("{} {attribute}", pattern(folder, files)));
        }
    }
    lines
}

/// The lines for this clone alone.
pub(super) fn local(top: &Path, folders: &[Vec<u8>], shell: &mut Shell) -> Result<Vec<String>> {
    let mut patterns: BTreeSet<_> = NEVER_AS_TEXT.iter().chain(&OTHER_CONTENT).map(|&it| it.to_owned()).collect();
    for folder in folders.iter().filter(|folder| !folder.is_empty()) {
        patterns.insert(pattern(folder, "**/*.json"));
    }
    // A project at the top shares its folder with other tools' JSON files.
    if folders.iter().any(Vec::is_empty) {
        let Opened { project, context, .. } = Opened::open(top, shell)?;
        let files = folder::split(&project.to_saved_json()?, &context);
        let scenes = folder::SCENE_GIT_ATTRIBUTES.iter().map(|&(files, _)| files);
        for file in files.keys().map(String::as_str).chain(scenes).filter(|file| file.ends_with(".json")) {
            match file.split_once('/') {
                Some((first, _)) => patterns.insert(format!("/{first}/**/*.json")),
                None => patterns.insert(format!("/{file}")),
            };
        }
    }
    Ok(patterns.iter().map(|pattern| format!("{pattern} diff=awaken merge=awaken")).collect())
}

/// The pattern for `files` in a folder whose name is to be taken literally.
fn pattern(folder: &[u8], files: &str) -> String {
    let mut pattern = vec![b'/'];
    for &byte in folder {
        if matches!(byte, b'*' | b'?' | b'[' | b'\\') {
            pattern.push(b'\\');
        }
        pattern.push(byte);
    }
    pattern.extend(files.bytes());
    if let Ok(text) = str::from_utf8(&pattern)
        && !text.contains(|it: char| it == ' ' || it == '"' || it.is_ascii_control())
    {
        return text.to_owned();
    }
    // Git reads a quoted pattern as C reads a string.
    let mut quoted = String::from('"');
    for chunk in pattern.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                _ if character.is_ascii_control() => quoted += &format!("\\{:03o}", u32::from(character)),
                _ => quoted.push(character),
            }
        }
        quoted.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    quoted + "\""
}

/// The file with these lines in place of those that an earlier run wrote, or else at its end.
pub(super) fn with_block(file: &[u8], lines: &[String]) -> Vec<u8> {
    let old: Vec<&[u8]> = file.split_inclusive(|&byte| byte == b'\n').collect();
    let is = |line: &[u8], mark: &str| line.trim_ascii_end() == mark.as_bytes();
    let end = old.iter().position(|line| is(line, END));
    let block = end.and_then(|end| Some(old[..end].iter().rposition(|line| is(line, BEGIN))?..end + 1));
    let block = block.unwrap_or(old.len()..old.len());

    let mut new = old[..block.start].concat();
    if new.last().is_some_and(|&last| last != b'\n') {
        new.push(b'\n');
    }
    let line_end = if old.first().is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
    for line in [BEGIN].into_iter().chain(lines.iter().map(String::as_str)).chain([END]) {
        new.extend(line.bytes().chain(line_end.bytes()));
    }
    new.extend(old[block.end..].concat());
    new
}
