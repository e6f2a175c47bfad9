//! How much of a long list is printed: its first few items and a count, unless `--verbose` is given.

use std::collections::HashMap;

use awaken_assets::AssetId;
use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Code, Diagnostic, Severity};

use crate::text::finding_line;

const MAX_LINES: usize = 30;
const MAX_FINDINGS_OF_A_CODE: usize = 5;
/// With a table's name and the count of the rest, a row of ids is about 100 columns wide.
const MAX_WIDTH_OF_IDS: usize = 64;

pub(crate) const SEE_ALL: &str = "--verbose lists them all";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brevity {
    Screenful,
    Verbose,
}

impl Brevity {
    /// How many items a list of one item a line shows.
    pub(crate) fn max_lines(self) -> usize {
        self.limit(MAX_LINES)
    }

    fn limit(self, max: usize) -> usize {
        if self == Brevity::Verbose { usize::MAX } else { max }
    }

    /// A row for each table, with its ids. `assets` may be in any order.
    pub(crate) fn rows_by_table(self, assets: &[AssetId]) -> Vec<String> {
        let mut assets = Vec::from_iter(assets);
        assets.sort_by_key(|asset| asset.table);
        let mut rows = Vec::new();
        let mut is_cut = false;
        for of_table in assets.chunk_by(|a, b| a.table == b.table) {
            let ids = of_table.iter().map(|asset| asset.id.as_str());
            let shown = fitting(ids.clone(), self.limit(MAX_WIDTH_OF_IDS));
            is_cut |= shown < of_table.len();
            rows.push(format!("  {:<18}{}", of_table[0].table, list_some(ids, shown)));
        }
        if is_cut {
            rows.push(format!("  {SEE_ALL}"));
        }
        rows
    }

    /// The lines of the first few findings of each code, so that a flood of one hides no other, and then the counts of
    /// the rest.
    pub(crate) fn finding_lines(self, findings: &[Diagnostic]) -> String {
        let max = self.limit(MAX_FINDINGS_OF_A_CODE);
        let mut counts: HashMap<(Severity, Code), usize> = HashMap::new();
        let mut flooding = Vec::new();
        let mut text = String::new();
        for found in findings {
            let seen = counts.entry((found.severity, found.code)).or_default();
            if *seen < max {
                text += &finding_line(found);
            } else if *seen == max {
                flooding.push((found.severity, found.code));
            }
            *seen += 1;
        }
        for (severity, code) in flooding {
            text += &format!("and {} more of {severity}[{code}]; {SEE_ALL}\n", counts[&(severity, code)] - max);
        }
        text
    }
}

/// How many of `ids` fit in `width` with commas between them; at least one.
fn fitting<'a>(ids: impl Iterator<Item = &'a str>, width: usize) -> usize {
    let mut used = 0;
    let fits = |id: &&str| {
        used += id.chars().count() + ", ".len();
        used <= width
    };
    ids.take_while(fits).count().max(1)
}
