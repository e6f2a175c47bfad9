//! Git: running it, reading its files and history, and telling what it is in the middle of.

mod command;
mod edits;
mod history;
pub(crate) mod lfs;
mod listing;
mod moves;
mod operation;
mod projects;
pub(crate) mod rebase;
mod repository;
mod revision;
mod store;
pub(crate) mod virtual_base;

pub(crate) use command::{Git, path_of, records};
pub(crate) use edits::for_each_edit;
pub(crate) use history::History;
pub(crate) use listing::{Conflicted, Target};
pub(crate) use operation::{Kind, Operation, will_be_known};
pub(crate) use projects::{folders_in_commit, folders_in_index, folders_in_work_tree};
pub(crate) use repository::Repository;
pub(crate) use revision::Revision;
pub(crate) use store::Store;
