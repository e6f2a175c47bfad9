//! Materials and colours: sRGB hex in Yugma, linear in Awaken.

use awaken_assets::core::Color;
use awaken_assets::records::{self, AlphaMode};

use super::Material;
use super::placement::round_off;

/// The highest `emissiveIntensity`.
pub(super) const MAX_EMISSIVE_INTENSITY: f64 = 10.0;

/// The linear red, green and blue of `#rrggbb` or `#rgb`.
pub(super) fn parse_hex(text: &str) -> Option<[f64; 3]> {
    let digits: Vec<u32> = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes = match *digits {
        [r, g, b] => [r, g, b].map(|digit| digit * 17),
        [r, r2, g, g2, b, b2] => [r * 16 + r2, g * 16 + g2, b * 16 + b2],
        _ => return None,
    };
    let [r, g, b] = bytes.map(|byte| byte as u8);
    Some(rgb(Color::from_srgb8([r, g, b, u8::MAX])))
}

fn hex([r, g, b]: [f64; 3]) -> String {
    let [r, g, b, _] = Color::new(r, g, b, 1.0).to_srgb8();
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn rgb(color: Color) -> [f64; 3] {
    [color.r, color.g, color.b]
}

/// The material as a project holds it, with its values in range. Its name spells those values.
pub(super) fn to_awaken(material: &Material) -> records::Material {
    let [r, g, b] = parse_hex(&material.color).unwrap_or([1.0; 3]);
    let [roughness, metalness, alpha] = [material.roughness, material.metalness, material.opacity].map(unit);
    let glow = parse_hex(&material.emissive).unwrap_or([0.0; 3]);
    let intensity = material.emissive_intensity;
    let emissive = glow.map(|part| part * intensity.clamp(0.0, MAX_EMISSIVE_INTENSITY));
    let mut name = format!("{} r{roughness} m{metalness}", hex([r, g, b]));
    if alpha < 1.0 {
        name += &format!(" a{alpha}");
    }
    if emissive != [0.0; 3] {
        name += &format!(" {} e{intensity}", hex(glow));
    }
    records::Material {
        name,
        color: Color::new(r, g, b, alpha),
        roughness,
        metalness,
        emissive: Color::new(emissive[0], emissive[1], emissive[2], 1.0),
        alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        ..Default::default()
    }
}

/// Changes those values of `material` that no longer stand for `wanted`.
pub(super) fn update(material: &mut Material, wanted: &records::Material) {
    let current = to_awaken(material);
    let opacity =
        |material: &records::Material| if material.alpha_mode == AlphaMode::Opaque { 1.0 } else { material.color.a };
    for (field, current, wanted) in [
        (&mut material.roughness, current.roughness, wanted.roughness),
        (&mut material.metalness, current.metalness, wanted.metalness),
        (&mut material.opacity, opacity(&current), opacity(wanted)),
    ] {
        if current != wanted {
            *field = unit(wanted);
        }
    }
    if hex(rgb(current.color)) != hex(rgb(wanted.color)) {
        material.color = hex(rgb(wanted.color));
    }
    if (0..3).any(|part| round_off(rgb(current.emissive)[part] - rgb(wanted.emissive)[part]) != 0.0) {
        let peak = rgb(wanted.emissive).into_iter().fold(1.0, f64::max);
        material.emissive = hex(rgb(wanted.emissive).map(|part| part / peak));
        material.emissive_intensity = round_off(peak.min(MAX_EMISSIVE_INTENSITY));
    }
}

/// Whether a Yugma material can say all that this one does.
pub(super) fn is_plain(material: &records::Material) -> bool {
    let records::Material { albedo, normal, metal_rough, occlusion, emissive_map, .. } = material;
    let is_untextured = [albedo, normal, metal_rough, occlusion, emissive_map].iter().all(|id| id.is_empty());
    is_untextured && !material.double_sided && material.alpha_mode != AlphaMode::Mask
}

fn unit(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}
