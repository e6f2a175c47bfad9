//! A model's own prefab or scene, apart from its entities.

use crate::assets::names::free_id;
use crate::assets::sources::Ownership;
use crate::assets::{AssetId, ProjectBundle, SceneId};
use crate::core::{Context, Result};
use crate::reimport::fields::{FieldMerge, locate_asset};
use crate::reimport::model::Model;
use crate::resolver::ConflictResolver;
use crate::three_way::Three;

/// Links the model's prefab or scene, and merges what that holds beside its entities. Returns it if those are yet to
/// be merged. One that was removed comes back only if the model [restores](Model::restores).
pub(super) fn link_home(
    model: &mut Model,
    project: &mut ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<Option<SceneId>> {
    let Some((asset, scene)) = model.new.snapshot.scene().map(|(asset, scene)| (asset.clone(), scene)) else {
        return Ok(None);
    };
    let linked =
        model.old_link(&asset).map(|(old, link)| (old.clone(), AssetId::new(old.table, &link.id), link.ownership));
    let Some((old, held, ownership)) = linked.filter(|(_, held, _)| project.contains(held)) else {
        if model.restores {
            let wanted = format!("{}{}", model.source.prefix, asset.id);
            let id = free_id(&wanted, |id| project.contains(&AssetId::new(asset.table, id)));
            let scene = scene.with_entities(model.new.in_project(&context.registry).entities());
            project.set_record(&AssetId::new(asset.table, &id), scene.into())?;
            model.link(&asset, &id, Ownership::Own);
            model.restored = SceneId::of(&AssetId::new(asset.table, id));
        }
        return Ok(None);
    };
    model.link(&asset, &held.id, ownership);
    if ownership == Ownership::Replaced {
        return Ok(None);
    }
    let ours = project.require(&held)?;
    let mut merge = FieldMerge {
        owner: (&asset, None),
        locate: &|| locate_asset(project, &held),
        earlier: model.earlier.at(&old, None),
        undecided: &mut model.undecided.values,
        resolver,
    };
    let scenes = Three { base: model.old.snapshot.assets[&old].view(), ours, theirs: scene.as_json().view() };
    let merged = merge.members(&[], scenes, &[], &["version", "entities", "id"]);
    if merged.view() != ours {
        project.set_record(&held, merged)?;
    }
    Ok(SceneId::of(&held))
}
