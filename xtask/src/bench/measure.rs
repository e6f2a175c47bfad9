//! Times whole processes, ours and the baseline in turn.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use super::rows::{Baseline, Row};
use super::site::Site;
use crate::process::Run;
use crate::workspace::read_text;

/// The wall time and peak memory of one process.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) peak_bytes: f64,
}

impl Cost {
    pub(super) fn time(self) -> String {
        format!("{:.3} s", self.seconds)
    }

    pub(super) fn memory(self) -> String {
        format!("{:.0} MB", self.peak_bytes / 1e6)
    }
}

/// The median cost of our job and of the row's baseline, whose outputs must agree.
pub(super) fn against_baseline(row: &Row, site: &Site, runs: u16) -> Result<(Cost, Option<Cost>)> {
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for _ in 0..runs {
        site.reset(row.workload)?;
        match &row.baseline {
            // It keeps the memory that it finds warm, where the other baselines free theirs for us.
            Some(copy @ Baseline::Copy(_)) => {
                warm_memory(site.scale)?;
                theirs.push(time(site, copy.command(site)?, 0)?);
                warm_memory(site.scale)?;
            }
            Some(baseline) => theirs.push(time(site, baseline.command(site)?, baseline.exit_status())?),
            None => warm_memory(site.scale)?,
        }
        ours.push(time(site, row.command(site)?, row.exit_status)?);
    }
    (row.agree)(site).context("the outputs disagree")?;
    Ok((median(&ours).context("nothing ran")?, median(&theirs)))
}

/// The median cost of our job at each size. They take turns, so that a machine which slows down slows both.
pub(super) fn at_two_sizes(row: &Row, sites: [&Site; 2], runs: u16) -> Result<(Cost, Cost)> {
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        for (site, costs) in sites.iter().zip(&mut costs) {
            site.reset(row.workload)?;
            warm_memory(site.scale)?;
            costs.push(time(site, row.command(site)?, row.exit_status)?);
        }
    }
    if row.baseline.is_none() {
        for site in sites {
            (row.agree)(site).context("the output is wrong")?;
        }
    }
    median(&costs[0]).zip(median(&costs[1])).context("nothing ran")
}

/// A virtual machine's host takes idle memory back, and touching it again costs several times the usual. A small run
/// fits in the memory that was just freed and a large one does not, which would pass for growth.
///
/// Another process fills a gigabyte for each unit of scale, since a child inherits this one's peak.
fn warm_memory(scale: f64) -> Result<()> {
    let fill = format!("Array.from({{ length: {} }}, () => Buffer.alloc(1e8, 1))", (scale * 10.0).ceil());
    Command::new("node").args(["--eval", &fill]).quietly()
}

fn time(site: &Site, mut command: Command, exit_status: i32) -> Result<Cost> {
    command.stdin(Stdio::null()).stdout(File::create(site.path("stdout"))?).stderr(File::create(site.path("stderr"))?);
    let start = Instant::now();
    let ended = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let said = read_text(site.path("stderr"))?;
    ensure!(ended.status.code() == Some(exit_status), "{command:?} ended with {}\n{said}", ended.status);
    Ok(Cost { seconds, peak_bytes: ended.rusage.maxrss as f64 })
}

fn median(costs: &[Cost]) -> Option<Cost> {
    let middle = |part: fn(&Cost) -> f64| {
        let mut values: Vec<_> = costs.iter().map(part).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    Some(Cost { seconds: middle(|cost| cost.seconds)?, peak_bytes: middle(|cost| cost.peak_bytes)? })
}
