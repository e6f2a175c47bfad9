//! Reading the files that an import has listed: first those that may be models, then the models, then the images.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Phase, Result};
use awaken_assets::{ProjectBundle, Table};
use awaken_content::codes::PASSED_OVER;
use awaken_content::{ImageUse, Incoming, Unsupported};

use super::listing::{Listed, Listing, nothing_to_import};
use super::model::convert;
use super::model_files::{ImageDigest, SharedFiles};
use super::names::name_models_on;
use super::options::{ModelOptions, ModelSource, ReadOptions};
use super::outline::is_same_model;
use super::progress::read_each;
use super::recognise::{Found, Turn, is_model, recognise, recognise_input, turn_of};
use crate::codes::USAGE;

const MAX_NAMES_LISTED: usize = 5;

/// One file that has been read for an import.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportFile {
    /// For [`import`](awaken_content::import).
    pub incoming: Incoming,
    /// If it is a model, what [`read_model`](crate::read_model) needs to read it again.
    pub source: Option<ModelSource>,
}

/// What is known of one listed file.
enum State {
    Waiting(Turn),
    Read(Box<Outcome<ImportFile>>),
    /// Another file brings what it holds, as this note says.
    Redundant(Box<Diagnostic>),
    Other(Option<Unsupported>),
}

impl State {
    fn of(found: Found) -> State {
        match found {
            Found::Model => State::Waiting(Turn::Model),
            Found::Importable(incoming) => State::Read(Box::new(ImportFile { incoming, source: None }.into())),
            Found::Other(unsupported) => State::Other(unsupported),
        }
    }

    fn redundant(file: &Listed<'_>, message: String) -> State {
        State::Redundant(Box::new(Diagnostic::info(PASSED_OVER, message).in_file(&file.path)))
    }

    fn model(&self) -> Option<&ProjectBundle> {
        match self {
            State::Read(read) if read.value.source.is_some() => Some(read.value.incoming.contents()),
            _ => None,
        }
    }
}

struct Reader<'a> {
    listing: &'a Listing<'a>,
    /// One for each file of the listing.
    states: Vec<State>,
    options: &'a ReadOptions,
    phase: Phase<'a>,
    context: &'a Context,
}

pub(super) fn read(
    listing: &Listing<'_>,
    options: &ReadOptions,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<ImportFile>>> {
    let phase = context.phase("Reading files", listing.files.len());
    let states = listing.files.iter().map(|file| turn_of(file).map(State::Waiting)).collect::<Result<_>>()?;
    let mut reader = Reader { listing, states, options, phase, context };
    reader.read_first()?;
    let brought = reader.read_models(project)?;
    reader.read_images(&brought)?;
    reader.check_folders()?;
    reader.finish()
}

impl<'a> Reader<'a> {
    fn waiting(&self, turn: Turn) -> Vec<(usize, &'a Listed<'a>)> {
        let is_waiting = |&(index, _): &(usize, _)| matches!(self.states[index], State::Waiting(it) if it == turn);
        self.listing.files.iter().enumerate().filter(is_waiting).collect()
    }

    fn read_first(&mut self) -> Result<()> {
        let files = self.waiting(Turn::First);
        let images = &self.options.images;
        // A model among them is counted when it is converted.
        let is_done = |found: &Found| !matches!(found, Found::Model);
        let read = |&(_, file): &(usize, &Listed<'_>), context: &Context| recognise(file, images, context);
        let found = read_each(&files, &self.phase, self.context, read, is_done)?;
        for ((index, _), found) in files.into_iter().zip(found) {
            self.states[index] = State::of(found);
        }
        Ok(())
    }

    /// Returns the first model that read each image file.
    fn read_models(&mut self, project: &ProjectBundle) -> Result<HashMap<ImageDigest, &'a Path>> {
        let files = self.waiting(Turn::Model);
        let options = self.options;
        check_model_count(options, files.len())?;
        let paths: Vec<PathBuf> = files.iter().map(|(_, file)| file.spelled_path()).collect();
        let names = name_models_on(self.listing.system, &paths, options.scene.as_deref(), &options.known);
        let search = self.folders_to_search(&files);
        let mut sources = Vec::new();
        for (&(_, file), chosen) in files.iter().zip(&names) {
            let options = ModelOptions {
                name: options.name.as_ref().unwrap_or(&chosen.name).clone(),
                scene: options.scene.clone(),
                as_scene: options.as_scene,
                skeleton: options.skeleton.clone(),
                root: file.folder.map(Path::to_owned),
                search: search.clone(),
            };
            sources.push((file, ModelSource { path: file.path.clone(), options }));
        }

        let shared = SharedFiles::on(self.listing.system);
        let read = |(file, source): &(&Listed<'_>, ModelSource), context: &Context| {
            let input = file.read(context)?;
            if !is_model(&input)? {
                return Ok((State::of(recognise_input(&input, file.is_named, &options.images, context)?), Vec::new()));
            }
            let Outcome { value: model, diagnostics } = convert(input, source, &shared, project, context)?;
            let read = ImportFile { incoming: model.incoming, source: Some(source.clone()) };
            Ok((State::Read(Box::new(Outcome::new(read, diagnostics))), model.images))
        };
        let read = read_each(&sources, &self.phase, self.context, read, |_| true)?;
        let mut brought = HashMap::new();
        for (&(index, file), (state, images)) in files.iter().zip(read) {
            self.states[index] = state;
            for image in images {
                brought.entry(image).or_insert(file.path.as_path());
            }
        }
        for (&(index, file), chosen) in files.iter().zip(&names) {
            if let Some((best_index, best)) = chosen.other_form_of.map(|best| files[best])
                && !file.is_named
                && let Some((ours, theirs)) = self.states[index].model().zip(self.states[best_index].model())
                && is_same_model(ours, theirs)
            {
                let message = format!("{} is this model in another form, and is imported for it", best.path.display());
                self.states[index] = State::redundant(file, message);
            }
        }
        Ok(brought)
    }

    /// A folder that is given beside `models` and holds none of them may hold their images.
    fn folders_to_search(&self, models: &[(usize, &Listed<'_>)]) -> Vec<PathBuf> {
        let with_models: HashSet<&Path> = models.iter().filter_map(|(_, model)| model.folder).collect();
        let others = self.listing.folders.iter().filter(|folder| !with_models.contains(*folder));
        others.map(PathBuf::from).chain(self.options.search.iter().cloned()).collect()
    }

    fn read_images(&mut self, brought: &HashMap<ImageDigest, &Path>) -> Result<()> {
        let files = self.waiting(Turn::Image);
        let images = &self.options.images;
        let read = |&(_, file): &(usize, &Listed<'_>), context: &Context| {
            if !brought.is_empty()
                && !file.is_named
                && *images != ImageUse::UiImage
                && let Some(digest) = file.read(context)?.bytes().and_then(|bytes| ImageDigest::of(bytes))
                && let Some(model) = brought.get(&digest)
            {
                return Ok(State::redundant(file, format!("{} brings this image already", model.display())));
            }
            recognise(file, images, context).map(State::of)
        };
        let states = read_each(&files, &self.phase, self.context, read, |_| true)?;
        for ((index, _), state) in files.into_iter().zip(states) {
            self.states[index] = state;
        }
        Ok(())
    }

    /// Refuses a folder in which nothing is of a kind to import.
    fn check_folders(&self) -> Result<()> {
        let mut fruitful = HashSet::new();
        let mut refusals = HashMap::new();
        for (file, state) in self.listing.files.iter().zip(&self.states) {
            match state {
                State::Other(Some(unsupported)) if is_worth_naming(unsupported) => {
                    refusals.entry(file.folder).or_insert_with(|| unsupported.error().in_file(&file.path));
                }
                State::Other(_) => {}
                _ => _ = fruitful.insert(file.folder),
            }
        }
        let is_used = |folder: &Path| self.listing.files.iter().any(|file| file.folder == Some(folder));
        match self.listing.folders.iter().find(|&&folder| !fruitful.contains(&Some(folder)) && is_used(folder)) {
            Some(&folder) => Err(refusals.remove(&Some(folder)).unwrap_or_else(|| nothing_to_import(folder))),
            None => Ok(()),
        }
    }

    fn finish(self) -> Result<Outcome<Vec<ImportFile>>> {
        let mut files = Vec::new();
        let mut diagnostics = Vec::new();
        let mut passed_over: HashMap<_, Vec<String>> = HashMap::new();
        let has_models = self.states.iter().any(|state| state.model().is_some());
        for (listed, state) in self.listing.files.iter().zip(self.states) {
            match state {
                State::Read(read) => {
                    let mut file = read.report_to(&mut diagnostics);
                    if !listed.is_named {
                        file.incoming = file.incoming.found_in_folder();
                    }
                    if self.options.as_scene {
                        file.incoming = file.incoming.into_library_scene()?;
                    }
                    files.push(file);
                }
                State::Redundant(note) => diagnostics.push(*note),
                // A glTF file's buffer comes with its model.
                State::Other(None) if has_models && listed.path.extension().is_some_and(|it| it == "bin") => {}
                State::Other(unsupported) => {
                    let name = listed.short_path().display();
                    let kind = unsupported.filter(is_worth_naming).map(|kind| format!(" ({kind})")).unwrap_or_default();
                    passed_over.entry(listed.folder).or_default().push(format!("{name}{kind}"));
                }
                State::Waiting(_) => {}
            }
        }
        for &folder in &self.listing.folders {
            let Some(names) = passed_over.remove(&Some(folder)) else { continue };
            let noun = if names.len() == 1 { "file" } else { "files" };
            let listed = list_some(&names, MAX_NAMES_LISTED);
            let message = format!("passed over {} {noun} of no kind to import: {listed}", names.len());
            diagnostics.push(Diagnostic::info(PASSED_OVER, message).in_file(folder));
        }
        if self.options.as_scene && !files.iter().any(has_library_scene) {
            return Err(Error::new(USAGE, "no model or scene file is among the files, so none can become a scene")
                .with_remedy("check the paths"));
        }
        Ok(Outcome::new(files, diagnostics))
    }
}

fn has_library_scene(file: &ImportFile) -> bool {
    file.incoming.contents().records(Table::Scenes).next().is_some()
}

fn is_worth_naming(unsupported: &Unsupported) -> bool {
    unsupported.is_model() || unsupported.is_video()
}

/// Refuses options that would have no effect on `count` models, or a wrong one.
fn check_model_count(options: &ReadOptions, count: usize) -> Result<()> {
    let usage = |cause: String, remedy| Err(Error::new(USAGE, cause).with_remedy(remedy));
    for (what, option) in [("name", &options.name), ("scene", &options.scene), ("skeleton", &options.skeleton)] {
        if option.is_some() && count == 0 {
            return usage(format!("a {what} is given for a model, but none is among the files"), "check the paths");
        }
    }
    match &options.name {
        Some(name) if name.trim().is_empty() => usage("a model's name cannot be empty".into(), "give it one"),
        Some(_) if count > 1 => usage(format!("one name is given for {count} models"), "import them one at a time"),
        _ => Ok(()),
    }
}
