//! Comparing two files or folders.

use awaken_assets::core::{Context, Error, Outcome, Result};
use awaken_diff::{Change, Comparison, DiffOptions, Version, compare, diff};

use crate::codes::USAGE;
use crate::input::{Input, open_each};

/// What was done to `old` to make it `new`. The diagnostics are those of reading both, and of comparing them.
pub fn diff_inputs(old: &Input, new: &Input, options: &DiffOptions, context: &Context) -> Result<Outcome<Vec<Change>>> {
    open_and(diff, [old, new], options, context)
}

/// [`diff_inputs`], with what became of each entity of the scenes that differ.
pub fn compare_inputs(
    old: &Input,
    new: &Input,
    options: &DiffOptions,
    context: &Context,
) -> Result<Outcome<Comparison>> {
    open_and(compare, [old, new], options, context)
}

pub(crate) fn open_and<T>(
    job: fn(&Version, &Version, &DiffOptions, &Context) -> Result<Outcome<T>>,
    [old, new]: [&Input; 2],
    options: &DiffOptions,
    context: &Context,
) -> Result<Outcome<T>> {
    if !(0.0..f64::INFINITY).contains(&options.tolerance) {
        return Err(Error::new(USAGE, "the tolerance must be a finite number, 0 or more").with_remedy("try 1e-5"));
    }
    let Outcome { value: versions, mut diagnostics } = open_each(&[old, new], |_, input| input.open_version(context))?;
    let result = new.named(job(&versions[0], &versions[1], options, context))?.report_to(&mut diagnostics);
    Ok(Outcome::new(result, diagnostics))
}
