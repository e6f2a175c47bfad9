//! Laying out a folder's JSON again after it was edited by hand.
//!
//! Invariant: only whitespace and the text encoding change, so the folder packs to the same bytes and needs no backup.

use std::path::Path;

use awaken_core::json::parse_file;
use awaken_core::{Bytes, Outcome, Result};

use super::difference::Tidying;
use super::file_tree::{FileMap, FileTree};
use super::options::Changes;
use super::plan::{BackupKind, Cleanup};
use super::target::Target;
use crate::files::Transaction;
use crate::files::unpacked::has_extension;

/// Gives each JSON file that an index names the layout that [`unpack`](super::unpack()) writes, as a part of
/// `transaction`. Scripts and the folder's other files are left alone.
pub fn format_in(transaction: &mut Transaction, folder: impl AsRef<Path>) -> Result<Outcome<Changes>> {
    let root = folder.as_ref();
    let mut notes = Vec::new();
    let mut target = Target::open_whole(root, transaction, &mut notes)?;
    let mut files = FileMap::new();
    let mut is_laid_out = true;
    for path in target.loaded.paths.values() {
        let in_file = |error: awaken_core::Error| error.in_file(root.join(path));
        let Some(mut content) = target.loaded.tree.read(path).map_err(in_file)? else { continue };
        if has_extension(path, "json") {
            let json = parse_file(&content, &transaction.context().limits).map_err(in_file)?.value;
            let laid_out = Bytes::from(json.view().to_pretty().into_bytes());
            is_laid_out &= laid_out == content;
            content = laid_out;
        }
        files.insert(path.clone(), content);
    }
    if is_laid_out {
        return Ok(Outcome::new(Changes::default(), notes));
    }
    let cleanup = Cleanup { backup: BackupKind::NotNeeded, tidying: Tidying { sweep: false, lay_out: true } };
    let changes = target.stage(&files, None, cleanup, transaction, &mut notes)?;
    Ok(Outcome::new(changes, notes))
}
