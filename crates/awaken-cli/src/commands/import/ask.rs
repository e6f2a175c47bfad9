//! Asking the person at the terminal where a missing asset is.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use awaken_assets::AssetId;
use awaken_assets::core::{Context, Error, Result, codes};
use awaken_assets::graph::Reference;
use awaken_content::{Incoming, Search};

use crate::text::printable;

/// The questions of one import.
pub(super) struct Dialogue<R, W> {
    answers: R,
    terminal: W,
    /// The folders that were named in answers, which may well hold the next asset too.
    folders: Vec<Search>,
}

impl<R: BufRead, W: Write> Dialogue<R, W> {
    pub(super) fn new(answers: R, terminal: W) -> Self {
        Dialogue { answers, terminal, folders: Vec::new() }
    }

    /// Asks until an answer has the asset. An empty answer, or the end of the input, skips it.
    pub(super) fn where_is(&mut self, missing: &Reference, context: &Context) -> Result<Option<Incoming>> {
        if let Some(found) = self.folders.iter_mut().find_map(|folder| folder.find(&missing.to, context)) {
            return Ok(Some(found));
        }
        let mut complaint = format!("{} needs {}, which the project lacks.", missing.from, missing.to);
        loop {
            write!(self.terminal, "{}\nIts file or folder (Enter to skip): ", printable(&complaint))?;
            self.terminal.flush()?;
            let mut answer = Vec::new();
            self.answers.read_until(b'\n', &mut answer)?;
            if answer.trim_ascii().is_empty() {
                return Ok(None);
            }
            match self.look_in(&typed_path(String::from_utf8_lossy(&answer).trim()), &missing.to, context) {
                Ok(found) => return Ok(Some(found)),
                Err(error) => complaint = error.to_string(),
            }
        }
    }

    fn look_in(&mut self, path: &Path, wanted: &AssetId, context: &Context) -> Result<Incoming> {
        let found = if path.is_dir() {
            self.folders.push_mut(Search::new([path])?).find(wanted, context)
        } else {
            Search::open_for(path, wanted, context)?
        };
        let absent =
            || Error::new(codes::NOT_FOUND, format!("{wanted} is not in it")).with_remedy("name another").in_file(path);
        found.filter(|found| found.provides(wanted).is_some()).ok_or_else(absent)
    }
}

/// No shell reads the answer, and a terminal quotes or escapes the name of a file that is dropped on it.
fn typed_path(answer: &str) -> PathBuf {
    let bare = answer.trim_matches(['\'', '"']);
    let at_home = bare.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let readings = [answer.into(), bare.into(), bare.replace("\\ ", " ").into()].into_iter().chain(at_home);
    readings.into_iter().find(|path: &PathBuf| path.exists()).unwrap_or_else(|| bare.into())
}

#[cfg(test)]
mod tests {
    use awaken_assets::{ProjectBundle, Table};
    use awaken_content::{ImportOptions, Imported, import_with};

    use super::*;

    const CONTENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/content");

    /// Imports a prefab that needs the script flicker, which needs wobble, and gives what the terminal showed.
    fn import_lamp(typed: &str) -> (Imported, String) {
        let (context, mut project) = (Context::default(), ProjectBundle::new());
        let lamp = Incoming::open(format!("{CONTENT}/lamp-v1.awakenprefab"), &context).unwrap();
        let mut dialogue = Dialogue::new(typed.as_bytes(), Vec::new());
        let mut ask = |missing: &Reference| dialogue.where_is(missing, &context);
        let imported = import_with(&mut project, &[lamp], &ImportOptions::default(), &mut ask, &context).unwrap().value;
        (imported, String::from_utf8(dialogue.terminal).unwrap())
    }

    #[test]
    fn a_wrong_answer_is_asked_again_and_an_empty_one_skips() {
        let (imported, shown) =
            import_lamp(&format!("nowhere\n{CONTENT}/red.awakenfx\n'{CONTENT}/flicker.awakenscript'\n\n"));
        assert_eq!(imported.added, [AssetId::new(Table::Prefabs, "Lamp"), AssetId::new(Table::Scripts, "flicker")]);
        assert_eq!(imported.unresolved, [AssetId::new(Table::Scripts, "wobble")]);
        for words in ["Lamp needs scripts:flicker", "nowhere: ", "flicker is not in it", "needs scripts:wobble"] {
            assert!(shown.contains(words), "{words} is not in {shown}");
        }
    }

    #[test]
    fn a_folder_is_named_only_once() {
        let (imported, shown) = import_lamp(CONTENT);
        assert_eq!((imported.added.len(), shown.matches("needs").count()), (3, 1));
    }
}
