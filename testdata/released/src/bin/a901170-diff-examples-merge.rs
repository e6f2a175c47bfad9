//! Merges three versions of a project, and says what came in: `merge BASE OURS THEIRS OUT`.

use awaken_diff::assets::ProjectBundle;
use awaken_diff::core::Context;
use awaken_diff::{DiffOptions, MergeOptions, diff_projects, merge_projects};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let [base, ours, theirs, out] = paths.as_slice() else { return Err("usage: merge BASE OURS THEIRS OUT".into()) };
    let (base, ours, theirs) = (ProjectBundle::open(base)?, ProjectBundle::open(ours)?, ProjectBundle::open(theirs)?);

    let context = Context::default();
    let merged = merge_projects(&base, &ours, &theirs, &MergeOptions::default(), &context)?.value;
    for change in diff_projects(&ours, &merged.result, &DiffOptions::default(), &context).value {
        println!("{change}");
    }
    for conflict in &merged.conflicts {
        println!("{conflict}");
    }
    merged.result.save(out)?;
    Ok(())
}
