//! What the benchmark runs on.

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::Result;
use tempfile::TempDir;

use crate::process::Run;

const RAM_DISK: &str = "/dev/shm";
/// All workloads, and one row's copies and outputs, at scale 1.
const KIB_PER_SCALE: f64 = 3e6;

/// A temporary folder, on the RAM disk if that has room for workloads of this scale.
pub(super) fn scratch_folder(scale: f64) -> Result<TempDir> {
    let has_room = free_kib(RAM_DISK).is_some_and(|free| free >= KIB_PER_SCALE * scale);
    let parent = if has_room { Path::new(RAM_DISK).to_owned() } else { env::temp_dir() };
    Ok(TempDir::with_prefix_in("awaken-bench-", parent)?)
}

fn free_kib(folder: &str) -> Option<f64> {
    let table = Command::new("df").args(["-Pk", folder]).capture().ok()?.stdout;
    table.lines().nth(1)?.split_whitespace().nth(3)?.parse().ok()
}

/// The processor, its cores and Node's version, as far as they can be found.
pub(super) fn describe() -> String {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let node = Command::new("node").arg("--version").capture().map(|run| run.stdout).unwrap_or_default();
    format!("{}, {cores} cores, Node {}", model.unwrap_or(env::consts::ARCH), node.trim())
}
