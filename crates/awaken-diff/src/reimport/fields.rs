//! The three-way merge of a record or component, field by field.
//!
//! Invariant: a value that the editor only spelled out, or rounded to single precision, does not count as tuned.

use std::collections::BTreeSet;

use super::undecided::{EarlierValues, UndecidedValue};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::{Conflict, ConflictKind};
use crate::core::json::Kind;
use crate::core::{FieldSpec, Json, JsonRef};
use crate::location::Location;
use crate::project::locate_referrer;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};
use crate::value::union_of_keys;

/// A few units in the last place of single precision.
const MAX_ROUNDING_ERROR: f64 = 1e-6;

/// Merges the values of one asset of a model, or of one entity or joint of that.
pub(super) struct FieldMerge<'a, 'r> {
    /// As the new import has them.
    pub(super) owner: (&'a AssetId, Option<usize>),
    /// Made only for a conflict, since an entity's path takes time.
    pub(super) locate: &'a dyn Fn() -> Location,
    /// What the last import left undecided in this owner.
    pub(super) earlier: &'a EarlierValues,
    pub(super) undecided: &'a mut Vec<UndecidedValue>,
    pub(super) resolver: &'a mut ConflictResolver<'r>,
}

impl FieldMerge<'_, '_> {
    /// Our object, with their changes to the members that are not `skipped`. `path` leads to it from the owner.
    pub(super) fn members(
        &mut self,
        path: &[&str],
        objects: Three<JsonRef<'_>>,
        specs: &[FieldSpec],
        skipped: &[&str],
    ) -> Json {
        let mut merged = objects.ours.to_json();
        let mut keys = union_of_keys(Some(objects.theirs), Some(objects.base));
        for key in self.undecided_members(path) {
            if !keys.iter().any(|known| *known == key) {
                keys.push(key.into());
            }
        }
        for key in keys.iter().filter(|key| !skipped.contains(&key.as_ref())) {
            let default = default_of(specs, key);
            if self.side(path, key, objects.map(|object| object.get(key).or(default))) == Side::Theirs {
                match objects.theirs.get(key) {
                    Some(value) => merged.set(key, value),
                    None => _ = merged.remove(key),
                }
            }
        }
        merged
    }

    /// The members of the object at `path` that were left undecided. Neither export need have them any more.
    pub(super) fn undecided_members(&self, path: &[&str]) -> BTreeSet<String> {
        let keys = self.earlier.fields().filter_map(|field| field.strip_prefix(&field_name(path, "")));
        keys.filter(|key| !key.contains('/')).map(str::to_owned).collect()
    }

    /// The side whose value the result has.
    pub(super) fn side(&mut self, path: &[&str], key: &str, values: Three<Option<JsonRef<'_>>>) -> Side {
        let field = field_name(path, key);
        let values = match self.earlier.base_of(&field, values.ours) {
            Some(base) => Three { base: base.as_ref().map(Json::view), ..values },
            None => values,
        };
        if values.base == values.theirs || values.ours == values.theirs {
            return Side::Ours;
        }
        if is_near(values.base, values.ours) {
            return Side::Theirs;
        }
        if is_near(values.base, values.theirs) || is_near(values.ours, values.theirs) {
            return Side::Ours;
        }
        let location = path.iter().fold((self.locate)(), |location, key| location.member(key)).member(key);
        let (kind, reason) = match values.theirs {
            Some(_) => (ConflictKind::BothChanged, "it was changed in the project, and in the source"),
            None => (ConflictKind::RemovedChanged, "it was changed in the project, and the source no longer has it"),
        };
        let values = values.map(|value| value.map(JsonRef::to_json));
        ask(self.resolver, Conflict::new(kind, &location, reason, values.clone())).unwrap_or_else(|| {
            let (asset, part) = self.owner;
            let Three { base, ours, .. } = values;
            let asset = asset.to_string();
            self.undecided.push(UndecidedValue { asset, part, field, base, ours, ..Default::default() });
            Side::Ours
        })
    }
}

/// The side that was chosen, if any. The conflict's id comes from its path alone, since the run that lists it may
/// renumber entities before the run that settles it.
pub(super) fn ask(resolver: &mut ConflictResolver<'_>, conflict: Conflict) -> Option<Side> {
    resolver.ask(&conflict.path.clone(), conflict)
}

pub(super) fn locate_asset(project: &ProjectBundle, asset: &AssetId) -> Location {
    locate_referrer(project, &asset.into())
}

fn field_name(path: &[&str], key: &str) -> String {
    [path, &[key]].concat().join("/")
}

pub(super) fn default_of<'a>(specs: &'a [FieldSpec], key: &str) -> Option<JsonRef<'a>> {
    specs.iter().find(|spec| spec.name == key).map(|spec| spec.default.view()).filter(|default| !default.is_null())
}

/// Whether two records are equal but for rounding, and for defaults that only one spells out.
pub(super) fn has_same_fields(one: JsonRef<'_>, other: JsonRef<'_>, specs: &[FieldSpec], skipped: &[&str]) -> bool {
    if one.kind() != Kind::Object || other.kind() != Kind::Object {
        return is_near(Some(one), Some(other));
    }
    union_of_keys(Some(one), Some(other)).iter().all(|key| {
        let default = default_of(specs, key);
        skipped.contains(&key.as_ref()) || is_near(one.get(key).or(default), other.get(key).or(default))
    })
}

pub(super) fn is_near(one: Option<JsonRef<'_>>, other: Option<JsonRef<'_>>) -> bool {
    let (Some(one), Some(other)) = (one, other) else { return one.or(other).is_none_or(JsonRef::is_null) };
    match (one.kind(), other.kind()) {
        (Kind::Number, Kind::Number) => {
            let [one, other] = [one, other].map(|number| number.as_f64().unwrap_or_default());
            (one - other).abs() <= MAX_ROUNDING_ERROR * one.abs().max(other.abs()).max(0.01)
        }
        (Kind::Array, Kind::Array) => {
            one.items().count() == other.items().count()
                && one.items().zip(other.items()).all(|(one, other)| is_near(Some(one), Some(other)))
        }
        (Kind::Object, Kind::Object) => one == other || has_same_fields(one, other, &[], &[]),
        _ => one == other,
    }
}
