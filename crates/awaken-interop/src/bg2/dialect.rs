//! The other spellings that bg2's writers leave, turned into the one that all its readers take.

use awaken_assets::core::{Color, Json, Limits, Outcome, Result, json};

use super::data::plain_array;
use super::{Component, Light, LightType, SceneData, Serializable, Transform};

/// bg2 2.x multiplies a point or spot light's `intensity` by this, unless the light has `color`.
const LOCAL_LIGHT_GAIN: f64 = 20.0;

/// Parses JSON as bg2 writes it: its C++ writer leaves a comma before `]` and `}`, which no other parser takes.
pub fn parse_json(file: &[u8], limits: &Limits) -> Result<Outcome<Json>> {
    json::check_real_content(file)?;
    json::parse_file(&without_trailing_commas(&json::decode_text(file)?), limits)
}

/// Each such comma becomes a space, so that positions stay true.
fn without_trailing_commas(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let mut in_string = false;
    let mut escaped = false;
    let mut last_comma: Option<&mut u8> = None;
    for byte in &mut bytes {
        match *byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => {
                in_string = !in_string;
                last_comma = None;
            }
            _ if in_string || byte.is_ascii_whitespace() => {}
            b',' => last_comma = Some(byte),
            b']' | b'}' => {
                if let Some(comma) = last_comma.take() {
                    *comma = b' ';
                }
            }
            _ => last_comma = None,
        }
    }
    bytes
}

/// Respells a light or a transform. Every other component stays as it is.
pub(super) fn normalize(mut component: SceneData) -> SceneData {
    let array_keys: &[&str] = match component.type_name().as_str() {
        Transform::TYPE => &["transformMatrix"],
        Light::TYPE | "LightComponent" => {
            if let Ok(light) = with_protocol_keys(component.clone()) {
                component = light;
            }
            &["ambient", "diffuse", "specular", "projection"]
        }
        _ => &[],
    };
    for key in array_keys {
        if let Some(array) = component.as_json().get(key).and_then(plain_array) {
            component.put(key, array);
        }
    }
    component
}

/// Gives a light that 2.x wrote the fields that the protocol demands, with the values that 2.x assumes.
fn with_protocol_keys(mut data: SceneData) -> Result<SceneData> {
    let number = data.find::<f64>("lightType");
    let mut color = data.get::<Color>("color")?;
    if data.has("diffuse") {
        color = None;
    }
    if number.is_none() && color.is_none() && data.type_name() == Light::TYPE {
        return Ok(data);
    }
    data.put("type", Light::TYPE);
    if let Some(number) = number {
        let light_type = match number {
            1.0 => LightType::Spot,
            5.0 => LightType::Point,
            _ => LightType::Directional,
        };
        data.put("lightType", light_type.as_str());
    }
    if let Some(color) = color {
        data.remove("color");
        data.set("diffuse", &color)?;
        let is_local = data.find::<String>("lightType").and_then(|name| LightType::named(&name));
        if let (Some(intensity), Some(LightType::Spot | LightType::Point)) = (data.find::<f64>("intensity"), is_local) {
            data.set("intensity", &(intensity / LOCAL_LIGHT_GAIN))?;
        }
    }
    let mut assumed = SceneData::new();
    Light { shadow_strength: 1.0, ..Light::default() }.serialize(&mut assumed)?;
    for (key, value) in assumed.as_json().members() {
        if !data.has(&key) {
            data.put(&key, value);
        }
    }
    Ok(data)
}
