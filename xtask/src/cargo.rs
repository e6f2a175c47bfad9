//! Running Cargo, and what it knows about the workspace's crates.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use semver::Version;
use serde_json::Value;

use crate::process::Run;
use crate::workspace::{absolute, root, target};

/// Cargo, at the top of the repository.
pub(crate) fn cargo() -> Command {
    cargo_in(root())
}

/// Cargo in another workspace, reusing the dependencies that this one has built.
pub(crate) fn cargo_in(folder: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(folder).env("CARGO_TARGET_DIR", target());
    command
}

/// Where a build with this Cargo `profile` leaves a program.
pub(crate) fn built_binary(name: &str, profile: &str) -> PathBuf {
    let folder = if profile == "dev" { "debug" } else { profile };
    target().join(folder).join(format!("{name}{EXE_SUFFIX}"))
}

/// The `awaken` binary that the caller gave, or else one built now with a Cargo `profile`.
pub(crate) fn awaken_binary(given: Option<&Path>, profile: &str) -> Result<PathBuf> {
    if let Some(path) = given {
        return absolute(path);
    }
    cargo().args(["build", "--package", "awaken-cli", "--profile", profile]).run()?;
    Ok(built_binary("awaken", profile))
}

/// An example of one of the crates, built now with all of its features.
pub(crate) fn example_binary(package: &str, name: &str) -> Result<PathBuf> {
    cargo().args(["build", "--package", package, "--all-features", "--example", name]).run()?;
    Ok(built_binary(&format!("examples/{name}"), "dev"))
}

/// A member of the workspace that goes to the registry.
pub(crate) struct Crate {
    pub(crate) name: String,
    pub(crate) version: Version,
    pub(crate) is_library: bool,
    /// With `default`, if the manifest has it.
    pub(crate) features: Vec<String>,
}

impl Crate {
    fn from_metadata(package: &Value) -> Option<Crate> {
        Some(Crate {
            name: package["name"].as_str()?.to_owned(),
            version: package["version"].as_str()?.parse().ok()?,
            is_library: package["targets"].as_array()?.iter().any(|target| target["kind"][0] == "lib"),
            features: package["features"].as_object()?.keys().cloned().collect(),
        })
    }
}

/// Asks Cargo, so that a new crate is listed, checked and released without being named here.
pub(crate) fn published_crates() -> Result<Vec<Crate>> {
    let metadata = cargo().args(["metadata", "--no-deps", "--format-version", "1"]).capture()?.exited(0)?.json()?;
    let packages = metadata["packages"].as_array().context("`cargo metadata` lists no packages")?;
    let mut crates = Vec::new();
    for package in packages.iter().filter(|package| package["publish"].is_null()) {
        crates.push(Crate::from_metadata(package).with_context(|| format!("cannot read the package {package}"))?);
    }
    Ok(crates)
}

/// The version that all crates and npm packages share.
pub(crate) fn workspace_version() -> Result<Version> {
    Ok(published_crates()?.into_iter().next().context("the workspace has no crate to release")?.version)
}

/// The names of the published crates that other programs can depend on.
pub(crate) fn libraries() -> Result<Vec<String>> {
    Ok(published_crates()?.into_iter().filter(|member| member.is_library).map(|member| member.name).collect())
}
