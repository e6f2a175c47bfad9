//! The compressed copies of a ship file, judged by Node's zlib and by `gzip`.

use std::path::Path;

use anyhow::Result;

use super::corpus::PLATFORMER;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::{Run, args};

const KNIGHT_PROJECT: &str = "projects/knight-v13.awaken";

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for (game, project, output) in [
        ("platformer", PLATFORMER, "game.json"),
        ("platformer", PLATFORMER, "game.awks"),
        ("knight", KNIGHT_PROJECT, "game.awks"),
    ] {
        let claim = format!("the {game}'s {output} has a .gz and a .br that hold it, are small, and need no threads");
        suite.check("ship file", "1", &claim, |t| precompresses(t, &t.corpus(project)?, output));
    }
    Ok(())
}

fn precompresses(t: &Trial, project: &Path, output: &str) -> Result<()> {
    t.awaken(args!["ship", project, "--precompress", "-o", output])?;
    t.program("gzip")?.args(["-6", "--no-name", "--keep", "--suffix", ".gzip6", output]).quietly()?;
    t.oracle("transfer-copies.mjs", args![output])?;

    let alone = format!("alone.{output}");
    t.command()
        .env("RAYON_NUM_THREADS", "1")
        .args(args!["ship", project, "--precompress", "-o", t.path(&alone)])
        .quietly()?;
    for extension in ["gz", "br"] {
        t.same_bytes(format!("{output}.{extension}"), format!("{alone}.{extension}"))?;
    }
    Ok(())
}
