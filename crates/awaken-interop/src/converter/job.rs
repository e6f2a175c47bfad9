//! A conversion as one job: what counts as its input, and what its entities cost.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Bytes, Context, Limits, Result, codes};

use crate::files::Files;

/// What an entity of usual size takes in memory.
const ENTITY_BYTES: u128 = 768;

/// Runs `convert` under one budget, whose input is `input_bytes` and the files that it reads.
pub fn import<T>(
    input_bytes: usize,
    files: &dyn Files,
    context: &Context,
    convert: impl FnOnce(&dyn Files, &Context) -> Result<T>,
) -> Result<T> {
    let context = context.job(input_bytes as u64);
    let converted = convert(&Metered { files, limits: &context.limits, read: Mutex::default() }, &context);
    // A converter that goes on past a file that it cannot use must not go on past the budget.
    if !converted.as_ref().is_err_and(|error| error.kind() == codes::LIMIT) {
        context.limits.check_budget()?;
    }
    converted
}

/// The limits of a job that writes `project` in a format which repeats what the project shares.
pub fn export(project: &ProjectBundle, context: &Context) -> Limits {
    context.limits.job(project.size())
}

/// Pays for entities, or an export's nodes, before they are made.
pub fn spend_on_entities(count: u128, limits: &Limits) -> Result<()> {
    let noun = if count == 1 { "entity" } else { "entities" };
    limits.spend(count.saturating_mul(ENTITY_BYTES), format_args!("{count} {noun}"))
}

/// Other [`Files`], each of which is input once and is paid for whenever it is read: many names can lead to one file.
struct Metered<'a> {
    files: &'a dyn Files,
    limits: &'a Limits,
    read: Mutex<HashSet<String>>,
}

impl Files for Metered<'_> {
    fn read(&self, name: &str) -> Result<Bytes> {
        self.limits.check_budget()?;
        let bytes = self.files.read(name)?;
        let is_first_read = self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(self.files.identity(name));
        if is_first_read {
            self.limits.add_input(bytes.len() as u64);
        }
        self.limits.spend(bytes.len() as u128, format_args!("reading {name:?} again"))?;
        Ok(bytes)
    }
}
