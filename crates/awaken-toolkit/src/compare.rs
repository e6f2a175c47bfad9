//! Comparing two files or folders.

use awaken_assets::core::{Context, Error, Outcome, Result};
use awaken_diff::{Change, DiffOptions, diff};

use crate::codes::USAGE;
use crate::input::Input;

/// What was done to `old` to make it `new`. The diagnostics are those of reading both, and of comparing them.
pub fn diff_inputs(old: &Input, new: &Input, options: &DiffOptions, context: &Context) -> Result<Outcome<Vec<Change>>> {
    if !(0.0..f64::INFINITY).contains(&options.tolerance) {
        return Err(Error::new(USAGE, "the tolerance must be a finite number, 0 or more").with_remedy("try 1e-5"));
    }
    let mut diagnostics = Vec::new();
    let before = old.open_version(context)?.report_to(&mut diagnostics);
    let after = new.open_version(context)?.report_to(&mut diagnostics);
    let changes = new.named(diff(&before, &after, options, context))?.report_to(&mut diagnostics);
    Ok(Outcome::new(changes, diagnostics))
}
