//! glTF.

use anyhow::Result;

use super::Suite;
use super::trial::Skip;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check("gltf", "", "its checks", |_| Err(Skip("none is written yet".into()).into()));
    Ok(())
}
