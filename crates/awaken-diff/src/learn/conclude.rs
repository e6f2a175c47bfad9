//! From what a field holds and what is known of it already, to what can be added to its description.

use super::assets::{AssetIds, AssetVerdict};
use super::description::{Content, Description, Fields, fields_for};
use super::file;
use super::report::{FieldPath, LearnedField, Meaning, Owner, Step, UndecidedField};
use super::shape::{Numbers, Objects, Shape};
use crate::core::reflect::Found;
use crate::core::{FieldSpec, FieldType, Json, misspelt_field};
use crate::scene::{IdHistory, Verdict};

/// With fewer keys, objects that have different ones may well be records with optional fields.
const MIN_MAP_KEYS: usize = 4;
/// With more, they are maps whatever they hold.
const MAX_RECORD_KEYS: usize = 100;

pub(super) struct Judge<'a> {
    assets: &'a AssetIds,
    ids: &'a IdHistory,
    pub(super) described: Vec<LearnedField>,
    pub(super) undecided: Vec<UndecidedField>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(assets: &'a AssetIds, ids: &'a IdHistory) -> Judge<'a> {
        Judge { assets, ids, described: Vec::new(), undecided: Vec::new() }
    }

    /// The fields to add to a component or script.
    pub(super) fn owner(&mut self, owner: &Owner, shape: &Shape, known: Option<&[FieldSpec]>) -> Fields {
        let path = FieldPath::of(owner);
        match (&shape.objects, known) {
            (Some(objects), Some(known)) => self.fields(objects, known, &path),
            (Some(objects), None) if !shape.is_mixed() && !shape.has_null => {
                if objects.vectors < objects.count {
                    self.fields(objects, &[], &path)
                } else {
                    Fields::new()
                }
            }
            (_, Some(_)) => Fields::new(),
            (_, None) => {
                self.refuse(shape, &path, "its data is not always an object, so no description fits it");
                Fields::new()
            }
        }
    }

    fn fields(&mut self, objects: &Objects, known: &[FieldSpec], path: &FieldPath) -> Fields {
        let mut fields = Fields::new();
        let mut left_out = Vec::new();
        // A field cannot be described without a name.
        for (key, shape) in objects.members.iter().filter(|(key, _)| !key.is_empty()) {
            let path = path.then(Step::Field(key.clone()));
            let spec = known.iter().find(|spec| spec.name == *key);
            if spec.is_none()
                && let Some(meant) = misspelling_of(key, objects, known)
            {
                self.refuse(shape, &path, &format!("its name may be a misspelling of {meant:?}"));
                continue;
            }
            match self.value(shape, spec.map(|spec| &spec.field_type), &path) {
                Some(description) => fields.push((key.clone(), description)),
                None if spec.is_none() => left_out.push(key),
                None => {}
            }
        }
        // Validation would take `slot2` for a misspelling once `slot1` is described, unless it is listed too.
        let mut next = 0;
        while let Some((name, _)) = fields.get(next) {
            let listed = FieldSpec::new(name, FieldType::Unknown, Json::NULL);
            let lookalikes = left_out.extract_if(.., |key| is_lookalike(key, &listed));
            fields.extend(lookalikes.map(|key| (key.clone(), Content::Untyped.into())));
            next += 1;
        }
        fields
    }

    fn value(&mut self, shape: &Shape, known: Option<&FieldType>, path: &FieldPath) -> Option<Description> {
        let content = match known.map(FieldType::without_null) {
            None | Some(FieldType::Unknown) => return self.unknown_value(shape, path),
            Some(FieldType::List(item)) => self.list(shape.items.as_ref()?, Some(item), path),
            Some(FieldType::Map(item)) => self.map(shape.objects.as_ref()?, Some(item), path),
            Some(FieldType::Record(fields)) => self.record(shape.objects.as_ref()?, fields, path),
            Some(_) => None,
        };
        content.map(Description::from)
    }

    fn unknown_value(&mut self, shape: &Shape, path: &FieldPath) -> Option<Description> {
        if shape.is_mixed() {
            self.refuse(shape, path, "its values are of several types, so no description fits it");
            return None;
        }
        let content = self.content(shape, path)?;
        let is_reference = matches!(content, Content::Value(Meaning::EntityRef { .. } | Meaning::Asset { .. }));
        Some(Description { content, is_nullable: (shape.has_null || shape.had_null) && !is_reference })
    }

    /// Of a shape that is not mixed.
    fn content(&mut self, shape: &Shape, path: &FieldPath) -> Option<Content> {
        if let Some(items) = &shape.items {
            return self.list(items, None, path);
        }
        if let Some(objects) = &shape.objects {
            return self.object(objects, path);
        }
        let meaning = match &shape.numbers {
            Some(numbers) => self.numbers(numbers, shape, path),
            None => self.strings(shape, path),
        }?;
        self.described.push(LearnedField { path: path.clone(), meaning });
        Some(Content::Value(meaning))
    }

    fn list(&mut self, items: &Shape, known: Option<&FieldType>, path: &FieldPath) -> Option<Content> {
        Some(Content::List(self.value(items, known, &path.then(Step::ListItem))?.into()))
    }

    fn map(&mut self, objects: &Objects, known: Option<&FieldType>, path: &FieldPath) -> Option<Content> {
        Some(Content::Map(self.value(&objects.pooled(), known, &path.then(Step::MapValue))?.into()))
    }

    fn record(&mut self, objects: &Objects, known: &[FieldSpec], path: &FieldPath) -> Option<Content> {
        let fields = self.fields(objects, known, path);
        (!fields.is_empty()).then_some(Content::Record(fields))
    }

    /// A map speaks for keys that nobody has seen, so where there is doubt it is a record.
    fn object(&mut self, objects: &Objects, path: &FieldPath) -> Option<Content> {
        // The parts of a vector are never taken for ids, so a description adds nothing.
        if objects.vectors == objects.count {
            return None;
        }
        let keys = objects.members.len();
        if keys > MAX_RECORD_KEYS || objects.members.keys().all(|key| key.parse::<usize>().is_ok()) {
            return self.map(objects, None, path);
        }
        if keys >= MIN_MAP_KEYS && objects.members.values().all(|member| member.count < objects.count) {
            let mut trial = Judge::new(self.assets, self.ids);
            if let Some(map) = trial.map(objects, None, path)
                && trial.undecided.is_empty()
                && trial.has_found_references()
            {
                self.described.append(&mut trial.described);
                return Some(map);
            }
        }
        self.record(objects, &[], path)
    }

    fn numbers(&mut self, numbers: &Numbers, shape: &Shape, path: &FieldPath) -> Option<Meaning> {
        if !numbers.has_integer {
            return Some(Meaning::Number);
        }
        let past_sentinel = (numbers.had_minus_one && !shape.has_null).then_some(-1);
        let none = numbers.sentinels.last().copied().or(past_sentinel);
        let reference = Meaning::EntityRef { none };
        let stray = numbers.dangling.or(numbers.sentinels.first().copied().filter(|&it| Some(it) != none));
        let verdict = self.ids.verdict(&numbers.id_fields);
        let may_be_tuples = match (verdict, self.ids.smallest_followed(&numbers.id_fields)) {
            (Verdict::Number, _) => shape.places.may_hold_ids_beside_numbers(),
            (Verdict::Reference, Some(id)) => shape.places.has_place_below(id),
            _ => false,
        };
        let reason = match (verdict, stray) {
            _ if may_be_tuples => "its lists may hold an entity's id in one place and a number in another".to_owned(),
            (Verdict::Number, _) => return Some(Meaning::Number),
            (Verdict::Reference, None) if !numbers.has_fraction => return Some(reference),
            (Verdict::Reference, None) => "it follows entities, but also holds a fraction".to_owned(),
            (Verdict::Reference, Some(id)) => format!("it follows entities, but also holds {id}, which names none"),
            (Verdict::Unknown, _) => self.ids.doubt(&numbers.id_fields).to_owned(),
        };
        self.leave(path, reason, Some(reference));
        None
    }

    fn strings(&mut self, shape: &Shape, path: &FieldPath) -> Option<Meaning> {
        match shape.strings.as_ref()?.verdict(&path.keys(), self.assets) {
            AssetVerdict::Reference(kind) => return Some(Meaning::Asset { kind }),
            AssetVerdict::Undecided(kind, reason) => self.leave(path, reason, Some(Meaning::Asset { kind })),
            AssetVerdict::Text => {}
        }
        None
    }

    /// Leaves out a field that must not be described, and says so if it may hold references.
    fn refuse(&mut self, shape: &Shape, path: &FieldPath, reason: &str) {
        let mut trial = Judge::new(self.assets, self.ids);
        if let Some(numbers) = &shape.numbers
            && let Some(meaning) = trial.numbers(numbers, shape, path)
        {
            trial.described.push(LearnedField { path: path.clone(), meaning });
        }
        if let Some(items) = &shape.items {
            trial.list(items, None, path);
        }
        if let Some(objects) = &shape.objects {
            trial.object(objects, path);
        }
        if trial.strings(shape, path).is_some() || trial.has_found_references() || !trial.undecided.is_empty() {
            self.leave(path, reason.to_owned(), None);
        }
    }

    fn leave(&mut self, path: &FieldPath, reason: String, as_reference: Option<Meaning>) {
        let fields = as_reference.and_then(|meaning| fields_for(&path.steps, meaning));
        let entry = fields.map(|fields| file::entry(path.owner(), &fields));
        self.undecided.push(UndecidedField { path: path.clone(), reason, entry });
    }

    fn has_found_references(&self) -> bool {
        self.described.iter().any(|field| field.meaning != Meaning::Number)
    }
}

/// The known field that validation takes `key` for, unless some object must hold both. A description of `key` would
/// end that warning.
fn misspelling_of<'a>(key: &str, objects: &Objects, known: &'a [FieldSpec]) -> Option<&'a str> {
    let count = |name: &str| objects.members.get(name).map_or(0, |member| member.count);
    let is_meant = |spec: &&FieldSpec| is_lookalike(key, spec) && count(key) + count(&spec.name) <= objects.count;
    Some(&known.iter().find(is_meant)?.name)
}

fn is_lookalike(key: &str, known: &FieldSpec) -> bool {
    misspelt_field(Found::Unknown { key, value: Json::NULL.view(), known: std::slice::from_ref(known) }).is_some()
}
