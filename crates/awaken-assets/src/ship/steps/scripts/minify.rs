//! Smaller compiled scripts.

use awaken_core::codes::LIMIT;
use awaken_core::{Diagnostic, Result};

use crate::Table;
use crate::script::in_module;
use crate::ship::codes::NOT_MINIFIED;
use crate::ship::steps::change::Change;
use crate::ship::steps::game::Game;
use crate::ship::steps::step::{Prepared, Step};
use crate::typescript::HAS_THREADS;
use crate::typescript::minify::minify;

/// Removes the white space and comments of each compiled module, and gives its variables short names.
///
/// Licence comments stay, and so do the names of exports, properties, functions and classes, and those that `eval` can
/// see. No module grows. One that cannot be read ships as it is, with a note.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MinifyScripts;

impl Step for MinifyScripts {
    fn name(&self) -> &'static str {
        "Minifying scripts"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Scripts]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        Ok(Box::new(|script, _| {
            let mut change = Change::default();
            let Some(module) = game.compiled(&script.id) else { return Ok(change) };
            match minify(&module) {
                Ok(minified) if minified.len() < module.len() => change.compiled = Some(minified),
                Ok(_) => {}
                // With threads it might be minified, and a ship file is the same everywhere.
                Err(error) if !HAS_THREADS && error.kind() == LIMIT => return Err(in_module(error, &script.id)),
                Err(error) => {
                    let cause = Diagnostic::from(in_module(error, &script.id)).message;
                    change.diagnostics.push(Diagnostic::info(NOT_MINIFIED, cause).with_remedy("it ships as it is"));
                }
            }
            Ok(change)
        }))
    }
}
