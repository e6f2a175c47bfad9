//! `cargo xtask npm`: packs `awaken-toolkit`, `awaken-viewer`, and the package that holds the `awaken` binary for this machine.
//!
//! Invariant: `awaken-toolkit` depends only on packages whose tarballs lie beside its own. A name that we do not publish
//! could be taken by a stranger, and `npm ci` refuses a lock file that lacks it.

mod check;
mod check_command;
mod install;
mod module;
mod platform;
mod tarball;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use semver::Version;

use self::install::Install;
use self::platform::Platform;
use self::tarball::Tarball;
use crate::cargo::workspace_version;
use crate::dist::{self, LICENCES};
use crate::node::{npm, plain_script, tools_folder};
use crate::notices;
use crate::process::Run;
use crate::workspace::{absolute, copy_folder, read, root, target, write};

const TOOLKIT: &str = "awaken-toolkit";
const VIEWER: &str = "awaken-viewer";
/// The crate that is compiled into the module.
const BINDING: &str = "awaken-wasm";
pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Pack this binary as it is, instead of a stripped release build
    #[arg(long, value_name = "BIN")]
    awaken: Option<PathBuf>,
    /// Depend on these platform packages too, which other machines packed from the same version
    #[arg(long, value_name = "TARBALL", num_args = 1..)]
    include: Vec<PathBuf>,
    /// Then install the tarballs in a temporary folder, and test the command, the module and the viewer there
    #[arg(long, conflicts_with = "include")]
    check: bool,
    /// Take the module from this built or installed awaken-toolkit, and compile no WebAssembly
    #[arg(long, value_name = "DIR")]
    module: Option<PathBuf>,
    /// Only build the module, under target/npm/staged/
    #[arg(long, conflicts_with_all = ["awaken", "include", "check", "module"])]
    no_pack: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.no_pack {
        return stage_toolkit(None).map(drop);
    }
    let version = workspace_version()?;
    let platform = Platform::of_target(&dist::host()?)?;
    let staging = staging_folder();
    if let Some(built) = &args.module {
        ensure!(!absolute(built)?.starts_with(&staging), "{} is about to be emptied; give a copy", built.display());
    }
    empty_folder(&staging)?;
    let mut tarballs = included(&args.include, &platform, &version, &staging)?;
    let toolkit = stage_toolkit(args.module.as_deref())?;
    notices::write_into(&toolkit, BINDING, WASM_TARGET)?;

    let binary = match &args.awaken {
        Some(given) => absolute(given)?,
        None => dist::build_binary(root())?,
    };
    dist::require_version(&binary, &version)?;
    let native = staging.join(platform.package_name());
    platform.stage(&native, &binary, &version)?;
    tarballs.push(pack(&native)?);
    set_versions(&toolkit, &version, &tarballs)?;
    tarballs.push(pack(&toolkit)?);
    tarballs.push(pack(&stage_viewer(&staging)?)?);

    let output = output_folder(&target());
    empty_folder(&output)?;
    for tarball in &mut tarballs {
        tarball.copy_into(&output)?;
        println!("{} ({:.1} MB)", tarball.path.display(), fs::metadata(&tarball.path)?.len() as f64 / 1e6);
    }
    if args.check {
        let install = Install::new(&tarballs)?;
        let command = check_command::run(&install, &platform.package_name(), &binary);
        let module = check::module(&install, &binary);
        check::viewer(&install, &binary)?;
        module?;
        command?;
    }
    Ok(())
}

/// It is below the installed tools, so that they find their own packages from a staged file.
fn staging_folder() -> PathBuf {
    target().join("npm/staged")
}

/// Where `awaken-toolkit` is built.
pub(crate) fn staged_toolkit() -> PathBuf {
    staging_folder().join(TOOLKIT)
}

/// Builds `awaken-toolkit` without packing it, and returns its folder.
fn stage_toolkit(built: Option<&Path>) -> Result<PathBuf> {
    let toolkit = staged_toolkit();
    empty_folder(&toolkit)?;
    copy_folder(&root().join("npm").join(TOOLKIT), &toolkit)?;
    match built {
        Some(built) => copy_folder(&built.join("dist"), &toolkit.join("dist"))?,
        None => module::build(&toolkit)?,
    }
    Ok(toolkit)
}

/// Builds `awaken-viewer` against the toolkit that is staged beside it, and returns its folder.
fn stage_viewer(staging: &Path) -> Result<PathBuf> {
    let viewer = staging.join(VIEWER);
    plain_script("npm/build-viewer.mjs").arg(&viewer).env("AWAKEN_TOOLS", tools_folder()?).run()?;
    Ok(viewer)
}

/// Where the tarballs go, given Cargo's output folder.
pub(crate) fn output_folder(target: &Path) -> PathBuf {
    target.join("dist").join("npm")
}

/// Checks the packages of other platforms, and copies them, since they may lie in the output folder.
fn included(files: &[PathBuf], own: &Platform, version: &Version, staging: &Path) -> Result<Vec<Tarball>> {
    let mut tarballs: Vec<Tarball> = Vec::new();
    for file in files {
        let mut tarball = Tarball::open(file)?;
        let (file, name) = (file.display(), &tarball.name);
        ensure!(name.starts_with(&format!("{TOOLKIT}-")), "{file} is {name}, not the package of a platform");
        ensure!(tarball.version == *version, "{file} has version {}, not {version}", tarball.version);
        ensure!(*name != own.package_name(), "{file} is for this machine, whose package is made now; leave it out");
        ensure!(tarballs.iter().all(|it| it.name != *name), "{name} is given twice");
        tarball.copy_into(staging)?;
        tarballs.push(tarball);
    }
    Ok(tarballs)
}

/// npm edits the manifest, because it keeps the order of the keys, which has a meaning in `exports`.
fn set_versions(toolkit: &Path, version: &Version, platforms: &[Tarball]) -> Result<()> {
    let mut fields: Vec<String> =
        platforms.iter().map(|it| format!("optionalDependencies.{}={version}", it.name)).collect();
    fields.sort();
    npm().args(["pkg", "set", &format!("version={version}")]).args(fields).current_dir(toolkit).quietly()
}

fn pack(staged: &Path) -> Result<Tarball> {
    for licence in LICENCES {
        write(staged.join(licence), read(root().join(licence))?)?;
    }
    Tarball::pack(staged)
}

fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}
