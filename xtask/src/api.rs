//! `cargo xtask api`: a listing of each library's public items, kept in git so that a break shows in a diff.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::cargo::{cargo, libraries};
use crate::process::Run;
use crate::workspace::{read_text, root, target, write};

/// Marker traits that would double the listing, and that no user of these crates names.
const UNLISTED_TRAITS: &[&str] = &["Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq for"];

/// Where a library's listing is kept, from the top of the repository.
pub(crate) fn listing_path(library: &str) -> String {
    format!("xtask/api/{library}.txt")
}

/// Rewrites the listings or, with `check`, fails if one is out of date.
pub(crate) fn update(check: bool) -> Result<()> {
    let libraries = libraries()?;
    write_rustdoc_json(&libraries)?;
    let mut is_current = true;
    for library in &libraries {
        let path = root().join(listing_path(library));
        let listing = listing(library)?;
        let kept = if path.exists() { read_text(&path)? } else { String::new() };
        let gone = lines_lacking(&kept, &listing);
        let added = lines_lacking(&listing, &kept);
        println!("{library}: {} items, {} gone, {} added", listing.lines().count(), gone.len(), added.len());
        if check {
            for item in gone {
                println!("- {item}");
            }
            for item in added {
                println!("+ {item}");
            }
            is_current &= kept == listing;
        } else {
            write(path, listing)?;
        }
    }
    ensure!(is_current, "the public API changed; run `cargo xtask api`, and review the diff");
    Ok(())
}

/// The lines of `text` that `other` does not have.
pub(crate) fn lines_lacking<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let present: HashSet<_> = other.lines().collect();
    text.lines().filter(|line| !present.contains(line)).collect()
}

/// Rustdoc's JSON is unstable, but the toolchain is pinned. Unlocking it changes how some dependencies build, hence
/// the separate folder.
fn write_rustdoc_json(libraries: &[String]) -> Result<()> {
    let mut doc = cargo();
    doc.args(["doc", "--quiet", "--no-deps", "--lib", "--all-features", "--target-dir"]).arg(target().join("api"));
    doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", "-Z unstable-options --output-format json --cap-lints allow");
    doc.args(libraries.iter().flat_map(|library| ["--package", library])).run()
}

/// One line an item. That a type is `Send` or `Clone` is listed; the methods that follow from a trait are not.
fn listing(library: &str) -> Result<String> {
    let json = target().join("api/doc").join(format!("{}.json", library.replace('-', "_")));
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let mut listing = String::new();
    for item in api.items() {
        let line = format!("{item}\n");
        let is_implied = line.starts_with("pub fn") && item.parent_id().is_some_and(|id| trait_impls.contains(&id));
        let is_noise = is_trait_impl(&line) && UNLISTED_TRAITS.iter().any(|name| line.contains(name));
        if !is_implied && !is_noise {
            listing += &line;
        }
    }
    Ok(listing)
}
