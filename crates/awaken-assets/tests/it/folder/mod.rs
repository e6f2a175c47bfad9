//! A project as a folder.

mod cache;
mod editing;
mod in_a_map;
mod interruption;
mod memory;
mod paths;
mod sides;
mod unversioned;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Code, Context, Diagnostic, Json, Outcome, Result};
use awaken_assets::folder::{self, Changes, Comparison, Options};
use awaken_assets::{ProjectBundle, encode_project};
use tempfile::TempDir;

use crate::common::{container, demo, testdata};

const CACHE: &str = ".sync/cache";
const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";

fn project_of(document: Json) -> ProjectBundle {
    ProjectBundle::from_json(document, &Context::default()).unwrap().value
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn forced() -> Options {
    options(|options| options.force = true)
}

fn codes_of<T>(outcome: &Outcome<T>) -> Vec<Code> {
    outcome.diagnostics.iter().map(|found| found.code).collect()
}

/// Every file under `root`, hidden ones too, by its path from there.
fn contents(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

/// `game.awaken` and `game/` in a folder of their own.
struct Game {
    home: TempDir,
    file: PathBuf,
    folder: PathBuf,
}

impl Game {
    fn of(project: &ProjectBundle) -> Game {
        let home = TempDir::new().unwrap();
        let (file, folder) = (home.path().join("game.awaken"), home.path().join("game"));
        fs::write(&file, encode_project(project).unwrap()).unwrap();
        Game { home, file, folder }
    }

    fn unpacked(project: &ProjectBundle) -> Game {
        let game = Game::of(project);
        _ = game.unpack().unwrap();
        game
    }

    fn demo() -> Game {
        Game::unpacked(&demo())
    }

    fn unpack(&self) -> Result<Outcome<Changes>> {
        self.unpack_with(&Options::default())
    }

    fn unpack_with(&self, options: &Options) -> Result<Outcome<Changes>> {
        folder::unpack(&self.file, &self.folder, options, &Context::default())
    }

    fn pack(&self) -> Result<Outcome<Changes>> {
        self.pack_with(&Options::default())
    }

    fn pack_with(&self, options: &Options) -> Result<Outcome<Changes>> {
        folder::pack(&self.folder, &self.file, options, &Context::default())
    }

    fn compare(&self) -> Outcome<Comparison> {
        folder::compare(&self.file, &self.folder, &Context::default()).unwrap()
    }

    fn project(&self) -> ProjectBundle {
        ProjectBundle::open(&self.file).unwrap()
    }

    /// A save in the editor.
    fn edit_file<T>(&self, change: impl FnOnce(&mut ProjectBundle) -> T) {
        let mut project = self.project();
        change(&mut project);
        fs::write(&self.file, encode_project(&project).unwrap()).unwrap();
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    fn replace(&self, path: &str, from: &str, to: &str) {
        assert!(self.text(path).contains(from), "{path} lacks {from}");
        self.write(path, self.text(path).replacen(from, to, 1));
    }

    fn everything(&self) -> BTreeMap<String, Vec<u8>> {
        contents(self.home.path())
    }

    /// The cache has the files' times, and so differs between two copies.
    fn without_cache(&self) -> BTreeMap<String, Vec<u8>> {
        self.everything().into_iter().filter(|(path, _)| !path.ends_with(CACHE)).collect()
    }

    /// The error of `run`, which must change nothing.
    fn refusal<T: std::fmt::Debug>(&self, run: impl FnOnce(&Game) -> Result<T>) -> Diagnostic {
        let before = self.everything();
        let error = run(self).unwrap_err();
        assert!(self.everything() == before, "files changed, though: {error}");
        error.into()
    }
}
