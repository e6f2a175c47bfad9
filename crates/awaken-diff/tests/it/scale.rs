//! Scenes so long or deep that a step which recursed, or took quadratic time, would not finish.

use awaken_diff::core::{Context, Scene};
use awaken_diff::{MergeOptions, Op, merge_scenes};

use crate::level::changes;

/// Coins that stand at these positions, side by side or each under the one before.
fn coins(positions: impl IntoIterator<Item = f64>, nested: bool) -> Scene {
    let entity = |(id, x): (usize, f64)| {
        let parent = id.checked_sub(1).filter(|_| nested).map_or("null".to_owned(), |parent| parent.to_string());
        format!(r#"{{"id":{id},"name":"Coin","parent":{parent},"components":{{"Light":{{"range":{x}}}}}}}"#)
    };
    let entities: Vec<_> = positions.into_iter().enumerate().map(entity).collect();
    Scene::from_json(format!(r#"{{"version":4,"entities":[{}]}}"#, entities.join(",")).parse().unwrap()).unwrap()
}

#[test]
fn one_entity_inserted_at_the_top_of_ten_thousand_is_one_change() {
    for spacing in [0.0, 1.0] {
        let positions = || (0..10_000).map(|n| f64::from(n) * spacing);
        let found = changes(&coins(positions(), false), &coins([-1.0].into_iter().chain(positions()), false));
        assert_eq!(found.iter().map(|it| (it.op, &*it.pointer)).collect::<Vec<_>>(), [(Op::Add, "/entities/0")]);
    }
}

#[test]
fn edits_to_a_long_or_deep_scene_of_identical_entities_merge() {
    for nested in [false, true] {
        let edited =
            |marks: &[u32]| coins((0..10_000).map(|n| f64::from(n * u32::from(marks.contains(&(n % 500))))), nested);
        let (options, context) = (MergeOptions::default(), Context::default());
        let merged = merge_scenes(&edited(&[]), &edited(&[7]), &edited(&[300]), &options, &context).unwrap().value;
        assert_eq!(merged.conflicts, []);
        assert!(merged.result == edited(&[7, 300]));
    }
}

#[test]
fn thousands_of_edited_siblings_are_as_many_changes() {
    let found = changes(&coins((0..2000).map(f64::from), false), &coins((0..2000).map(|n| f64::from(n) + 0.5), false));
    assert_eq!((found.len(), found.iter().filter(|change| change.op == Op::Change).count()), (2000, 2000));
}
