//! The refusals that [`Options::force`](super::Options::force) overrides.

use std::fmt;
use std::path::Path;

use awaken_core::Error;

use super::codes;

/// The source of each such refusal. A side that cannot be read keeps the code of its damage, so the code cannot tell.
#[derive(Debug)]
struct NotForced {
    /// Why the side cannot be read, with any foreign error behind that.
    damage: Option<Error>,
}

impl fmt::Display for NotForced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the write was not forced")
    }
}

impl std::error::Error for NotForced {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        std::error::Error::source(self.damage.as_ref()?)
    }
}

/// Whether packing or unpacking would get past `error` with [`Options::force`](super::Options::force), and only so.
///
/// An application can then offer its own way to force it.
pub fn needs_force(error: &Error) -> bool {
    std::error::Error::source(error).is_some_and(|source| source.is::<NotForced>())
}

pub(super) fn both_changed(file: &Path, root: &Path) -> Error {
    let cause = format!("both {} and the folder {} changed since they last agreed", file.display(), root.display());
    Error::new(codes::BOTH_CHANGED, cause)
        .with_remedy("sync them to merge the changes, or force one over the other, which keeps a backup")
        .caused_by(NotForced { damage: None })
}

/// Refuses to overwrite a side that cannot be read, for the reason `damage`.
pub(super) fn unreadable(damage: Error) -> Error {
    // Force is no answer to what the system refuses.
    if damage.io_kind().is_some() {
        return damage;
    }
    let by_force = "overwrite it by force, which keeps a backup";
    let remedy = match &damage.diagnostic().remedy {
        Some(repair) => format!("{repair}, or {by_force}"),
        None => by_force.to_owned(),
    };
    damage.clone().with_remedy(remedy).caused_by(NotForced { damage: Some(damage) })
}

/// Refuses to choose between two sides that differ and have no base of their own.
pub(super) fn no_base(file: &Path, root: &Path, both_seem_changed: bool) -> Error {
    let cause = format!(
        "{} and the folder {} differ, and nothing records which is newer, as in a fresh clone",
        file.display(),
        root.display()
    );
    let choice = "compare them, then pack to keep the folder's or unpack to keep the file's";
    let assurance = "each keeps a backup of the other";
    let error = Error::new(codes::NO_BASE, cause);
    if both_seem_changed {
        error.with_remedy(format!("{choice}, by force; {assurance}")).caused_by(NotForced { damage: None })
    } else {
        error.with_remedy(format!("{choice}; {assurance}"))
    }
}
