//! `cargo xtask bench`: times the `awaken` command beside the JavaScript codec, `cp` and git.
//!
//! It is a benchmark, not a test: a missed target is printed, and only outputs that disagree make it fail.

mod machine;
mod measure;
mod rows;
mod site;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::measure::{Cost, against_baseline, at_two_sizes};
use self::rows::{ROWS, Row, Target};
use self::site::Site;
use crate::cargo::awaken_binary;
use crate::workspace::absolute;

/// The two sizes that `--scaling` compares, and the most that time and memory may grow between them.
const SCALING: [f64; 2] = [0.4, 4.0];
const MAX_GROWTH: f64 = 12.0;
/// Our share of the baseline's peak memory, in the rows that limit it.
const MAX_MEMORY_SHARE: f64 = 0.75;
/// Our peak memory for each byte of game-v15, in the rows that limit that.
const MAX_MEMORY_PER_BYTE: f64 = 1.5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the rows whose name contains one of these
    filters: Vec<String>,
    /// The workloads' size, as a multiple of 0.025
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// How often each program runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Compare our own cost at 0.4 and at 4 times the scale, instead of against the baselines
    #[arg(long)]
    scaling: bool,
    /// Time this binary instead of building a release one
    #[arg(long, value_name = "PATH")]
    awaken: Option<PathBuf>,
    /// The corpus of outside files, for the rows of the knight
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Keep the workloads here, and reuse them [default: a temporary folder, on a RAM disk if one has room]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let rows = choose(&args.filters)?;
    let awaken = awaken_binary(args.awaken.as_deref(), "release")?;
    let corpus = args.corpus.as_deref().map(absolute).transpose()?;
    let temporary;
    let folder: &Path = if let Some(dir) = &args.dir {
        dir
    } else {
        temporary = machine::scratch_folder(args.scale * if args.scaling { SCALING[1] } else { 1.0 })?;
        temporary.path()
    };
    let site = |scale| Site::new(folder, scale, &awaken, corpus.as_deref());
    println!("{}; median of {} runs; scale {}; in {}\n", machine::describe(), args.runs, args.scale, folder.display());
    if args.scaling {
        print_growth(&rows, &site(args.scale * SCALING[0])?, &site(args.scale * SCALING[1])?, args.runs)
    } else {
        print_comparison(&rows, &site(args.scale)?, args.runs)
    }
}

fn choose(filters: &[String]) -> Result<Vec<&'static Row>> {
    let names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
    for filter in filters {
        ensure!(names.iter().any(|name| name.contains(filter)), "no row has \"{filter}\": {}", names.join(", "));
    }
    Ok(ROWS.iter().filter(|row| filters.is_empty() || filters.iter().any(|part| row.name.contains(part))).collect())
}

fn print_comparison(rows: &[&Row], site: &Site, runs: u16) -> Result<()> {
    println!("| Job | Ours | Baseline | Its time | Ratio | Our memory | Its memory | Target |");
    println!("|---|---|---|---|---|---|---|---|");
    for row in rows {
        if row.workload.is_from_corpus() && !site.has_corpus() {
            println!("| {} | skipped: needs `--corpus` | | | | | | |", row.name);
            continue;
        }
        let (ours, theirs) = against_baseline(row, site, runs).context(row.name)?;
        let time = ours.time();
        let memory = ours.memory();
        let mut verdicts = Vec::from_iter(theirs.and_then(|theirs| verdict(&row.target, ours, theirs)));
        if row.limits_memory {
            verdicts.push(memory_verdict(ours, site.game_bytes()?));
        }
        let verdicts = verdicts.join("; ");
        let Some((baseline, theirs)) = row.baseline.as_ref().zip(theirs) else {
            println!("| {} | {time} | | | | {memory} | | {verdicts} |", row.name);
            continue;
        };
        println!(
            "| {} | {time} | `{}` | {} | {} | {memory} | {} | {verdicts} |",
            row.name,
            baseline.label(),
            theirs.time(),
            ratio(ours, theirs),
            theirs.memory(),
        );
    }
    Ok(())
}

fn ratio(ours: Cost, theirs: Cost) -> String {
    let speedup = theirs.seconds / ours.seconds;
    if speedup >= 1.0 { format!("{speedup:.1}× faster") } else { format!("{:.1}× slower", speedup.recip()) }
}

fn verdict(target: &Target, ours: Cost, theirs: Cost) -> Option<String> {
    let speedup = theirs.seconds / ours.seconds;
    match *target {
        Target::None => None,
        Target::Faster(times) => {
            let is_lean = ours.peak_bytes <= MAX_MEMORY_SHARE * theirs.peak_bytes;
            Some(format!("{times}× faster: {}; ¾ of the memory: {}", met(speedup >= times), met(is_lean)))
        }
        Target::AtMost(times) => Some(format!("at most {times}× its time: {}", met(speedup.recip() <= times))),
    }
}

fn memory_verdict(ours: Cost, file_bytes: u64) -> String {
    let is_met = ours.peak_bytes <= MAX_MEMORY_PER_BYTE * file_bytes as f64;
    format!("memory at most {MAX_MEMORY_PER_BYTE}× the file: {}", met(is_met))
}

fn met(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

fn print_growth(rows: &[&Row], small: &Site, large: &Site, runs: u16) -> Result<()> {
    println!("| Job | Time | Growth | Memory | Growth | At most {MAX_GROWTH}× |");
    println!("|---|---|---|---|---|---|");
    for row in rows.iter().filter(|row| !row.workload.is_from_corpus()) {
        let (a, b) = at_two_sizes(row, [small, large], runs).context(row.name)?;
        let slower = b.seconds / a.seconds;
        let larger = b.peak_bytes / a.peak_bytes;
        let times = format!("{} → {}", a.time(), b.time());
        let sizes = format!("{} → {}", a.memory(), b.memory());
        let verdict = met(slower.max(larger) <= MAX_GROWTH);
        println!("| {} | {times} | {slower:.1}× | {sizes} | {larger:.1}× | {verdict} |", row.name);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_met_at_its_figure_and_missed_below() {
        let theirs = Cost { seconds: 8.0, peak_bytes: 100.0 };
        let against = |target, seconds, peak_bytes| verdict(&target, Cost { seconds, peak_bytes }, theirs).unwrap();
        assert_eq!(against(Target::Faster(8.0), 1.0, 76.0), "8× faster: met; ¾ of the memory: MISSED");
        assert_eq!(against(Target::Faster(8.0), 1.1, 75.0), "8× faster: MISSED; ¾ of the memory: met");
        assert_eq!(against(Target::AtMost(2.0), 16.0, 0.0), "at most 2× its time: met");
        assert_eq!(against(Target::AtMost(2.0), 17.0, 0.0), "at most 2× its time: MISSED");
        assert_eq!(memory_verdict(theirs, 67), "memory at most 1.5× the file: met");
        assert_eq!(memory_verdict(theirs, 66), "memory at most 1.5× the file: MISSED");
    }
}
