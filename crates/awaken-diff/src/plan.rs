//! The merge of any number of versions into one.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::conflict::{Conflict, MergeOptions, Merged};
use crate::core::{Context, Outcome, Result};
use crate::merge_base::MergeBase;
use crate::resolver::ConflictResolver;
use crate::three_way::Side;
use crate::version::Version;

/// Our version, and those that are merged into it one after another, each from a base of its own.
#[derive(Clone, Debug)]
pub struct MergePlan {
    ours: Version,
    steps: Vec<(MergeBase, Version)>,
}

impl MergePlan {
    /// The plan that merges nothing into `ours`.
    pub fn new(ours: Version) -> MergePlan {
        MergePlan { ours, steps: Vec::new() }
    }

    /// Also merges what `theirs` did to `base`. At its conflicts, our side is the result so far.
    #[must_use]
    pub fn and(mut self, base: impl Into<MergeBase>, theirs: Version) -> MergePlan {
        self.steps.push((base.into(), theirs));
        self
    }

    /// Does the merge. A conflict is settled by `options.take`, or else by `choose`, or else by `options.prefer`.
    pub fn run(
        &self,
        options: &MergeOptions,
        choose: impl Fn(&Conflict) -> Option<Side>,
        context: &Context,
    ) -> Result<Outcome<Merged<Version>>> {
        let met = RefCell::new(BTreeSet::new());
        let choose = |it: &Conflict| {
            met.borrow_mut().insert(it.id.clone());
            options.side_named_for(&it.id).or_else(|| choose(it)).or(options.prefer)
        };
        let mut all = Merged { result: self.ours.clone(), conflicts: Vec::new(), settled: Vec::new() };
        let mut warnings = Vec::new();
        for (base, theirs) in &self.steps {
            let merged = base.merge(&all.result, theirs, &choose, context)?.report_to(&mut warnings);
            all.result = merged.result;
            all.conflicts.extend(merged.conflicts);
            all.settled.extend(merged.settled);
        }
        // No step can tell alone that an id is unknown.
        let mut resolver = ConflictResolver::new(options);
        resolver.conflicts.extend(all.settled.iter().map(|(conflict, _)| conflict).chain(&all.conflicts).cloned());
        resolver.finish_knowing((), |id| met.borrow().contains(id))?.report_to(&mut warnings);
        Ok(Outcome::new(all, warnings))
    }
}
