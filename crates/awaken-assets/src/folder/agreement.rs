//! Remembering that a project file and its folder agree, so that seeing it again takes no parsing, and reads only
//! the files whose stamps are new.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use awaken_core::Context;
use awaken_core::internal::parallel;

use super::attributes::ATTRIBUTES_FILE;
use super::cache::{Agreement, Cache, Observation, PROJECT_FILE_KEY};
use super::disk::{self, Disk};
use super::file_tree::FileTree;
use super::journal;
use super::loaded::LoadedFolder;
use crate::files::Transaction;
use crate::files::disk::is_occupied;
use crate::files::fingerprint::Fingerprint;
use crate::files::stamp::Stamp;
use crate::pairing::base_path;

/// What a run has made the three hold.
pub(super) struct Agreed {
    pub(super) file: Fingerprint,
    pub(super) base: Fingerprint,
    /// Each file that an index names.
    pub(super) parts: BTreeMap<String, Fingerprint>,
    pub(super) is_laid_out: bool,
}

/// Whether the two are known to agree, with no warning.
pub(super) fn is_known(file: &Path, root: &Path, context: &Context) -> bool {
    let _lock = disk::lock(root);
    Disk::scan(root).is_ok_and(|disk| recall(file, &disk, context).is_some())
}

/// Whether unpacking is known to have nothing to do or say. If so, the stamps of the files that it had to read are kept.
pub(super) fn confirm(file: &Path, root: &Path, transaction: &Transaction) -> bool {
    let _lock = disk::lock(root);
    let Ok(disk) = Disk::scan(root) else { return false };
    let old = disk.cache();
    let is_laid_out = old.agreement.as_ref().is_some_and(|agreement| agreement.is_laid_out);
    if !is_laid_out || !is_occupied(&root.join(ATTRIBUTES_FILE)) {
        return false;
    }
    let Some(observed) = recall(file, &disk, transaction.context()) else { return false };
    let files = old.lasting(observed, transaction.clock(root));
    if !transaction.is_dry_run() {
        Cache { files, pngs: old.pngs.clone(), agreement: old.agreement.clone() }.save_over(old, root);
    }
    true
}

/// What each file of the remembered agreement holds, if that is still what it held then.
fn recall(file: &Path, disk: &Disk, context: &Context) -> Option<BTreeMap<String, Observation>> {
    let cache = disk.cache();
    let agreement = cache.agreement.as_ref()?;
    let applies = agreement.contents.contains_key(&base_path(file, disk.root()));
    if !applies || agreement.conditions != conditions(disk, context) || journal::is_staged(disk.root()) {
        return None;
    }
    let find = |key: &str| -> Option<(PathBuf, Metadata)> {
        if key != PROJECT_FILE_KEY {
            return disk.resolve(key).ok()?;
        }
        Some((file.to_owned(), fs::metadata(file).ok().filter(Metadata::is_file)?))
    };
    let contents = Vec::from_iter(&agreement.contents);
    // Most changes show in a length, and then nothing need be read.
    let found = parallel::map(&contents, |&(key, content)| {
        let (path, metadata) = find(key)?;
        (metadata.len() == content.length).then_some((key, content, path, metadata))
    });
    let found: Vec<_> = found.into_iter().collect::<Option<_>>()?;
    let observed = parallel::map(&found, |(key, content, path, metadata)| {
        let seen = cache.observe(key, path, metadata).ok()?;
        (seen.content == **content).then(|| ((*key).clone(), seen))
    });
    observed.into_iter().collect()
}

/// Keeps what a run has found out, once it is committed.
///
/// `folder` is as it was before, `file_as_read` is given if the file was left alone, and `agreed` unless there is a warning.
pub(super) fn remember(
    file: &Path,
    file_as_read: Option<Observation>,
    folder: &LoadedFolder,
    agreed: Option<Agreed>,
    transaction: &Transaction,
) {
    let root = folder.tree.root();
    let old = folder.tree.cache();
    let mut observed = folder.tree.observations();
    observed.extend(file_as_read.map(|seen| (PROJECT_FILE_KEY.to_owned(), seen)));
    let mut files = old.lasting(observed, transaction.clock(root));
    // Only we write the base, and we still hold the lock, so it is as this run left it.
    let base = base_path(file, root);
    if let Some(agreed) = &agreed
        && let Ok(metadata) = fs::metadata(root.join(&base))
    {
        let seen = Observation { stamp: Stamp::of(&metadata), content: agreed.base };
        files.extend(old.lasting([(base, seen)].into(), transaction.clock_now(root)));
    }
    let new = Cache {
        files,
        pngs: folder.pngs.passed(),
        agreement: agreed.and_then(|agreed| agreement_of(agreed, file, root, transaction.context())),
    };
    new.save_over(old, root);
}

/// `None` if the folder has a file that no index names, which is a warning.
fn agreement_of(agreed: Agreed, file: &Path, root: &Path, context: &Context) -> Option<Agreement> {
    let disk = Disk::scan(root).ok()?;
    let mut contents: BTreeMap<_, _> =
        agreed.parts.iter().map(|(path, content)| (disk.locate(path), *content)).collect();
    if !disk.files_in_subfolders().all(|path| contents.contains_key(path)) {
        return None;
    }
    contents.insert(PROJECT_FILE_KEY.to_owned(), agreed.file);
    contents.insert(base_path(file, root), agreed.base);
    Some(Agreement { conditions: conditions(&disk, context), contents, is_laid_out: agreed.is_laid_out })
}

fn conditions(disk: &Disk, context: &Context) -> Fingerprint {
    Fingerprint::of(format!("{:?}{:?}", context.limits.without_job(), disk.listing()).as_bytes())
}
