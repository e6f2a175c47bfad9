//! Git LFS, which commits a pointer in place of a file.

use std::path::PathBuf;

use awaken_assets::core::internal::is_lfs_pointer;
use awaken_assets::core::{Bytes, Error, Result, codes};
use awaken_assets::files;

use super::command::Git;

/// The files that pointers stand for.
pub(crate) struct Objects<'a> {
    git: &'a Git,
    folder: Option<PathBuf>,
}

impl<'a> Objects<'a> {
    pub(crate) fn new(git: &'a Git) -> Objects<'a> {
        Objects { git, folder: None }
    }

    /// Downloads it if need be.
    pub(crate) fn content(&mut self, pointer: &[u8]) -> Result<Bytes> {
        // A process for each file would take minutes in a large folder.
        if let Some(content) = self.stored(pointer) {
            return Ok(content);
        }
        let cause = match self.git.answer(&["lfs", "smudge"], pointer) {
            Ok(content) if !is_lfs_pointer(&content) => return Ok(content.into()),
            Ok(_) => "Git LFS is set not to download it".to_owned(),
            Err(error) => error.diagnostic().message.clone(),
        };
        let error = Error::new(codes::LFS_POINTER, format!("a version of a file is only in Git LFS: {cause}"));
        Err(error.with_remedy("install git-lfs, and run `git lfs fetch --all`"))
    }

    /// The file at the place where the specification has a clone keep it.
    fn stored(&mut self, pointer: &[u8]) -> Option<Bytes> {
        let value = |key: &str| str::from_utf8(pointer).ok()?.lines().find_map(|line| line.strip_prefix(key));
        let id = value("oid sha256:").filter(|id| id.len() == 64 && id.bytes().all(|it| it.is_ascii_hexdigit()))?;
        if value("ext-").is_some() {
            return None;
        }
        if self.folder.is_none() {
            let common = self.git.path(&["rev-parse", "--git-common-dir"]).ok()?;
            self.folder = Some(self.git.folder.join(common).join("lfs/objects"));
        }
        let content = files::read(self.folder.as_ref()?.join(&id[..2]).join(&id[2..4]).join(id)).ok()?;
        (value("size ")?.parse() == Ok(content.len())).then_some(content)
    }
}

/// Hands `content` to Git LFS, and returns the pointer to commit in its place.
pub(crate) fn store(git: &Git, content: &[u8]) -> Result<Vec<u8>> {
    git.answer(&["lfs", "clean"], content)
}
