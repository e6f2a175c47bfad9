//! Git: running it, and reading its history.

mod command;
mod history;

pub(crate) use command::{Git, path_of};
pub(crate) use history::{FolderHistory, Revisions};
