//! A base for a model whose last import is not remembered, made from what the project has.
//!
//! Geometry, images and clips are taken to be as they were imported. What a converter does not write is taken to be the
//! project's. For any other value that differs, nothing says who changed it, so a person must.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::{ask, default_of, is_near, locate_asset};
use super::ids::{marking_asset, references_of_entity, references_of_record};
use super::model::Version;
use super::outline::outline;
use super::pairing::Pairs;
use super::snapshot::Snapshot;
use crate::assets::sources::{ImportSource, Link, Ownership, is_named_by_content};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::conflict::{Conflict, ConflictKind};
use crate::core::components::{Animator, Joint, MeshRenderer, Transform};
use crate::core::{Component, Context, FieldSpec, FieldType, Json, JsonRef, Scene, SceneEntity};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};
use crate::value::union_of_keys;

struct Adoption<'a, 'r> {
    new: &'a Version,
    prefix: &'a str,
    /// What the ids of the model's own assets start with.
    stems: BTreeSet<&'a str>,
    /// The model's materials and textures that the project lacks.
    changed: Vec<&'a AssetId>,
    resolver: &'a mut ConflictResolver<'r>,
    is_decided: bool,
}

/// Gives `source` its links, and returns the base; `None` while a person has yet to choose.
pub(super) fn adopt(
    source: &mut ImportSource,
    new: &Snapshot,
    project: &ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Option<Snapshot> {
    let new = &Version::of(new.clone());
    let home = new.scene_asset().map(|asset| AssetId::new(asset.table, format!("{}{}", source.prefix, asset.id)));
    let Some(home) = home.filter(|home| project.contains(home)) else { return Some(Snapshot::default()) };
    let rigged = new.snapshot.assets.keys().filter(|asset| matches!(asset.table, Table::Meshes | Table::Skeletons));
    let stems = rigged.filter_map(|asset| asset.id.split('/').next()).collect();
    let is_absent = |it: &&AssetId| !project.contains(&AssetId::new(it.table, format!("{}{}", source.prefix, it.id)));
    let changed = new.snapshot.assets.keys().filter(|it| is_named_by_content(it)).filter(is_absent).collect();
    let mut adoption = Adoption { new, prefix: &source.prefix, stems, changed, resolver, is_decided: true };

    let old = Version::of(adoption.assets_of(&home, project, context));
    let pairs = Pairs::of(old.export(), new.export(), &context.registry);
    let entities = adoption.parts(&old, &pairs, &locate_asset(project, &home), context);
    let mut base = old.snapshot;
    for (asset, before) in &pairs.old_assets {
        let theirs = &new.snapshot.assets[asset];
        let ours = base.assets.get_mut(before)?;
        if is_named_by_content(asset) && before.id.ends_with(&asset.id) {
            // The id shows that the source has not changed it.
            *ours = theirs.clone();
        } else if asset.table == Table::Materials {
            let location = locate_asset(project, before);
            *ours = adoption.fields([ours.view(), theirs.view()], asset.table.fields(), &location, |_| false);
        } else if let Some(members) = ours.as_object_mut() {
            members.retain(|key, _| theirs.get(key).is_some());
        }
    }
    let scene = Scene::from_json(base.assets.remove(&home)?).ok()?;
    base.assets.insert(home, scene.with_entities(entities).into());
    let is_decided = adoption.is_decided;
    let link = |asset: &AssetId| (asset.clone(), Link { id: asset.id.clone(), ownership: Ownership::Own });
    source.links = base.assets.keys().map(link).collect();
    is_decided.then_some(base)
}

impl Adoption<'_, '_> {
    /// Whether an import of this model could have given an asset this id.
    fn is_own(&self, asset: &AssetId) -> bool {
        let Some(id) = asset.id.strip_prefix(self.prefix) else { return false };
        let is_named_after_model = id.split('/').next().is_some_and(|stem| self.stems.contains(stem));
        let is_geometry = matches!(asset.table, Table::Meshes | Table::Skins | Table::Skeletons | Table::Clips);
        (is_geometry && is_named_after_model)
            || self.is_namesake(asset)
            || self.new.snapshot.assets.contains_key(&AssetId::new(asset.table, id))
    }

    /// Whether it is a material or texture that differs from one of the model's only in content. If the project has that
    /// very one too, then this is another model's.
    fn is_namesake(&self, asset: &AssetId) -> bool {
        let name = |asset: &'_ AssetId| (asset.table, asset.id.rsplit_once('-').map(|(name, _)| name.to_owned()));
        let id = asset.id.strip_prefix(self.prefix).unwrap_or(&asset.id);
        is_named_by_content(asset) && self.changed.iter().any(|own| name(own) == name(&AssetId::new(asset.table, id)))
    }

    /// Asks which side changed a value. Until that is said, it is ours.
    fn ask(&mut self, location: &Location, [ours, theirs]: [Option<JsonRef<'_>>; 2]) -> Side {
        let reason = "the last import is not remembered, so it is not known which side changed it";
        let values = Three { base: None, ours, theirs }.map(|value| value.map(JsonRef::to_json));
        let side = ask(self.resolver, Conflict::new(ConflictKind::Ambiguous, location, reason, values));
        self.is_decided &= side.is_some();
        side.unwrap_or(Side::Ours)
    }

    /// The model's prefab, the assets of its own that this leads to, and their clips.
    fn assets_of(&self, home: &AssetId, project: &ProjectBundle, context: &Context) -> Snapshot {
        let mut assets = BTreeMap::new();
        let mut pending = vec![home.clone()];
        let clips = project.records(Table::Clips).map(|(id, _)| AssetId::new(Table::Clips, id));
        pending.extend(clips.filter(|clip| self.is_own(clip)));
        while let Some(asset) = pending.pop() {
            let Some(record) = project.record(&asset).filter(|_| !assets.contains_key(&asset)) else { continue };
            let mut references = references_of_record(asset.table, record);
            if let Ok(scene) = Scene::from_json(record.to_json()) {
                references.extend(scene.entities().flat_map(|it| references_of_entity(&it, &context.registry)));
            }
            let needed = references.into_iter().map(|(_, asset)| asset);
            pending.extend(needed.filter(|it| !it.table.holds_scenes() && self.is_own(it)).chain(asset.companion()));
            let outline = outline(asset.table, record, &[project], context);
            assets.insert(asset, outline);
        }
        Snapshot { assets, ..Snapshot::default() }
    }

    /// The prefab's entities that are the model's, without what the project added to them.
    fn parts(&mut self, old: &Version, pairs: &Pairs, scene: &Location, context: &Context) -> Vec<SceneEntity> {
        let entities = old.tree.entities();
        // One without a partner is a part that the source dropped, if its mesh is gone too.
        let is_drawn = |entity| marking_asset(entity).is_some_and(|asset| self.is_own(&asset) && !pairs.keeps(&asset));
        let mut is_part: Vec<bool> =
            entities.iter().zip(&pairs.new_parts).map(|(it, new)| new.is_some() || is_drawn(it)).collect();
        let top_down: Vec<usize> = old.tree.hierarchy().depth_first().map(|(entity, _)| entity).collect();
        for &entity in top_down.iter().rev() {
            if let Some(parent) = old.tree.hierarchy().parent(entity) {
                is_part[parent] |= is_part[entity];
            }
        }
        let mut parts = Vec::new();
        for (index, entity) in entities.iter().enumerate().filter(|&(index, _)| is_part[index]) {
            let partner = pairs.new_parts[index].map(|part| &self.new.tree.entities()[part]);
            let location = scene.entity(&old.tree.path(index), index, entity.id());
            let mut part = partner.map_or_else(|| SceneEntity::new(Default::default(), ""), SceneEntity::clone);
            part = part.renumbered(entity.id().unwrap_or_default(), entity.parent());
            let names = [Some(entity), partner].map(|it| it?.as_json().get("name"));
            if partner.is_none() || (names[0] != names[1] && self.ask(&location.member("name"), names) == Side::Theirs)
            {
                part.set_name(&entity.name());
            }
            for (name, _) in partner.into_iter().flat_map(SceneEntity::components) {
                part.remove_component(&name);
            }
            let references = references_of_entity(entity, &context.registry);
            for (name, ours) in entity.components() {
                let specs = context.registry.fields(&name).unwrap_or_default();
                let is_its_own = |(pointer, asset): &(String, AssetId)| {
                    [MeshRenderer::NAME, Animator::NAME, Joint::NAME].contains(&&*name)
                        && pointer.starts_with(&format!("/components/{name}/"))
                        && self.is_own(asset)
                };
                match partner.and_then(|partner| partner.component(&name)) {
                    Some(_) if name == Joint::NAME => part.set_component(&name, ours.to_json()),
                    Some(theirs) => {
                        // A converter leaves such a field as `castShadows` at its default.
                        let is_unset = |key: &str| {
                            name != Transform::NAME
                                && theirs.get(key).is_none_or(|it| Some(it) == default_of(specs, key))
                        };
                        let base =
                            self.fields([ours, theirs], specs, &location.member("components").member(&name), is_unset);
                        part.set_component(&name, base);
                    }
                    None if name == Transform::NAME || references.iter().any(is_its_own) => {
                        part.set_component(&name, ours.to_json());
                    }
                    None => {}
                }
            }
            parts.push(part);
        }
        parts
    }

    /// The base of a record: our value where theirs is to be taken, and theirs where ours is to stay.
    fn fields(
        &mut self,
        [ours, theirs]: [JsonRef<'_>; 2],
        specs: &[FieldSpec],
        location: &Location,
        is_unset: impl Fn(&str) -> bool,
    ) -> Json {
        let mut base = ours.to_json();
        for key in union_of_keys(Some(ours), Some(theirs)) {
            let spec = specs.iter().find(|spec| spec.name == key);
            let [our_value, their_value] = [ours, theirs].map(|side| side.get(&key).or(default_of(specs, &key)));
            let side = match spec.map(|spec| &spec.field_type) {
                _ if is_near(our_value, their_value) || ours.get(&key).is_none() => Side::Theirs,
                Some(FieldType::Asset(table)) => {
                    let id = our_value.and_then(JsonRef::as_str).unwrap_or_default();
                    match Table::from_key(table).map(|table| AssetId::new(table, &*id)) {
                        Some(asset) if id.is_empty() || self.is_own(&asset) => Side::Theirs,
                        // The source may have had a material of another name here.
                        Some(asset) if is_named_by_content(&asset) && !self.changed.is_empty() => {
                            self.ask(&location.member(&key), [our_value, their_value])
                        }
                        _ => Side::Ours,
                    }
                }
                _ if their_value.is_none() || is_unset(&key) => Side::Ours,
                _ if key == "name" => Side::Theirs,
                _ => self.ask(&location.member(&key), [our_value, their_value]),
            };
            match theirs.get(&key) {
                _ if side == Side::Theirs => {}
                Some(value) => base.set(&key, value),
                None => _ = base.remove(&key),
            }
        }
        base
    }
}
