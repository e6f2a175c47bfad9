//! Git: running it, and reading its history.

mod command;
mod edits;
mod history;

pub(crate) use command::{Git, path_of};
pub(crate) use edits::for_each_edit;
pub(crate) use history::{FolderHistory, Revisions};
