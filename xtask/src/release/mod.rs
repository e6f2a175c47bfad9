//! `cargo xtask release`: checks, packages and tags the next version.
//!
//! The work is done in a clone. The checkout gets the release commit and its tag only once all of it has
//! succeeded, so a failed or dry run changes nothing.

mod archive;
mod edits;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use semver::Version;
use tempfile::TempDir;

use self::edits::Level;
use crate::cargo::{Crate, cargo, cargo_in, libraries, published_crates, workspace_version};
use crate::dist::{self, LICENCES};
use crate::process::Run;
use crate::toolchain::Toolchain;
use crate::workspace::{copy_folder, read, read_text, root, target, write};
use crate::{api, conformance, diagnostics, npm, released, versions};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which part of the version to raise
    level: Level,
    /// Do everything but commit, tag and publish
    #[arg(long)]
    dry_run: bool,
    /// Upload the crates to their registry, which cannot be undone; the npm tarballs are never uploaded
    #[arg(long, conflicts_with = "dry_run")]
    publish: bool,
    /// The corpus of outside files; without it, the conformance checks that need it are skipped
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let dirty = git(root(), &["status", "--porcelain"])?;
    ensure!(dirty.is_empty(), "the tree is not clean; commit or remove these first:\n{dirty}");
    let manifest = read_text(root().join("Cargo.toml"))?;
    let crates = published_crates()?;
    let current = workspace_version()?;
    let next = args.level.apply(&current);
    let tag = format!("v{next}");
    ensure!(!is_tagged(&next)?, "{tag} is released already");
    let changelog = edits::released_changelog(&read_text(root().join("CHANGELOG.md"))?, &next)?;

    // Its lack should not show only at the end.
    Toolchain::with_target(npm::WASM_TARGET)?;

    println!("Releasing {next}");
    require_compatible_api(&current, &next)?;
    versions::check()?;
    diagnostics::update(true)?;
    api::update(true)?;
    conformance::run_for_release(args.corpus.clone())?;

    let clone = TempDir::with_prefix("awaken-release-")?;
    let clone = clone.path();
    git(root(), &["clone", "--quiet", ".", &clone.to_string_lossy()])?;
    write(clone.join("Cargo.toml"), edits::manifest_with_version(&manifest, &current, &next))?;
    write(clone.join("CHANGELOG.md"), changelog)?;
    cargo_in(clone).args(["update", "--workspace"]).run()?;
    let binary = dist::build_binary(clone)?;
    dist::require_version(&binary, &next)?;
    released::record(clone, &tag, clone, &binary)?;
    commit(clone, &next)?;
    released::check(clone)?;
    let output = target().join("dist").join(&tag);
    package_crates(clone, &crates, &next, &output)?;
    pack_for_npm(clone, &binary, &output)?;
    archive::write_archive(clone, &binary, &next, &output)?;
    println!("The crates, the npm tarballs, the archive and its checksum are in {}", output.display());
    if args.dry_run {
        println!("Dry run: nothing was committed, tagged or published");
        return Ok(());
    }

    git(root(), &["fetch", "--quiet", &clone.to_string_lossy(), "HEAD"])?;
    git(root(), &["merge", "--ff-only", "FETCH_HEAD"])?;
    git(root(), &["tag", "--annotate", &tag, "--message", &format!("Version {next}")])?;
    println!("Tagged {tag}; push it with `git push --follow-tags`");
    if args.publish {
        cargo().args(["publish", "--workspace", "--locked"]).run()?;
    }
    Ok(())
}

fn git(folder: &Path, args: &[&str]) -> Result<String> {
    Ok(Command::new("git").args(args).current_dir(folder).capture()?.exited(0)?.stdout)
}

fn is_tagged(version: &Version) -> Result<bool> {
    Ok(!git(root(), &["tag", "--list", &format!("v{version}")])?.is_empty())
}

/// Refuses a version that Cargo would take for compatible when a public item has gone or changed.
fn require_compatible_api(current: &Version, next: &Version) -> Result<()> {
    if !is_tagged(current)? || !edits::is_compatible(current, next) {
        return Ok(());
    }
    for library in libraries()? {
        let path = api::listing_path(&library);
        // A crate that the last release lacked has nothing to break.
        let Ok(released) = git(root(), &["show", &format!("v{current}:{path}")]) else { continue };
        let now = read_text(root().join(&path))?;
        let gone = api::lines_lacking(&released, &now);
        ensure!(gone.is_empty(), "{next} would break users of {library} {current}, by changing:\n{}", gone.join("\n"));
    }
    Ok(())
}

/// Commits in the clone, as the person whom the checkout is set up for.
fn commit(clone: &Path, version: &Version) -> Result<()> {
    for key in ["user.name", "user.email"] {
        if let Ok(value) = git(root(), &["config", key]) {
            git(clone, &["config", key, value.trim()])?;
        }
    }
    // The stored folder tells git to ignore its `.sync/`, which is part of what must keep opening.
    git(clone, &["add", "--force", released::PACKAGE])?;
    git(clone, &["commit", "--all", "--message", &format!("Release {version}")]).map(drop)
}

/// Cargo packages the crates in dependency order, and builds each from the packages before it.
fn package_crates(clone: &Path, crates: &[Crate], version: &Version, output: &Path) -> Result<()> {
    // Cargo caches crates by target folder and version, so in a used folder it would verify an earlier run's sources.
    let fresh_target = clone.join("target");
    let packages = crates.iter().flat_map(|it| ["--package", &it.name]);
    cargo_in(clone).args(["package", "--locked", "--target-dir"]).arg(&fresh_target).args(packages).run()?;
    fs::create_dir_all(output)?;
    for Crate { name, .. } in crates {
        let package = fresh_target.join("package").join(format!("{name}-{version}"));
        for licence in LICENCES {
            let is_same = read(package.join(licence))? == read(clone.join(licence))?;
            ensure!(is_same, "the package of {name} has another {licence} than the repository");
        }
        let file = format!("{name}-{version}.crate");
        fs::copy(package.with_file_name(&file), output.join(&file)).with_context(|| format!("cannot copy {file}"))?;
    }
    Ok(())
}

/// The clone's own xtask packs, since it builds the workspace that it was built in, and only that has the new version.
fn pack_for_npm(clone: &Path, binary: &Path, output: &Path) -> Result<()> {
    // In the checkout's target folder, it would replace this program.
    let fresh_target = clone.join("target");
    cargo_in(clone)
        .env("CARGO_TARGET_DIR", &fresh_target)
        .args(["xtask", "npm", "--check", "--awaken"])
        .arg(binary)
        .run()?;
    copy_folder(&npm::output_folder(&fresh_target), output)
}
