//! The walk that finds references in scenes, records and settings.

use std::collections::{HashMap, HashSet};

use awaken_core::components::{Animator, Script};
use awaken_core::internal::{RawText, parallel};
use awaken_core::json::Place;
use awaken_core::reflect::{Found, walk, walk_fields};
use awaken_core::{Component, Field, JsonRef, Registry, Scene, SceneEntity};

use super::defaults::absent_fields;
use super::groups::Selector;
use super::index::{Index, is_built_in};
use super::modules::{self, Linked, Target};
use super::reference::{ImportPath, Reference, ReferenceKind, Referrer};
use super::script::imports::Import;
use super::script::literals::{Literal, Part, Role, literals};
use crate::located::{self, Located};
use crate::row::Holds;
use crate::{AssetId, Document, Setting, Table};

/// How many entities one job walks.
const BATCH: usize = 1024;

/// A reference, or with a selector the template of one to each asset that it selects.
pub(super) type Collected = (Reference, Option<Selector>);

/// The references of each part of `document`. A referrer can come more than once.
///
/// Of an entity's references, which are most of a game's, it keeps only the `wanted`.
pub(super) fn references(
    document: &Document,
    records: &[Located<'_>],
    index: &Index<'_>,
    registry: &Registry,
    wanted: fn(&Reference) -> bool,
) -> Vec<(Referrer, Vec<Collected>)> {
    let imports = &modules::link(records, index);
    let built_in = &Registry::default();
    let collector = |from| Collector { document, index, registry, built_in, imports, wanted, from, found: Vec::new() };
    let mut all = parallel::map(records, |stored| {
        let mut collector = collector((&stored.asset).into());
        collector.record(stored);
        (collector.from, collector.found)
    });
    for (key, value) in document.as_json().members() {
        let from = if key == Setting::Scene.key() { Referrer::OpenScene } else { Referrer::Setting(key.to_string()) };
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
    built_in: &'a Registry,
    imports: &'a HashMap<&'a str, Linked>,
    wanted: fn(&Reference) -> bool,
    from: Referrer,
    found: Vec<Collected>,
}

impl Collector<'_> {
    fn top_level(&mut self, key: &str, value: JsonRef<'_>) {
        let place = Place::ROOT.key(key);
        if let Some(table) = Table::from_key(key) {
            for (pointer, record) in located::without_id(self.document, table) {
                self.opaque(record, &Place::of(&pointer));
            }
            return;
        }
        let Some(setting) = Setting::from_key(key) else { return self.opaque(value, &place) };
        match setting.holds() {
            Holds::Scene => self.scene(value, &place),
            Holds::SceneName => self.scene_name(value, &place),
            Holds::Record => walk_fields(setting.fields(), value, &place, &mut |found, place| self.visit(found, place)),
            Holds::Flag | Holds::GameData => self.opaque(value, &place),
            Holds::EditorData => {}
        }
    }

    /// An empty name means no scene, unless one is called so.
    fn scene_name(&mut self, value: JsonRef<'_>, place: &Place<'_>) {
        let Some(name) = value.as_str() else { return };
        if !name.is_empty() || self.index.get(Table::Scenes, &name).is_some() {
            self.declared(Table::Scenes, &name, place);
        }
    }

    fn record(&mut self, Located { asset, pointer, record }: &Located<'_>) {
        let table = asset.table;
        let place = Place::of(pointer);
        if table.holds_scenes() {
            return self.scene(*record, &place);
        }
        walk(table.record_type(), *record, &place, &mut |found, place| match found {
            // A record's own id and display name, and the name of a channel's joint, are no assets.
            Found::Unknown { key: "id" | "name", known, .. } if std::ptr::eq(known, table.fields()) => {}
            Found::Untyped(_) if matches!(table, Table::Clips | Table::RigClips) => {}
            _ => self.visit(found, place),
        });
        if let Some(companion) = table.companion().and_then(|table| self.index.get(table, &asset.id)) {
            self.push(companion, ReferenceKind::Declared, &place);
        }
        if table == Table::Scripts {
            self.script(&asset.id, pointer, *record);
        }
    }

    /// A script that we do not recognise has its source under some other name.
    fn script(&mut self, id: &str, pointer: &str, script: JsonRef<'_>) {
        let is_recognised = Table::Scripts.recognises(script);
        for (key, value) in script.members().filter(|(key, _)| key == "source" || !is_recognised) {
            let Some(source) = value.as_str() else { continue };
            let imports = match self.imports.get(pointer) {
                Some(imports) if key == "source" => imports.as_slice(),
                _ => &[],
            };
            self.source(id, &source, imports, &Place::of(pointer).key(&key));
        }
    }

    fn source(&mut self, id: &str, source: &str, imports: &[(Import, Target)], place: &Place<'_>) {
        let first = self.found.len();
        // Where in the source each reference from `first` on was found.
        let mut offsets = Vec::new();
        for (import, target) in imports {
            self.import(id, import, target, place);
            offsets.resize(self.found.len() - first, import.range.start);
        }
        let import_paths: HashSet<usize> = imports.iter().map(|(import, _)| import.range.start).collect();
        literals(source, |literal| {
            let offset = literal.offset;
            if !import_paths.contains(&offset) {
                self.literal(id, literal, place);
                offsets.resize(self.found.len() - first, offset);
            }
        });
        let line_starts = line_starts(source);
        for ((reference, _), offset) in self.found[first..].iter_mut().zip(offsets) {
            reference.line = Some(line_starts.partition_point(|&start| start <= offset));
        }
        self.found[first..].sort_by_key(|(reference, _)| reference.line);
    }

    fn literal(&mut self, script: &str, literal: Literal, place: &Place<'_>) {
        match literal.role {
            Role::Part(part) => {
                let kind = match part {
                    Part::Prefix => ReferenceKind::Prefix,
                    Part::Suffix => ReferenceKind::Suffix,
                    Part::Infix => ReferenceKind::Infix,
                };
                if self.index.with_part(part, &literal.text).next().is_some() {
                    self.push_group(Selector::Name(part, literal.text), kind, place);
                }
            }
            Role::Whole => self.mention(&literal.text, place),
            // In a comment, or in a language whose imports were resolved when it was compiled.
            Role::Import => {
                self.mention(&literal.text, place);
                if let Target::Script(imported) = modules::resolve(self.index, script, &literal.text)
                    && imported != literal.text
                {
                    self.push(AssetId::new(Table::Scripts, imported), ReferenceKind::Mention, place);
                }
            }
        }
    }

    /// An import that only names types keeps its script, as a mention does, but can do without it.
    fn import(&mut self, importer: &str, import: &Import, target: &Target, place: &Place<'_>) {
        let (id, obstacle) = match target {
            Target::Script(id) => (id.clone(), None),
            Target::Missing(obstacle) if import.runs => (modules::wanted_id(importer, &import.path), obstacle.clone()),
            _ => return,
        };
        let kind = if import.runs { ReferenceKind::Import } else { ReferenceKind::Mention };
        let reference = self.push(AssetId::new(Table::Scripts, id), kind, place);
        reference.is_missing = matches!(target, Target::Missing(_));
        reference.import =
            Some(Box::new(ImportPath { path: import.path.clone(), range: import.range.clone(), obstacle }));
        // The script that it would load stays, so that the import can be mended.
        if reference.is_missing
            && let Target::Script(id) = modules::resolve(self.index, importer, &import.path)
        {
            self.push(AssetId::new(Table::Scripts, id), ReferenceKind::Mention, place);
        }
    }

    fn scene(&mut self, json: JsonRef<'_>, place: &Place<'_>) {
        let Ok(scene) = Scene::read(json) else { return self.opaque(json, place) };
        let entities: Vec<(usize, SceneEntity)> = scene.entities().enumerate().collect();
        let list = place.key("entities");
        let found = parallel::map(&entities.chunks(BATCH).collect::<Vec<_>>(), |batch| {
            let mut collector = Collector { from: self.from.clone(), found: Vec::new(), ..*self };
            for (position, entity) in *batch {
                collector.entity(entity, &list.index(*position));
            }
            collector.found
        });
        self.found.extend(found.into_iter().flatten());
        for (key, value) in json.members().filter(|(key, _)| !matches!(&**key, "entities" | "id" | "name")) {
            self.opaque(value, &place.key(&key));
        }
    }

    fn entity(&mut self, entity: &SceneEntity, place: &Place<'_>) {
        let first = self.found.len();
        entity.walk(self.registry, place, &mut |found, place| self.visit_component(found, place));
        let components = place.key("components");
        let mut has_described = false;
        for (name, component) in entity.components() {
            let place = components.key(&name);
            if self.is_described(&name) {
                has_described = true;
                self.described_defaults(&name, component, &place);
            }
            if name == Animator::NAME {
                self.animator(component, &place);
            }
        }
        if has_described {
            self.undescribed_mentions(entity, place, first);
        }
        for (mut reference, selector) in self.found.split_off(first) {
            if (self.wanted)(&reference) {
                reference.entity = Some(entity.name().into());
                self.found.push((reference, selector));
            }
        }
    }

    fn visit_component(&mut self, found: Found<'_>, place: &Place<'_>) {
        // The walk does not report the keys of a map such as a script's `params`, but they end the place.
        if let (Found::Untyped(_), Some(key)) = (found, place.last_key()) {
            self.mention(key, place);
        }
        self.visit(found, place);
    }

    /// Whether more is known of a component than what is built in.
    fn is_described(&self, name: &str) -> bool {
        let Some(fields) = self.registry.fields(name) else { return false };
        let is_built_in = self.built_in.fields(name).is_some_and(|built_in| std::ptr::eq(fields, built_in));
        !is_built_in || (name == Script::NAME && self.registry.scripts().next().is_some())
    }

    /// What the defaults of the described fields that `component` leaves out may name.
    fn described_defaults(&mut self, name: &str, component: JsonRef<'_>, place: &Place<'_>) {
        let Collector { registry, built_in, .. } = *self;
        let mut built_in_places = HashSet::new();
        absent_fields(built_in.fields(name).unwrap_or_default(), component, place, built_in, &mut |_, place| {
            built_in_places.insert(place.to_string());
        });
        absent_fields(registry.fields(name).unwrap_or_default(), component, place, registry, &mut |spec, place| {
            if built_in_places.contains(&place.to_string()) {
                return;
            }
            let first = self.found.len();
            walk(&spec.field_type, spec.default.view(), place, &mut |found, place| self.visit(found, place));
            self.add_mentions(first, |strings| strings.opaque(spec.default.view(), place));
        });
    }

    /// Of a described field we know the type, not what the game does with it, so each key and string that would be a
    /// mention without the description stays one.
    fn undescribed_mentions(&mut self, entity: &SceneEntity, place: &Place<'_>, first: usize) {
        let built_in = self.built_in;
        self.add_mentions(first, |strings| {
            entity.walk(built_in, place, &mut |found, place| strings.visit_component(found, place));
        });
    }

    /// Adds what `search` finds as mentions, unless a reference from `first` on has that place and id.
    fn add_mentions(&mut self, first: usize, search: impl FnOnce(&mut Collector<'_>)) {
        let mut strings = Collector { from: self.from.clone(), found: Vec::new(), ..*self };
        search(&mut strings);
        let known: HashSet<_> = self.found[first..].iter().map(|(it, _)| (&it.pointer, &it.to.id)).collect();
        strings.found.retain(|(it, _)| !it.is_missing && !known.contains(&(&it.pointer, &it.to.id)));
        for (reference, selector) in strings.found {
            self.found.push((Reference { kind: ReferenceKind::Mention, ..reference }, selector));
        }
    }

    /// Without a graph, only a script can pick a clip, and it may pick any.
    fn animator(&mut self, animator: JsonRef<'_>, place: &Place<'_>) {
        let id_in = |field| animator.get(field).and_then(JsonRef::as_str).filter(|id| !id.is_empty());
        if let (None, Some(skeleton)) = (id_in("graph"), id_in("skeleton")) {
            self.push_group(Selector::ClipsOf(skeleton.into_owned()), ReferenceKind::Playable, place);
        }
    }

    fn visit(&mut self, found: Found<'_>, place: &Place<'_>) {
        match found {
            Found::Asset { table, id } => match Table::from_key(table) {
                Some(table) => self.declared(table, id, place),
                None => self.mention(id, place),
            },
            _ => {
                if let Some(value) = found.opaque_value() {
                    self.opaque(value, place);
                }
            }
        }
    }

    fn declared(&mut self, table: Table, id: &str, place: &Place<'_>) {
        if let Some(target) = self.index.resolve(table, id) {
            self.push(target, ReferenceKind::Declared, place);
        } else if !is_built_in(table, id) {
            self.push(AssetId::new(table, id), ReferenceKind::Declared, place).is_missing = true;
        }
    }

    /// Every key and string in a value whose meaning we do not know.
    fn opaque(&mut self, value: JsonRef<'_>, place: &Place<'_>) {
        value.descend(place, &mut |value, place| {
            if let Some(text) = value.as_str() {
                self.mention(&text, place);
            }
            for (key, _) in value.members() {
                self.mention(&key, &place.key(&key));
            }
            value.may_contain("\"")
        });
    }

    fn mention(&mut self, text: &str, place: &Place<'_>) {
        let index = self.index;
        for target in index.named(text) {
            self.push(target, ReferenceKind::Mention, place);
        }
    }

    fn push(&mut self, to: AssetId, kind: ReferenceKind, place: &Place<'_>) -> &mut Reference {
        let from = self.from.clone();
        let pointer = place.to_string();
        let reference =
            Reference { from, to, kind, is_missing: false, pointer, entity: None, line: None, import: None };
        &mut self.found.push_mut((reference, None)).0
    }

    fn push_group(&mut self, selector: Selector, kind: ReferenceKind, place: &Place<'_>) {
        self.push(AssetId::new(Table::Scripts, ""), kind, place);
        if let Some((_, of_last)) = self.found.last_mut() {
            *of_last = Some(selector);
        }
    }
}

fn line_starts(source: &str) -> Vec<usize> {
    let bytes = source.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&end| !bytes[end..].starts_with(b"\r\n"));
    [0].into_iter().chain(ends.map(|end| end + 1)).collect()
}
