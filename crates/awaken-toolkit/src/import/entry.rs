//! Which scene a game starts with, once an import has added some.

use awaken_assets::ProjectBundle;
use awaken_assets::core::Diagnostic;
use awaken_content::Imported;

pub(crate) fn keep_a_start(project: &mut ProjectBundle, imported: &Imported) -> Option<Diagnostic> {
    project.keep_a_start(&imported.added)
}
