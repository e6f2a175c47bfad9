//! The lines that tell git which files are ours.
//!
//! A driver's settings are not cloned, and git merges as text where an attribute names a driver that it lacks. So the
//! committed lines only forbid a text merge, and the drivers are named in the clone's own attributes, which outrank them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use awaken_assets::folder;
use awaken_toolkit::COMPONENTS_FILE;

const BEGIN: &str = "# begin awaken git-setup";
const END: &str = "# end awaken git-setup";
/// The files whose text merge can succeed and be wrong.
const NEVER_AS_TEXT: [&str; 3] = ["*.awaken", "*.awakenpkg", "*.awakenprefab"];
const OTHER_CONTENT: [&str; 4] = ["*.awakenfx", "*.awakenscript", "*.awakenanimgraph", "*.awakenmat"];

const DRIVERS: &str = "diff=awaken merge=awaken";

/// Whether a single file is of a kind whose text merge can succeed and be wrong.
pub(super) fn is_never_merged_as_text(path: &Path) -> bool {
    path.extension().is_some_and(|extension| NEVER_AS_TEXT.iter().any(|it| it.strip_prefix("*.") == extension.to_str()))
}

/// The committed file, with our lines in place of those that an earlier run wrote.
pub(super) fn shared(file: &[u8], folders: &BTreeSet<PathBuf>) -> Vec<u8> {
    let mut lines: Vec<_> = NEVER_AS_TEXT.iter().map(|pattern| format!("{pattern} merge=binary -text")).collect();
    for folder in folders {
        lines.push(format!("{} -text", pattern(folder, "**")));
        for (files, attribute) in folder::SCENE_GIT_ATTRIBUTES {
            lines.push(format!("{} {attribute}", pattern(folder, files)));
        }
    }
    with_block(file, &lines)
}

/// This clone's own file. Every branch and work tree uses it, so it keeps the lines of the folders that are not here.
pub(super) fn local(file: &[u8], folders: &BTreeSet<PathBuf>) -> Vec<u8> {
    let old = split_lines(file);
    let ours = old[block_of(&old)].iter().filter(|line| !is_foreign(line));
    let earlier = ours.map(|line| String::from_utf8_lossy(line.trim_ascii_end()));
    let mut patterns: BTreeSet<String> =
        earlier.filter_map(|it| Some(it.strip_suffix(DRIVERS)?.trim_end().to_owned())).collect();
    patterns.extend(NEVER_AS_TEXT.iter().chain(&OTHER_CONTENT).map(|&it| it.to_owned()));
    for folder in folders {
        // Earlier versions claimed other tools' JSON files too, such as a `tsconfig.json` with comments.
        patterns.remove(&pattern(folder, "**/*.json"));
        patterns.extend(folder::json_patterns().iter().map(|files| pattern(folder, files)));
        patterns.insert(pattern(folder, COMPONENTS_FILE));
    }
    with_block(file, &patterns.iter().map(|pattern| format!("{pattern} {DRIVERS}")).collect::<Vec<_>>())
}

/// The pattern for `files` in a folder whose name is to be taken literally.
fn pattern(folder: &Path, files: &str) -> String {
    let mut pattern = vec![b'/'];
    for &byte in folder.iter().flat_map(|name| name.as_encoded_bytes().iter().chain(b"/")) {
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

fn split_lines(file: &[u8]) -> Vec<&[u8]> {
    file.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The lines that an earlier run wrote, with the two that mark them; or else none, at the end.
fn block_of(lines: &[&[u8]]) -> Range<usize> {
    let is = |line: &[u8], mark: &str| line.trim_ascii_end() == mark.as_bytes();
    let mut begin = None;
    for (index, line) in lines.iter().enumerate() {
        if is(line, BEGIN) {
            begin = Some(index);
        } else if is(line, END)
            && let Some(begin) = begin
        {
            return begin..index + 1;
        }
    }
    lines.len()..lines.len()
}

/// Whether a line of the block is somebody else's. `git lfs track` rewrites a line that has its pattern.
fn is_foreign(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line.trim_ascii());
    let attributes = if line.starts_with('"') { line.rsplit_once('"') } else { line.split_once(' ') };
    let is_ours = |word| ["merge=binary", "-text", "!merge"].contains(&word) || DRIVERS.split(' ').any(|it| it == word);
    !line.starts_with('#') && attributes.is_some_and(|(_, attributes)| !attributes.split_whitespace().all(is_ours))
}

fn with_block(file: &[u8], lines: &[String]) -> Vec<u8> {
    let old = split_lines(file);
    let block = block_of(&old);
    let mut new = old[..block.start].concat();
    let is_crlf = old.first().is_some_and(|line| line.ends_with(b"\r\n") || line.ends_with(b"\r"));
    let line_end = if is_crlf { "\r\n" } else { "\n" };
    if new.last().is_some_and(|&last| last != b'\n') {
        new.extend(line_end.bytes());
    }
    for line in [BEGIN].into_iter().chain(lines.iter().map(String::as_str)).chain([END]) {
        new.extend(line.bytes().chain(line_end.bytes()));
    }
    new.extend(old[block.clone()].iter().copied().filter(|line| is_foreign(line)).flatten());
    new.extend(old[block.end..].concat());
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `local` makes of a file, which a second run must leave as it is.
    fn rewritten(file: &str) -> String {
        let once = local(file.as_bytes(), &BTreeSet::new());
        assert_eq!(local(&once, &BTreeSet::new()), once);
        String::from_utf8(once).unwrap()
    }

    #[test]
    fn a_mark_without_its_partner_stays_and_the_block_is_written_once() {
        for mark in [BEGIN, END] {
            let file = format!("{mark}\n*.md text\n");
            assert_eq!(rewritten(&file), file + &rewritten(""));
        }
    }

    #[test]
    fn a_line_that_someone_added_to_moves_out_of_the_block_once() {
        let line = format!("*.awaken filter=lfs {DRIVERS}\n");
        assert_eq!(rewritten(&format!("{BEGIN}\n{line}{END}\n")), rewritten("") + &line);
    }

    #[test]
    fn an_open_last_line_is_ended_as_the_others_are() {
        let block = rewritten("").replace('\n', "\r\n");
        assert_eq!(rewritten("a text\r\nb text"), format!("a text\r\nb text\r\n{block}"));
        assert!(rewritten("a text\r").ends_with(&block));
    }
}
