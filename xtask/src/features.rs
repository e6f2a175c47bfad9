//! `cargo xtask features`: checks each crate as an app that depends on it alone would build it.
//!
//! A build of the whole workspace unifies features, and so hides code that only compiles beside another crate.

use anyhow::{Result, ensure};

use crate::cargo::{Crate, cargo, published_crates};
use crate::process::Run;

/// Each feature of this crate is a format, and an app usually wants only one.
const CRATE_OF_FORMATS: &str = "awaken-interop";

pub(crate) fn check() -> Result<()> {
    let mut failed = Vec::new();
    for selection in published_crates()?.iter().flat_map(selections) {
        println!("checking {selection}");
        let mut clippy = cargo();
        clippy.args(["clippy", "--quiet", "--locked", "--package"]).args(selection.split(' '));
        if clippy.args(["--", "--deny", "warnings"]).run().is_err() {
            failed.push(selection);
        }
    }
    ensure!(failed.is_empty(), "these have errors or warnings:\n{}", failed.join("\n"));
    Ok(())
}

/// The crate's name with each choice of features to check, as Cargo's arguments.
fn selections(Crate { name, features, .. }: &Crate) -> Vec<String> {
    let mut selections = vec![name.clone()];
    for feature in features {
        if feature == "default" {
            selections.push(format!("{name} --no-default-features"));
        } else if name == CRATE_OF_FORMATS {
            selections.push(format!("{name} --no-default-features --features {feature}"));
        }
    }
    selections
}
