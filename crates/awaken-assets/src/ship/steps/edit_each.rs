//! A step made of a function of a decoded asset.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use awaken_core::{Outcome, Result};

use super::change::Change;
use super::game::Game;
use super::step::{Prepared, Step};
use crate::{Asset, Table};

/// A step that calls `edit` with the id and the decoded data of each asset of one table. Unknown fields stay.
pub fn edit_each<T: Asset + 'static>(
    edit: impl Fn(&str, &mut T) -> Result<()> + Send + Sync + 'static,
) -> Arc<dyn Step> {
    Arc::new(EditEach { edit, table: [T::TABLE], asset: PhantomData })
}

struct EditEach<T, F> {
    edit: F,
    table: [Table; 1],
    asset: PhantomData<fn(&mut T)>,
}

impl<T, F> fmt::Debug for EditEach<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EditEach").field(&self.table[0]).finish()
    }
}

impl<T: Asset, F: Fn(&str, &mut T) -> Result<()> + Send + Sync> Step for EditEach<T, F> {
    fn name(&self) -> &'static str {
        "Editing assets"
    }

    fn tables(&self) -> &[Table] {
        &self.table
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        Ok(Box::new(|asset, record| {
            let mut data = T::decode(record, game.limits())?;
            (self.edit)(&asset.id, &mut data)?;
            let Outcome { value, diagnostics } = data.encode(Some(record), game.limits())?;
            Ok(Change { diagnostics, ..Change::to(value) })
        }))
    }
}
