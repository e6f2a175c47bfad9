//! The laws of merging under seeded random edits, checked against a model that knows which entity is which.
//!
//! `AWAKEN_MERGE_SEEDS` sets how many seeds each test runs.

use std::collections::BTreeSet;

use awaken_diff::core::{Hierarchy, Json, Scene, SceneEntity};
use awaken_diff::{Merged, Side, merge_scenes};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::level::*;

const FIELDS: [&str; 4] = ["Transform/position/x", "Light/intensity", "Camera/follow", "Patrol/target"];

/// Makes a level and edits it. Each value that it writes is new, as a position set by hand would be.
struct Editor {
    random: TestRng,
    count: u32,
    /// The entities that the current script has changed or added.
    touched: BTreeSet<String>,
}

impl Editor {
    fn new(seed: u32) -> Editor {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
        Editor { random, count: 0, touched: BTreeSet::new() }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn fresh(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    fn any(&mut self, level: &Level) -> String {
        level.0[self.below(level.0.len())].key.clone()
    }

    fn insert(&mut self, level: &Level, may_be_identical: bool) -> Level {
        let n = self.fresh();
        let line = match self.below(5) {
            0 => format!("Group{n}"),
            1 | 2 if may_be_identical => format!("Coin#{n} {}", at(0.0)),
            1..=3 => format!("Coin#{n} {}", at(f64::from(n))),
            _ => format!("Prop{n} {}", at(f64::from(n))),
        };
        let parents: Vec<_> = level.0.iter().filter(|it| it.name != "Coin" || self.below(8) == 0).collect();
        let parent = parents.get(self.below(parents.len() + 2)).map_or(String::new(), |it| format!("{}/", it.key));
        level.insert(self.below(level.0.len() + 1), &(parent + &line))
    }

    fn refer(&mut self, level: &Level, key: &str, field: &str) -> Level {
        level.set(key, field, &format!("\"@{}\"", self.any(level)))
    }

    fn base(&mut self) -> Level {
        let level = (0..16).fold(Level::default(), |level, _| self.insert(&level, true));
        [2, 3, 3, 3].into_iter().take(self.below(5)).fold(level, |level, field| {
            let key = self.any(&level);
            self.refer(&level, &key, FIELDS[field])
        })
    }

    /// Up to three edits, each to an entity of its own.
    fn edit(&mut self, base: &Level) -> Level {
        self.touched.clear();
        let mut level = base.clone();
        for _ in 0..=self.below(3) {
            let key = self.any(base);
            if level.0.iter().any(|it| it.key == key) && self.touched.insert(key.clone()) {
                level = Some(self.edit_once(&level, &key)).filter(|next| is_visible(base, next)).unwrap_or(level);
            }
        }
        level
    }

    fn edit_once(&mut self, level: &Level, key: &str) -> Level {
        match self.below(9) {
            0 | 1 => self.insert(level, false),
            2 => level.remove(key),
            3 => {
                let parent = Some(self.any(level)).filter(|parent| !level.is_within(parent, key));
                level.reparent(key, parent.as_deref())
            }
            4 => level.rename(key, &format!("Name{}", self.fresh())),
            // No file shows that two identical entities traded places.
            5 if !is_duplicate(&level.0[level.position(key)]) => level.reorder(key, self.below(level.0.len())),
            6 => level.set(key, "Transform/position", &format!(r#"{{"x":{},"y":0,"z":0}}"#, self.fresh())),
            7 => level.set(key, FIELDS[1], &format!("{}.5", self.fresh())),
            _ => {
                let field = FIELDS[2 + self.below(2)];
                self.refer(level, key, field)
            }
        }
    }
}

/// Whether a saved file can show what was done. No new reference is to a removed entity; no entity gave way to a new
/// one of its name, which looks like an edit; and no two identical entities left their places, which looks like one leaving.
fn is_visible(base: &Level, edited: &Level) -> bool {
    let find = |level: &Level, key: &str| level.0.iter().find(|thing| thing.key == key).cloned();
    let duplicates = base.0.iter().filter(|thing| is_duplicate(thing));
    let departed =
        duplicates.filter(|duplicate| find(edited, &duplicate.key).is_none_or(|now| now.parent != duplicate.parent));
    let missing_from = |level: &Level, other: &Level| -> BTreeSet<_> {
        let things = other.0.iter().filter(|thing| find(level, &thing.key).is_none());
        things.map(|thing| (thing.parent.clone(), thing.name.clone())).collect()
    };
    missing_from(edited, base).is_disjoint(&missing_from(base, edited))
        && departed.count() < 2
        && edited.0.iter().all(|thing| has_valid_references(thing, base, edited))
}

fn is_duplicate(thing: &Thing) -> bool {
    value(thing, FIELDS[0]) == Some(0.into())
}

/// Whether each reference is to an entity of `level`, or is as it was in `base`.
fn has_valid_references(thing: &Thing, base: &Level, level: &Level) -> bool {
    let old = base.0.iter().find(|old| old.key == thing.key);
    FIELDS[2..].iter().all(|field| {
        let exists = |target: Json| level.0.iter().any(|it| target == format!("@{}", it.key).into());
        value(thing, field).is_none_or(exists) || old.and_then(|old| value(old, field)) == value(thing, field)
    })
}

fn cases() -> impl Iterator<Item = (u32, [Level; 3])> {
    let count = std::env::var("AWAKEN_MERGE_SEEDS").map_or(200, |count| count.parse().unwrap());
    (0..count).map(|seed| {
        let mut editor = Editor::new(seed);
        let base = editor.base();
        let (ours, theirs) = (editor.edit(&base), editor.edit(&base));
        (seed, [base, ours, theirs])
    })
}

fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if base == ours { Some(theirs) } else { (base == theirs || ours == theirs).then_some(ours) }
}

/// The merge by true identity, order aside; `None` for a conflict.
fn model_merge(versions: [&Level; 3]) -> Option<Level> {
    let keys: BTreeSet<_> = versions.iter().flat_map(|level| &level.0).map(|thing| &thing.key).collect();
    let mut merged = Level::default();
    for key in keys {
        match versions.map(|level| level.0.iter().find(|thing| thing.key == *key)) {
            [Some(base), Some(ours), Some(theirs)] => merged.0.push(merge_thing([base, ours, theirs])?),
            things => merged.0.extend(pick(things)?.cloned()),
        }
    }
    let has = |key: &str| merged.0.iter().any(|thing| thing.key == key);
    let parent = |key: &String| merged.0.iter().find(|thing| thing.key == *key)?.parent.clone();
    let is_valid = |thing: &Thing| {
        let is_rooted = std::iter::successors(Some(thing.key.clone()), parent).nth(merged.0.len()).is_none();
        is_rooted && thing.parent.as_deref().is_none_or(has) && has_valid_references(thing, versions[0], &merged)
    };
    merged.0.iter().all(is_valid).then(|| merged.clone())
}

fn value(thing: &Thing, field: &str) -> Option<Json> {
    thing.components.pointer(&format!("/{field}")).map(Json::from)
}

fn merge_thing(things: [&Thing; 3]) -> Option<Thing> {
    let mut components = things[0].components.clone();
    for name in ["Transform", "Light", "Camera", "Patrol"] {
        if let Some(data) = pick(things.map(|thing| thing.components.get(name)))? {
            components.set(name, data);
        }
    }
    let (name, parent) = (pick(things.map(|it| &it.name))?.clone(), pick(things.map(|it| &it.parent))?.clone());
    Some(Thing { key: things[0].key.clone(), name, parent, components })
}

/// One sorted line for each entity, with its ancestors and its references' targets: what is left when order is ignored.
fn outline(scene: &Scene) -> Vec<String> {
    let entities: Vec<SceneEntity> = scene.entities().collect();
    let hierarchy = Hierarchy::of(&entities).value;
    let field = |index: usize, field: &str| entities[index].as_json().pointer(&format!("/components/{field}"));
    let path = |index: usize| -> String {
        let own = |index: usize| {
            format!("{}{:?}{:?} < ", entities[index].name(), field(index, FIELDS[0]), field(index, FIELDS[1]))
        };
        std::iter::successors(Some(index), |&index| hierarchy.parent(index)).map(own).collect()
    };
    let target = |index: usize, name: &str| field(index, name).map(|id| id.as_i64().map(|id| path(id as usize)));
    let line = |index: usize| format!("{} {:?} {:?}", path(index), target(index, FIELDS[2]), target(index, FIELDS[3]));
    let mut lines: Vec<_> = (0..entities.len()).map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_clean_merge_is_the_merge_by_true_identity() {
    let (mut mergeable, mut merged_cleanly, mut wrong) = (0, 0, Vec::new());
    for (seed, versions) in cases() {
        let [base, ours, theirs] = versions.each_ref().map(Level::scene);
        let outcome = merge_scenes(&base, &ours, &theirs, &Default::default(), &Default::default()).unwrap();
        let (merged, truth) = (outcome.value, model_merge(versions.each_ref()));
        mergeable += usize::from(truth.is_some());
        if merged.conflicts.is_empty() && outcome.diagnostics.is_empty() {
            merged_cleanly += 1;
            if truth.as_ref().map(|truth| outline(&truth.scene())) != Some(outline(&merged.result)) {
                wrong.push(seed);
            }
        }
    }
    assert_eq!(wrong, [0; 0], "these seeds merged cleanly and wrongly");
    assert!(merged_cleanly * 4 >= mergeable * 3, "only {merged_cleanly} of {mergeable} merged");
}

#[test]
fn merging_with_no_change_or_the_same_change_gives_the_change() {
    for (seed, [base, edited, _]) in cases() {
        // A key beside the entities makes the three versions differ, so that the entities are really merged.
        let marked = |level: &Level| {
            let mut json = Json::from(level.scene());
            json.set("note", true);
            Scene::from_json(json).unwrap()
        };
        for versions in [[&base, &edited, &base], [&base, &base, &edited], [&base, &edited, &edited]] {
            let merged = merge(versions);
            assert_eq!((merged.conflicts, changes(&merged.result, &edited.scene())), (vec![], vec![]), "seed {seed}");
        }
        for [ours, theirs] in [[edited.scene(), marked(&base)], [marked(&base), edited.scene()]] {
            let merged = merge_scenes(&base.scene(), &ours, &theirs, &Default::default(), &Default::default());
            let merged = merged.unwrap().value;
            assert_eq!((merged.conflicts, changes(&merged.result, &marked(&edited))), (vec![], vec![]), "seed {seed}");
        }
    }
}

#[test]
fn swapping_the_sides_changes_only_the_order_and_either_side_settles_every_conflict() {
    for (seed, [base, one, other]) in cases() {
        let (forth, back) = (merge([&base, &one, &other]), merge([&base, &other, &one]));
        // The order of additions decides which entities are renumbered, and so which possible ids are questioned.
        let disagree = |it: &Merged<Scene>| it.conflicts.iter().any(|it| !it.reason.contains("may be the id"));
        assert_eq!(disagree(&forth), disagree(&back), "seed {seed}");
        if forth.conflicts.is_empty() && back.conflicts.is_empty() {
            assert_eq!(outline(&forth.result), outline(&back.result), "seed {seed}");
        } else {
            assert_eq!(merge_with([&base, &one, &other], &preferring(Side::Ours)).result, forth.result, "seed {seed}");
            assert_eq!(merge_with([&base, &one, &other], &preferring(Side::Theirs)).conflicts, [], "seed {seed}");
        }
    }
}

#[test]
fn a_written_value_is_in_the_result_or_comes_back_with_a_conflict() {
    for (seed, [base, ours, theirs]) in cases() {
        let versions = [&base, &ours, &theirs];
        let results = [merge(versions), merge_with(versions, &preferring(Side::Theirs))];
        let written = |level: &Level| -> BTreeSet<String> {
            let values = |it: &Thing| [Some(it.name.as_str().into()), value(it, FIELDS[0]), value(it, FIELDS[1])];
            level.0.iter().flat_map(values).flatten().map(|value| value.to_string()).collect()
        };
        for (side, merged) in [&ours, &theirs].into_iter().zip(&results) {
            let text = merged.result.as_json().to_string();
            for value in written(side).difference(&written(&base)) {
                assert!([",", "}"].iter().any(|end| text.contains(&format!(":{value}{end}"))), "seed {seed}: {value}");
            }
        }
    }
}
