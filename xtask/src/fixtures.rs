//! `cargo xtask fixtures`: writes the generated part of `testdata/`.

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::node::plain_script;
use crate::process::Run;
use crate::workspace::{files_under, read, testdata, write};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let fresh = TempDir::new()?;
    plain_script("fixtures/write.mjs").arg(fresh.path()).run()?;
    let files = files_under(fresh.path())?;
    let mut changed = 0;
    for file in &files {
        let name = file.strip_prefix(fresh.path())?;
        let (kept, content) = (testdata("").join(name), read(file)?);
        if read(&kept).is_ok_and(|old| old == content) {
            continue;
        }
        println!("{} testdata/{}", if args.check { "differs:" } else { "wrote" }, name.display());
        changed += 1;
        if !args.check {
            write(kept, content)?;
        }
    }
    ensure!(!args.check || changed == 0, "testdata/ is out of date; run `cargo xtask fixtures`");
    println!("{} fixtures, {changed} changed", files.len());
    Ok(())
}
