//! Checks of the installed module and viewer: the tests in `npm/*/test/`, under Node's test runner.

use std::path::Path;

use anyhow::{Context, Result};

use super::install::Install;
use super::{TOOLKIT, VIEWER};
use crate::node::tools_folder;
use crate::process::Run;
use crate::workspace::{copy_folder, files_under, root, testdata};

/// `awaken` is the binary whose results the module must give.
pub(super) fn module(install: &Install, awaken: &Path) -> Result<()> {
    let tests = install.folder.join("test");
    copy_folder(&root().join("npm").join(TOOLKIT).join("test"), &tests)?;
    run_tests(install, &tests, awaken).context("the installed module failed its tests")
}

/// Its tests import the toolkit's helpers, by their path in the repository.
pub(super) fn viewer(install: &Install, awaken: &Path) -> Result<()> {
    let tests_of = |package: &str| Path::new("npm").join(package).join("test");
    for tests in [TOOLKIT, VIEWER].map(tests_of) {
        copy_folder(&root().join(&tests), &install.folder.join(tests))?;
    }
    run_tests(install, &install.folder.join(tests_of(VIEWER)), awaken).context("the installed viewer failed its tests")
}

fn run_tests(install: &Install, tests: &Path, awaken: &Path) -> Result<()> {
    let mut files = files_under(tests)?;
    files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    let mut node = install.command("node");
    // They share the folder.
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]).args(files);
    node.env("AWAKEN", awaken).env("AWAKEN_TESTDATA", testdata("")).env("AWAKEN_TOOLS", tools_folder()?);
    node.run()
}
