//! `cargo xtask released`: builds and runs the programs that past releases documented, against today's crates.
//!
//! `testdata/released/` is a package outside the workspace, as a user's app is. A release only ever adds to it.

pub(crate) mod files;
pub(crate) mod manual;
mod programs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::cargo::{awaken_binary, built_binary, cargo_in};
use crate::process::Run;
use crate::workspace::{absolute, copy_folder, file_name, files_under, read_text, root, write};

/// From the top of the repository.
pub(crate) const PACKAGE: &str = "testdata/released";

/// The arguments of the programs that take any, by how their names end. The inputs are among [`files`].
const ARGUMENTS: &[(&str, &str)] = &[
    ("examples-edit_project", "game-v3.awaken dull.awaken"),
    ("examples-load_ship_file", "game.fg"),
    ("examples-merge", "game.awaken game.awaken pruned.awaken merged.awaken"),
    ("examples-model_to_project", "level.glb imported.awaken"),
    ("examples-render-main", "game.fg picture.png 0.5"),
    ("examples-share_prefab", "game.awaken Coin other.awaken"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// First add the documented programs and the stored files of a release, under this name
    #[arg(long, value_name = "NAME")]
    record: Option<String>,
    /// Take that release's docs from this checkout instead of ours
    #[arg(long, value_name = "DIR", requires = "record", requires = "awaken")]
    from: Option<PathBuf>,
    /// Write its files with this binary instead of building one
    #[arg(long, value_name = "PATH", requires = "record")]
    awaken: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if let Some(release) = &args.record {
        let docs = absolute(args.from.as_deref().unwrap_or(root()))?;
        record(root(), release, &docs, &awaken_binary(args.awaken.as_deref(), "dev")?)?;
    }
    check(root())
}

/// Adds to `checkout` the files that `awaken` stores, and those programs of the repository at `docs` that it lacks.
pub(crate) fn record(checkout: &Path, release: &str, docs: &Path, awaken: &Path) -> Result<()> {
    let package = checkout.join(PACKAGE);
    // Cargo allows no dot in the name of a program, and its first hyphen ends the release's name.
    let release = release.replace(['.', '-'], "_");
    files::write(awaken, &package.join("files").join(&release))?;
    let folder = package.join("src/bin");
    fs::create_dir_all(&folder)?;
    let copies = files_under(&folder)?.iter().map(read_text).collect::<Result<Vec<_>>>()?;
    for program in programs::documented_in(docs)? {
        if !copies.iter().any(|copy| copy.contains(&program.code)) {
            write(folder.join(format!("{release}-{}.rs", program.name)), program.source())?;
        }
    }
    Ok(())
}

/// Builds every copy in `checkout` against its crates, and requires that each succeeds.
pub(crate) fn check(checkout: &Path) -> Result<()> {
    run_all(checkout, &checkout.join(PACKAGE))
}

fn run_all(checkout: &Path, package: &Path) -> Result<()> {
    // With the workspace's versions, most dependencies are built already.
    fs::copy(checkout.join("Cargo.lock"), package.join("Cargo.lock"))?;
    let built = cargo_in(package).args(["build", "--quiet", "--bins", "--keep-going"]).run();
    built.context("a documented program does not build")?;
    let sources = files_under(&package.join("src/bin"))?;
    let mut failed = Vec::new();
    for source in &sources {
        let program = file_name(&source.with_extension(""));
        if let Err(error) = run_program(package, &program) {
            println!("FAILED {program}: {error:#}");
            failed.push(program);
        }
    }
    ensure!(failed.is_empty(), "these documented programs fail: {}", failed.join(", "));
    println!("{} documented programs build and run", sources.len());
    Ok(())
}

/// Each runs in a fresh copy of the files that its own release stored.
fn run_program(package: &Path, program: &str) -> Result<()> {
    let (release, _) = program.split_once('-').context("its name does not start with that of a release")?;
    let folder = TempDir::with_prefix("awaken-released-")?;
    copy_folder(&package.join("files").join(release), folder.path())?;
    let mut command = Command::new(built_binary(program, "dev"));
    if let Some((_, arguments)) = ARGUMENTS.iter().find(|(end, _)| program.ends_with(end)) {
        command.args(arguments.split(' '));
    }
    command.current_dir(&folder).quietly()
}
