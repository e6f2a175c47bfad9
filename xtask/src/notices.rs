//! The notices that the licences of other people's crates ask of a compiled copy.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::cargo::cargo;
use crate::process::Run;
use crate::workspace::{file_name, files_under, has_extension, read, read_text, root, write};

const FILE: &str = "THIRD-PARTY-NOTICES";
const NOTICE_NAMES: [&str; 7] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE", "PATENTS"];
const HEADER: &str = "\
The compiled code beside this file holds Rust's standard library (MIT OR Apache-2.0, copyright The Rust Project
Contributors) and the crates below. Each text follows the names of the crates that it applies to.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// `None` for a member of the workspace.
    source: Option<String>,
    license: Option<String>,
    authors: Vec<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

/// Writes into `folder` the notices of all that any feature of the crate `member` links on `target`.
pub(crate) fn write_into(folder: &Path, member: &str, target: &str) -> Result<()> {
    let packages = linked_packages(member, target)?;
    let mut crates_by_text: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for package in &packages {
        let licence = package.license.as_deref().unwrap_or("its own licence");
        for text in texts_for(package, &packages)? {
            crates_by_text.entry(text).or_default().insert(format!("{} {} ({licence})", package.name, package.version));
        }
    }
    let mut sections: Vec<_> =
        crates_by_text.into_iter().map(|(text, crates)| (Vec::from_iter(crates), text)).collect();
    sections.sort();
    let mut notices = HEADER.to_owned();
    for (crates, text) in sections {
        notices += &format!("\n{}\n{}\n{}\n\n{text}\n", "=".repeat(80), crates.join("\n"), "-".repeat(80));
    }
    write(folder.join(FILE), notices)
}

fn linked_packages(member: &str, target: &str) -> Result<Vec<Package>> {
    // `cargo metadata` alone would add what the features of other members need.
    let mut tree = cargo();
    tree.args(["tree", "--locked", "--all-features", "--package", member, "--target", target]);
    let tree = tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]).capture()?.exited(0)?.stdout;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();

    let mut metadata = cargo();
    metadata.args(["metadata", "--locked", "--all-features", "--format-version", "1", "--filter-platform", target]);
    let Metadata { mut packages } = serde_json::from_value(metadata.capture()?.exited(0)?.json()?)?;
    packages.retain(|it| it.source.is_some() && linked.contains(&vec![it.name.as_str(), &format!("v{}", it.version)]));
    Ok(packages)
}

/// Some crates are published without their licence file. A crate from the same repository may have it; failing that,
/// the licence's standard terms go under the authors' names.
fn texts_for(package: &Package, all: &[Package]) -> Result<Vec<String>> {
    let Package { name, license, repository, .. } = package;
    let is_sibling = |it: &&Package| repository.is_some() && it.repository == *repository && it.license == *license;
    for source in [package].into_iter().chain(all.iter().filter(is_sibling)) {
        let texts = notice_files(source)?;
        if !texts.is_empty() {
            return Ok(texts);
        }
    }
    let choices: Vec<&str> = license.iter().flat_map(|it| it.split(" OR ")).flat_map(|it| it.split('/')).collect();
    let terms = if choices.contains(&"MIT") {
        let ours = read_text(root().join("LICENSE-MIT"))?;
        ours[ours.find("Permission is").context("LICENSE-MIT lacks its terms")?..].to_owned()
    } else if choices.contains(&"Apache-2.0") {
        read_text(root().join("LICENSE-APACHE"))?
    } else {
        bail!("the crate {name} has no licence file, and xtask/src/notices.rs does not know the terms of {choices:?}");
    };
    let authors =
        if package.authors.is_empty() { format!("the authors of {name}") } else { package.authors.join(", ") };
    Ok(vec![format!("Copyright (c) {authors}\n{}\n\n{}", repository.as_deref().unwrap_or(name), terms.trim_end())])
}

/// Those in subfolders too, which belong to C code or data that the crate holds.
fn notice_files(package: &Package) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for file in files_under(&package.manifest_path.with_file_name(""))? {
        let name = file_name(&file).to_uppercase();
        let is_notice = NOTICE_NAMES.iter().any(|start| name.starts_with(start)) && !has_extension(&file, &["rs"]);
        if is_notice || file.parent().is_some_and(|folder| folder.ends_with("LICENSES")) {
            texts.push(String::from_utf8_lossy(&read(&file)?).replace("\r\n", "\n").trim_end().to_owned());
        }
    }
    Ok(texts)
}
