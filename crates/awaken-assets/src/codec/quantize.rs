//! The arithmetic of mesh quantization: 16 bits over the bounds, and octahedral normals.

use awaken_core::internal::float;

const STEPS: f64 = u16::MAX as f64;
/// A multiple of 2, 3 and the vector width: each lane always sees one axis, and a loop over them vectorizes.
const LANES: usize = 24;

/// The box over which points with `N` coordinates are quantized.
#[derive(Clone, Copy)]
pub(super) struct Grid<const N: usize> {
    pub(super) min: [f64; N],
    pub(super) max: [f64; N],
}

impl<const N: usize> Grid<N> {
    pub(super) fn between(min: Option<[f64; N]>, max: Option<[f64; N]>) -> Option<Grid<N>> {
        Some(Grid { min: min?, max: max? })
    }

    /// The bounds of `points`, or the index of the first that is not finite.
    pub(super) fn around(points: &[[f32; N]]) -> Result<Grid<N>, usize> {
        let values = points.as_flattened();
        let mut low = [f32::INFINITY; LANES];
        let mut high = [f32::NEG_INFINITY; LANES];
        let mut probe = [0.0_f32; LANES];
        let mut take = |block: &[f32]| {
            for (((value, low), high), probe) in block.iter().zip(&mut low).zip(&mut high).zip(&mut probe) {
                *low = if value < low { *value } else { *low };
                *high = if value > high { *value } else { *high };
                // Stays zero unless a value is NaN or infinite.
                *probe += value * 0.0;
            }
        };
        let (blocks, rest) = values.as_chunks::<LANES>();
        for block in blocks {
            take(block);
        }
        take(rest);
        if probe.iter().any(|probe| probe.is_nan()) {
            return Err(values.iter().take_while(|value| value.is_finite()).count() / N);
        }
        let fold = |lanes: [f32; LANES], pick: fn(f32, f32) -> f32| {
            let of_axis = |axis| lanes.into_iter().skip(axis).step_by(N).reduce(pick).filter(|bound| bound.is_finite());
            std::array::from_fn(|axis| of_axis(axis).map_or(0.0, f64::from))
        };
        Ok(Grid { min: fold(low, float::min), max: fold(high, float::max) })
    }

    /// The distance between two neighbouring codes on each axis.
    pub(super) fn steps(&self) -> [f64; N] {
        std::array::from_fn(|axis| (self.max[axis] - self.min[axis]) / STEPS)
    }

    /// `points` must lie in the box.
    pub(super) fn encode(&self, points: &[[f32; N]]) -> Vec<u8> {
        let min: [f64; LANES] = std::array::from_fn(|lane| self.min[lane % N]);
        let scale: [f64; LANES] = std::array::from_fn(|lane| match self.max[lane % N] - min[lane] {
            0.0 => 0.0,
            extent => STEPS / extent,
        });
        let mut codes = Vec::with_capacity(points.len() * N);
        for block in points.as_flattened().chunks(LANES) {
            let code = |((&value, min), scale)| floor((f64::from(value) - min) * scale + 0.5).to_le_bytes();
            codes.extend(block.iter().zip(&min).zip(&scale).map(code));
        }
        codes.into_flattened()
    }

    pub(super) fn decode(&self, codes: &[[u16; N]]) -> Vec<[f32; N]> {
        let steps = self.steps();
        let point =
            |code: &[u16; N]| std::array::from_fn(|axis| (self.min[axis] + f64::from(code[axis]) * steps[axis]) as f32);
        codes.iter().map(point).collect()
    }
}

/// `value as u16` for a value in range. That cast saturates, which keeps a loop from vectorizing.
#[inline]
fn floor(value: f64) -> u16 {
    /// From here on every float is whole, so adding it rounds, and leaves the integer in the low bits.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let nearest = value + WHOLE;
    (nearest - if nearest - WHOLE > value { 1.0 } else { 0.0 }).to_bits() as u16
}

/// Mirrors the lower half of the octahedron into the corners of the square, and back.
fn fold(x: f64, y: f64) -> (f64, f64) {
    let sign = |value: f64| if value < 0.0 { -1.0 } else { 1.0 };
    ((1.0 - y.abs()) * sign(x), (1.0 - x.abs()) * sign(y))
}

/// A normal of no length, or one that is not finite, becomes +Z.
pub(super) fn encode_normals(normals: &[[f32; 3]]) -> Vec<u8> {
    let encode = |normal: &[f32; 3]| {
        let [x, y, z] = normal.map(f64::from);
        let length = x.abs() + y.abs() + z.abs();
        let (x, y) = if z < 0.0 { fold(x / length, y / length) } else { (x / length, y / length) };
        let is_valid = length > 0.0 && length.is_finite();
        // Shifted to be positive, for `floor`.
        [x, y].map(|value| (floor(if is_valid { value } else { 0.0 } * 127.0 + 128.5) as u8).wrapping_sub(128))
    };
    normals.iter().map(encode).collect::<Vec<_>>().into_flattened()
}

pub(super) fn decode_normals(codes: &[[i8; 2]]) -> Vec<[f32; 3]> {
    let decode = |code: &[i8; 2]| {
        let [x, y] = code.map(|value| (f64::from(value) / 127.0).max(-1.0));
        let z = 1.0 - x.abs() - y.abs();
        let (x, y) = if z < 0.0 { fold(x, y) } else { (x, y) };
        let scale = 1.0 / (x * x + y * y + z * z).sqrt();
        [x, y, z].map(|value| (value * scale) as f32)
    };
    codes.iter().map(decode).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn floor_is_the_cast_at_and_around_every_whole_and_half() {
        for halves in 1..=2 * u32::from(u16::MAX) + 1 {
            let value = f64::from(halves) / 2.0;
            for value in [value.next_down(), value, value.next_up()] {
                assert_eq!(super::floor(value), value as u16, "{value}");
            }
        }
    }
}
