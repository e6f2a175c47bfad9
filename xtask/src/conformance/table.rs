//! The counts by format and version that a conformance run ends with.

use std::collections::BTreeMap;
use std::fmt;

/// How many checks ended each way.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) passed: usize,
    pub(super) failed: usize,
    pub(super) skipped: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

/// Tallies by format, then by version: as a number where it is one, so that 2 comes before 10.
#[derive(Default)]
pub(super) struct Table(BTreeMap<(String, Option<u32>, String), Tally>);

impl Table {
    pub(super) fn row(&mut self, format: &str, version: &str) -> &mut Tally {
        self.0.entry((format.to_owned(), version.parse().ok(), version.to_owned())).or_default()
    }

    pub(super) fn total(&self) -> Tally {
        let mut total = Tally::default();
        for row in self.0.values() {
            total.passed += row.passed;
            total.failed += row.failed;
            total.skipped += row.skipped;
        }
        total
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<20} {:>10}  passed  failed  skipped", "format", "version")?;
        for ((format, _, version), Tally { passed, failed, skipped }) in &self.0 {
            writeln!(f, "{format:<20} {version:>10}  {passed:>6}  {failed:>6}  {skipped:>7}")?;
        }
        Ok(())
    }
}
