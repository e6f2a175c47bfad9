//! A file of each stored format, as one release's `awaken` writes it.
//!
//! They are the input of that release's programs, and `conformance --only released` requires that each opens whole.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{Run, args};
use crate::workspace::testdata;

/// The projects that [`write`] leaves at the release's own version.
pub(crate) const PROJECTS: [&str; 4] = ["game.awaken", "upgraded.awaken", "pruned.awaken", "model.awaken"];

/// Each content file, and the asset of `game.awaken` that it holds.
pub(crate) const CONTENT: [(&str, &str); 6] = [
    ("sparks.awakenfx", "particleEffects:sparks"),
    ("coin.awakenprefab", "prefabs:Coin"),
    ("pickup.awakenscript", "scripts:pickup"),
    ("guide-moves.awakenanimgraph", "animGraphs:guide-moves"),
    ("flutter.awakenmat", "shaders:flutter"),
    ("coin.awakenpkg", "prefabs:Coin"),
];

/// Files that are read by converting them. Beside each, `NAME.awaken` is the project that the release made of it.
pub(crate) const CONVERTED: [&str; 3] = ["game.json", "game.fg", "level.rigscene"];

/// Has the binary `awaken` write them all into a new `folder`.
pub(super) fn write(awaken: &Path, folder: &Path) -> Result<()> {
    ensure!(!folder.exists(), "{} is recorded already", folder.display());
    fs::create_dir_all(folder)?;
    let run = |arguments: &[&_]| Command::new(awaken).args(arguments).current_dir(folder).quietly();
    run(args!["migrate", testdata("demo.awaken"), "-o", "game.awaken"])?;
    run(args!["migrate", testdata("projects/demo-v14.awaken"), "-o", "upgraded.awaken"])?;
    run(args!["migrate", testdata("scenes/level-v1.json"), "-o", "level.json"])?;
    run(args!["migrate", "game.awaken", "--to", "3", "--lossy", "-o", "game-v3.awaken"])?;
    run(args!["prune", "game.awaken", "-o", "pruned.awaken"])?;
    run(args!["ship", "game.awaken", "-o", "game.json"])?;
    run(args!["ship", "game.awaken", "-o", "game.fg"])?;
    run(args!["convert", "game.awaken", "level.rigscene"])?;
    run(args!["convert", "game.awaken", "level.glb"])?;
    run(args!["convert", "level.glb", "model.awaken"])?;
    for (file, asset) in CONTENT {
        run(args!["export", "game.awaken", asset, "-o", file])?;
    }
    for file in CONVERTED {
        run(args!["convert", file, format!("{file}.awaken")])?;
    }
    run(args!["unpack", "game.awaken", "game"])
}
