//! A conversion as one job: what counts as its input, and what its entities cost.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use awaken_assets::core::{Bytes, Context, Limits, Result, SceneEntity, codes};
use awaken_assets::{ProjectBundle, stored_size};

use crate::Files;
use crate::files::{folded, segments};

/// What an entity takes in memory, if its text is no longer than `ENTITY_TEXT_BYTES`.
const ENTITY_BYTES: u128 = 768;
const ENTITY_TEXT_BYTES: usize = 384;

/// Runs `convert` under one budget, whose input is `input_bytes` and the files that it reads.
pub(crate) fn import<T>(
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
pub(crate) fn export(project: &ProjectBundle, context: &Context) -> Limits {
    context.limits.job(stored_size(project.as_json().view()))
}

/// Pays for entities before they are made. A model that is drawn many times multiplies them.
pub(crate) fn spend_on_entities(count: u128, limits: &Limits) -> Result<()> {
    limits.spend(
        count.saturating_mul(ENTITY_BYTES),
        format_args!("{count} {}", if count == 1 { "entity" } else { "entities" }),
    )
}

/// An entity in its smallest form. A long name, or anything else that its copies repeat, is paid for here.
pub(crate) fn compact(entity: &SceneEntity, limits: &Limits) -> Result<SceneEntity> {
    let json = entity.as_json().compacted();
    limits.spend(json.view().text_len().saturating_sub(ENTITY_TEXT_BYTES) as u128, "an entity's data")?;
    Ok(json.into())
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
        let path = segments(name).map_or_else(|_| name.to_owned(), |segments| segments.join("/"));
        if self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(folded(&path)) {
            self.limits.add_input(bytes.len() as u64);
        }
        self.limits.spend(bytes.len() as u128, format_args!("reading {name:?} again"))?;
        Ok(bytes)
    }
}
