//! What is timed, against what, and how the two outputs are shown to agree.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::site::{NODE_HEAP, Site, Workload};
use crate::node::plain_script;
use crate::process::Run;
use crate::workspace::{files_under, read};

/// One job on one workload.
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) workload: Workload,
    pub(super) program: Program,
    /// Its arguments.
    pub(super) ours: &'static str,
    pub(super) exit_status: i32,
    pub(super) baseline: Option<Baseline>,
    pub(super) target: Target,
    /// Whether its memory is held to a multiple of game-v15's size.
    pub(super) limits_memory: bool,
    /// Checks the folder after the baseline and then our job have run in it.
    pub(super) agree: fn(&Site) -> Result<()>,
}

/// What of ours does the job.
pub(super) enum Program {
    Command,
    /// The npm package's module in Node, by way of `bench/module.mjs`.
    Module,
}

impl Row {
    pub(super) fn command(&self, site: &Site) -> Result<Command> {
        match self.program {
            Program::Command => Ok(site.awaken(self.ours)),
            Program::Module => site.module(self.ours),
        }
    }
}

/// The program to compare with, and its arguments.
pub(super) enum Baseline {
    Reference(&'static str),
    Copy(&'static str),
    GitDiff,
    GitMerge,
    Quantize,
    /// glTF-Transform reads a Draco model and writes it again, as its command `copy` does.
    CopyModel,
    /// gltfpack at its strongest, `-cc`.
    Gltfpack,
    /// Our own plain save of `result.awaken`, which `awaken` first makes, untimed, with these arguments.
    Save(&'static str),
}

impl Baseline {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Baseline::Reference(words) => words.split(' ').next().unwrap_or(words),
            Baseline::Copy(words) if words.starts_with("-r") => "cp -r",
            Baseline::Copy(_) => "cp",
            Baseline::GitDiff => "git diff",
            Baseline::GitMerge => "git merge-file",
            Baseline::Quantize => "quantize",
            Baseline::CopyModel => "copy",
            Baseline::Gltfpack => "gltfpack -cc",
            Baseline::Save(_) => "our save",
        }
    }

    pub(super) fn exit_status(&self) -> i32 {
        matches!(self, Baseline::GitDiff).into()
    }

    pub(super) fn command(&self, site: &Site) -> Result<Command> {
        match self {
            Baseline::GitDiff => {
                Ok(site.here(Command::new("git"), "diff --no-index --no-ext-diff base.json ours.json"))
            }
            Baseline::GitMerge => Ok(site.here(Command::new("git"), "merge-file by-git.json base.json theirs.json")),
            Baseline::Reference(words) => Ok(site.here(plain_script("reference/cli.mjs"), words)),
            Baseline::Copy(words) => Ok(site.here(Command::new("cp"), words)),
            Baseline::Quantize => site.script("quantize.mjs", "Knight.glb theirs.glb"),
            Baseline::CopyModel => site.script("copy.mjs", "models/terrain.glb theirs.glb"),
            Baseline::Gltfpack => Ok(site.here(site.scripts()?.gltfpack(), "-cc -i Knight.glb -o theirs.glb")),
            Baseline::Save(words) => {
                site.awaken(words).quietly()?;
                Ok(site.awaken("migrate result.awaken -o theirs.awaken"))
            }
        }
    }
}

/// How our time should stand to the baseline's.
pub(super) enum Target {
    None,
    /// And in at most three quarters of its memory.
    Faster(f64),
    /// At most this multiple of its time.
    AtMost(f64),
}

const GAME: Workload = Workload::Project("game-v15");
const COPY_FOLDER: Option<Baseline> = Some(Baseline::Copy("-r folder copy"));

/// What a team runs at every save or commit, in at most `multiple` times as long as copying the project file takes.
const fn daily(row: Row, multiple: f64) -> Row {
    let baseline = Some(Baseline::Copy("in.awaken copy.awaken"));
    Row { baseline, target: Target::AtMost(multiple), limits_memory: true, ..row }
}

/// Upgrades in place, backup included.
const fn upgrade(name: &'static str, workload: &'static str, faster: f64) -> Row {
    Row {
        baseline: Some(Baseline::Reference("save in.awaken theirs.awaken")),
        target: Target::Faster(faster),
        ..job(name, Workload::Project(workload), "migrate in.awaken", saved_alike)
    }
}

/// Saves a current project under another name.
const fn resave(name: &'static str, workload: &'static str, faster: f64) -> Row {
    Row {
        ours: "migrate in.awaken -o out.awaken",
        agree: |site| {
            site.same_bytes("out.awaken", "in.awaken")?;
            saved_alike(site)
        },
        ..upgrade(name, workload, faster)
    }
}

/// Places a prefab of four entities many times, in place.
const fn place(name: &'static str, start: &'static str) -> Row {
    Row {
        baseline: Some(Baseline::Save("place in.awaken --from list.json -o result.awaken")),
        target: Target::AtMost(5.0),
        ..job(name, Workload::Placements(start), "place in.awaken --from list.json", |site| {
            let mut check = site.here(plain_script("bench/placements.mjs"), "check in.awaken.bak in.awaken");
            check.envs([NODE_HEAP]).quietly()?;
            site.same_bytes("in.awaken", "theirs.awaken")
        })
    }
}

const fn job(name: &'static str, workload: Workload, ours: &'static str, agree: fn(&Site) -> Result<()>) -> Row {
    Row {
        name,
        workload,
        program: Program::Command,
        ours,
        exit_status: 0,
        baseline: None,
        target: Target::None,
        limits_memory: false,
        agree,
    }
}

pub(super) const ROWS: &[Row] = &[
    upgrade("migrate world-v01", "world-v01", 14.0),
    resave("migrate -o world-v15", "world-v15", 8.0),
    upgrade("migrate meshes-v01", "meshes-v01", 2.5),
    Row { agree: saved_alike_and_small, ..upgrade("migrate atlas-v14", "atlas-v14", 5.0) },
    upgrade("migrate clips-v13", "clips-v13", 4.0),
    Row {
        baseline: Some(Baseline::Reference("ship in.awaken theirs.json")),
        target: Target::Faster(8.0),
        ..job("ship game-v15", GAME, "ship in.awaken -o out.json", shipped_alike)
    },
    Row {
        baseline: Some(Baseline::Reference("open in.awaken")),
        target: Target::Faster(5.0),
        ..job("validate game-v15", GAME, "validate in.awaken --json", |site| printed(site, "findings", 0))
    },
    Row {
        baseline: Some(Baseline::Copy("in.awaken theirs.awaken")),
        target: Target::AtMost(3.0),
        agree: |site| site.same_bytes("out.awaken", "theirs.awaken"),
        ..resave("migrate -o game-v15 (cp)", "game-v15", 0.0)
    },
    resave("migrate -o game-v15 (save)", "game-v15", 4.0),
    Row { baseline: COPY_FOLDER, ..job("unpack game-v15", Workload::Unpacked, "unpack in.awaken out", packs_back) },
    daily(job("unpack game-v15 (unchanged)", Workload::Unpacked, "unpack in.awaken folder --json", left_alone), 1.0),
    Row {
        baseline: COPY_FOLDER,
        limits_memory: true,
        ..job("pack game-v15", Workload::Unpacked, "pack folder out.awaken", packed_alike)
    },
    daily(job("pack game-v15 (one edit)", Workload::Edited, "pack folder in.awaken", packed_the_edit), 4.0),
    daily(job("check game-v15", Workload::Unpacked, "check in.awaken folder --json", found_same), 1.0),
    Row {
        target: Target::None,
        ..daily(job("check game-v15 (no cache)", Workload::Uncached, "check in.awaken folder --json", found_same), 0.0)
    },
    Row {
        limits_memory: true,
        ..job("reimport game-v15", Workload::Exported, "reimport in.awaken --json", |site| printed(site, "updated", 1))
    },
    Row {
        exit_status: 1,
        baseline: Some(Baseline::GitDiff),
        target: Target::AtMost(0.4),
        ..job("diff scenes", Workload::Scenes, "diff base.json ours.json --json", |site| printed(site, "changes", 100))
    },
    Row {
        baseline: Some(Baseline::GitMerge),
        target: Target::AtMost(0.4),
        ..job("merge scenes", Workload::Scenes, "merge base.json ours.json theirs.json -o out.json", |site| {
            site.same_scene("by-git.json", "merged.json")?;
            site.same_scene("out.json", "merged.json")
        })
    },
    job("merge scenes (insertion)", Workload::Scenes, "merge base.json ours.json inserted.json -o out.json", |site| {
        site.same_scene("out.json", "merged-inserted.json")
    }),
    place("place world-v15", "world"),
    place("place empty", "empty"),
    Row {
        exit_status: 1,
        ..job("diff world-v15", Workload::Branches, "diff in.awaken ours.awaken --json", |site| {
            printed(site, "changes", 100)
        })
    },
    job("merge world-v15", Workload::Branches, "merge in.awaken ours.awaken theirs.awaken -o out.awaken", merged),
    Row {
        baseline: Some(Baseline::Save("set in.awaken ** Transform.position.y+=1 -o result.awaken")),
        target: Target::AtMost(5.0),
        ..job("set world-v15", Workload::Project("world-v15"), "set in.awaken ** Transform.position.y+=1", |site| {
            site.here(plain_script("bench/raised.mjs"), "in.awaken.bak in.awaken").envs([NODE_HEAP]).quietly()?;
            site.same_bytes("in.awaken", "theirs.awaken")
        })
    },
    Row {
        baseline: Some(Baseline::Quantize),
        ..job("import knight", Workload::Knight, "import in.awaken Knight.glb", |site| {
            site.script("same-model.mjs", "in.awaken theirs.glb")?.quietly()
        })
    },
    Row {
        baseline: Some(Baseline::Gltfpack),
        target: Target::AtMost(2.0),
        ..job("optimize knight", Workload::KnightProject, "ship in.awaken --optimize -o out.json", moves_alike)
    },
    job("optimize game-v15", GAME, "ship in.awaken --optimize -o out.json", |site| {
        site.awaken("validate out.json").quietly()
    }),
    job(
        "optimize clips-v13",
        Workload::Project("clips-v13"),
        "ship in.awaken --optimize --keep clips:* -o out.json",
        |site| site.awaken("validate out.json").quietly(),
    ),
    Row {
        baseline: Some(Baseline::CopyModel),
        target: Target::AtMost(1.0),
        ..job("import draco", Workload::Draco, "import in.awaken models/terrain.glb", |site| {
            site.script("same-model.mjs", "in.awaken theirs.glb")?.quietly()
        })
    },
    job("import pack", Workload::Pack, "import in.awaken models", |site| {
        site.script("same-model.mjs", "in.awaken")?.args(files_under(&site.path("models"))?).quietly()
    }),
    Row {
        program: Program::Module,
        ours: "save in.awaken out.awaken",
        ..resave("module: save world-v15", "world-v15", 4.0)
    },
    Row {
        program: Program::Module,
        ours: "save-direct in.awaken out.awaken",
        ..resave("module: saveTo world-v15", "world-v15", 4.0)
    },
    Row {
        program: Program::Module,
        baseline: Some(Baseline::Reference("ship in.awaken theirs.json")),
        ..job("module: ship game-v15", GAME, "ship in.awaken out.json", shipped_alike)
    },
    Row {
        program: Program::Module,
        ..job(
            "module: merge world-v15",
            Workload::Branches,
            "merge in.awaken ours.awaken theirs.awaken out.awaken",
            merged,
        )
    },
];

fn merged(site: &Site) -> Result<()> {
    site.same_project("out.awaken", "expected.awaken")
}

fn saved_alike(site: &Site) -> Result<()> {
    site.same_project("in.awaken", "theirs.awaken")
}

fn saved_alike_and_small(site: &Site) -> Result<()> {
    let ours = fs::metadata(site.path("in.awaken"))?.len();
    let theirs = fs::metadata(site.path("theirs.awaken"))?.len();
    ensure!(ours * 100 <= theirs * 105, "our file has {ours} bytes, over 5% more than the baseline's {theirs}");
    saved_alike(site)
}

/// The baseline ships everything, and the workload uses all that it has.
fn shipped_alike(site: &Site) -> Result<()> {
    let left_out =
        site.here(plain_script("oracles/project-ship.mjs"), "in.awaken out.json").capture()?.exited(0)?.stdout;
    ensure!(left_out.is_empty(), "these were left out: {left_out}");
    Ok(())
}

fn moves_alike(site: &Site) -> Result<()> {
    site.awaken("ship in.awaken -o plain.json").quietly()?;
    let printed = site.here(plain_script("oracles/pose-error.mjs"), "plain.json out.json").capture()?.exited(0)?.stdout;
    let error: Value = serde_json::from_str(&printed)?;
    ensure!(error["share"].as_f64().is_some_and(|share| share <= 0.001), "the clips stray too far: {error}");
    Ok(())
}

fn packs_back(site: &Site) -> Result<()> {
    site.awaken("pack out out.awaken").quietly()?;
    packed_alike(site)
}

fn packed_alike(site: &Site) -> Result<()> {
    site.same_bytes("out.awaken", "in.awaken")
}

/// A folder without `.sync/` has no cache, and must pack to the same.
fn packed_the_edit(site: &Site) -> Result<()> {
    ensure!(site.same_bytes("in.awaken", "copy.awaken").is_err(), "the file has not changed");
    fs::remove_dir_all(site.path("folder/.sync"))?;
    site.awaken("pack folder out.awaken").quietly()?;
    packed_alike(site)
}

fn left_alone(site: &Site) -> Result<()> {
    printed(site, "written", 0)
}

fn found_same(site: &Site) -> Result<()> {
    printed(site, "files", 0)
}

/// Requires that the job printed a list of this length under `key`.
fn printed(site: &Site, key: &str, count: usize) -> Result<()> {
    let report: Value = serde_json::from_slice(&read(site.path("stdout"))?)?;
    let found = report[key].as_array().map(Vec::len);
    ensure!(found == Some(count), "expected {count} {key}, and found {found:?}");
    Ok(())
}
