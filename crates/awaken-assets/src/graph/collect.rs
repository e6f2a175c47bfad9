//! The walk that finds references in scenes, records and settings.

use std::collections::BTreeSet;

use awaken_core::json::Place;
use awaken_core::reflect::{Found, walk, walk_fields};
use awaken_core::{Field, FieldSpec, JsonRef, Record, Registry, Scene, SceneEntity, parallel};

use super::literals::{Role, literals};
use super::stored::{self, Stored};
use super::{Index, Reference, ReferenceKind, Referrer, is_built_in};
use crate::records::{AppSettings, ProjectSettings};
use crate::{AssetId, Document, Table};

/// How many entities one job walks.
const BATCH: usize = 1024;

/// The references of each part of `document`. A referrer can come more than once.
pub(super) fn references(document: &Document, registry: &Registry) -> Vec<(Referrer, Vec<Reference>)> {
    let index = Index::of(document);
    let collector = |from: Referrer| Collector { document, index: &index, registry, from, found: Vec::new() };
    let mut all = parallel::map(&stored::records(document), |stored| {
        let mut collector = collector((&stored.asset).into());
        collector.record(stored);
        (collector.from, collector.found)
    });
    for (key, value) in document.as_json().members() {
        let from = if key == "scene" { Referrer::OpenScene } else { Referrer::Setting(key.to_string()) };
        let mut collector = collector(from);
        collector.top_level(&key, value);
        all.push((collector.from, collector.found));
    }
    all
}

struct Collector<'a> {
    document: &'a Document,
    index: &'a Index<'a>,
    registry: &'a Registry,
    from: Referrer,
    found: Vec<Reference>,
}

impl Collector<'_> {
    fn top_level(&mut self, key: &str, value: JsonRef<'_>) {
        let place = Place::ROOT.key(key);
        match (key, Table::from_key(key)) {
            (_, Some(table)) => {
                for (pointer, record) in stored::without_id(self.document, table) {
                    self.opaque(record, &Place::of(&pointer));
                }
            }
            ("scene", _) => self.scene(value, &place),
            ("entry", _) => self.scene_name(self.document.entry().as_deref(), &place),
            ("sceneRef", _) => self.scene_name(self.document.open_scene_name().as_deref(), &place),
            ("appSettings", _) => self.fields(AppSettings::fields(), value, &place),
            ("projectSettings", _) => self.fields(ProjectSettings::fields(), value, &place),
            ("dock" | "importSources", _) => {}
            _ => self.opaque(value, &place),
        }
    }

    fn scene_name(&mut self, name: Option<&str>, place: &Place<'_>) {
        if let Some(name) = name.filter(|name| !name.is_empty() || self.index.get(Table::Scenes, name).is_some()) {
            self.declared(Table::Scenes, name, place);
        }
    }

    fn fields(&mut self, fields: &[FieldSpec], value: JsonRef<'_>, place: &Place<'_>) {
        walk_fields(fields, value, place, &mut |found, place| self.visit(found, place));
    }

    fn record(&mut self, Stored { asset, pointer, record }: &Stored<'_>) {
        let (table, place) = (asset.table, Place::of(pointer));
        if table.holds_scenes() {
            return self.scene(*record, &place);
        }
        walk(table.record_type(), *record, &place, &mut |found, place| match found {
            // A record's own id and display name, and the name of a channel's joint, are no assets.
            Found::Unknown { key: "id" | "name", known, .. } if std::ptr::eq(known, table.fields()) => {}
            Found::Untyped(_) if matches!(table, Table::Clips | Table::RigClips) => {}
            _ => self.visit(found, place),
        });
        match table {
            Table::Meshes => {
                let default_material = self.index.get(Table::MeshMaterials, &asset.id);
                default_material.into_iter().for_each(|entry| _ = self.push(entry, ReferenceKind::Declared, &place));
            }
            Table::Scripts => self.script(*record, &place),
            _ => {}
        }
    }

    /// A script that we do not recognise has its source under some other name.
    fn script(&mut self, script: JsonRef<'_>, place: &Place<'_>) {
        let is_recognised = Table::Scripts.recognises(script);
        for (key, value) in script.members().filter(|(key, _)| key == "source" || !is_recognised) {
            self.source(&value.as_str().unwrap_or_default(), &place.key(&key));
        }
    }

    fn source(&mut self, source: &str, place: &Place<'_>) {
        let index = self.index;
        for literal in literals(source) {
            let targets: BTreeSet<AssetId> = match literal.role {
                Role::Whole => index.named(&literal.text).collect(),
                Role::Prefix => index.starting_with(&literal.text).collect(),
                Role::Import => index.named(&literal.text).chain(index.imported(&literal.text)).collect(),
            };
            for target in targets {
                let is_built = literal.role == Role::Prefix && target.id != literal.text;
                let kind = if is_built { ReferenceKind::Prefix } else { ReferenceKind::Mention };
                self.push(target, kind, place).line = Some(literal.line);
            }
        }
    }

    fn scene(&mut self, json: JsonRef<'_>, place: &Place<'_>) {
        let Ok(scene) = Scene::read(json) else { return self.opaque(json, place) };
        let entities: Vec<(usize, SceneEntity)> = scene.entities().enumerate().collect();
        let list = place.key("entities");
        let found = parallel::map(&entities.chunks(BATCH).collect::<Vec<_>>(), |batch| {
            let mut collector = Collector { from: self.from.clone(), found: Vec::new(), ..*self };
            batch.iter().for_each(|(position, entity)| collector.entity(entity, &list.index(*position)));
            collector.found
        });
        self.found.extend(found.into_iter().flatten());
        for (key, value) in json.members().filter(|(key, _)| !matches!(&**key, "entities" | "id" | "name")) {
            self.opaque(value, &place.key(&key));
        }
    }

    fn entity(&mut self, entity: &SceneEntity, place: &Place<'_>) {
        let first = self.found.len();
        entity.walk(self.registry, place, &mut |found, place| {
            // The walk does not report the keys of a map such as a script's `params`, but they end the place.
            if let (Found::Untyped(_), Some(key)) = (found, place.last_key()) {
                self.mention(key, place);
            }
            self.visit(found, place);
        });
        self.found[first..].iter_mut().for_each(|reference| reference.entity = Some(entity.name().into()));
    }

    fn visit(&mut self, found: Found<'_>, place: &Place<'_>) {
        match found {
            Found::Asset { table, id } => match Table::from_key(table) {
                Some(table) => self.declared(table, id, place),
                None => self.mention(id, place),
            },
            _ => found.opaque_value().into_iter().for_each(|value| self.opaque(value, place)),
        }
    }

    fn declared(&mut self, table: Table, id: &str, place: &Place<'_>) {
        match self.index.resolve(table, id) {
            Some(target) => _ = self.push(target, ReferenceKind::Declared, place),
            None if is_built_in(table, id) => {}
            None => self.push(AssetId::new(table, id), ReferenceKind::Declared, place).is_missing = true,
        }
    }

    /// Every key and string in a value whose meaning we do not know.
    fn opaque(&mut self, value: JsonRef<'_>, place: &Place<'_>) {
        value.descend(place, &mut |value, place| {
            value.as_str().into_iter().for_each(|text| self.mention(&text, place));
            value.members().for_each(|(key, _)| self.mention(&key, &place.key(&key)));
            value.may_contain("\"")
        });
    }

    fn mention(&mut self, text: &str, place: &Place<'_>) {
        let index = self.index;
        index.named(text).for_each(|target| _ = self.push(target, ReferenceKind::Mention, place));
    }

    fn push(&mut self, to: AssetId, kind: ReferenceKind, place: &Place<'_>) -> &mut Reference {
        let (from, pointer) = (self.from.clone(), place.to_string());
        self.found.push_mut(Reference { from, to, kind, is_missing: false, pointer, entity: None, line: None })
    }
}
