//! Between a rig file's f32 and a project's f64.

pub(super) fn widen<const N: usize>(values: [f32; N]) -> [f64; N] {
    values.map(f64::from)
}

pub(super) fn narrow<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| value as f32)
}
