//! Laying out the JSON of a folder or a loose file as we write it.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Context, Error, Outcome, Result, codes, json};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_assets::{SceneFile, folder};

use crate::formats::Format;
use crate::input::Input;
use crate::save::save_folder_in;

/// What [`lay_out_in`] changed, or in a dry run would change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LaidOut {
    /// Those that did not have the layout. A copy of a folder counts as one.
    pub files: Vec<PathBuf>,
    /// Where what a copy replaced is kept.
    pub backup: Option<PathBuf>,
}

impl LaidOut {
    fn of(path: &Path, written: Written) -> LaidOut {
        LaidOut { files: Vec::from_iter(written.changed.then(|| path.to_owned())), backup: written.backup }
    }
}

/// Lays out `input` as a part of `transaction`. `target` is the input's own path, or where a copy is to go.
///
/// Only whitespace and the text encoding change: no scene is migrated, and keys, numbers and strings keep their order
/// and spelling.
pub fn lay_out_in(
    transaction: &mut Transaction,
    input: &Input,
    target: &Path,
    context: &Context,
) -> Result<Outcome<LaidOut>> {
    let is_in_place = files::is_same(input.path(), target);
    let Some(bytes) = input.bytes() else {
        return if is_in_place {
            in_folder(transaction, target)
        } else {
            copy_folder(transaction, input, target, context)
        };
    };
    let Outcome { value: text, diagnostics } = input.named(laid_out(bytes, context))?;
    if is_in_place && let Some(source) = input.fingerprint() {
        transaction.expect(&source);
    }
    let backup = if is_in_place { Backup::NotNeeded } else { Backup::Always };
    let written = transaction.write(target, backup, text.as_bytes())?;
    Ok(Outcome::new(LaidOut::of(target, written), diagnostics))
}

fn in_folder(transaction: &mut Transaction, root: &Path) -> Result<Outcome<LaidOut>> {
    Ok(folder::format_in(transaction, root)?
        .map(|changes| LaidOut { files: changes.written.iter().map(|path| root.join(path)).collect(), backup: None }))
}

fn copy_folder(
    transaction: &mut Transaction,
    input: &Input,
    target: &Path,
    context: &Context,
) -> Result<Outcome<LaidOut>> {
    let Outcome { value: project, mut diagnostics } = input.open_project(context)?;
    let mut options = folder::Options::default();
    options.lay_out = true;
    let written = save_folder_in(transaction, &project, target, &options)?.report_to(&mut diagnostics);
    Ok(Outcome::new(LaidOut::of(target, written), diagnostics))
}

fn laid_out(file: &[u8], context: &Context) -> Result<Outcome<String>> {
    if let Some(format) = Format::of_start(file)
        && !file.starts_with(b"{")
    {
        let remedy = if format == Format::Project { "name its unpacked folder" } else { "name a JSON file" };
        let cause = format!("this {format} file is not JSON, so it has no layout");
        return Err(Error::new(codes::WRONG_KIND, cause).with_remedy(remedy));
    }
    Ok(json::parse_file(file, &context.limits)?.map(|json| {
        let json = json.view();
        if SceneFile::has_keys(json) { json.to_text().into_owned() } else { json.to_pretty() }
    }))
}
