//! Colours.

use glam::DVec4;
use libm::pow;

use crate::internal::serde_as_json;
use crate::reflect::keep_or;
use crate::{Field, FieldType, Json, JsonRef, Result};

serde_as_json!(Color);

/// A linear colour, stored as `[r, g, b, a]`.
///
/// The default is white.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(as = "[f64; 4]"))]
#[allow(missing_docs)]
pub struct Color {
    pub r: f64,
    pub g: f64,
    pub b: f64,
    pub a: f64,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Color = Color::new(1.0, 1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);

    /// From linear channels, not sRGB. Nothing is clamped.
    pub const fn new(r: f64, g: f64, b: f64, a: f64) -> Color {
        Color { r, g, b, a }
    }

    /// From 8-bit sRGB, as a colour picker or a pixel of an albedo texture has it. Alpha is linear there too.
    pub fn from_srgb8(rgba: [u8; 4]) -> Color {
        let linear = |srgb: f64| if srgb <= 0.04045 { srgb / 12.92 } else { pow((srgb + 0.055) / 1.055, 2.4) };
        let [r, g, b, a] = rgba.map(|byte| f64::from(byte) / 255.0);
        Color::new(linear(r), linear(g), linear(b), a)
    }

    /// As 8-bit sRGB, for a screen or an image file. Each channel is clamped.
    pub fn to_srgb8(self) -> [u8; 4] {
        let srgb =
            |linear: f64| if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * pow(linear, 1.0 / 2.4) - 0.055 };
        [srgb(self.r), srgb(self.g), srgb(self.b), self.a].map(|channel| (channel * 255.0).round() as u8)
    }

    /// As `[r, g, b, a]`, the order of the stored form.
    pub const fn to_array(self) -> [f64; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Itself at a `t` of 0, and `other` at 1. Alpha is blended as any other channel.
    #[must_use]
    pub fn lerp(self, other: Color, t: f64) -> Color {
        DVec4::from(self.to_array()).lerp(other.to_array().into(), t).to_array().into()
    }
}

impl Default for Color {
    fn default() -> Color {
        Color::WHITE
    }
}

impl From<[f64; 4]> for Color {
    fn from([r, g, b, a]: [f64; 4]) -> Color {
        Color { r, g, b, a }
    }
}

impl Field for Color {
    fn field_type() -> FieldType {
        FieldType::Color
    }

    fn read(json: JsonRef<'_>) -> Result<Color> {
        match Vec::<f64>::read(json).as_deref() {
            Ok(&[r, g, b]) => Ok(Color::new(r, g, b, 1.0)),
            Ok(&[r, g, b, a]) => Ok(Color::new(r, g, b, a)),
            _ => Err(FieldType::Color.mismatch(json)),
        }
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        keep_or(self, previous, || self.to_array().write(previous))
    }
}
