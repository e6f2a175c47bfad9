//! The toolkit as an app uses it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod comment;
mod import;
mod in_a_map;
mod input;
mod migrate;
mod open_options;
mod outline;
mod report;

use std::path::{Path, PathBuf};

use awaken_toolkit::Input;
use awaken_toolkit::core::Context;

fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}

fn fixture(name: &str) -> Input {
    Input::read(testdata(name), &Context::default()).unwrap()
}
