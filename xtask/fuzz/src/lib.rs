//! What the fuzz targets share. `xtask/src/fuzz.rs` writes seeds in the two input forms described here.

use std::sync::LazyLock;

use awaken_assets::{ProjectBundle, decode_project, decode_project_with, encode_project};
use awaken_core::{Context, Outcome, Result};

/// Limits low enough that what they allow is quick, so that a slow or greedy run is a fault.
pub fn context() -> Context {
    let mut context = Context::default();
    context.limits.texture_side = 256;
    context.limits.asset_bytes = 4 << 20;
    context.limits.budget_floor = 4 << 20;
    context.limits.share_link_bytes = 1 << 20;
    context
}

/// The demo game, which is opened only once.
pub fn demo() -> ProjectBundle {
    static DEMO: LazyLock<ProjectBundle> = LazyLock::new(|| {
        decode_project(include_bytes!("../../../testdata/demo.awaken").to_vec()).expect("the demo opens")
    });
    DEMO.clone()
}

/// The value, if the input was accepted. Errors and warnings are printed to nowhere, since that can panic too.
pub fn accepted<T>(result: Result<Outcome<T>>) -> Option<T> {
    match result {
        Ok(outcome) => {
            for diagnostic in &outcome.diagnostics {
                _ = diagnostic.to_string();
            }
            Some(outcome.value)
        }
        Err(error) => {
            _ = error.to_string();
            None
        }
    }
}

/// A container whose JSON length is all ones has its JSON end at the first zero byte, and its blob follow.
///
/// That lets the fuzzer lengthen the JSON without also having to mend the header. Any other input is left as it is.
pub fn framed(input: &[u8]) -> Vec<u8> {
    let Some((head, [0xff, 0xff, 0xff, 0xff, rest @ ..])) = input.split_at_checked(8) else { return input.to_vec() };
    let (json, blob) = split_once(rest, 0);
    let mut file = [head, &(json.len() as u32).to_le_bytes(), json].concat();
    file.resize(file.len().next_multiple_of(4), 0);
    file.extend(blob);
    file
}

/// Several files in one input: each is `<<FILE>>`, its path, a line feed, and its content.
pub fn files(mut input: &[u8]) -> Vec<(String, Vec<u8>)> {
    const MARK: &[u8] = b"<<FILE>>";
    let mut files = Vec::new();
    while let Some(rest) = input.strip_prefix(MARK) {
        let end = rest.windows(MARK.len()).position(|next| next == MARK).unwrap_or(rest.len());
        let (path, content) = split_once(&rest[..end], b'\n');
        files.push((String::from_utf8_lossy(path).into_owned(), content.to_vec()));
        input = &rest[end..];
    }
    files
}

/// What stands before and after the first `separator`. Without one, all of it stands before.
fn split_once(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    match bytes.iter().position(|&byte| byte == separator) {
        Some(at) => (&bytes[..at], &bytes[at + 1..]),
        None => (bytes, &[]),
    }
}

/// A project that saves must open again, and then save as the same bytes.
pub fn check_saves(project: &ProjectBundle) {
    let Ok(saved) = encode_project(project) else { return };
    let reopened = decode_project_with(saved.clone(), &context()).expect("a saved project opens").value;
    assert!(encode_project(&reopened).expect("it saves again") == saved, "a second save changed the bytes");
}
