//! Why an asset does or does not ship.

use std::fmt;

use super::options::ShipOptions;
use super::select::{matches, never_ships};
use crate::graph::{Reach, Reference};
use crate::{AssetId, Document, Table};

/// Whether an asset ships, and the reason. It prints as words that follow the asset's name in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict<'a> {
    /// It ships because of this reference, the last of its [`chain`](Reach::chain).
    Needed(&'a Reference),
    /// It ships as everything in [its table](Table::always_ships) does.
    AlwaysShips,
    /// It ships because [`keep`](ShipOptions::keep) selects it.
    Kept,
    /// It is for the editor, so it stays out even if the game refers to it.
    EditorOnly,
    /// [`exclude`](ShipOptions::exclude) selects it.
    Excluded,
    /// It is a scene that [`entry_only`](ShipOptions::entry_only) leaves out.
    NotTheEntry,
    /// There are references to it, such as this one, but none of them ships.
    OnlyLeftOutRefer(&'a Reference),
    /// Nothing refers to it.
    Unreferenced,
}

impl Verdict<'_> {
    /// Whether the asset is in the ship file.
    pub fn ships(self) -> bool {
        matches!(self, Verdict::Needed(_) | Verdict::AlwaysShips | Verdict::Kept)
    }
}

/// Why `asset` is or is not in `reach`, which [`reach`](super::reach) must have made of `project` and `options`.
///
/// It searches nothing, so it can be asked of every asset.
pub fn explain<'a>(project: &Document, reach: &Reach<'a>, options: &ShipOptions, asset: &AssetId) -> Verdict<'a> {
    if let Some(reference) = reach.last_step(asset) {
        Verdict::Needed(reference)
    } else if reach.contains(asset) {
        if asset.table.always_ships() { Verdict::AlwaysShips } else { Verdict::Kept }
    } else if never_ships(project, asset) {
        Verdict::EditorOnly
    } else if matches(&options.exclude, asset) {
        Verdict::Excluded
    } else if options.entry_only && asset.table == Table::Scenes {
        Verdict::NotTheEntry
    } else if let Some(reference) = reach.graph().references_to(asset).next() {
        Verdict::OnlyLeftOutRefer(reference)
    } else {
        Verdict::Unreferenced
    }
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.ships() {
            f.write_str("does not ship: ")?;
        }
        match self {
            Verdict::Needed(reference) => f.write_str(&reference.as_reason()),
            Verdict::AlwaysShips => f.write_str("always ships"),
            Verdict::Kept => f.write_str("ships as asked"),
            Verdict::EditorOnly => f.write_str("it is for the editor"),
            Verdict::Excluded => f.write_str("it is left out as asked"),
            Verdict::NotTheEntry => f.write_str("only the entry scene is asked for"),
            Verdict::OnlyLeftOutRefer(reference) => {
                write!(f, "only what is left out refers to it, such as {}", reference.from)
            }
            Verdict::Unreferenced => f.write_str("nothing refers to it"),
        }
    }
}
