//! Choosing sides and listing conflicts, for `merge`, `resolve` and `sync`.

use awaken_assets::core::Json;
use awaken_diff::{Conflict, MergeOptions, Merged, Side};

use crate::reply::Reply;
use crate::text::count;

const MOST_CONFLICTS_LISTED: usize = 200;

#[derive(clap::Args)]
pub(in crate::commands) struct Choices {
    /// Settle every conflict that --take does not name, for ours or theirs
    #[arg(long, value_name = "SIDE", value_parser = parse_side)]
    prefer: Option<Side>,
    /// Settle the conflict with this id, as in 3fa9c1=theirs
    #[arg(long, value_name = "ID=SIDE", value_parser = parse_choice)]
    take: Vec<(String, Side)>,
}

impl Choices {
    pub(in crate::commands) fn options(&self) -> MergeOptions {
        let mut options = MergeOptions::default();
        (options.prefer, options.take) = (self.prefer, self.take.iter().cloned().collect());
        options
    }
}

fn parse_side(text: &str) -> Result<Side, String> {
    let side = [Side::Ours, Side::Theirs].into_iter().find(|side| side.to_string() == text);
    side.ok_or_else(|| "a side is ours or theirs".to_owned())
}

pub(in crate::commands) fn parse_choice(text: &str) -> Result<(String, Side), String> {
    let (id, side) = text.split_once('=').ok_or("give a conflict's id and a side, as in 3fa9c1=theirs")?;
    Ok((id.to_owned(), parse_side(side)?))
}

/// The conflicts, with these names for our side and theirs.
pub(in crate::commands) fn reply_of<T>(merged: &Merged<T>, [ours, theirs]: [&str; 2]) -> Reply {
    let mut reply = Reply { has_findings: !merged.conflicts.is_empty(), ..Reply::default() };
    for (conflict, side) in merged.settled.iter().take(MOST_CONFLICTS_LISTED) {
        let name = if *side == Side::Ours { ours } else { theirs };
        reply.line(format_args!("[{}] {}: took {name}", conflict.id, conflict.path));
    }
    merged
        .conflicts
        .iter()
        .take(MOST_CONFLICTS_LISTED)
        .for_each(|conflict| reply.lines(conflict.describe(ours, theirs)));
    if reply.has_findings {
        let hint = if merged.conflicts.len() > MOST_CONFLICTS_LISTED { "; --json lists them all" } else { "" };
        reply.line(format_args!("{}{hint}", count(merged.conflicts.len(), "conflict", "conflicts")));
    }
    reply.set("conflicts", Json::array(merged.conflicts.iter().map(|conflict| as_json(conflict, None))));
    reply.set("settled", Json::array(merged.settled.iter().map(|(conflict, side)| as_json(conflict, Some(*side)))));
    reply
}

fn as_json(conflict: &Conflict, side: Option<Side>) -> Json {
    let text = |text: &str| Some(Json::from(text));
    let members = [
        ("id", text(&conflict.id)),
        ("path", text(&conflict.path)),
        ("pointer", text(&conflict.pointer)),
        ("reason", text(&conflict.reason)),
        ("base", conflict.base.clone()),
        ("ours", conflict.ours.clone()),
        ("theirs", conflict.theirs.clone()),
        ("side", side.map(|side| side.to_string().into())),
    ];
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
