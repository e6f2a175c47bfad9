//! The files of one folder, whether they are in memory or on disk.

use awaken_core::{Bytes, Result};

use super::names;
pub(super) use crate::files::FileMap;
use crate::layout;

/// What assembling needs of a folder. Unlike a converter, it must list the files, and know each by one path alone.
pub(super) trait FileTree {
    /// The path under which the file is really kept.
    fn locate(&self, path: &str) -> String;
    /// The content of a located file; `None` when there is no such file.
    fn read(&self, path: &str) -> Result<Option<Bytes>>;
    /// Whether a located file has this content.
    fn holds(&self, path: &str, content: &Bytes) -> bool {
        self.read(path).is_ok_and(|old| old.as_ref() == Some(content))
    }
    /// The files in the project's subfolders.
    fn parts(&self) -> Vec<String>;
}

impl FileTree for FileMap {
    fn locate(&self, path: &str) -> String {
        if !self.contains_key(path)
            && let Some(other_form) = self.keys().find(|known| names::same_but_for_unicode_form(known, path))
        {
            return other_form.clone();
        }
        path.to_owned()
    }

    fn read(&self, path: &str) -> Result<Option<Bytes>> {
        Ok(self.get(path).cloned())
    }

    fn parts(&self) -> Vec<String> {
        let is_part =
            |path: &&String| layout::is_in_project_subfolder(path) && !path.split('/').any(layout::is_ignored);
        self.keys().filter(is_part).cloned().collect()
    }
}
