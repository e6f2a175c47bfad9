//! The folder in which rows run, and the workloads that are copied into it before each run.
//!
//! Large files are only handled by other programs: a child's peak memory counts from this process's own.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::node::{Scripts, plain_script};
use crate::process::Run;
use crate::workspace::{absolute, read_text, write};

/// Making the largest workloads takes more than Node allows itself by default.
pub(super) const NODE_HEAP: (&str, &str) = ("NODE_OPTIONS", "--max-old-space-size=8192");

/// What a row finds in its folder. Each but `Scenes` has a project called `in.awaken`.
#[derive(Clone, Copy)]
pub(super) enum Workload {
    /// One of `reference/workloads.mjs`.
    Project(&'static str),
    /// game-v15, and the same unpacked as `folder`.
    Unpacked,
    /// `Unpacked`, without the folder's cache.
    Uncached,
    /// `Unpacked`, with one value of the folder edited.
    Edited,
    /// game-v15 with `Pack` imported, after which one of its models was exported again.
    Exported,
    /// 80,000 entities as indented JSON: `base.json`, and what `bench/scenes.mjs` makes of it.
    Scenes,
    /// world-v15, its branches `ours.awaken` and `theirs.awaken`, and their merge `expected.awaken`.
    Branches,
    /// world-v15 with a prefab, and 10,000 placements of it as `list.json`. With `"empty"` in place of `"world"`, its
    /// scene has no entities.
    Placements(&'static str),
    /// An empty project, and the corpus's `Knight.glb`.
    Knight,
    /// The corpus's `Knight.glb`, and a project made of it.
    KnightProject,
    /// An empty project, and `models/terrain.glb`: a million triangles in four meshes, compressed with Draco.
    Draco,
    /// An empty project, and 100 small Draco models in `models/`, each with its own mesh and texture.
    Pack,
}

impl Workload {
    pub(super) fn is_from_corpus(self) -> bool {
        matches!(self, Workload::Knight | Workload::KnightProject)
    }
}

/// The workloads of one scale, and a folder to run in.
pub(super) struct Site<'a> {
    workloads: PathBuf,
    work: PathBuf,
    pub(super) scale: f64,
    awaken: &'a Path,
    corpus: Option<&'a Path>,
    scripts: OnceCell<Scripts>,
    /// The npm package, once it is built.
    package: OnceCell<PathBuf>,
}

impl<'a> Site<'a> {
    pub(super) fn new(folder: &Path, scale: f64, awaken: &'a Path, corpus: Option<&'a Path>) -> Result<Site<'a>> {
        // A workload has 40 materials for each unit of scale, and needs a whole number of them.
        let steps = (scale * 40.0).round();
        ensure!(steps >= 1.0 && (steps - scale * 40.0).abs() < 1e-6, "the scale {scale} is no multiple of 0.025");
        let scale = steps / 40.0;
        let workloads = folder.join(format!("scale-{scale}"));
        fs::create_dir_all(&workloads).with_context(|| format!("cannot make {}", workloads.display()))?;
        let workloads = absolute(&workloads)?;
        Ok(Site {
            work: workloads.join("run"),
            workloads,
            scale,
            awaken,
            corpus,
            scripts: OnceCell::new(),
            package: OnceCell::new(),
        })
    }

    pub(super) fn has_corpus(&self) -> bool {
        self.corpus.is_some()
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.work.join(name)
    }

    /// A program that will start in the folder, with `words` split at spaces as its arguments.
    pub(super) fn here(&self, mut command: Command, words: &str) -> Command {
        command.args(words.split_whitespace()).current_dir(&self.work);
        command
    }

    pub(super) fn awaken(&self, words: &str) -> Command {
        self.here(Command::new(self.awaken), words)
    }

    /// Runs a job of `bench/module.mjs`. The first call builds the package.
    pub(super) fn module(&self, words: &str) -> Result<Command> {
        if self.package.get().is_none() {
            // In another process, since making the bindings takes memory.
            Command::new(std::env::current_exe()?).args(["npm", "--no-pack"]).quietly()?;
            _ = self.package.set(crate::npm::staged_toolkit());
        }
        let mut script = plain_script("bench/module.mjs");
        script.args(self.package.get());
        Ok(self.here(script, words))
    }

    /// A script in `xtask/bench/` that imports npm packages.
    pub(super) fn script(&self, name: &str, words: &str) -> Result<Command> {
        Ok(self.here(self.scripts()?.command(&format!("bench/{name}")), words))
    }

    pub(super) fn scripts(&self) -> Result<&Scripts> {
        if let Some(scripts) = self.scripts.get() {
            return Ok(scripts);
        }
        let installed = Scripts::install()?;
        Ok(self.scripts.get_or_init(|| installed))
    }

    /// Leaves only `workload` in the folder, so that no run finds its output already written.
    pub(super) fn reset(&self, workload: Workload) -> Result<()> {
        if self.work.exists() {
            fs::remove_dir_all(&self.work)?;
        }
        fs::create_dir(&self.work)?;
        match workload {
            Workload::Project(name) => self.copy_in(&self.project(name)?, "in.awaken"),
            Workload::Unpacked => {
                self.copy_in(&self.project("game-v15")?, "in.awaken")?;
                self.awaken("unpack in.awaken folder").quietly()
            }
            Workload::Uncached => {
                self.reset(Workload::Unpacked)?;
                Ok(fs::remove_file(self.path("folder/.sync/cache"))?)
            }
            Workload::Edited => {
                self.reset(Workload::Unpacked)?;
                let material = self.path("folder/materials/paint0.json");
                write(&material, read_text(&material)?.replace("Paint 0", "Fresh paint"))
            }
            Workload::Exported => {
                self.copy_in_models("pack")?;
                self.copy_in(&self.project("game-v15")?, "in.awaken")?;
                self.awaken("import in.awaken models").quietly()?;
                self.copy_in(&self.path("models/prop-1.glb"), "models/prop-0.glb")
            }
            Workload::Scenes => self.copy_in_scenes(),
            Workload::Branches => self.copy_in_branches(),
            Workload::Placements(start) => {
                let count = (10_000.0 * self.scale).round().to_string();
                let mut make = self.here(plain_script("bench/placements.mjs"), "make");
                make.envs([NODE_HEAP]).arg(self.project("world-v15")?).args([&count, start]).quietly()
            }
            Workload::Knight => self.copy_in_knight("new in.awaken"),
            Workload::KnightProject => self.copy_in_knight("convert Knight.glb in.awaken"),
            Workload::Draco => self.copy_in_models("draco"),
            Workload::Pack => self.copy_in_models("pack"),
        }
    }

    /// The file of one of the reference's workloads, made on first use.
    fn project(&self, name: &str) -> Result<PathBuf> {
        let file = self.workloads.join(format!("{name}.awaken"));
        if !file.exists() {
            let mut make = plain_script("reference/workloads.mjs");
            make.envs([NODE_HEAP]).arg(&self.workloads).arg(self.scale.to_string()).arg(name).run()?;
        }
        Ok(file)
    }

    /// One of `bench/models.mjs`'s folders, made on first use, and an empty project.
    fn copy_in_models(&self, name: &str) -> Result<()> {
        let folder = self.workloads.join(name);
        if !folder.exists() {
            self.script("models.mjs", &format!("{name} {}", self.scale))?.envs([NODE_HEAP]).arg(&folder).run()?;
        }
        self.here(Command::new("cp"), "-r").arg(folder).arg("models").quietly()?;
        self.awaken("new in.awaken").quietly()
    }

    /// The model, and the project that `awaken` makes with these arguments.
    fn copy_in_knight(&self, words: &str) -> Result<()> {
        let corpus = self.corpus.context("needs --corpus")?;
        self.copy_in(&corpus.join("models/adventurers/Knight.glb"), "Knight.glb")?;
        self.awaken(words).quietly()
    }

    fn copy_in_branches(&self) -> Result<()> {
        let base = self.project("world-v15")?;
        if !self.workloads.join("expected.awaken").exists() {
            plain_script("bench/branches.mjs").envs([NODE_HEAP]).arg(&base).arg(&self.workloads).run()?;
        }
        for name in ["ours.awaken", "theirs.awaken", "expected.awaken"] {
            self.copy_in(&self.workloads.join(name), name)?;
        }
        self.copy_in(&base, "in.awaken")
    }

    fn copy_in_scenes(&self) -> Result<()> {
        let folder = self.workloads.join("scenes");
        if !folder.join("merged-inserted.json").exists() {
            plain_script("bench/scenes.mjs").envs([NODE_HEAP]).arg(self.project("world-v15")?).arg(&folder).run()?;
        }
        for name in ["base.json", "ours.json", "theirs.json", "inserted.json"] {
            self.copy_in(&folder.join(name), name)?;
        }
        self.copy_in(&folder.join("ours.json"), "by-git.json")
    }

    /// The size of game-v15.
    pub(super) fn game_bytes(&self) -> Result<u64> {
        Ok(fs::metadata(self.project("game-v15")?)?.len())
    }

    /// Requires that a JSON file in the folder holds one of the merges that `bench/scenes.mjs` expects.
    pub(super) fn same_scene(&self, name: &str, expected: &str) -> Result<()> {
        let mut compare = self.here(plain_script("bench/same-json.mjs"), name);
        compare.envs([NODE_HEAP]).arg(self.workloads.join("scenes").join(expected)).quietly()
    }

    fn copy_in(&self, file: &Path, name: &str) -> Result<()> {
        fs::copy(file, self.path(name)).map(drop).with_context(|| format!("cannot copy {}", file.display()))
    }

    /// Requires that the reference codec finds two projects in the folder the same.
    pub(super) fn same_project(&self, a: &str, b: &str) -> Result<()> {
        self.here(plain_script("reference/cli.mjs"), "same").envs([NODE_HEAP]).args([a, b]).quietly()
    }

    /// Requires that two files in the folder are equal byte for byte.
    pub(super) fn same_bytes(&self, a: &str, b: &str) -> Result<()> {
        self.here(Command::new("cmp"), "").args([a, b]).quietly()
    }
}
