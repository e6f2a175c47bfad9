//! `cargo xtask diagnostics`: writes `docs/diagnostics.md` from the crates' `codes::ALL`.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use awaken_core::Code;

use crate::api;
use crate::cargo::libraries;
use crate::workspace::{read_text, root, write};

// A binary cannot be a dependency.
#[path = "../../crates/awaken-cli/src/codes.rs"]
mod command_codes;

const PAGE: &str = "docs/diagnostics.md";
const INTRODUCTION: &str = "# Diagnostic codes

<!-- Written by `cargo xtask diagnostics` from the `codes` modules. Edit those. -->

Every error, warning and note has a code, which keeps its meaning from release to release. `--json` gives it as `code`, and
`awaken validate --ignore CODE` silences it. A library's codes are constants of the module that heads their table. The same
code can be an error in one place and a warning in another.
";

/// Each library's modules of codes, in the order of the page.
const MODULES: &[(&str, &[Code])] = &[
    ("awaken_core::codes", awaken_core::codes::ALL),
    ("awaken_assets::animation::codes", awaken_assets::animation::codes::ALL),
    ("awaken_assets::codes", awaken_assets::codes::ALL),
    ("awaken_assets::edit::codes", awaken_assets::edit::codes::ALL),
    ("awaken_assets::effect::codes", awaken_assets::effect::codes::ALL),
    ("awaken_assets::folder::codes", awaken_assets::folder::codes::ALL),
    ("awaken_assets::ship::codes", awaken_assets::ship::codes::ALL),
    ("awaken_assets::typescript::codes", awaken_assets::typescript::codes::ALL),
    ("awaken_assets::validate::codes", awaken_assets::validate::codes::ALL),
    ("awaken_content::codes", awaken_content::codes::ALL),
    ("awaken_diff::codes", awaken_diff::codes::ALL),
    ("awaken_interop::codes", awaken_interop::codes::ALL),
    ("awaken_interop::bg2::codes", awaken_interop::bg2::codes::ALL),
    ("awaken_interop::gltf::codes", awaken_interop::gltf::codes::ALL),
    ("awaken_interop::rig::codes", awaken_interop::rig::codes::ALL),
    ("awaken_interop::yugma::codes", awaken_interop::yugma::codes::ALL),
    ("awaken_toolkit::codes", awaken_toolkit::codes::ALL),
];

/// Rewrites the page or, with `check`, fails if it is out of date.
pub(crate) fn update(check: bool) -> Result<()> {
    for library in libraries()? {
        require_known_modules(&read_text(root().join(api::listing_path(&library)))?)?;
    }
    let mut sections: Vec<_> = MODULES.iter().map(|&(module, codes)| (format!("`{module}`"), codes)).collect();
    sections.push(("The command".to_owned(), command_codes::ALL));
    let page = page(&sections)?;
    println!("{PAGE}: {} codes", sections.iter().map(|(_, codes)| codes.len()).sum::<usize>());
    if !check {
        return write(root().join(PAGE), page);
    }
    ensure!(read_text(root().join(PAGE))? == page, "{PAGE} is out of date; run `cargo xtask diagnostics`");
    Ok(())
}

/// The compiler has put every public list of codes in a library's API listing, so none can be forgotten here.
fn require_known_modules(listing: &str) -> Result<()> {
    for item in listing.lines().filter(|item| item.ends_with("::Code]")) {
        if let Some((module, _)) = item.trim_start_matches("pub const ").split_once("::ALL: ") {
            let is_known = MODULES.iter().any(|(known, _)| *known == module);
            ensure!(is_known, "{module} is not on the page; add it to `MODULES` in xtask/src/diagnostics.rs");
        }
    }
    Ok(())
}

fn page(sections: &[(String, &[Code])]) -> Result<String> {
    let mut page = INTRODUCTION.to_owned();
    let mut owners = BTreeMap::new();
    for (heading, codes) in sections {
        writeln!(page, "\n## {heading}\n\n| Code | Meaning |\n|---|---|")?;
        for code in *codes {
            writeln!(page, "| `{code}` | {} |", code.meaning().replace('|', "\\|"))?;
            if let Some(first) = owners.insert(code.name(), heading) {
                bail!("the code {code} is declared in both {first} and {heading}; keep one, or rename one");
            }
        }
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forgotten_module_is_named() {
        let listing = read_text(root().join(api::listing_path("awaken-assets"))).unwrap();
        require_known_modules(&listing).unwrap();
        let error = require_known_modules(&listing.replace("::effect::", "::weather::")).unwrap_err();
        assert!(error.to_string().starts_with("awaken_assets::weather::codes is not on the page"), "{error}");
    }

    #[test]
    fn a_code_cannot_have_two_meanings() {
        let first = [Code::new("late", "Too late.")];
        let second = [Code::new("late", "Overdue.")];
        let error = page(&[("a".into(), &first), ("b".into(), &second)]).unwrap_err();
        assert!(error.to_string().starts_with("the code late is declared in both a and b"), "{error}");
    }
}
