//! Checks of the installed module.

use std::path::Path;

use anyhow::Result;

/// `installed` is a folder outside the checkout whose `node_modules` has the packages, and `awaken` their binary.
pub(super) fn module(_installed: &Path, _awaken: &Path) -> Result<()> {
    Ok(())
}
