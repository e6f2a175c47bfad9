//! Merges from several bases, and of several sides.

use awaken_diff::core::Context;
use awaken_diff::{MergeBase, MergeOptions, MergePlan, Merged, Side, Version};

/// A value of 0 stands for none.
fn version(values: [u32; 2]) -> Version {
    let members = ["a", "b"].into_iter().zip(values).filter(|&(_, value)| value != 0);
    Version::Json(awaken_diff::core::Json::object(members.map(|(key, value)| (key, value.into()))))
}

fn values(version: &Version) -> [u32; 2] {
    let Version::Json(json) = version else { panic!("not JSON") };
    ["a", "b"].map(|key| json.get(key).map_or(0, |value| value.as_i64().unwrap() as u32))
}

fn run(plan: &MergePlan, prefer: Option<Side>) -> Merged<Version> {
    plan.run(&MergeOptions::default(), |_| prefer, &Context::default()).unwrap().value
}

/// The value that a three-way merge gives, or `None` at a conflict.
fn merged(base: u32, ours: u32, theirs: u32) -> Option<u32> {
    if base == theirs || ours == theirs { Some(ours) } else { (base == ours).then_some(theirs) }
}

#[test]
fn a_merge_after_a_criss_cross_is_clean_exactly_where_every_reading_of_the_base_agrees() {
    let (context, mut disputes) = (Context::default(), 0);
    for case in 0..4u32.pow(5) {
        let [oldest, one, other, ours, theirs] = [0, 1, 2, 3, 4].map(|digit| case / 4u32.pow(digit) % 4);
        // `b` is changed by one ancestor and changed back by their side, whatever becomes of `a`.
        let [older, first, second] = [[oldest, 1], [one, 2], [other, 1]].map(|it| MergeBase::from(version(it)));
        let base = older.merge_ancestors(&first, &second, &context).unwrap();
        let plan = MergePlan::new(version([ours, 2])).and(base, version([theirs, 1]));

        let readings = merged(oldest, one, other).map_or([one, other], |base| [base; 2]);
        let [from_one, from_other] = readings.map(|base| merged(base, ours, theirs));
        let expected = from_one.filter(|_| from_one == from_other);
        disputes += usize::from(from_one != from_other);
        let open = run(&plan, None);
        assert_eq!(open.conflicts.len(), usize::from(expected.is_none()), "case {case}");
        assert_eq!(values(&open.result), [expected.unwrap_or(ours), 1], "case {case}");
        for (side, value) in [(Side::Ours, ours), (Side::Theirs, theirs)] {
            let settled = run(&plan, Some(side));
            assert!(settled.conflicts.is_empty());
            assert_eq!(values(&settled.result), [expected.unwrap_or(value), 1], "case {case}, {side}");
        }
    }
    assert!(disputes > 100, "{disputes}");
}

#[test]
fn each_side_of_a_plan_is_merged_into_the_result_so_far() {
    let plan =
        MergePlan::new(version([1, 1])).and(version([1, 1]), version([2, 1])).and(version([1, 1]), version([3, 4]));
    let open = run(&plan, None);
    assert_eq!((values(&open.result), open.conflicts.len()), ([2, 4], 1));

    let mut options = MergeOptions::default();
    options.take.insert(open.conflicts[0].id.clone(), Side::Theirs);
    assert_eq!(values(&plan.run(&options, |_| None, &Context::default()).unwrap().value.result), [3, 4]);
    options.take.insert("nothing".to_owned(), Side::Ours);
    let error = plan.run(&options, |_| None, &Context::default()).unwrap_err();
    assert_eq!(error.kind(), awaken_diff::codes::UNKNOWN_CONFLICT);
}
