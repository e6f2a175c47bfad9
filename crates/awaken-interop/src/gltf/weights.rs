//! Skin weights, as both directions need them.

/// Weights of 0 or more, scaled to sum to 1 unless they do but for rounding. With none, the first joint has it all.
pub(super) fn summing_to_one(weights: [f32; 4]) -> [f32; 4] {
    let sum: f64 = weights.into_iter().map(f64::from).sum();
    match sum {
        0.0 => [1.0, 0.0, 0.0, 0.0],
        _ if (sum - 1.0).abs() <= f64::from(f32::EPSILON) / 2.0 => weights,
        _ => weights.map(|weight| (f64::from(weight) / sum) as f32),
    }
}
