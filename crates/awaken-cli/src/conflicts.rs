//! Choosing sides and listing conflicts, for `merge`, `resolve` and `sync`.

use awaken_assets::core::{Json, Result};
use awaken_diff::{Conflict, MergeOptions, Side};

use crate::advice;
use crate::brevity::{Brevity, SEE_ALL};
use crate::reply::Reply;
use crate::text::count;

/// The flags to advise where a run remembers the choices of the last, and where it does not.
pub(crate) const CHOOSE_MORE: &str = "--take ID=SIDE or --prefer SIDE";
pub(crate) const CHOOSE_ALL: &str = "--take ID=SIDE or --prefer SIDE added to this command line";

#[derive(clap::Args)]
pub(crate) struct Choices {
    /// Settle every conflict that --take does not name, for ours or theirs
    #[arg(long, value_name = "SIDE", value_parser = parse_side)]
    prefer: Option<Side>,
    /// Settle the conflict with this id, as in 3fa9c1=theirs
    #[arg(long, value_name = "ID=SIDE", value_parser = parse_choice)]
    take: Vec<(String, Side)>,
}

impl Choices {
    pub(crate) fn options(&self) -> MergeOptions {
        let mut options = MergeOptions::default();
        options.prefer = self.prefer;
        options.take = self.take.iter().cloned().collect();
        options
    }
}

fn parse_side(text: &str) -> Result<Side, String> {
    let side = [Side::Ours, Side::Theirs].into_iter().find(|side| side.to_string() == text);
    side.ok_or_else(|| "a side is ours or theirs".to_owned())
}

pub(crate) fn parse_choice(text: &str) -> Result<(String, Side), String> {
    let (id, side) = text.split_once('=').ok_or("give a conflict's id and a side, as in 3fa9c1=theirs")?;
    Ok((id.to_owned(), parse_side(side)?))
}

/// The conflicts that are left and those that were settled, with these names for our side and theirs.
pub(crate) fn reply_of(
    conflicts: &[Conflict],
    settled: &[(Conflict, Side)],
    [ours, theirs]: [&str; 2],
    brevity: Brevity,
) -> Result<Reply> {
    let conflicts: Vec<Conflict> = conflicts.iter().map(advice::for_conflict).collect();
    let mut reply = Reply { has_findings: !conflicts.is_empty(), ..Reply::default() };
    let took = |(conflict, side): &(Conflict, Side)| {
        format!("[{}] {}: took {}", conflict.id, conflict.path, if *side == Side::Ours { ours } else { theirs })
    };
    reply.list("", settled.iter().map(took), brevity);
    for conflict in conflicts.iter().take(brevity.max_lines()) {
        reply.lines(conflict.describe(ours, theirs));
    }
    if reply.has_findings {
        let hint = if conflicts.len() > brevity.max_lines() { format!("; {SEE_ALL}") } else { String::new() };
        reply.line(format_args!("{}{hint}", count(conflicts.len(), "conflict", "conflicts")));
    }

    reply.set_serialized("conflicts", &conflicts)?;
    let mut with_sides = Vec::new();
    for (conflict, side) in settled {
        let mut json = Json::from_serialize(&advice::for_conflict(conflict))?;
        json.set("side", side.to_string());
        with_sides.push(json);
    }
    reply.set("settled", with_sides);
    Ok(reply)
}
