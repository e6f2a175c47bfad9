//! The file in which a team describes its own components.

use std::path::Path;

use awaken_assets::core::{Context, Error, Registry, Result};
use awaken_assets::{Table, files, folder};

/// The name under which a description of components is found beside a project, or at the top of its folder.
pub const COMPONENTS_FILE: &str = "awaken.components.json";

/// The default context, which also knows the components that are described near `project`.
pub fn context_for(project: impl AsRef<Path>) -> Result<Context> {
    let mut context = Context::default();
    register_components_near(&mut context.registry, project)?;
    Ok(context)
}

/// Registers the components of any [`COMPONENTS_FILE`] beside `project`, and then of the one in its unpacked folder.
pub fn register_components_near(registry: &mut Registry, project: impl AsRef<Path>) -> Result<()> {
    let mut project = project.as_ref().to_owned();
    // `game/` and `.` have their neighbours too.
    if project.is_dir() {
        project = project.canonicalize().map_err(|error| Error::from(error).in_file(&project))?;
    }
    // A project file must be read as its folder is, or the two would merge differently.
    let unpacked =
        Some(folder::default_folder(&project)).filter(|it| !project.is_dir() && folder::is_project_folder(it));
    let inside = unpacked.as_ref().unwrap_or(&project).join(COMPONENTS_FILE);
    for file in [project.with_file_name(COMPONENTS_FILE), inside] {
        if file.is_file() {
            register_components(registry, file)?;
        }
    }
    Ok(())
}

/// Registers the components that `file` describes.
pub fn register_components(registry: &mut Registry, file: impl AsRef<Path>) -> Result<()> {
    let tables: Vec<&str> = Table::ALL.iter().map(|table| table.key()).collect();
    registry.register_described_for(&files::read(&file)?, &tables).map_err(|error| error.in_file(&file))
}
