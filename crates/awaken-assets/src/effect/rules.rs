//! What an effect must satisfy: forgiving about what is present, strict about what is valid.

use std::fmt::Display;

use awaken_core::internal::check_typed_fields;
use awaken_core::json::Kind;
use awaken_core::{Color, Diagnostic, Field, FieldSpec, Json, JsonRef, Outcome, Record, Result, Severity};

use super::{EmitterShape, ParticleEffect, codes};

/// The numbers that a field may hold.
#[derive(Clone, Copy)]
struct Allowed {
    min: f64,
    max: f64,
    whole: bool,
    words: &'static str,
}

const NOT_NEGATIVE: Allowed = Allowed { min: 0.0, max: f64::MAX, whole: false, words: "0 or more" };
const LIFETIME: Allowed = Allowed { min: 0.001, words: "0.001 or more", ..NOT_NEGATIVE };
const ALPHA: Allowed = Allowed { max: 1.0, words: "from 0 to 1", ..NOT_NEGATIVE };
const ANGLE: Allowed = Allowed { max: 180.0, words: "from 0 to 180", ..NOT_NEGATIVE };
const COUNT: Allowed = Allowed { whole: true, words: "a whole number, 0 or more", ..NOT_NEGATIVE };
const CAPACITY: Allowed = Allowed { min: 1.0, max: 1e6, whole: true, words: "a whole number from 1 to 1000000" };

/// Everything that [`parse`] would refuse (as errors), clamp or not know (as warnings). Pointers start at `json`.
pub fn check(json: JsonRef<'_>) -> Vec<Diagnostic> {
    examine(json).diagnostics
}

/// Reads an effect as an import does. The result states every field, and keeps those that this build does not know.
///
/// ```
/// use awaken_assets::{core::Json, effect};
///
/// let json: Json = r#"{"drag": -1}"#.parse()?;
/// let parsed = effect::parse(json.view())?;
/// assert_eq!((parsed.value.drag, parsed.value.rate), (0.0, 10.0));
/// assert_eq!(parsed.diagnostics[0].code, effect::codes::CLAMPED);
/// # Ok::<(), awaken_assets::core::Error>(())
/// ```
pub fn parse(json: JsonRef<'_>) -> Result<Outcome<ParticleEffect>> {
    let Outcome { value: clamped, diagnostics } = examine(json).without_errors()?;
    let complete = with_every_field(&clamped?)?;
    Ok(Outcome::new(ParticleEffect::read(complete.view())?, diagnostics))
}

/// The clamped effect, where its types are right, and every finding.
fn examine(json: JsonRef<'_>) -> Outcome<Result<ParticleEffect>> {
    let mut findings = check_typed_fields(ParticleEffect::fields(), json, codes::UNKNOWN_FIELD);
    for finding in &mut findings {
        if finding.code == awaken_core::codes::UNKNOWN_VALUE {
            finding.severity = Severity::Error;
        }
        if let Some(form) = form_of_keys(finding, json) {
            let end_of_text = finding.remedy.as_mut().unwrap_or(&mut finding.message);
            end_of_text.push_str(form);
        }
    }
    let mut rules = Rules(findings);
    let mut effect = ParticleEffect::read(json);
    if let Ok(effect) = &mut effect {
        rules.refuse_bad_keys(effect);
        rules.require_shape_fields(&effect.shape);
        rules.clamp_numbers(effect);
        rules.clamp_shape(&mut effect.shape);
        rules.clamp_keys(effect);
    }
    Outcome::new(effect, rules.0)
}

/// People write a plain colour, number or word where an object belongs; this shows the form that is wanted.
fn form_of_keys(finding: &Diagnostic, json: JsonRef<'_>) -> Option<&'static str> {
    let form = match finding.pointer.as_str() {
        "/color" => r#", as in {"stops": [{"t": 0, "color": [1, 0, 0, 1]}]}"#,
        "/sizeCurve" => r#", as in {"keys": [{"t": 0, "v": 1}]}"#,
        "/shape" => r#", as in {"kind": "sphere", "radius": 1}"#,
        _ => return None,
    };
    if json.pointer(&finding.pointer)?.kind() == Kind::Object { None } else { Some(form) }
}

/// A project's effects are played as they are stored, so nothing may be left to a default.
fn with_every_field(effect: &ParticleEffect) -> Result<Json> {
    let mut json = effect.to_json()?;
    for spec in ParticleEffect::fields() {
        if json.get(&spec.name).is_none_or(JsonRef::is_null) {
            json.set(&spec.name, spec.default.clone());
        }
    }
    for stop in json.pointer_mut("/color/stops").and_then(Json::as_array_mut).into_iter().flatten() {
        if let Some(rgb) = stop.get_mut("color").and_then(Json::as_array_mut).filter(|parts| parts.len() == 3) {
            rgb.push(1.into());
        }
    }
    Ok(json)
}

/// Collects findings while the rules are applied.
struct Rules(Vec<Diagnostic>);

impl Rules {
    fn refuse_bad_keys(&mut self, effect: &ParticleEffect) {
        let stops: Vec<f64> = effect.color.stops.iter().map(|stop| stop.t).collect();
        let keys: Vec<f64> = effect.size_curve.keys.iter().map(|key| key.t).collect();
        for (list, times) in [("/color/stops", stops), ("/sizeCurve/keys", keys)] {
            if times.is_empty() {
                self.refuse(list, "the list is empty", "give it at least one entry");
            }
            for (index, t) in times.iter().enumerate().filter(|(_, t)| !(0.0..=1.0).contains(*t)) {
                self.refuse(format_args!("{list}/{index}/t"), &format!("t is {t}"), "give a number from 0 to 1");
            }
            self.require_ascending(list, "t", &times);
        }
        let times: Vec<f64> = effect.bursts.iter().map(|burst| burst.time).collect();
        self.require_ascending("/bursts", "time", &times);
    }

    fn require_ascending(&mut self, list: &str, key: &str, times: &[f64]) {
        for (index, [before, time]) in times.array_windows().enumerate().filter(|(_, [before, time])| time < before) {
            let cause = format!("{key} is {time}, but the one before is {before}");
            let remedy = format!("sort the list by ascending {key}");
            self.refuse(format_args!("{list}/{}/{key}", index + 1), &cause, &remedy);
        }
    }

    fn refuse(&mut self, pointer: impl Display, cause: &str, remedy: &str) {
        self.0.push(Diagnostic::error(codes::BAD_KEYS, cause).with_remedy(remedy).at(pointer));
    }

    fn require_shape_fields(&mut self, shape: &EmitterShape) {
        let given = |key: &str| shape.origin.json().and_then(|json| json.get(key)).is_some_and(|it| !it.is_null());
        let needed = EmitterShape::fields().iter().filter(|spec| shape.kind.required_keys().contains(&&*spec.name));
        for FieldSpec { name, field_type, .. } in needed.filter(|spec| !given(&spec.name)) {
            let cause = format!("a {} needs the field {name:?}", shape.kind);
            let problem = Diagnostic::error(awaken_core::codes::MISSING_FIELD, cause);
            self.0.push(problem.with_remedy(format!("add it as {field_type}")).at("/shape"));
        }
    }

    fn clamp_numbers(&mut self, effect: &mut ParticleEffect) {
        self.clamp("/rate", &mut effect.rate, NOT_NEGATIVE);
        self.clamp("/maxParticles", &mut effect.max_particles, CAPACITY);
        self.clamp("/lifetime", &mut effect.lifetime, LIFETIME);
        self.clamp("/speed", &mut effect.speed, NOT_NEGATIVE);
        self.clamp("/drag", &mut effect.drag, NOT_NEGATIVE);
        self.clamp("/size", &mut effect.size, NOT_NEGATIVE);
    }

    fn clamp_shape(&mut self, shape: &mut EmitterShape) {
        if let Some(angle) = &mut shape.angle_deg {
            self.clamp("/shape/angleDeg", angle, ANGLE);
        }
        if let Some(radius) = &mut shape.radius {
            self.clamp("/shape/radius", radius, NOT_NEGATIVE);
        }
        for (axis, extent) in shape.size.iter_mut().flatten().enumerate() {
            self.clamp(format_args!("/shape/size/{axis}"), extent, NOT_NEGATIVE);
        }
    }

    fn clamp_keys(&mut self, effect: &mut ParticleEffect) {
        for (index, burst) in effect.bursts.iter_mut().enumerate() {
            self.clamp(format_args!("/bursts/{index}/time"), &mut burst.time, NOT_NEGATIVE);
            self.clamp(format_args!("/bursts/{index}/count"), &mut burst.count, COUNT);
        }
        for (index, stop) in effect.color.stops.iter_mut().enumerate() {
            let Color { r, g, b, a } = &mut stop.color;
            let parts = [(r, NOT_NEGATIVE), (g, NOT_NEGATIVE), (b, NOT_NEGATIVE), (a, ALPHA)];
            for (part, (value, allowed)) in parts.into_iter().enumerate() {
                self.clamp(format_args!("/color/stops/{index}/color/{part}"), value, allowed);
            }
        }
        for (index, key) in effect.size_curve.keys.iter_mut().enumerate() {
            self.clamp(format_args!("/sizeCurve/keys/{index}/v"), &mut key.v, NOT_NEGATIVE);
        }
    }

    fn clamp(&mut self, pointer: impl Display, value: &mut f64, allowed: Allowed) {
        let clamped = value.clamp(allowed.min, allowed.max);
        let nearest = if allowed.whole { clamped.round() } else { clamped };
        if nearest != *value {
            let found = Json::number(*value).map_or_else(|_| value.to_string(), |number| number.to_string());
            let message = format!("{found} counts as {nearest}, because this must be {}", allowed.words);
            self.0.push(Diagnostic::warning(codes::CLAMPED, message).at(pointer));
            *value = nearest;
        }
    }
}
