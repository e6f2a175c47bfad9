//! An argument that is a PATH or a `REV:PATH`.
//!
//! Invariant: a version that does not exist counts as empty only beside another version of the very same path, so a
//! misspelt path is an error.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Result};
use awaken_assets::files::{FileSystem, real_path};
use awaken_toolkit::{DescribedComponents, Input};

use crate::git::Revision;
use crate::shell::Shell;

pub(crate) enum Named {
    Path(PathBuf),
    Revision(Revision),
}

/// The older and the newer version, and the context in which to compare them.
pub(crate) fn read_pair(old: &Path, new: &Path, shell: &mut Shell) -> Result<(Input, Input, Context)> {
    let (old, new) = (Named::find(old)?, Named::find(new)?);
    let context = shell.context_with(&new.components(Some(&old))?)?;
    Ok((old.read(Some(&new), &context, shell)?, new.read(Some(&old), &context, shell)?, context))
}

impl Named {
    pub(crate) fn find(argument: &Path) -> Result<Named> {
        Ok(Revision::find(argument)?.map_or_else(|| Named::Path(argument.to_owned()), Named::Revision))
    }

    /// A revision that has no description is read with the work tree's. One that is gone is read as `other` is.
    pub(crate) fn components(&self, other: Option<&Named>) -> Result<DescribedComponents> {
        if let Some(other) = other
            && self.is_absent_beside(other)?
        {
            return other.components(None);
        }
        match self {
            Named::Path(path) => DescribedComponents::near(&FileSystem::DISK, path),
            Named::Revision(revision) => match revision.components()? {
                own if own.is_empty() => DescribedComponents::near(&FileSystem::DISK, &revision.place()),
                own => Ok(own),
            },
        }
    }

    /// `other` is what it will be compared with.
    pub(crate) fn read(&self, other: Option<&Named>, context: &Context, shell: &mut Shell) -> Result<Input> {
        if let Some(other) = other
            && self.is_absent_beside(other)?
        {
            let cause = format!("this does not exist, so {} is compared with nothing", other.name().display());
            shell.warn([Diagnostic::warning(GIT, cause).in_file(self.name())]);
            return Input::absent(self.name(), context);
        }
        match self {
            Named::Path(path) if !path.exists() && Revision::is_bare(path) => {
                let remedy = format!("for a revision, add the project's path, as in {}:game", path.display());
                Input::read(path, context).map_err(|error| error.with_remedy(remedy))
            }
            Named::Path(path) => Input::read(path, context),
            Named::Revision(revision) => revision.read(context),
        }
    }

    fn name(&self) -> &Path {
        match self {
            Named::Path(path) => path,
            Named::Revision(revision) => revision.name(),
        }
    }

    /// Whether the project was added or deleted between the two.
    pub(crate) fn is_absent_beside(&self, other: &Named) -> Result<bool> {
        if self.exists() || !other.exists() || self.place() != other.place() {
            return Ok(false);
        }
        match (self, other) {
            (Named::Path(_), Named::Revision(revision)) => Ok(!revision.is_left_out()?),
            _ => Ok(true),
        }
    }

    fn exists(&self) -> bool {
        match self {
            Named::Revision(revision) => revision.exists(),
            // Of a folder that it deletes, git leaves what it ignores, such as `.sync/`.
            Named::Path(path) => match path.read_dir() {
                Ok(mut entries) => {
                    entries.any(|it| !it.is_ok_and(|it| it.file_name().as_encoded_bytes().starts_with(b".")))
                }
                Err(error) => error.kind() != ErrorKind::NotFound || path.symlink_metadata().is_ok(),
            },
        }
    }

    pub(crate) fn place(&self) -> PathBuf {
        match self {
            Named::Path(path) => real_path(path),
            Named::Revision(revision) => revision.place(),
        }
    }
}
