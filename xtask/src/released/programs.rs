//! Finds the Rust programs that the user docs show: in Markdown, in rustdoc comments and in `examples/`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{file_name, files_under, has_extension, read_text};

/// One documented program, or a fragment that rustdoc would make one of.
pub(super) struct Program {
    /// Made from the path of the file that shows it.
    pub(super) name: String,
    /// As the docs have it, with rustdoc's hidden lines shown.
    pub(super) code: String,
}

impl Program {
    /// The code in rustdoc's wrapper. It is not indented, which would change a string that spans lines.
    pub(super) fn source(&self) -> String {
        let code = &self.code;
        if code.contains("fn main(") {
            code.clone()
        } else if code.trim_end().ends_with("(())") {
            format!("fn main() -> Result<(), impl std::fmt::Debug> {{\n{code}}}\n")
        } else {
            format!("fn main() {{\n{code}}}\n")
        }
    }
}

/// Every program in the docs of the repository at `checkout`, those of its crates included.
pub(super) fn documented_in(checkout: &Path) -> Result<Vec<Program>> {
    let mut programs = in_manual(checkout)?;
    programs.extend(in_files(checkout, &files_under(&checkout.join("crates"))?)?);
    Ok(programs)
}

/// The programs of its README and `docs/`.
pub(super) fn in_manual(checkout: &Path) -> Result<Vec<Program>> {
    let mut files = vec![checkout.join("README.md")];
    files.extend(files_under(&checkout.join("docs"))?);
    in_files(checkout, &files)
}

fn in_files(checkout: &Path, files: &[PathBuf]) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for file in files.iter().filter(|file| has_extension(file, &["md", "rs"])) {
        let path = file.strip_prefix(checkout)?;
        let Some(text) = whole_text(file)? else { continue };
        for (index, code) in programs_in(path, text).into_iter().enumerate() {
            programs.push(Program { name: name(path, index), code });
        }
    }
    Ok(programs)
}

/// A file's text. An example that is a folder becomes one text, of which its modules are a part and have none.
fn whole_text(file: &Path) -> Result<Option<String>> {
    let mut text = read_text(file)?;
    if !file.ancestors().nth(2).is_some_and(|folder| folder.ends_with("examples")) {
        return Ok(Some(text));
    }
    if !file.ends_with("main.rs") {
        return Ok(None);
    }
    for module in files_under(&file.with_file_name(""))? {
        let name = file_name(&module.with_extension(""));
        text = text.replace(&format!("mod {name};"), &format!("mod {name} {{\n{}}}", read_text(&module)?));
    }
    Ok(Some(text))
}

fn programs_in(path: &Path, text: String) -> Vec<String> {
    let is_under = |folder: &str| path.iter().any(|part| part == folder);
    if has_extension(path, &["md"]) {
        code_blocks(text.lines(), |tags| tags.contains(&"rust"))
    } else if is_under("examples") {
        vec![text]
    } else if is_under("src") {
        let is_rust = |tag: &&str| matches!(*tag, "" | "rust" | "no_run");
        code_blocks(text.lines().filter_map(doc_comment), |tags| tags.iter().all(is_rust))
    } else {
        Vec::new()
    }
}

/// The second program of `crates/awaken-core/src/json/mod.rs` is `core-json-2`.
fn name(path: &Path, index: usize) -> String {
    let path = path.with_extension("").to_string_lossy().to_lowercase();
    let is_telling = |word: &&str| !["crates", "awaken", "src", "mod"].contains(word);
    let name = path.split(['/', '\\', '-']).filter(is_telling).collect::<Vec<_>>().join("-");
    if index == 0 { name } else { format!("{name}-{}", index + 1) }
}

fn doc_comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line.strip_prefix("///").or_else(|| line.strip_prefix("//!"))?;
    Some(text.strip_prefix(' ').unwrap_or(text))
}

/// The fenced blocks that are Rust, going by their tags, and that are meant to compile and succeed.
fn code_blocks<'a>(mut lines: impl Iterator<Item = &'a str>, is_rust: impl Fn(&[&str]) -> bool) -> Vec<String> {
    let mut blocks = Vec::new();
    while let Some(tags) = lines.find_map(|line| line.trim_start().strip_prefix("```")) {
        let mut code = String::new();
        for line in lines.by_ref().take_while(|line| line.trim() != "```") {
            code += unhidden(line);
            code.push('\n');
        }
        let tags: Vec<_> = tags.split(',').map(str::trim).collect();
        let is_excused = tags.iter().any(|tag| matches!(*tag, "ignore" | "compile_fail" | "should_panic"));
        if is_rust(&tags) && !is_excused {
            blocks.push(code);
        }
    }
    blocks
}

fn unhidden(line: &str) -> &str {
    match line.trim_start() {
        "#" => "",
        text => text.strip_prefix("# ").unwrap_or(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_only_its_rust_blocks() {
        let page =
            "```sh\nls\n```\n```\nplain\n```\n```rust,no_run\n#[derive(A)]\n  # b();\n```\n```rust,ignore\nc\n```";
        assert_eq!(programs_in(Path::new("docs/a.md"), page.into()), ["#[derive(A)]\nb();\n"]);
    }

    #[test]
    fn an_example_in_a_folder_is_one_program() {
        let checkout = tempfile::tempdir().unwrap();
        let folder = checkout.path().join("crates/awaken-a/examples/draw");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("main.rs"), "mod pen;\nfn main() {}").unwrap();
        std::fs::write(folder.join("pen.rs"), "struct Pen;\n").unwrap();
        let programs = in_files(checkout.path(), &files_under(checkout.path()).unwrap()).unwrap();
        let found: Vec<_> = programs.iter().map(|program| (&*program.name, &*program.code)).collect();
        assert_eq!(found, [("a-examples-draw-main", "mod pen {\nstruct Pen;\n}\nfn main() {}")]);
    }

    #[test]
    fn a_source_file_gives_its_doc_tests() {
        let source =
            "//! ```text\n//! a\n//! ```\n// ```\n  /// ```\n  /// b(\n  ///     1);\n  ///\n  /// ```\nfn c() {}";
        assert_eq!(programs_in(Path::new("crates/a/src/lib.rs"), source.into()), ["b(\n    1);\n\n"]);
        assert!(programs_in(Path::new("crates/a/tests/it.rs"), source.into()).is_empty());
    }
}
