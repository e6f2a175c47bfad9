//! `cargo xtask fuzz`: runs the targets in `xtask/fuzz/`, seeded from `testdata/` and its own `seeds/`.
//!
//! Seeds are in the input forms that `xtask/fuzz/src/lib.rs` describes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use tempfile::TempDir;

use crate::cargo::{awaken_binary, cargo};
use crate::process::Run;
use crate::workspace::{files_under, has_extension, read, read_text, root, testdata, write};

const PACKAGE: &str = "xtask/fuzz";

type Seeds = Vec<Vec<u8>>;
type Target = (&'static str, fn(&Converter) -> Result<Seeds>);

const TARGETS: &[Target] = &[
    ("container", |_| Ok(with_loose_frames(fixtures(&["projects", "bad"])?))),
    ("scene", |_| {
        let utf16 = read_text(testdata("scenes/lists-v4.json"))?.encode_utf16().flat_map(u16::to_le_bytes).collect();
        Ok([fixtures(&["scenes"])?, vec![[vec![0xff, 0xfe], utf16].concat()]].concat())
    }),
    ("content", |demo| {
        let package = demo.output("export demo.awaken prefabs:Coin animGraphs:guide-moves -o", "a.awakenpkg")?;
        Ok([fixtures(&["content"])?, with_loose_frames(vec![package])].concat())
    }),
    ("folder", |demo| Ok(vec![demo.with_siblings("unpack demo.awaken", "", "project.json")?])),
    ("ship", |demo| {
        let gzipped = demo.output("ship demo.awaken -o", "a.fg")?;
        Ok([fixtures(&["ship"])?, vec![gzipped], with_loose_frames(vec![demo.gunzip("a.fg")?])].concat())
    }),
    ("share_link", |demo| ["a.yugma.txt", "a.yugma.json"].map(|name| demo.converted(name)).into_iter().collect()),
    ("bg2", |demo| {
        ["a.vitscnj", "a.bg2"].map(|name| demo.with_siblings("convert demo.awaken", name, name)).into_iter().collect()
    }),
    ("gltf", |demo| Ok([fixtures(&["compressed", "gltf", "reimport"])?, vec![demo.converted("a.glb")?]].concat())),
    ("rig", |demo| Ok(vec![demo.converted("a.rigscene")?])),
    ("edit", |_| written_seeds("edit")),
    ("script", |_| written_seeds("script")),
    ("media", |_| fixtures(&["media", "released/files/a901170/game/textures", "released/files/a901170/game/sounds"])),
    ("side_files", |_| Ok([fixtures(&["components"])?, written_seeds("side_files")?].concat())),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The one target to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.0)))]
    target: Option<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Make the seeds with this binary instead of building one
    #[arg(long, value_name = "PATH")]
    awaken: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let installed = cargo().args(["fuzz", "--version"]).quietly();
    installed.context("fuzzing needs `cargo install --locked cargo-fuzz`")?;
    let converter = Converter::new(awaken_binary(args.awaken.as_deref(), "dev")?)?;
    // Start from the workspace's versions, so that the code under test is the code that ships.
    fs::copy(root().join("Cargo.lock"), root().join(PACKAGE).join("Cargo.lock"))?;
    let mut failed = Vec::new();
    for (name, seeds) in TARGETS.iter().filter(|(name, _)| args.target.as_ref().is_none_or(|chosen| chosen == name)) {
        for (index, seed) in seeds(&converter).with_context(|| format!("cannot seed {name}"))?.iter().enumerate() {
            write(root().join(format!("{PACKAGE}/corpus/{name}/seed-{index}")), seed)?;
        }
        if fuzz(name, args.seconds).is_err() {
            failed.push(*name);
        }
    }
    ensure!(failed.is_empty(), "failed: {}; any input that caused it is in {PACKAGE}/artifacts/", failed.join(", "));
    Ok(())
}

/// The crates forbid `unsafe`, so a sanitizer would only slow the search, and need a nightly compiler. Overflow checks
/// are on.
fn fuzz(target: &str, seconds: u32) -> Result<()> {
    let mut command = cargo();
    command.args(["fuzz", "run", "--fuzz-dir", PACKAGE, "--features", "typescript"]);
    command.args(["--sanitizer", "none", "--codegen-units", "16", target, "--"]);
    command.args(["-timeout=10", "-rss_limit_mb=2048", "-max_len=65536", "-verbosity=0", "-print_final_stats=1"]);
    command.arg(format!("-max_total_time={seconds}")).run()
}

fn fixtures(folders: &[&str]) -> Result<Seeds> {
    let mut seeds = Vec::new();
    for folder in folders {
        for file in files_under(&testdata(folder))?.iter().filter(|file| !has_extension(file, &["err"])) {
            seeds.push(read(file)?);
        }
    }
    Ok(seeds)
}

/// The seeds in `seeds/NAME.txt`, which blank lines part.
fn written_seeds(name: &str) -> Result<Seeds> {
    let text = read_text(root().join(format!("{PACKAGE}/seeds/{name}.txt")))?;
    Ok(text.replace("\r\n", "\n").split("\n\n").map(Vec::from).collect())
}

/// Each container as it is, and again with its JSON ended by a zero byte instead of counted.
fn with_loose_frames(files: Seeds) -> Seeds {
    let loose = |file: &Vec<u8>| {
        let end = 12 + usize::try_from(u32::from_le_bytes(*file.get(8..)?.first_chunk()?)).ok()?;
        Some([file.get(..8)?, &[0xff; 4], file.get(12..end)?, &[0], file.get(end.next_multiple_of(4)..)?].concat())
    };
    files.iter().filter_map(loose).chain(files.iter().cloned()).collect()
}

/// Turns the demo into other formats, in a temporary folder.
struct Converter {
    awaken: PathBuf,
    folder: TempDir,
}

impl Converter {
    fn new(awaken: PathBuf) -> Result<Converter> {
        let folder = TempDir::new()?;
        fs::copy(testdata("demo.awaken"), folder.path().join("demo.awaken"))?;
        Ok(Converter { awaken, folder })
    }

    fn write(&self, words: &str, output: &Path) -> Result<()> {
        Command::new(&self.awaken).args(words.split(' ')).arg(output).current_dir(&self.folder).quietly()
    }

    /// The file that a command writes, given as its last argument.
    fn output(&self, words: &str, name: &str) -> Result<Vec<u8>> {
        self.write(words, Path::new(name))?;
        read(self.folder.path().join(name))
    }

    fn converted(&self, name: &str) -> Result<Vec<u8>> {
        self.output("convert demo.awaken", name)
    }

    fn gunzip(&self, name: &str) -> Result<Vec<u8>> {
        Command::new("gzip").args(["-d", "-S", ".fg", name]).current_dir(&self.folder).quietly()?;
        read(self.folder.path().join(name).with_extension(""))
    }

    /// All that a command writes when given `output` in an empty folder, as one input with `first` at its head.
    fn with_siblings(&self, words: &str, output: &str, first: &str) -> Result<Vec<u8>> {
        let folder = TempDir::new()?;
        self.write(words, &folder.path().join(output))?;
        let mut files = files_under(folder.path())?;
        files.sort_by_key(|file| *file != folder.path().join(first));
        let mut input = Vec::new();
        for file in files {
            input.extend(format!("<<FILE>>{}\n", file.strip_prefix(&folder)?.display()).bytes().chain(read(file)?));
        }
        Ok(input)
    }
}
