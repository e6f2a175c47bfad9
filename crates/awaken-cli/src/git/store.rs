//! The content of the files in git's object store.

use std::collections::{BTreeSet, HashMap};

use awaken_assets::codes::GIT;
use awaken_assets::core::internal::is_lfs_pointer;
use awaken_assets::core::{Bytes, Error, Result};
use awaken_assets::folder::FileMap;

use super::command::Git;
use super::lfs;
use super::listing::{Blob, Listing};

pub(crate) struct Store<'a> {
    git: &'a Git,
    /// By hash, since the versions of a folder share most of their files.
    blobs: HashMap<String, Bytes>,
}

impl<'a> Store<'a> {
    pub(crate) fn new(git: &'a Git) -> Store<'a> {
        Store { git, blobs: HashMap::new() }
    }

    /// One file, or what it stands for if it is a Git LFS pointer. Nothing is kept.
    pub(super) fn file(git: &Git, hash: &str) -> Result<Bytes> {
        let blob = git.bytes(&["cat-file", "blob", hash])?;
        if is_lfs_pointer(&blob) { lfs::Objects::new(git).content(&blob) } else { Ok(blob.into()) }
    }

    /// Where `path` leads, if it is a link to a place in the listing's folder.
    pub(super) fn link_target(git: &Git, listing: &Listing, path: &str) -> Result<Option<String>> {
        let Some(link) = listing.get(path).filter(|blob| blob.is_link) else { return Ok(None) };
        Ok(linked_path(path, &git.bytes(&["cat-file", "blob", &link.hash])?))
    }

    /// The wanted files as a checkout shows them: not a Git LFS pointer or a link, but what it stands for.
    pub(crate) fn read(&mut self, listing: &Listing, is_wanted: impl Fn(&str) -> bool) -> Result<FileMap> {
        let mut wanted: Vec<(&String, &Blob)> = listing.iter().filter(|(path, _)| is_wanted(path)).collect();
        self.fetch(wanted.iter().map(|(_, blob)| &*blob.hash))?;
        wanted.retain_mut(|(path, blob)| {
            if !blob.is_link {
                return true;
            }
            let linked = self.blobs.get(&blob.hash).and_then(|link| listing.get(&linked_path(path, link)?));
            linked.filter(|linked| !linked.is_link).map(|linked| *blob = linked).is_some()
        });
        self.fetch(wanted.iter().map(|(_, blob)| &*blob.hash))?;

        let mut files = FileMap::new();
        let mut objects = lfs::Objects::new(self.git);
        for (path, Blob { hash, .. }) in wanted {
            let Some(blob) = self.blobs.get_mut(hash) else { continue };
            if is_lfs_pointer(blob) {
                *blob = objects.content(blob)?;
            }
            files.insert(path.clone(), blob.clone());
        }
        Ok(files)
    }

    fn fetch<'h>(&mut self, hashes: impl Iterator<Item = &'h str>) -> Result<()> {
        let hashes: BTreeSet<&str> = hashes.filter(|hash| !self.blobs.contains_key(*hash)).collect();
        if hashes.is_empty() {
            return Ok(());
        }
        let request: String = hashes.iter().map(|hash| format!("{hash}\n")).collect();
        let mut rest = Bytes::from(self.git.answer(&["cat-file", "--batch=%(objectsize)"], &request)?);
        for hash in hashes {
            let Some(blob) = take_blob(&mut rest) else {
                let missing = Error::new(GIT, format!("git does not have the object {hash}"));
                return Err(missing.with_remedy("fetch it, or run `git fsck`"));
            };
            self.blobs.insert(hash.to_owned(), blob);
        }
        Ok(())
    }
}

/// Where the link at `path` leads; `None` if that is outside the folder.
fn linked_path(path: &str, link: &[u8]) -> Option<String> {
    let mut parts: Vec<&str> = path.split('/').collect();
    parts.pop();
    for part in str::from_utf8(link).ok().filter(|link| !link.starts_with('/'))?.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Each blob is its size, a line end, its content and a line end.
fn take_blob(rest: &mut Bytes) -> Option<Bytes> {
    let start = rest.iter().position(|&byte| byte == b'\n')? + 1;
    let end = start.checked_add(str::from_utf8(&rest[..start - 1]).ok()?.parse().ok()?)?;
    let blob = rest.slice(start..end)?;
    *rest = rest.slice(end + 1..rest.len())?;
    Some(blob)
}
