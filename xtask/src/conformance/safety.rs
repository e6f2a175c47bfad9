//! What only a whole process can show: limits under a memory cap, and files after a kill or a full disk.
//!
//! The caps are the shell's `ulimit`. Past the file-size cap a process is killed at that very write, or, if it
//! ignores the signal, gets the error that a full disk gives.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::suite::Suite;
use super::trial::Trial;
use crate::process::{Run, args};
use crate::workspace::{read, testdata, write};

/// The files of `oracles/safety-limits.mjs`, and the words that name the limit of each.
const PAST_A_LIMIT: &[(&str, &str)] = &[
    ("deep-json.awaken", "json_depth"),
    ("wide-png.awaken", "texture_side"),
    ("shared-span.awaken", "budget"),
    ("endless-deflate.awaken", "declared"),
    ("endless-png.awaken", "declared"),
    ("endless-gzip.fg", "declared"),
    ("endless-link.txt", "share_link_bytes"),
    ("empty-accessor.gltf", "budget"),
    ("many-accessors.gltf", "budget"),
    ("shared-keys.gltf", "budget"),
    ("instances.gltf", "budget"),
    ("nodes-times-primitives.gltf", "budget"),
    ("fine-sphere.yugma.json", "budget"),
    ("endless-json.fg", "budget"),
];
/// glibc would reserve 64 MiB of addresses for each thread, whether or not it is used.
const ONE_SECOND_AND_256_MIB: &str = "export MALLOC_ARENA_MAX=1; ulimit -t 1; ulimit -v 262144";

/// File-size caps, in blocks of 512 bytes: each is below the size of the demo.
const CAPS: [u32; 7] = [0, 1, 2, 8, 16, 24, 32];
const TIMED_KILLS: u32 = 24;

/// A job that replaces `old.awaken`'s data with `new.awaken`'s.
struct Job {
    name: &'static str,
    /// Makes `work/` hold the old data.
    prepare: fn(&Trial) -> Result<()>,
    words: &'static [&'static str],
    /// The project that `work/` holds, or `None` if it is refused as half written.
    state: fn(&Trial) -> Result<Option<Vec<u8>>>,
}

const SAVE: Job = Job {
    name: "a save",
    prepare: |t| write(t.path("work/game.awaken"), read(t.path("old.awaken"))?),
    words: &["migrate", "new.awaken", "-o", "work/game.awaken"],
    state: |t| read(t.path("work/game.awaken")).map(Some),
};

const UNPACK: Job = Job {
    name: "an unpack",
    prepare: |t| t.awaken(args!["unpack", "old.awaken", "work"]).map(drop),
    words: &["unpack", "new.awaken", "work"],
    state: packed_copy,
};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for (file, limit) in PAST_A_LIMIT {
        suite.check("limits", "", &format!("{file} is refused in a second and 256 MiB"), |t| refuses(t, file, limit));
    }
    for job in [&SAVE, &UNPACK] {
        suite.check("faults", "", &format!("{} survives a full disk", job.name), |t| survives_full_disk(t, job));
        suite.check("faults", "", &format!("{} survives being killed", job.name), |t| survives_kills(t, job));
    }
    suite.check("faults", "", "two saves at once never mix", saves_at_once);
    Ok(())
}

fn refuses(t: &Trial, file: &str, limit: &str) -> Result<()> {
    t.oracle("safety-limits.mjs", args![file])?;
    let run = t.awaken_limited(ONE_SECOND_AND_256_MIB, &["validate", file])?;
    let said = run.stdout + &run.stderr;
    ensure!(matches!(run.status.code(), Some(1 | 2)), "it ended with {}: {said}", run.status);
    ensure!(said.contains(limit), "it does not say \"{limit}\": {said}");
    Ok(())
}

fn make_old_and_new(t: &Trial) -> Result<()> {
    t.awaken(args!["migrate", testdata("projects/demo-v02.awaken"), "-o", "old.awaken"])?;
    write(t.path("new.awaken"), read(testdata("demo.awaken"))?)
}

fn start_over(t: &Trial, job: &Job) -> Result<()> {
    t.unix_program("rm")?.args(["-rf", "work"]).quietly()?;
    (job.prepare)(t)
}

/// Packs a copy, because packing records itself in the folder.
fn packed_copy(t: &Trial) -> Result<Option<Vec<u8>>> {
    t.unix_program("rm")?.args(["-rf", "copy", "copy.awaken"]).quietly()?;
    t.unix_program("cp")?.args(["-R", "work", "copy"]).quietly()?;
    let pack = t.try_awaken(args!["pack", "copy", "copy.awaken"])?;
    if pack.status.success() {
        return read(t.path("copy.awaken")).map(Some);
    }
    pack.exited(2)?;
    Ok(None)
}

fn spawn(t: &Trial, words: &[&str]) -> Result<Child> {
    let mut command = Command::new(t.binary());
    Ok(command.args(words).current_dir(t.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
}

/// Every path under `work/`, hidden ones too.
fn listing(t: &Trial) -> Result<Vec<String>> {
    let found = t.unix_program("find")?.arg("work").capture()?.exited(0)?.stdout;
    let mut paths: Vec<_> = found.lines().map(str::to_owned).collect();
    paths.sort();
    Ok(paths)
}

/// Lets `interrupt` run the job once for each of `points`. Each time the old or the new data must be there, and the
/// next run must end as an undisturbed one does.
fn survives<P>(t: &Trial, job: &Job, points: &[P], interrupt: impl Fn(&P) -> Result<()>) -> Result<()> {
    let old = read(t.path("old.awaken"))?;
    let new = read(t.path("new.awaken"))?;
    let finish = || Command::new(t.binary()).args(job.words).current_dir(t.path("")).quietly();
    start_over(t, job)?;
    finish()?;
    let undisturbed = listing(t)?;
    for (index, point) in points.iter().enumerate() {
        start_over(t, job)?;
        interrupt(point)?;
        let is_whole = (job.state)(t)?.is_none_or(|found| found == old || found == new);
        ensure!(is_whole, "interruption {index} left neither the old project nor the new");
        finish()?;
        ensure!((job.state)(t)?.as_ref() == Some(&new), "the run after interruption {index} gave another project");
        let leftovers: Vec<_> =
            listing(t)?.into_iter().filter(|path| !undisturbed.contains(path) && !is_backup(path)).collect();
        ensure!(leftovers.is_empty(), "the run after interruption {index} left {leftovers:?}");
    }
    Ok(())
}

/// A run that is killed between its backup and its last rename leaves one backup more.
fn is_backup(path: &str) -> bool {
    path.contains(".awaken.bak")
}

fn survives_full_disk(t: &Trial, job: &Job) -> Result<()> {
    make_old_and_new(t)?;
    survives(t, job, &CAPS, |cap| {
        t.awaken_limited(&format!("trap '' XFSZ; ulimit -f {cap}"), job.words)?.exited(2).map(drop)
    })
}

fn survives_kills(t: &Trial, job: &Job) -> Result<()> {
    make_old_and_new(t)?;
    survives(t, job, &CAPS, |cap| {
        let status = t.awaken_limited(&format!("ulimit -f {cap}"), job.words)?.status;
        ensure!(!status.success(), "it wrote everything under a cap of {cap} blocks");
        Ok(())
    })?;
    start_over(t, job)?;
    let start = Instant::now();
    spawn(t, job.words)?.wait()?;
    let whole = start.elapsed();
    let delays: Vec<_> = (1..=TIMED_KILLS).map(|step| whole * step / TIMED_KILLS).collect();
    survives(t, job, &delays, |delay| {
        let mut child = spawn(t, job.words)?;
        sleep(*delay);
        child.kill()?;
        child.wait()?;
        Ok(())
    })
}

fn saves_at_once(t: &Trial) -> Result<()> {
    make_old_and_new(t)?;
    let sources = ["old.awaken", "new.awaken"];
    for _ in 0..20 {
        write(t.path("work/game.awaken"), read(testdata("projects/demo-v01.awaken"))?)?;
        for child in sources.map(|source| spawn(t, &["migrate", source, "-o", "work/game.awaken"])) {
            ensure!(child?.wait()?.success(), "one of the saves failed");
        }
        let is_one_of_them = sources.iter().any(|source| t.same_bytes(source, Path::new("work/game.awaken")).is_ok());
        ensure!(is_one_of_them, "the file is neither of the two projects");
        let others: Vec<_> = listing(t)?.into_iter().filter(|path| !is_backup(path)).collect();
        ensure!(others == ["work", "work/game.awaken"], "the saves left {others:?}");
    }
    Ok(())
}
