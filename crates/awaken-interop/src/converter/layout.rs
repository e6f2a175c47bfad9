//! The layout of an export, and which of its faults stop every format.

use std::collections::HashSet;

use awaken_assets::core::components::{Joint, MeshRenderer};
use awaken_assets::core::{Diagnostic, Outcome, Result, SceneEntity, Severity};
use awaken_assets::info::SkinInfo;
use awaken_assets::stage::Layout;
use awaken_assets::{AssetId, ProjectBundle, Table};

/// Fails on what is unreadable and places something. A skeleton that only an Animator names places nothing, and is for
/// the formats that convert Animators to read.
pub(super) fn lay_out(project: &ProjectBundle, entities: &[SceneEntity], pointer: &str) -> Result<Outcome<Layout>> {
    let mut layout = Layout::new(project, entities, pointer);
    if layout.diagnostics.iter().any(|found| unreadable_skeleton(found).is_some()) {
        let placing = placing_skeletons(project, entities);
        layout.diagnostics.retain(|found| unreadable_skeleton(found).is_none_or(|it| placing.contains(&it)));
    }
    layout.without_errors()
}

/// The pointer to the skeleton that an error is about.
fn unreadable_skeleton(found: &Diagnostic) -> Option<String> {
    let mut segments = found.pointer.split('/').skip(1);
    let (table, id) = (segments.next()?, segments.next()?);
    (found.severity == Severity::Error && table == Table::Skeletons.key()).then(|| format!("/{table}/{id}"))
}

/// The pointer to each skeleton that a Joint or a skin names.
fn placing_skeletons(project: &ProjectBundle, entities: &[SceneEntity]) -> HashSet<String> {
    let mut ids = HashSet::new();
    for entity in entities {
        if let Ok(Some(joint)) = entity.get::<Joint>() {
            ids.insert(joint.skeleton);
        }
        if let Ok(Some(renderer)) = entity.get::<MeshRenderer>()
            && let Some(skin) = project.record(&AssetId::new(Table::Skins, renderer.skin))
        {
            ids.extend(SkinInfo::new(skin).skeleton().map(String::from));
        }
    }
    ids.into_iter().map(|id| project.pointer_to(&AssetId::new(Table::Skeletons, id))).collect()
}
