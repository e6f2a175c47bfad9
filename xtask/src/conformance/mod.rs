//! `cargo xtask conformance`: holds the built `awaken` command against fixtures, outside files and
//! independent readers.
//!
//! Each module has one `check` function, which adds its checks to a [`Suite`].

mod bg2;
mod content;
mod diff;
mod extremes;
mod files;
mod folder;
mod gltf;
mod project;
mod report;
mod safety;
mod scripts;
mod suite;
mod table;
mod tools;
mod trial;
mod yugma;

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use self::suite::Suite;
use self::trial::{Tools, Trial};
use crate::workspace::{absolute, awaken_binary};

type Module = (&'static str, fn(&mut Suite) -> Result<()>);

const MODULES: &[Module] = &[
    ("project", project::check),
    ("folder", folder::check),
    ("content", content::check),
    ("tools", tools::check),
    ("scripts", scripts::check),
    ("diff", diff::check),
    ("gltf", gltf::check),
    ("bg2", bg2::check),
    ("report", report::check),
    ("yugma", yugma::check),
    ("safety", safety::check),
    ("extremes", extremes::check),
    ("files", files::check),
];

/// The file that tells the standard corpus from a folder of somebody's own files.
const CORPUS_MARK: &str = "projects/platformer-v15.awaken";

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
    run_modules(args, env::var_os("CI").is_none())
}

/// Every module, on a binary built now. Without the corpus, the checks that need it may be skipped.
pub(crate) fn run_for_release(corpus: Option<PathBuf>) -> Result<()> {
    let (may_skip, only) = (corpus.is_none(), MODULES.iter().map(|module| module.0.to_owned()).collect());
    run_modules(&Args { corpus, only, awaken: None, verbose: false }, may_skip)
}

fn run_modules(args: &Args, may_skip: bool) -> Result<()> {
    let folder = args.corpus.as_deref().map(absolute).transpose()?;
    let (corpus, own_files) = match folder {
        Some(folder) if !folder.join(CORPUS_MARK).is_file() => (None, Some(folder)),
        corpus => (corpus, None),
    };
    let by_default = |name: &str| own_files.is_none() || name == "files";
    let chosen = |name: &str| if args.only.is_empty() { by_default(name) } else { args.only.iter().any(|n| n == name) };

    let tools = Tools::new(awaken_binary(args.awaken.as_deref(), "dev")?, corpus, own_files.clone());
    let mut suite = Suite::new(tools, args.verbose);
    for (name, check) in MODULES.iter().filter(|(name, _)| chosen(name)) {
        if let Err(error) = check(&mut suite) {
            suite.check(name, "", "lists its checks", |_| Err(error));
        }
    }

    let total = suite.table().total();
    println!("\n{}\n{total}", suite.table());
    ensure!(total.failed == 0, "conformance failed");
    ensure!(total.passed > 0, "no check ran");
    ensure!(total.skipped == 0 || may_skip, "no check may be skipped under CI or in a release");
    Ok(())
}
