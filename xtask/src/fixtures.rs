//! `cargo xtask fixtures`: writes the generated part of `testdata/`.

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::node::{Scripts, plain_script};
use crate::process::Run;
use crate::workspace::{files_under, read, testdata, write};

/// Rewrites the fixtures or, with `check`, fails if one is out of date.
pub(crate) fn update(check: bool) -> Result<()> {
    let fresh = TempDir::new()?;
    plain_script("fixtures/write.mjs").arg(fresh.path()).run()?;
    Scripts::install()?.command("fixtures/compressed.mjs").arg(fresh.path().join("compressed")).run()?;
    let files = files_under(fresh.path())?;
    let mut changed = 0;
    for file in &files {
        let name = file.strip_prefix(fresh.path())?;
        let kept = testdata("").join(name);
        let content = read(file)?;
        if read(&kept).is_ok_and(|old| old == content) {
            continue;
        }
        println!("{} testdata/{}", if check { "differs:" } else { "wrote" }, name.display());
        changed += 1;
        if !check {
            write(kept, content)?;
        }
    }
    ensure!(!check || changed == 0, "testdata/ is out of date; run `cargo xtask fixtures`");
    println!("{} fixtures, {changed} changed", files.len());
    Ok(())
}
