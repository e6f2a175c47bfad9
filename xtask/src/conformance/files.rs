//! Somebody's own files: what we understand of each, and whether it survives a round trip.
//!
//! Nothing is assumed about the files, and they are only read. With no such folder the fixtures stand in.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{files_under, testdata};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let describe = suite.own_files().is_some();
    let folder = suite.own_files().map_or_else(|| testdata("projects"), Path::to_owned);
    for file in files_under(&folder)? {
        let name = file.strip_prefix(&folder)?.display().to_string();
        let info = suite.trial()?.try_awaken(args!["info", file, "--json"])?.json();
        // A crash on one file fails its check below, and does not end the run.
        let info = info.unwrap_or(Value::Null);
        let is_foreign = matches!(info["error"]["code"].as_str(), Some("wrong-kind" | "empty-file"));
        if is_foreign && !is_named_as_ours(&name) {
            println!("{name}: passed over; it is no kind of file that we read");
            continue;
        }
        let kind = info["kind"].as_str().unwrap_or("unreadable");
        let version = if info["version"].is_null() { String::new() } else { plain(&info["version"]) };
        if describe {
            println!("{name}: {kind} {version}");
            print_contents(&info);
        }
        suite.check(kind, &version, &format!("{name} validates"), |t| t.awaken(args!["validate", file]).map(drop));
        if kind == "project" {
            suite.check(kind, &version, &format!("{name} saves with nothing lost"), |t| saves(t, &file, &version));
            suite.check(kind, &version, &format!("{name} unpacks and packs"), |t| unpacks_and_packs(t, &file));
        }
    }
    Ok(())
}

/// Such a file is not passed over when we fail to recognise it: that is what its owner wants to know.
fn is_named_as_ours(name: &str) -> bool {
    name.to_lowercase().contains(".awaken")
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn print_contents(info: &Value) {
    if let Some(counts) = info["counts"].as_object() {
        let present = counts.iter().filter(|(_, count)| **count != 0);
        print_list("holds", present.map(|(table, count)| format!("{count} {table}")).collect());
    }
    if let Some(unknown) = info["unrecognised"].as_array() {
        print_list("kept, but not understood:", unknown.iter().map(plain).collect());
    }
}

fn print_list(label: &str, items: Vec<String>) {
    if !items.is_empty() {
        println!("  {label} {}", items.join(", "));
    }
}

fn saves(t: &Trial, file: &Path, version: &str) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "once.awaken"])?;
    t.saves_unchanged("once.awaken")?;
    if t.same_bytes(file, "once.awaken").is_ok() {
        return Ok(());
    }
    // The reference codec judges what it can open. The rest is compared by structure, which an upgrade changes.
    if t.reference(args!["open", file]).is_ok() {
        t.same_project(file, "once.awaken")
    } else if version == "15" {
        t.oracle("project-spans.mjs", args![file, "once.awaken"]).map(drop)
    } else {
        let changes = &t.try_awaken(args!["diff", file, "once.awaken", "--json"])?.json()?["changes"];
        ensure!(changes.as_array().is_some_and(Vec::is_empty), "saving changed it: {changes}");
        Ok(())
    }
}

fn unpacks_and_packs(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "saved.awaken"])?;
    t.awaken(args!["unpack", "saved.awaken", "folder"])?;
    t.awaken(args!["pack", "folder", "packed.awaken"])?;
    t.same_bytes("saved.awaken", "packed.awaken")
}
