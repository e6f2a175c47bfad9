//! The conflicts that a run left. The base has moved past them, so they are kept with it, to be met again.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::outline::digest;
use crate::assets::AssetId;
use crate::core::{Json, JsonRef, define_record};

define_record! {
    pub(super) struct Undecided {
        pub(super) values: Vec<UndecidedValue>,
        pub(super) parts: Vec<UndecidedPart>,
        pub(super) joints: Vec<UndecidedJoint>,
        /// Assets that the model no longer has, by their ids in the project.
        pub(super) assets: Vec<String>,
    }
}

define_record! {
    /// A value that both sides changed. It is undecided for as long as the project has `ours` there.
    pub(super) struct UndecidedValue {
        pub(super) asset: String,
        /// The position of the entity or joint in that asset.
        pub(super) part: Option<usize>,
        pub(super) field: String,
        pub(super) base: Option<Json>,
        pub(super) ours: Option<Json>,
    }
}

define_record! {
    /// An entity of the project, for a part that the model no longer has.
    pub(super) struct UndecidedPart {
        /// Empty for the open scene.
        pub(super) scene: String,
        pub(super) path: String,
        pub(super) name: String,
        pub(super) mesh: String,
        /// What the entity would be if nobody had tuned it; nothing for one that a person made.
        pub(super) base: Option<Json>,
    }
}

define_record! {
    /// A joint that the model no longer has.
    pub(super) struct UndecidedJoint {
        pub(super) skeleton: String,
        pub(super) name: String,
    }
}

impl Undecided {
    pub(super) fn is_empty(&self) -> bool {
        *self == Undecided::default()
    }
}

/// The undecided values of a model, by their asset and part in the last import.
#[derive(Default)]
pub(super) struct Earlier {
    by_owner: HashMap<(String, Option<usize>), EarlierValues>,
    none: EarlierValues,
}

/// For each field of one asset or part, the base of each value of ours. Copies may each have another.
#[derive(Default)]
pub(super) struct EarlierValues(BTreeMap<String, HashMap<Option<u32>, Option<Json>>>);

impl Earlier {
    pub(super) fn of(undecided: &Undecided) -> Earlier {
        let mut earlier = Earlier::default();
        for UndecidedValue { asset, part, field, base, ours, .. } in &undecided.values {
            let fields = &mut earlier.by_owner.entry((asset.clone(), *part)).or_default().0;
            fields.entry(field.clone()).or_default().insert(ours.as_ref().map(Json::view).map(digest), base.clone());
        }
        earlier
    }

    pub(super) fn at(&self, asset: &AssetId, part: Option<usize>) -> &EarlierValues {
        if self.by_owner.is_empty() {
            return &self.none;
        }
        self.by_owner.get(&(asset.to_string(), part)).unwrap_or(&self.none)
    }
}

impl EarlierValues {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The base that a field had when this value of ours was left undecided there, if it was.
    pub(super) fn base_of(&self, field: &str, ours: Option<JsonRef<'_>>) -> Option<&Option<Json>> {
        self.0.get(field)?.get(&ours.map(digest))
    }
}
