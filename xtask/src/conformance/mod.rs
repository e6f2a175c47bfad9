//! `cargo xtask conformance`: tests the built `awaken` command against fixtures, outside files and
//! independent readers.
//!
//! Each module has one `check` function, which adds its checks to a [`Suite`].

mod bg2;
mod compressed;
mod content;
mod corpus;
mod diff;
mod extremes;
mod files;
mod folder;
mod gltf;
mod json;
mod level;
mod merges;
mod pictures;
mod poses;
mod project;
mod released;
mod report;
mod safety;
mod scripts;
mod small_clips;
mod small_meshes;
mod small_textures;
mod suite;
mod surface;
mod table;
mod tools;
mod transfer;
mod trial;
mod types;
mod workflow;
mod yugma;

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use self::corpus::PLATFORMER;
use self::suite::Suite;
use self::trial::Tools;
use crate::cargo::awaken_binary;
use crate::workspace::absolute;

type Module = (&'static str, fn(&mut Suite) -> Result<()>);

const MODULES: &[Module] = &[
    ("project", project::check),
    ("folder", folder::check),
    ("content", content::check),
    ("tools", tools::check),
    ("types", types::check),
    ("transfer", transfer::check),
    ("scripts", scripts::check),
    ("diff", diff::check),
    ("merges", merges::check),
    ("workflow", workflow::check),
    ("gltf", gltf::check),
    ("poses", poses::check),
    ("compressed", compressed::check),
    ("small-meshes", small_meshes::check),
    ("small-clips", small_clips::check),
    ("small-textures", small_textures::check),
    ("bg2", bg2::check),
    ("level", level::check),
    ("pictures", pictures::check),
    ("report", report::check),
    ("yugma", yugma::check),
    ("safety", safety::check),
    ("extremes", extremes::check),
    ("released", released::check),
    ("files", files::check),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The corpus of outside files, or any folder of your own files (which are only read)
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Run only this module; may be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(MODULES.iter().map(|module| module.0)))]
    only: Vec<String>,
    /// Check this binary instead of building one
    #[arg(long, value_name = "PATH")]
    awaken: Option<PathBuf>,
    /// List the checks that pass too
    #[arg(long, short)]
    verbose: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let suite = run_modules(args)?;
    if env::var_os("CI").is_some() {
        require_complete(&suite, args)?;
    }
    Ok(())
}

/// Every module, on a binary built now.
pub(crate) fn run_for_release(corpus: Option<PathBuf>) -> Result<()> {
    let only = MODULES.iter().map(|module| module.0.to_owned()).collect();
    let args = Args { corpus, only, awaken: None, verbose: false };
    require_complete(&run_modules(&args)?, &args)
}

/// A machine that lacks a tool must not pass for one that ran the checks. Only the corpus may be left out.
fn require_complete(suite: &Suite, args: &Args) -> Result<()> {
    let excused = if args.corpus.is_none() { suite.skipped_without_corpus() } else { 0 };
    let skipped = suite.table().total().skipped - excused;
    ensure!(skipped == 0, "{skipped} checks could not run, which neither CI nor a release allows");
    Ok(())
}

fn run_modules(args: &Args) -> Result<Suite> {
    let (corpus, own_files) = match args.corpus.as_deref().map(absolute).transpose()? {
        Some(folder) if !folder.join(PLATFORMER).is_file() => (None, Some(folder)),
        corpus => (corpus, None),
    };
    let mut chosen: Vec<&str> = args.only.iter().map(String::as_str).collect();
    if chosen.is_empty() && own_files.is_some() {
        chosen.push("files");
    }

    let tools = Tools::new(awaken_binary(args.awaken.as_deref(), "dev")?, corpus, own_files);
    let mut suite = Suite::new(tools, args.verbose);
    for (name, check) in MODULES.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name)) {
        if let Err(error) = check(&mut suite) {
            suite.check(name, "", "lists its checks", |_| Err(error));
        }
    }

    let total = suite.table().total();
    println!("\n{}\n{total}", suite.table());
    ensure!(total.failed == 0, "conformance failed");
    ensure!(total.passed > 0, "no check ran");
    Ok(suite)
}
