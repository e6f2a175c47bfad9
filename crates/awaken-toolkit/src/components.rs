//! The file in which a team describes its own components.

use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Context, Error, Json, Limits, Registry, Result, json};
use awaken_assets::files::{Backup, FileSystem, Transaction, Written};
use awaken_assets::{COMPONENTS_FILE, files, folder, register_components as register};

use crate::codes;

/// The default context, which also knows the components that are described near `project`.
pub fn context_for(project: impl AsRef<Path>) -> Result<Context> {
    let mut context = Context::default();
    register_components_near(&mut context.registry, project)?;
    Ok(context)
}

/// Registers the components of any [`COMPONENTS_FILE`] beside `project`, and then of the one in its unpacked folder.
pub fn register_components_near(registry: &mut Registry, project: impl AsRef<Path>) -> Result<()> {
    DescribedComponents::of_project(&FileSystem::DISK, project.as_ref())?.register(registry)
}

/// The unpacked folder of which `path` is a JSON file, or else `path` itself: that whose descriptions hold for it.
pub fn project_of(path: &Path) -> &Path {
    project_in(&FileSystem::DISK, path)
}

fn project_in<'a>(system: &FileSystem, path: &'a Path) -> &'a Path {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_json.then(|| system.holding(path)).flatten().unwrap_or(path)
}

/// Where a description is looked for, in the order of reading.
fn places_near(system: &FileSystem, project: &Path) -> Vec<PathBuf> {
    if system.is_dir(project) {
        // `game/` and `.` have their neighbours too.
        let folder = system.real_path(project);
        return vec![folder.with_file_name(COMPONENTS_FILE), folder.join(COMPONENTS_FILE)];
    }
    let mut places = vec![project.with_file_name(COMPONENTS_FILE)];
    // A project file must be read as its folder is, or the two would merge differently.
    let unpacked = folder::default_folder(project);
    if system.is_project_folder(&unpacked) {
        places.push(unpacked.join(COMPONENTS_FILE));
    }
    places
}

/// The descriptions that hold for a project, in the order of reading.
#[derive(Clone, Debug, Default)]
pub struct DescribedComponents(Vec<(PathBuf, Bytes)>);

impl DescribedComponents {
    /// Those of the [project of](project_of) `path`.
    pub fn near(system: &FileSystem, path: &Path) -> Result<DescribedComponents> {
        DescribedComponents::of_project(system, project_in(system, path))
    }

    /// Any beside `project`, and then the one in its unpacked folder, on disk or in a map.
    pub fn of_project(system: &FileSystem, project: &Path) -> Result<DescribedComponents> {
        let mut described = DescribedComponents::default();
        let mut places = places_near(system, project);
        // The top of a map has nothing beside it.
        places.dedup();
        for file in places.iter().filter(|file| system.is_file(file)) {
            described.add(system, file)?;
        }
        Ok(described)
    }

    /// Reads one more.
    pub fn add(&mut self, system: &FileSystem, file: &Path) -> Result<()> {
        self.0.push((system.spelling(file), system.read(file)?));
        Ok(())
    }

    /// Changes what errors call each file.
    #[must_use]
    pub fn renamed(self, name: impl Fn(&Path) -> PathBuf) -> DescribedComponents {
        DescribedComponents(self.0.into_iter().map(|(file, content)| (name(&file), content)).collect())
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Registers what they describe.
    pub fn register(&self, registry: &mut Registry) -> Result<()> {
        for (file, content) in &self.0 {
            register(registry, content).map_err(|error| error.in_file(file))?;
        }
        Ok(())
    }

    /// One description that says what they all do; `None` if there is none.
    pub fn text(&self) -> Result<Option<String>> {
        let mut documents = Vec::new();
        for (file, content) in &self.0 {
            documents.push(json::parse_file(content, &Limits::default()).map_err(|error| error.in_file(file))?.value);
        }
        let joined = ["components", "scripts"].map(|key| {
            let items = documents.iter().filter_map(|document| document.get(key)).flat_map(|list| list.items());
            (key, Json::array(items.map(|item| item.to_json())))
        });
        Ok((!self.is_empty()).then(|| Json::object(joined).view().to_pretty()))
    }
}

/// The [`COMPONENTS_FILE`] that is read with each of `paths`: one that exists, or else a place for it, which is beside a
/// file and inside a folder.
pub fn components_file_for(paths: &[impl AsRef<Path>]) -> Result<PathBuf> {
    let real_folder = |file: &Path| file.with_file_name(".").canonicalize().ok();
    let mut shared: Option<Vec<PathBuf>> = None;
    for path in paths.iter().map(AsRef::as_ref) {
        std::fs::metadata(path).map_err(|error| Error::from(error).in_file(path))?;
        let project = project_of(path);
        let mut places = places_near(&FileSystem::DISK, project);
        // The folder may be the top of a repository.
        if project.is_dir() {
            places.pop();
            places.insert(0, project.join(COMPONENTS_FILE));
        }
        let shared = shared.get_or_insert_with(|| places.clone());
        shared.retain(|file| places.iter().any(|place| real_folder(place) == real_folder(file)));
    }
    let shared = shared.unwrap_or_default();
    shared.iter().find(|file| file.is_file()).or(shared.first()).cloned().ok_or_else(|| {
        Error::new(codes::USAGE, format!("these paths have no {COMPONENTS_FILE} in common"))
            .with_remedy("give paths in one folder")
    })
}

/// Registers the components that `file` describes.
pub fn register_components(registry: &mut Registry, file: impl AsRef<Path>) -> Result<()> {
    register(registry, &files::read(&file)?).map_err(|error| error.in_file(&file))
}

/// A description file that is being added to.
#[derive(Debug)]
pub struct ComponentsFile {
    path: PathBuf,
    /// `None` if there is no such file yet.
    stored: Option<Bytes>,
    content: Option<Json>,
    has_duplicate_keys: bool,
}

impl ComponentsFile {
    /// Reads the file at `path`, and registers what it describes. One that is new or empty starts as a copy of any
    /// file at `template`.
    pub fn open(path: &Path, template: Option<&Path>, registry: &mut Registry) -> Result<ComponentsFile> {
        let stored = path.is_file().then(|| files::read(path)).transpose()?;
        let mut file = ComponentsFile { path: path.to_owned(), stored, content: None, has_duplicate_keys: false };
        let (source, bytes) = match (&file.stored, template) {
            (Some(stored), _) if !stored.is_empty() => (path, stored.clone()),
            (_, Some(template)) if template.is_file() => (template, files::read(template)?),
            _ => return Ok(file),
        };
        let parsed = register(registry, &bytes).and_then(|()| json::parse_file(&bytes, &Limits::default()));
        let parsed = parsed.map_err(|error| error.in_file(source))?;
        file.has_duplicate_keys = !parsed.diagnostics.is_empty();
        file.content = Some(parsed.value);
        Ok(file)
    }

    /// What it says so far.
    pub fn content(&self) -> Option<Json> {
        self.content.clone()
    }

    /// Whether nothing is stored at its path yet.
    pub fn is_new(&self) -> bool {
        self.stored.as_ref().is_none_or(|stored| stored.is_empty())
    }

    /// Writes `content`, which must hold all that the file did. The commit fails if the file has changed meanwhile.
    pub fn save_in(&self, transaction: &mut Transaction, content: &Json) -> Result<Written> {
        let text = content.view().to_pretty();
        register(&mut Registry::default(), text.as_bytes()).map_err(|error| error.in_file(&self.path))?;
        if let Some(stored) = &self.stored {
            transaction.expect(&files::Source::of_file(&self.path, stored));
        }
        let backup = if self.has_duplicate_keys { Backup::Always } else { Backup::NotNeeded };
        transaction.write(&self.path, backup, text.as_bytes())
    }
}
