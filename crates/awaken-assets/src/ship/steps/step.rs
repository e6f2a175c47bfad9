//! What every step is.

use std::fmt::Debug;

use awaken_core::{JsonRef, Result};

use super::change::Change;
use super::game::Game;
use crate::{AssetId, Table};

/// One pass over the assets of a game, for [`ShipOptions::steps`](crate::ShipOptions::steps).
///
/// [`edit_each`](super::edit_each()) makes one of a function.
pub trait Step: Debug + Send + Sync {
    /// What a progress display calls it, such as "Reducing clips".
    fn name(&self) -> &'static str;

    /// The tables whose assets it takes. It is given no record that we do not [recognise](Table::recognises).
    fn tables(&self) -> &[Table];

    /// Looks at the whole game once, and returns what to do with each asset.
    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>>;
}

/// A step that is ready for one game. It takes an asset's id and its record, on any thread and in any order.
///
/// The pointers of its errors and diagnostics start at the record.
pub type Prepared<'a> = Box<dyn Fn(&AssetId, JsonRef<'_>) -> Result<Change> + Sync + 'a>;
