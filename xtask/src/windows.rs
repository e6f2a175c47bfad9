//! `cargo xtask windows`: checks the workspace as Windows would compile it. Nothing is linked or run.

use anyhow::Result;

use crate::process::Run;
use crate::toolchain::Toolchain;

const TARGET: &str = "x86_64-pc-windows-msvc";

pub(crate) fn check() -> Result<()> {
    let mut clippy = Toolchain::with_target(TARGET)?.cargo();
    clippy.args(["clippy", "--locked", "--workspace", "--all-targets", "--all-features", "--target", TARGET]);
    clippy.args(["--", "--deny", "warnings"]).run()
}
