//! Which scene a game starts with, once an import has added some.

use std::collections::HashSet;

use awaken_assets::core::Diagnostic;
use awaken_assets::edit::codes::ENTRY_SET;
use awaken_assets::{AssetId, ProjectBundle, Table};
use awaken_content::Imported;

/// Gives an entry to a project that has none and no open scene, if `imported` added scenes to it, and says so.
///
/// Such a game starts with its only scene, so that one is the entry; if it had none, the first that was added is. If it
/// had several, nothing is guessed.
pub fn keep_a_start(project: &mut ProjectBundle, imported: &Imported) -> Option<Diagnostic> {
    if project.entry().is_some() || project.open_scene().is_some() || project.is_package() {
        return None;
    }
    let first_added = imported.added.iter().find(|asset| asset.table == Table::Scenes)?;
    let added: HashSet<&AssetId> = imported.added.iter().collect();
    let scenes = project.records(Table::Scenes).map(|(name, _)| AssetId::new(Table::Scenes, name));
    let earlier: Vec<AssetId> = scenes.filter(|scene| !added.contains(scene)).collect();
    let entry = match &earlier[..] {
        [] => first_added,
        [only] => only,
        _ => return None,
    };
    project.set_entry(&entry.id);
    Some(Diagnostic::info(ENTRY_SET, format!("the project had no entry, which is now {:?}", entry.id)))
}
