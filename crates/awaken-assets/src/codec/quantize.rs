//! The arithmetic of mesh quantization: 16 bits over the bounds, and octahedral normals.

const STEPS: f64 = u16::MAX as f64;

/// The box over which points with `N` coordinates are quantized.
#[derive(Clone, Copy)]
pub(super) struct Grid<const N: usize> {
    pub(super) min: [f64; N],
    pub(super) max: [f64; N],
}

impl<const N: usize> Grid<N> {
    /// The bounds of `points`, or the index of the first that is not finite.
    pub(super) fn around(points: &[[f32; N]]) -> Result<Grid<N>, usize> {
        // A multiple of 2, 3 and the vector width: each lane always sees one axis, and the loop vectorizes.
        const LANES: usize = 24;
        let values = points.as_flattened();
        let (mut low, mut high, mut probe) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES], [0.0_f32; LANES]);
        let mut take = |block: &[f32]| {
            for (((value, low), high), probe) in block.iter().zip(&mut low).zip(&mut high).zip(&mut probe) {
                *low = if value < low { *value } else { *low };
                *high = if value > high { *value } else { *high };
                // Stays zero unless a value is NaN or infinite.
                *probe += value * 0.0;
            }
        };
        let (blocks, rest) = values.as_chunks::<LANES>();
        blocks.iter().for_each(|block| take(block));
        take(rest);
        if probe.iter().any(|probe| probe.is_nan()) {
            return Err(values.iter().take_while(|value| value.is_finite()).count() / N);
        }
        let fold = |lanes: [f32; LANES], pick: fn(f32, f32) -> f32| {
            let of_axis = |axis| lanes.into_iter().skip(axis).step_by(N).reduce(pick).filter(|bound| bound.is_finite());
            std::array::from_fn(|axis| of_axis(axis).map_or(0.0, f64::from))
        };
        Ok(Grid { min: fold(low, f32::min), max: fold(high, f32::max) })
    }

    /// The distance between two neighbouring codes on each axis.
    pub(super) fn steps(&self) -> [f64; N] {
        std::array::from_fn(|axis| (self.max[axis] - self.min[axis]) / STEPS)
    }

    pub(super) fn encode(&self, points: &[[f32; N]]) -> Vec<u8> {
        let scale: [f64; N] = std::array::from_fn(|axis| match self.max[axis] - self.min[axis] {
            0.0 => 0.0,
            extent => STEPS / extent,
        });
        let code =
            |point: &[f32; N], axis: usize| ((f64::from(point[axis]) - self.min[axis]) * scale[axis] + 0.5) as u16;
        let codes = points.iter().map(|point| std::array::from_fn(|axis| code(point, axis).to_le_bytes()));
        codes.collect::<Vec<[[u8; 2]; N]>>().into_flattened().into_flattened()
    }

    pub(super) fn decode(&self, codes: &[[u16; N]]) -> Vec<[f32; N]> {
        let steps = self.steps();
        let point =
            |code: &[u16; N]| std::array::from_fn(|axis| (self.min[axis] + f64::from(code[axis]) * steps[axis]) as f32);
        codes.iter().map(point).collect()
    }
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
        let (x, y) = if length > 0.0 && length.is_finite() { (x / length, y / length) } else { return [0, 0] };
        let (x, y) = if z < 0.0 { fold(x, y) } else { (x, y) };
        // Shifted to be positive, so that the cast rounds down without a call to `floor`.
        [x, y].map(|value| ((value * 127.0 + 128.5) as u8).wrapping_sub(128))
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
