//! A project as a folder, for the commands that take either form.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_assets::files::{WriteOptions, Written};

pub(crate) fn open(_: &Path, _: &Context) -> Result<Outcome<ProjectBundle>> {
    Err(crate::commands::not_built())
}

pub(crate) fn save(_: &ProjectBundle, _: &Path, _: WriteOptions, _: &Context) -> Result<Outcome<Written>> {
    Err(crate::commands::not_built())
}
