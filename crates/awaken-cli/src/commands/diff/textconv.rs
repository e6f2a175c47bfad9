//! The context in which `git log -p`, `git show` and `git blame` outline a file.

use std::path::Path;

use awaken_assets::core::{Context, Result};
use awaken_toolkit::{COMPONENTS_FILE, register_components};

use crate::git::{self, Git};
use crate::shell::Shell;

/// Git does not say which file a temporary copy is of, and its outline must be that of the file itself. So every file
/// is read with all the components that the repository describes.
pub(super) fn context(shell: &Shell) -> Result<Context> {
    let mut context = shell.context_for(Path::new(COMPONENTS_FILE)).unwrap_or_default();
    let pathspec = format!(":(glob)**/{COMPONENTS_FILE}");
    let listed = Git::in_folder(Path::new(".")).bytes(&["ls-files", "-z", &pathspec])?;
    for file in git::records(&listed) {
        // One that is absent or broken must not end the log.
        _ = register_components(&mut context.registry, git::path_of(file));
    }
    Ok(context)
}
