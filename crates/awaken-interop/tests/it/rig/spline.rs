//! Fitting splines to strokes.

use awaken_interop::rig::{Spline, codes};
use glam::Vec3;
use proptest::prelude::*;

/// Whole coordinates make repeats, straight runs and reversals likely.
fn strokes() -> impl Strategy<Value = Vec<[f32; 3]>> {
    let on_grid = (-2..3_i8, -1..2_i8).prop_map(|(x, y)| [x.into(), y.into(), 0.0]);
    prop_oneof![prop::collection::vec(on_grid, 1..20), prop::collection::vec(prop::array::uniform3(-9.0..9_f32), 1..60)]
}

fn distance(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let beside = (point - from).dot(to - from) > 0.0 && (point - to).dot(from - to) > 0.0;
    if beside { (point - from).reject_from(to - from).length() } else { point.distance(from).min(point.distance(to)) }
}

proptest! {
    #[test]
    fn the_simplified_line_stays_within_its_tolerance(points in strokes(), tolerance in 0.0..5_f32) {
        let line = Spline::fit("", &points, tolerance).unwrap().simplified();
        prop_assert_eq!((line.first(), line.last()), (points.first(), points.last()));
        let segments = || line.iter().zip(line.iter().skip(1).chain(line.last()));
        for point in points {
            let nearest = segments().map(|(&a, &b)| distance(point.into(), a.into(), b.into())).fold(f32::MAX, f32::min);
            prop_assert!(nearest <= tolerance + 1e-4, "{point:?} is {nearest} away");
        }
    }

    #[test]
    fn the_beziers_pass_through_that_line_and_join_smoothly(points in strokes(), tolerance in 0.0..5_f32) {
        let spline = Spline::fit("", &points, tolerance).unwrap();
        let ends: Vec<_> = spline.curves.iter().map(|curve| [curve.point_at(0.0), curve.point_at(1.0)]).collect();
        let line = spline.simplified();
        prop_assert_eq!(ends, line.array_windows::<2>().copied().collect::<Vec<_>>());
        for [before, after] in spline.curves.array_windows() {
            // A cubic Bézier leaves and arrives along its handles.
            let arriving = Vec3::from(before.controls[3]) - Vec3::from(before.controls[2]);
            let leaving = Vec3::from(after.controls[1]) - Vec3::from(after.controls[0]);
            prop_assert!(arriving.normalize().dot(leaving.normalize()) > 0.9999, "{arriving} then {leaving}");
        }
        prop_assert_eq!(spline.point_at(0.0), points.first().copied());
        prop_assert!(Vec3::from(spline.point_at(1.0).unwrap()).abs_diff_eq(line[line.len() - 1].into(), 1e-4));
    }
}

#[test]
fn only_the_points_that_matter_are_kept() {
    let stroke = [[0.0, 0.0], [1.0, 0.05], [2.0, -0.05], [3.0, 0.0], [3.0, 1.0], [3.05, 2.0], [3.0, 3.0]];
    let spline = Spline::fit("corner", &stroke, 0.1).unwrap();
    assert_eq!(spline.simplified(), [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 3.0, 0.0]]);
    assert_eq!((spline.dimensions, spline.points.len(), spline.point_at(0.5)), (2, 7, Some([3.0, 0.0, 0.0])));
}

#[test]
fn an_empty_stroke_has_no_point_and_a_bad_one_is_refused() {
    assert_eq!(Spline::fit::<3>("", &[], 1.0).unwrap().point_at(0.5), None);
    for (x, tolerance) in [(f32::NAN, 1.0), (0.0, -1.0), (0.0, f32::NAN)] {
        assert_eq!(Spline::fit("", &[[x, 0.0]], tolerance).unwrap_err().kind(), codes::BAD_VALUE);
    }
}
