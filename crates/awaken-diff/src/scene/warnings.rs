//! The warnings about the versions of one scene, which mostly have the same faults.

use foldhash::HashSet;

use crate::core::{Diagnostic, Outcome};
use crate::location::Location;

/// Adds the warnings about one version of the scene at `location`, unless another version gave them already.
pub(super) fn report_once<T>(outcome: Outcome<T>, location: &Location, warnings: &mut Vec<Diagnostic>) -> T {
    let Outcome { value, mut diagnostics } = outcome.at(&location.pointer);
    let known: HashSet<_> = warnings.iter().map(|known| (&known.pointer, &known.message)).collect();
    diagnostics.retain(|found| !known.contains(&(&found.pointer, &found.message)));
    warnings.extend(diagnostics);
    value
}
