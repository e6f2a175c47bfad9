//! `cargo xtask diagnostics`: writes `docs/diagnostics.md` from every `define_codes!` in the crates.
//!
//! It reads the source, so that a new module's codes are listed without being registered anywhere.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::workspace::{read_text, root, sources, write};

const PAGE: &str = "docs/diagnostics.md";
const INTRODUCTION: &str = "# Diagnostic codes

<!-- Written by `cargo xtask diagnostics` from the `codes` modules. Edit those. -->

Every error, warning and note has a code, which keeps its meaning from release to release. `--json` gives it as `code`,
`awaken validate --ignore CODE` silences it, and in Rust it is a constant of the module that heads its table. The same
code can be an error in one place and a warning in another.
";

/// Rewrites the page or, with `check`, fails if it is out of date.
pub(crate) fn update(check: bool) -> Result<()> {
    let mut page = INTRODUCTION.to_owned();
    let mut owners = BTreeMap::new();
    for (file, source) in sources()? {
        let (codes, module) = (codes_in(&source).with_context(|| file.display().to_string())?, module_name(&file));
        if !codes.is_empty() {
            writeln!(page, "\n## `{module}`\n\n| Code | Meaning |\n|---|---|")?;
        }
        for (code, meaning) in codes {
            writeln!(page, "| `{code}` | {} |", meaning.replace('|', "\\|"))?;
            if let Some(first) = owners.insert(code.clone(), module.clone()) {
                bail!("the code {code} is declared in both {first} and {module}; keep one, or rename one");
            }
        }
    }
    ensure!(!owners.is_empty(), "found no `define_codes!`");
    println!("{PAGE}: {} codes", owners.len());
    if !check {
        return write(root().join(PAGE), page);
    }
    ensure!(read_text(root().join(PAGE))? == page, "{PAGE} is out of date; run `cargo xtask diagnostics`");
    Ok(())
}

/// `awaken-assets/src/folder/codes.rs` is `awaken_assets::folder::codes`.
fn module_name(file: &Path) -> String {
    let path = file.with_extension("");
    let parts = path.iter().map(|part| part.to_string_lossy().replace('-', "_"));
    parts.filter(|part| !["src", "mod", "lib", "main"].contains(&part.as_str())).collect::<Vec<_>>().join("::")
}

/// The name and meaning of each code that a source file declares.
fn codes_in(source: &str) -> Result<Vec<(String, String)>> {
    let mut lines = source.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let mut codes = Vec::new();
    while lines.any(|line| line.ends_with("define_codes! {")) {
        let body: Vec<_> = lines.by_ref().take_while(|line| *line != "}").collect();
        let mut literals = string_literals(&body.join("\n")).into_iter();
        while let Some(code) = literals.next() {
            let meaning = literals.next().with_context(|| format!("the code {code} has no meaning"))?;
            codes.push((code, meaning));
        }
    }
    Ok(codes)
}

fn string_literals(text: &str) -> Vec<String> {
    let (mut literals, mut open) = (Vec::new(), None::<String>);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (&mut open, c) {
            (None, '"') => open = Some(String::new()),
            (None, _) => {}
            (Some(_), '"') => literals.extend(open.take()),
            (Some(literal), '\\') => literal.extend(chars.next().filter(|escaped| *escaped != '\n')),
            (Some(literal), _) => literal.push(c),
        }
    }
    literals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_escapes_and_wrapped_lines_but_no_comment() {
        let source = r#"
            /// define_codes! {
            core::define_codes! {
                // "not a code"
                A = "a": "Says \"no\".";
                B = "b":
                    "Runs \
                     on.";
            }
            const OTHER: &str = "other";
        "#;
        let pair = |code: &str, meaning: &str| (code.to_owned(), meaning.to_owned());
        assert_eq!(codes_in(source).unwrap(), [pair("a", "Says \"no\"."), pair("b", "Runs on.")]);
    }
}
