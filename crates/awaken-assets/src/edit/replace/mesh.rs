//! What goes with a mesh when another takes its place: its skin and its default material.

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::components::MeshRenderer;
use awaken_core::{Component, Field, Result};

use super::refusal::refusal;
use crate::animation::entities_with;
use crate::graph::Reference;
use crate::info::SkinInfo;
use crate::stage::Resolver;
use crate::{AssetId, Document, ProjectBundle, Table};

/// Gives each renderer among `references` the skin and material that it needs once it draws `new`.
pub(super) fn prepare_renderers(
    project: &mut ProjectBundle,
    old: &AssetId,
    new: &AssetId,
    references: &[Reference],
) -> Result<()> {
    let default_of = |mesh: &AssetId| Some(project.record(&mesh.companion()?)?.as_str()?.into_owned());
    let lost_material = default_of(old).filter(|_| default_of(new).is_none_or(|material| material.is_empty()));
    let suffix = format!("/components/{}/mesh", MeshRenderer::NAME);
    let mut changes = Vec::new();
    let mut skinned: BTreeMap<String, Vec<(&Reference, &str)>> = BTreeMap::new();
    for reference in references.iter().filter(|reference| reference.pointer.ends_with(&suffix)) {
        let Some((pointer, _)) = reference.pointer.rsplit_once('/') else { continue };
        // This opens the scene once, where a lookup that only reads would scan its text each time.
        let Some(renderer) = project.document.root.pointer_mut(pointer) else { continue };
        let MeshRenderer { material, skin, .. } = Field::read(renderer.view()).map_err(|error| error.at(pointer))?;
        if let Some(default) = lost_material.as_ref().filter(|_| material.is_empty()) {
            changes.push((pointer, "material", default.clone()));
        }
        if !skin.is_empty() {
            skinned.entry(skin).or_default().push((reference, pointer));
        }
    }
    if !skinned.is_empty() && !have_same_vertices(project, old, new)? {
        let candidates = skins_drawn_with(project, &new.id);
        for (skin, users) in &skinned {
            let own = candidates.get(&skeleton_of(project, skin)).filter(|skins| skins.len() == 1);
            let Some(own) = own.and_then(BTreeSet::first) else {
                let cause = format!(
                    "{} has skins:{skin}, which is for the old vertices, and no one skin of that skeleton is known to \
                     go with the new ones",
                    users[0].0.place()
                );
                let remedy = "replace the skeleton first if the new mesh has another, or set that renderer's mesh and \
                              skin together";
                return Err(refusal(old, new, &cause, remedy).at(users[0].1));
            };
            changes.extend(users.iter().map(|&(_, pointer)| (pointer, "skin", own.clone())));
        }
    }
    for (pointer, field, id) in changes {
        if let Some(renderer) = project.document.root.pointer_mut(pointer) {
            renderer.set(field, id);
        }
    }
    Ok(())
}

/// A skin of another skeleton would no longer follow its Animator.
pub(super) fn check_same_skeleton(document: &Document, old: &AssetId, new: &AssetId) -> Result<()> {
    let [was, would_be] = [old, new].map(|skin| skeleton_of(document, &skin.id));
    if was == would_be {
        return Ok(());
    }
    let cause = format!("it follows skeletons:{would_be}, not skeletons:{was}");
    Err(refusal(old, new, &cause, "replace the skeleton first"))
}

fn skeleton_of(document: &Document, skin: &str) -> String {
    let record = document.record(&AssetId::new(Table::Skins, skin));
    record.and_then(|record| SkinInfo::new(record).skeleton()).unwrap_or_default().into_owned()
}

fn have_same_vertices(document: &Document, old: &AssetId, new: &AssetId) -> Result<bool> {
    let resolver = Resolver::new(document);
    Ok(resolver.mesh(&old.id)?.positions == resolver.mesh(&new.id)?.positions)
}

/// The skins that renderers of a mesh name, by their skeletons.
fn skins_drawn_with(document: &Document, mesh: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut skins: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (_, scene) in document.all_scenes() {
        for (_, entity) in entities_with::<MeshRenderer>(&scene) {
            if let Ok(Some(renderer)) = entity.get::<MeshRenderer>()
                && renderer.mesh == mesh
                && !renderer.skin.is_empty()
            {
                skins.entry(skeleton_of(document, &renderer.skin)).or_default().insert(renderer.skin);
            }
        }
    }
    skins
}
