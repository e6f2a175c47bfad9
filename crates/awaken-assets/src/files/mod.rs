//! Reading files, and the one path by which anything is written: a [`Transaction`].

mod backup;
pub(crate) mod change;
pub(crate) mod disk;
pub(crate) mod equal;
pub(crate) mod file_map;
mod file_system;
pub(crate) mod fingerprint;
pub(crate) mod folder_backup;
mod lock;
pub(crate) mod paths;
mod removal;
mod replacement;
pub(crate) mod slot;
mod source;
pub(crate) mod stamp;
mod transaction;
pub(crate) mod undo;
pub(crate) mod unpacked;
pub(crate) mod windows;

pub use backup::is_backup;
pub use disk::{read, read_start};
pub use file_map::{FileMap, file_map};
pub use file_system::{EntryKind, FileSystem};
pub use paths::{is_same, real_path};
pub use source::Source;
pub(crate) use transaction::is_device;
pub use transaction::{Backup, Transaction, WriteOptions, Written};
