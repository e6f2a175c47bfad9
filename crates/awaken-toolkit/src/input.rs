//! A file of any format, or a project folder: the one way in.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use awaken_assets::core::internal::parallel;
use awaken_assets::core::{Bytes, Context, Diagnostic, Json, Limits, Outcome, Result, json};
use awaken_assets::files::{FileMap, FileSystem};
use awaken_assets::{ProjectBundle, files, folder};
use awaken_diff::Version;
use awaken_interop::{Files, Folder, MemoryFiles, RootFolder};
use unicode_normalization::UnicodeNormalization;

use crate::detect::{Detected, detect};
use crate::formats::Format;
use crate::formats::handler::SourceFile;

/// How to [open](Input::open_with) a model or scene. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// What a model's scene is called and its ids start with, in place of its file's [stem](Format::stem).
    pub name: Option<String>,
    /// Of a glTF file, the name or else the index of the scene to read. Of any other, the scene or prefab to make the
    /// open scene.
    pub scene: Option<String>,
    /// The folder under which the files that it names are found, in place of its own folder or the files that it was
    /// given. Models that share a clone of it share one listing.
    pub root: Option<RootFolder>,
}

/// A file that has been read, or a project folder. Its format is told by content when first needed, and its JSON is
/// parsed once however many calls use it. Every error and diagnostic of its calls names its path.
#[derive(Clone)]
pub struct Input {
    path: PathBuf,
    /// `None` for a folder.
    content: Option<Bytes>,
    /// The files of a folder that is in memory.
    folder: Option<Arc<FileMap>>,
    files: Arc<dyn Files + Send>,
    is_absent: bool,
    limits: Limits,
    detected: OnceLock<Result<Detected>>,
}

impl Input {
    /// Reads the file at `path`, or takes the folder there as an unpacked project. The files that a model names are
    /// looked for under its own folder.
    pub fn read(path: impl AsRef<Path>, context: &Context) -> Result<Input> {
        Input::read_from(&FileSystem::DISK, path.as_ref(), context)
    }

    /// [`read`](Self::read) for the file or folder at `path` of a map, in which a model also finds the files that it names.
    pub fn among_files(path: impl AsRef<Path>, files: FileMap, context: &Context) -> Result<Input> {
        let system = FileSystem::of(&files)?;
        Input::read_from(&system, &system.spelling(path.as_ref()), context)
    }

    pub(crate) fn read_from(system: &FileSystem, path: &Path, context: &Context) -> Result<Input> {
        let _phase = context.phase("Reading file", 0);
        let input = if system.is_dir(path) {
            Input { folder: system.map_under(path).map(Arc::new), ..Input::new(path, None, context) }
        } else {
            Input::new(path, Some(system.read(path)?), context)
        };
        Ok(input.with_files(Folder::of(path).on(system)))
    }

    /// A project folder in memory, as [`folder::from_files`] takes it. Messages call the folder `name`, and each file by
    /// its path in the map.
    pub fn from_files(name: impl AsRef<Path>, files: FileMap, context: &Context) -> Input {
        Input { folder: Some(Arc::new(files)), ..Input::new(name.as_ref(), None, context) }
    }

    /// A file in memory. `name` is what messages call it, and gives a model's assets their ids. It has no other files
    /// until it is [given](Self::with_files) some.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Bytes>, context: &Context) -> Input {
        Input::new(name.as_ref(), Some(bytes.into()), context)
    }

    /// A version that does not exist, such as that from before a project was added. A diff takes it as
    /// [`Version::Absent`], and every other call as an empty project.
    pub fn absent(name: impl AsRef<Path>, context: &Context) -> Result<Input> {
        let empty = awaken_assets::encode_project(&ProjectBundle::new())?;
        Ok(Input { is_absent: true, ..Input::from_bytes(name, empty, context) })
    }

    fn new(path: &Path, content: Option<Bytes>, context: &Context) -> Input {
        Input {
            path: path.to_owned(),
            content,
            folder: None,
            files: Arc::new(MemoryFiles::default()),
            is_absent: false,
            limits: context.limits.without_job(),
            detected: OnceLock::new(),
        }
    }

    /// Takes the buffers, textures and models that the file names from `files`.
    #[must_use]
    pub fn with_files(self, files: impl Files + Send + 'static) -> Input {
        Input { files: Arc::new(files), ..self }
    }

    /// The path that it was read from, or the name that it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's content; `None` for a folder.
    pub fn bytes(&self) -> Option<&Bytes> {
        self.content.as_ref()
    }

    /// Its format, by content. The error says why it has none: broken JSON, a Git LFS pointer, a format that is not
    /// read.
    pub fn format(&self) -> Result<Format> {
        Ok(self.detected()?.format)
    }

    /// Its content as a project, whatever its format. The diagnostics name what a conversion left out.
    pub fn open(&self, context: &Context) -> Result<Outcome<ProjectBundle>> {
        self.open_with(&OpenOptions::default(), context)
    }

    /// [`open`](Self::open) under another name, for another scene, or with files from a wider folder.
    pub fn open_with(&self, options: &OpenOptions, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let mut diagnostics = Vec::new();
        let project = self.open_reporting(options, context, &mut diagnostics)?;
        Ok(Outcome::new(project, diagnostics))
    }

    /// [`open_with`](Self::open_with), keeping the warnings when the scene is then not found.
    pub(crate) fn open_reporting(
        &self,
        options: &OpenOptions,
        context: &Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<ProjectBundle> {
        let (format, mut source) = self.source()?;
        let under_root = options.root.as_ref().map(|root| root.files_of(&self.path)).transpose()?;
        if let Some(files) = &under_root {
            source.files = files;
        }
        if let Some(name) = &options.name {
            source.name = name.nfc().collect();
        }
        source.scene = options.scene.as_deref();
        let mut project = self.named((format.handler().open)(&source, context))?.report_to(diagnostics);
        if let Some(files) = &under_root {
            diagnostics.extend(files.notes().into_iter().map(|note| note.in_file(&self.path)));
        }
        if let Some(wanted) = &options.scene
            && format != Format::Gltf
        {
            let scene = project.scene(wanted).or_else(|error| project.prefab(wanted).or(Err(error)));
            project.set_open_scene(scene.map_err(|error| error.in_file(&self.path))?);
        }
        Ok(project)
    }

    /// [`open`](Self::open) for a program that will save it again, and so must refuse all but a project or package.
    pub fn open_project(&self, context: &Context) -> Result<Outcome<ProjectBundle>> {
        self.named((Format::Project.handler().open)(&self.source_with(None), context))
    }

    /// Its content for a diff or merge: a project, a ship file or any JSON.
    pub fn open_version(&self, context: &Context) -> Result<Outcome<Version>> {
        if let Some(bytes) = &self.content {
            json::check_real_content(bytes).map_err(|error| error.in_file(&self.path))?;
        }
        self.open_base_version(context)
    }

    /// [`open_version`](Self::open_version) for a version that may not have existed, such as the base of a file that
    /// both sides added. An empty file is [`Version::Absent`].
    pub fn open_base_version(&self, context: &Context) -> Result<Outcome<Version>> {
        match &self.content {
            _ if self.is_absent => Ok(Version::Absent.into()),
            Some(bytes) if !awaken_assets::is_project(bytes) => self.named(Version::decode(bytes.clone(), context)),
            _ => Ok(self.open_project(context)?.map(Version::Project)),
        }
    }

    /// Every problem, with every asset decoded. Whatever is wrong with a file's bytes is a finding, even if it stops
    /// the reading. Only a folder that is no project, and so offers nothing to judge, is an error.
    pub fn validate(&self, context: &Context) -> Result<Vec<Diagnostic>> {
        let validated = self.source().and_then(|(format, source)| (format.handler().validate)(&source, context));
        let findings = match validated {
            Ok(findings) => findings,
            Err(error) if self.content.is_none() && !self.is_project_folder() => {
                return Err(error.in_file(&self.path));
            }
            Err(error) => vec![error.into()],
        };
        Ok(findings.into_iter().map(|found| found.in_file(&self.path)).collect())
    }

    pub(crate) fn is_folder_on_disk(&self) -> bool {
        self.content.is_none() && self.folder.is_none()
    }

    fn is_project_folder(&self) -> bool {
        match &self.folder {
            Some(files) => folder::is_project_map(files),
            None => folder::is_project_folder(&self.path),
        }
    }

    /// What a transaction that overwrites this file must find there, so that it loses no later change.
    pub fn fingerprint(&self) -> Option<files::Source> {
        self.content.as_ref().map(|bytes| files::Source::of_file(&self.path, bytes))
    }

    pub(crate) fn source(&self) -> Result<(Format, SourceFile<'_>)> {
        let detected = self.detected()?;
        Ok((detected.format, self.source_with(detected.json.as_ref())))
    }

    /// Makes the error or the diagnostics name this input.
    pub(crate) fn named<T>(&self, result: Result<Outcome<T>>) -> Result<Outcome<T>> {
        Ok(result.map_err(|error| error.in_file(&self.path))?.in_file(&self.path))
    }

    fn source_with<'a>(&'a self, json: Option<&'a Outcome<Json>>) -> SourceFile<'a> {
        SourceFile {
            path: &self.path,
            name: Format::stem(&self.path),
            scene: None,
            content: self.content.as_ref(),
            folder: self.folder.as_deref(),
            json,
            files: &*self.files,
        }
    }

    fn detected(&self) -> Result<&Detected> {
        let detected = self.detected.get_or_init(|| match &self.content {
            Some(bytes) => detect(&self.path, bytes, &self.limits),
            None => Ok(Detected { format: Format::Project, json: None }),
        });
        detected.as_ref().map_err(|error| error.clone().in_file(&self.path))
    }
}

/// `open` of each input and its position, on every core.
pub(crate) fn open_each(
    inputs: &[&Input],
    open: impl Fn(usize, &Input) -> Result<Outcome<Version>> + Sync,
) -> Result<Outcome<Vec<Version>>> {
    let numbered: Vec<(usize, &Input)> = inputs.iter().copied().enumerate().collect();
    let open = |&(index, input): &(usize, &Input)| open(index, input);
    // A thread that holds a folder's lock could take up another job for that folder, and wait for itself.
    let has_folder = inputs.iter().any(|input| input.is_folder_on_disk());
    let results = if has_folder { numbered.iter().map(open).collect() } else { parallel::map(&numbered, open) };
    let mut opened = Outcome::from(Vec::new());
    for result in results {
        opened.value.push(result?.report_to(&mut opened.diagnostics));
    }
    Ok(opened)
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("path", &self.path).finish_non_exhaustive()
    }
}
