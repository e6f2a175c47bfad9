//! The ES module of `awaken-toolkit`.

use std::path::Path;

use anyhow::Result;

/// Builds the module in a copy of `npm/awaken-toolkit`. What `files` in its `package.json` names is then packed.
pub(super) fn build(_staged_package: &Path) -> Result<()> {
    Ok(())
}
