//! The fields of an effect, with their defaults.

use awaken_core::internal::serde_as_json;
use awaken_core::{Color, define_enum, define_record};

serde_as_json!(Burst, EmitterShape, EmitterShapeKind, Gradient, GradientStop, Curve, CurveKey, Blend);

define_record! {
    /// The blueprint of a particle effect.
    pub struct ParticleEffect {
        /// What emitters and scripts name it by.
        pub id: String,
        /// The display name, which need not be unique.
        pub name: String,
        /// Particles a second; 0 or more.
        pub rate: f64 = 10.0,
        /// Particles emitted all at once, in order of time.
        pub bursts: Vec<Burst>,
        /// How many may live at once; a whole number from 1 to 1,000,000.
        pub max_particles: f64 = 256.0,
        /// How long each lives, in seconds; 0.001 or more.
        pub lifetime: f64 = 1.0,
        /// Where they start, and which way they go.
        pub shape: EmitterShape,
        /// How fast they start, in metres a second; 0 or more.
        pub speed: f64 = 1.0,
        /// Their acceleration along x, y and z.
        pub gravity: [f64; 3],
        /// How quickly they slow down; 0 or more.
        pub drag: f64,
        /// How large they are, in metres; 0 or more.
        pub size: f64 = 0.1,
        /// Their colour over their life.
        pub color: Gradient,
        /// A factor on their size over their life.
        pub size_curve: Curve,
        /// How they mix with what is behind them.
        pub blend: Blend,
        /// The texture of each; empty for none.
        pub texture: String => asset("textures"),
    }
}

define_record! {
    /// Particles emitted all at once.
    pub struct Burst {
        /// When, in seconds from the start; 0 or more.
        pub time: f64 => required(),
        /// How many; a whole number, 0 or more.
        pub count: f64 => required(),
    }
}

define_record! {
    /// Where particles start, and which way they go.
    pub struct EmitterShape {
        /// Decides which of the other fields it needs.
        pub kind: EmitterShapeKind => required(),
        /// A cone's angle in degrees, from 0 to 180. A cone needs it.
        pub angle_deg: Option<f64>,
        /// In metres; 0 or more. A sphere and a cone need it.
        pub radius: Option<f64>,
        /// The extents along x, y and z; each 0 or more. A box needs it.
        pub size: Option<[f64; 3]>,
    }
}

define_enum! {
    /// The form of an [`EmitterShape`].
    pub enum EmitterShapeKind {
        /// One point.
        Point = "point",
        /// A ball of `radius`.
        Sphere = "sphere",
        /// A box of `size`.
        Box = "box",
        /// A cone of `radius` that opens by `angle_deg`.
        Cone = "cone",
    }
}

impl EmitterShapeKind {
    /// The keys that an [`EmitterShape`] of this kind must have.
    pub fn required_keys(&self) -> &'static [&'static str] {
        match self {
            Self::Sphere => &["radius"],
            Self::Box => &["size"],
            Self::Cone => &["angleDeg", "radius"],
            Self::Point | Self::Other(_) => &[],
        }
    }
}

define_record! {
    /// A colour over a particle's life. The default is white fading to clear.
    pub struct Gradient {
        /// At least one, in order of `t`.
        pub stops: Vec<GradientStop>
            = vec![GradientStop::new(0.0, Color::WHITE), GradientStop::new(1.0, Color::new(1.0, 1.0, 1.0, 0.0))]
            => required(),
    }
}

define_record! {
    /// One colour of a [`Gradient`].
    pub struct GradientStop {
        /// How far through the life, from 0 to 1.
        pub t: f64 => required(),
        /// Red, green and blue are 0 or more, and may pass 1; alpha is from 0 to 1.
        pub color: Color => required(),
    }
}

impl GradientStop {
    /// Neither part is checked until the effect is [parsed](super::parse) or validated.
    pub fn new(t: f64, color: Color) -> GradientStop {
        GradientStop { t, color, ..GradientStop::default() }
    }
}

define_record! {
    /// A number over a particle's life. The default is 1 throughout.
    pub struct Curve {
        /// At least one, in order of `t`.
        pub keys: Vec<CurveKey> = vec![CurveKey::new(0.0, 1.0), CurveKey::new(1.0, 1.0)] => required(),
    }
}

define_record! {
    /// One value of a [`Curve`].
    pub struct CurveKey {
        /// How far through the life, from 0 to 1.
        pub t: f64 => required(),
        /// The value; 0 or more.
        pub v: f64 => required(),
    }
}

impl CurveKey {
    /// Neither part is checked until the effect is [parsed](super::parse) or validated.
    pub fn new(t: f64, v: f64) -> CurveKey {
        CurveKey { t, v, ..CurveKey::default() }
    }
}

define_enum! {
    /// How particles mix with what is behind them.
    pub enum Blend {
        /// They cover it by their alpha.
        Alpha = "alpha",
        /// They add their light to it.
        Additive = "additive",
    }
}
