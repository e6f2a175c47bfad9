//! Numbers that are short in decimal, since those are what a JSON file pays for.

use glam::DVec4;

/// One over each step that a number may be rounded to, coarsest first. Dividing by one gives the nearest f64 to the
/// decimal, which then prints as it.
const GRIDS: [f64; 19] =
    [1.0, 2.0, 1e1, 2e1, 1e2, 2e2, 1e3, 2e3, 1e4, 2e4, 1e5, 2e5, 1e6, 2e6, 1e7, 2e7, 1e8, 2e8, 1e9];
/// How many grids coarser than the whole point's are tried for each of its parts.
const COARSER_GRIDS: usize = 3;
/// How far the length of a rounded quaternion may be from 1.
const MAX_LENGTH_ERROR: f64 = 0.001;

/// A short point within `tolerance` of `point`, which is the result if there is none.
pub(super) fn shorten(point: DVec4, tolerance: f64) -> DVec4 {
    shortest(point, |short| short.distance(point) <= tolerance)
}

/// As [`shorten`], for a quaternion of length 1. The distance is taken once the result is of that length too.
pub(super) fn shorten_rotation(unit: DVec4, tolerance: f64) -> DVec4 {
    shortest(unit, |short| {
        let length = short.length();
        let length_error = (length - 1.0).abs();
        // A player that does not normalize it stretches the joint, the more the further that is turned.
        let stretch = 2.0 * length_error * unit.truncate().length();
        length_error <= MAX_LENGTH_ERROR && stretch <= tolerance && (short / length).distance(unit) <= tolerance
    })
}

/// To the microsecond.
pub(super) fn shorten_time(seconds: f64) -> f64 {
    round(seconds, 1e6)
}

fn shortest(point: DVec4, fits: impl Fn(DVec4) -> bool) -> DVec4 {
    let on_grid = |grid: f64| point.map(|part| round(part, grid));
    let Some(level) = GRIDS.iter().position(|&grid| fits(on_grid(grid))) else { return point };
    let mut short = on_grid(GRIDS[level]);

    // The largest part of a quaternion says least about its direction, so it gives way first.
    let mut axes = [0, 1, 2, 3];
    axes.sort_by(|&a, &b| point[b].abs().total_cmp(&point[a].abs()));
    for axis in axes {
        for &grid in &GRIDS[level.saturating_sub(COARSER_GRIDS)..level] {
            let mut shorter = short;
            shorter[axis] = round(point[axis], grid);
            if fits(shorter) {
                short = shorter;
                break;
            }
        }
    }
    short
}

/// Adding 0 turns -0 into 0.
fn round(number: f64, grid: f64) -> f64 {
    (number * grid).round() / grid + 0.0
}
