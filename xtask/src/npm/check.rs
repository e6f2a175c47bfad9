//! Checks of the installed module: the tests in `npm/awaken-toolkit/test/`, under Node's test runner.

use std::path::Path;

use anyhow::{Context, Result};

use super::TOOLKIT;
use super::install::Install;
use crate::node::tools_folder;
use crate::process::Run;
use crate::workspace::{copy_folder, files_under, root, testdata};

/// `awaken` is the binary whose results the module must give.
pub(super) fn module(install: &Install, awaken: &Path) -> Result<()> {
    let tests = install.folder.join("test");
    copy_folder(&root().join("npm").join(TOOLKIT).join("test"), &tests)?;
    let mut files = files_under(&tests)?;
    files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    let mut node = install.command("node");
    // They share the folder.
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]).args(files);
    node.env("AWAKEN", awaken).env("AWAKEN_TESTDATA", testdata("")).env("AWAKEN_TOOLS", tools_folder()?);
    node.run().context("the installed module failed its tests")
}
