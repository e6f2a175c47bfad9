//! Saying what became of the models that were imported again, for `import` and `reimport`.

use awaken_assets::core::Result;
use awaken_toolkit::ReimportReport;

use crate::brevity::Brevity;
use crate::conflicts;
use crate::reply::Reply;
use crate::text::count;
use crate::write_args::DryRun;

/// All but the assets that were added and replaced, which the caller may have more of.
pub(crate) fn tell(reply: &mut Reply, done: &ReimportReport, write: DryRun, brevity: Brevity) -> Result<()> {
    reply.list_assets(write.verb("would remove", "removed"), &done.removed, brevity);
    if !done.copies.is_empty() {
        let copies = count(done.copies.len(), "placed copy", "placed copies");
        reply.line(format_args!("{} {copies}:", write.verb("would update", "updated")));
        reply.list("  ", done.copies.iter(), brevity);
    }
    reply.list(write.verb("would merge ", "merged "), done.updated.iter().map(|file| file.display()), brevity);
    if !done.unchanged.is_empty() {
        reply.line(format_args!("{} not changed", count(done.unchanged.len(), "model has", "models have")));
    }
    let sides = ["ours (project)", "theirs (source)"];
    let conflicts = conflicts::reply_of(&done.conflicts, &done.settled, sides, brevity)?;
    reply.text += &conflicts.text;
    // These have the command's own remedies.
    for (key, value) in conflicts.json.iter() {
        reply.set(key, value.clone());
    }
    reply.has_findings = conflicts.has_findings || !done.missing.is_empty();
    Ok(())
}

pub(crate) fn advise(reply: &mut Reply, done: &ReimportReport, how: &str) {
    if !done.conflicts.is_empty() {
        reply.line(format_args!("the project's side of each stands; to choose, {how}"));
    }
}
