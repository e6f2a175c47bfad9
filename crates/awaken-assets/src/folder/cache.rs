//! `.sync/cache`: what earlier runs found out, as git's index keeps it.
//!
//! Invariant: each fact is about a content, or about a stamp that no later change can leave as it is. So a cache that is
//! old, missing or damaged only costs time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

use awaken_core::SCENE_VERSION;
use serde::{Deserialize, Serialize};

use super::journal::{self, Staging};
use crate::PROJECT_VERSION;
use crate::files::fingerprint::Fingerprint;
use crate::files::stamp::Stamp;
use crate::files::unpacked::is_reachable;

const PATH: &str = ".sync/cache";
/// After it come the fingerprint of the rest, the [`BUILD`] and a [`Cache`], all in postcard's format.
const MAGIC: &[u8] = b"awaken cache 1\n";
/// Another build may judge the same files otherwise.
const BUILD: (&str, u32, u32) = (env!("CARGO_PKG_VERSION"), PROJECT_VERSION, SCENE_VERSION);
/// Stands for the project file among the folder's paths.
pub(super) const PROJECT_FILE_KEY: &str = "";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cache {
    /// By path from the folder's top. While a file has this stamp, it has this content.
    pub(super) files: BTreeMap<String, Observation>,
    /// The PNG files that decode, and that a project holds as they are.
    pub(super) pngs: BTreeSet<Fingerprint>,
    pub(super) agreement: Option<Agreement>,
}

/// A file's stamp, and what reading it after that gave.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Observation {
    pub(super) stamp: Stamp,
    pub(super) content: Fingerprint,
}

/// A state in which the project file, the folder and their base hold one project, and reading them gives no warning.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Agreement {
    /// Of all else that the result depends on: the limits, and which files the folder has.
    pub(super) conditions: Fingerprint,
    /// Of the project file, the base, and each file that an index names.
    pub(super) contents: BTreeMap<String, Fingerprint>,
    /// Whether unpacking would also change nothing, and have nothing to say.
    pub(super) is_laid_out: bool,
}

impl Cache {
    /// An empty one, if the folder has none that is whole and of this build.
    pub(super) fn load(root: &Path) -> Cache {
        let path = root.join(PATH);
        if !is_reachable(root, PATH) || !fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
            return Cache::default();
        }
        fs::read(path).ok().and_then(|file| Cache::decode(&file)).unwrap_or_default()
    }

    fn decode(file: &[u8]) -> Option<Cache> {
        let (fingerprint, body): (Fingerprint, _) = postcard::take_from_bytes(file.strip_prefix(MAGIC)?).ok()?;
        let (build, cache): ((&str, u32, u32), _) = postcard::take_from_bytes(body).ok()?;
        if fingerprint == Fingerprint::of(body) && build == BUILD { postcard::from_bytes(cache).ok() } else { None }
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        let body = postcard::to_allocvec(&(BUILD, self))?;
        Ok([MAGIC, &postcard::to_allocvec(&Fingerprint::of(&body))?, &body].concat())
    }

    /// Puts it in the place of `old`, if it would save the next run work. A folder that may only be read goes without.
    pub(super) fn save_over(&self, old: &Cache, root: &Path) {
        /// Reading fewer bytes again is quicker than writing the cache.
        const MIN_BYTES_SPARED: u64 = 4 << 20;
        let newly_stamped = self.files.iter().filter(|&(key, seen)| old.files.get(key) != Some(seen));
        let bytes_spared: u64 = newly_stamped.map(|(_, seen)| seen.content.length).sum();
        let knows_more = (&self.pngs, &self.agreement) != (&old.pngs, &old.agreement);
        // Writing it has git ignore `.sync/` again, which must not depend on whether there was a cache.
        if (knows_more || bytes_spared >= MIN_BYTES_SPARED || !journal::is_ignored_by_git(root))
            && let Ok(file) = self.encode()
        {
            _ = Staging::of(root).replace(PATH, &file);
        }
    }

    /// What the file at `path` holds, which is known here as `key`. It is read only if its stamp is new.
    pub(super) fn observe(&self, key: &str, path: &Path, metadata: &Metadata) -> io::Result<Observation> {
        let stamp = Stamp::of(metadata);
        let content = match self.content_of(key, stamp) {
            // A file that this user may not read is an error with or without a cache.
            Some(known) => File::open(path).map(|_| known)?,
            None => Fingerprint::of_file(path)?,
        };
        Ok(Observation { stamp, content })
    }

    pub(super) fn content_of(&self, key: &str, stamp: Stamp) -> Option<Fingerprint> {
        self.files.get(key).filter(|known| known.stamp == stamp).map(|known| known.content)
    }

    /// Those of `observed` that a later run may rely on. `clock` is from before they were made.
    pub(super) fn lasting(
        &self,
        mut observed: BTreeMap<String, Observation>,
        clock: Option<Stamp>,
    ) -> BTreeMap<String, Observation> {
        observed.retain(|key, seen| {
            self.files.get(key) == Some(seen) || clock.is_some_and(|clock| seen.stamp.is_before(&clock))
        });
        observed
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use awaken_core::Context;

    use super::*;
    use crate::files::Transaction;

    #[test]
    fn a_stamp_is_relied_on_only_if_it_is_older_than_the_clock_from_before_the_file_was_read() {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str| {
            let path = home.path().join(name);
            fs::write(&path, name).unwrap();
            (name.to_owned(), Cache::default().observe(name, &path, &path.metadata().unwrap()).unwrap())
        };
        let old = write("old");
        std::thread::sleep(Duration::from_millis(25));
        let mut transaction = Transaction::new(&Context::default());
        transaction.lock([home.path().join("game")]).unwrap();
        let clock = transaction.clock(&home.path().join("game"));
        let same_tick = ("same tick".to_owned(), Observation { stamp: clock.unwrap(), ..old.1 });
        let observed = BTreeMap::from([old, same_tick, write("new")]);

        assert!(Cache::default().lasting(observed.clone(), clock).keys().eq(["old"]));
        assert!(Cache::default().lasting(observed, None).is_empty());
    }

    #[test]
    fn a_file_is_read_just_when_its_stamp_is_not_the_known_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let metadata = || file.path().metadata().unwrap();
        let known = Observation { stamp: Stamp::of(&metadata()), content: Fingerprint::of(b"as it was") };
        let cache = Cache { files: [("a".to_owned(), known)].into(), ..Cache::default() };
        assert_eq!(cache.observe("a", file.path(), &metadata()).unwrap().content, known.content);
        fs::write(file.path(), "new").unwrap();
        assert_eq!(cache.observe("a", file.path(), &metadata()).unwrap().content, Fingerprint::of(b"new"));
    }

    #[test]
    fn a_cache_with_any_byte_changed_or_missing_is_not_read() {
        let file = Cache { pngs: [Fingerprint::of(b"png")].into(), ..Cache::default() }.encode().unwrap();
        assert_eq!(Cache::decode(&file).unwrap().pngs.len(), 1);
        for at in 0..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= 1;
            assert!(Cache::decode(&damaged).is_none() && Cache::decode(&file[..at]).is_none(), "{at}");
        }
    }
}
