//! One test for each rule of an effect.

use awaken_core::{Code, Field, Json, Severity, codes as core};

use super::{check, codes, parse};

fn json(text: &str) -> Json {
    text.parse().unwrap()
}

/// The value at `pointer` after a parse, and the code and pointer of each warning.
fn parsed(text: &str, pointer: &str) -> (String, Vec<(Code, String)>) {
    let outcome = parse(json(text).view()).unwrap();
    let value = outcome.value.to_json().unwrap().pointer(pointer).unwrap().to_string();
    (value, outcome.diagnostics.into_iter().map(|found| (found.code, found.pointer)).collect())
}

macro_rules! kept {
    ($($name:ident: $text:literal, $pointer:literal => $value:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(parsed($text, $pointer), ($value.into(), vec![]));
        }
    )*};
}

macro_rules! clamped {
    ($($name:ident: $text:literal, $pointer:literal => $value:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(parsed($text, $pointer), ($value.into(), vec![(codes::CLAMPED, $pointer.into())]));
        }
    )*};
}

macro_rules! refused {
    ($($name:ident: $text:literal, $pointer:literal => $code:expr, $words:literal;)*) => {$(
        #[test]
        fn $name() {
            let error = parse(json($text).view()).unwrap_err();
            assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), ($code, $pointer));
            assert!(error.to_string().contains($words), "{error}");
        }
    )*};
}

#[test]
fn every_field_has_a_default() {
    let defaults = r#"{"id":"","name":"","rate":10,"bursts":[],"maxParticles":256,"lifetime":1,"shape":{"kind":"point"},
        "speed":1,"gravity":[0,0,0],"drag":0,"size":0.1,
        "color":{"stops":[{"t":0,"color":[1,1,1,1]},{"t":1,"color":[1,1,1,0]}]},
        "sizeCurve":{"keys":[{"t":0,"v":1},{"t":1,"v":1}]},"blend":"alpha","texture":""}"#;
    assert_eq!(parsed("{}", ""), (json(defaults).to_string(), vec![]));
}

kept! {
    rgb_may_pass_one: r#"{"color":{"stops":[{"t":0,"color":[4,2,1,1]}]}}"#, "/color/stops/0/color" => "[4,2,1,1]";
    absent_alpha_is_one: r#"{"color":{"stops":[{"t":0,"color":[1,0,0]}]}}"#, "/color/stops/0/color" => "[1,0,0,1]";
    equal_neighbours: r#"{"sizeCurve":{"keys":[{"t":0.5,"v":1},{"t":0.5,"v":2}]}}"#, "/sizeCurve/keys/1/v" => "2";
    gravity_may_be_negative: r#"{"gravity":[0,-9.80,0]}"#, "/gravity" => "[0,-9.80,0]";
    null_texture_is_none: r#"{"texture":null}"#, "/texture" => r#""""#;
    point_needs_nothing: r#"{"shape":{"kind":"point"}}"#, "/shape" => r#"{"kind":"point"}"#;
}

clamped! {
    rate: r#"{"rate":-5}"#, "/rate" => "0";
    speed: r#"{"speed":-1}"#, "/speed" => "0";
    drag: r#"{"drag":-1}"#, "/drag" => "0";
    size: r#"{"size":-1e300}"#, "/size" => "0";
    lifetime: r#"{"lifetime":0}"#, "/lifetime" => "0.001";
    too_few_particles: r#"{"maxParticles":0}"#, "/maxParticles" => "1";
    too_many_particles: r#"{"maxParticles":1e30}"#, "/maxParticles" => "1000000";
    part_of_a_particle: r#"{"maxParticles":7.6}"#, "/maxParticles" => "8";
    radius: r#"{"shape":{"kind":"sphere","radius":-1}}"#, "/shape/radius" => "0";
    box_extent: r#"{"shape":{"kind":"box","size":[1,-1,1]}}"#, "/shape/size/1" => "0";
    wide_angle: r#"{"shape":{"kind":"cone","angleDeg":200,"radius":0}}"#, "/shape/angleDeg" => "180";
    negative_angle: r#"{"shape":{"kind":"cone","angleDeg":-1,"radius":0}}"#, "/shape/angleDeg" => "0";
    burst_time: r#"{"bursts":[{"time":-1,"count":1}]}"#, "/bursts/0/time" => "0";
    burst_count_rounds: r#"{"bursts":[{"time":0,"count":2.5}]}"#, "/bursts/0/count" => "3";
    burst_count_stops_at_zero: r#"{"bursts":[{"time":0,"count":-3}]}"#, "/bursts/0/count" => "0";
    negative_rgb: r#"{"color":{"stops":[{"t":0,"color":[1,-1,1,1]}]}}"#, "/color/stops/0/color/1" => "0";
    high_alpha: r#"{"color":{"stops":[{"t":0,"color":[1,1,1,2]}]}}"#, "/color/stops/0/color/3" => "1";
    negative_alpha: r#"{"color":{"stops":[{"t":0,"color":[1,1,1,-2]}]}}"#, "/color/stops/0/color/3" => "0";
    curve_value: r#"{"sizeCurve":{"keys":[{"t":0,"v":-1}]}}"#, "/sizeCurve/keys/0/v" => "0";
}

refused! {
    not_an_object: "[]", "" => core::WRONG_TYPE, "expected an object";
    infinite_number: r#"{"speed":1e999}"#, "/speed" => core::WRONG_TYPE, "finite";
    nan_as_javascript_writes_it: r#"{"gravity":[0,null,0]}"#, "/gravity/1" => core::WRONG_TYPE, "finite";
    number_in_quotes: r#"{"rate":"5"}"#, "/rate" => core::WRONG_TYPE, "finite";
    short_gravity: r#"{"gravity":[0,1]}"#, "/gravity" => core::WRONG_TYPE, "3 values";
    plain_colour: r#"{"color":[1,0,0,1]}"#, "/color" => core::WRONG_TYPE, r#"as in {"stops""#;
    no_stops: r#"{"color":{"stops":[]}}"#, "/color/stops" => codes::BAD_KEYS, "empty";
    no_keys: r#"{"sizeCurve":{"keys":[]}}"#, "/sizeCurve/keys" => codes::BAD_KEYS, "empty";
    misspelt_keys: r#"{"sizeCurve":{"key":[]}}"#, "/sizeCurve" => core::MISSING_FIELD, r#"spelling of "key""#;
    late_stop: r#"{"color":{"stops":[{"t":1.5,"color":[1,1,1]}]}}"#, "/color/stops/0/t" => codes::BAD_KEYS, "0 to 1";
    early_key: r#"{"sizeCurve":{"keys":[{"t":-0.1,"v":1}]}}"#, "/sizeCurve/keys/0/t" => codes::BAD_KEYS, "0 to 1";
    unsorted_stops: r#"{"color":{"stops":[{"t":1,"color":[1,1,1]},{"t":0,"color":[1,1,1]}]}}"#,
        "/color/stops/1/t" => codes::BAD_KEYS, "sort";
    unsorted_keys: r#"{"sizeCurve":{"keys":[{"t":1,"v":1},{"t":0,"v":1}]}}"#,
        "/sizeCurve/keys/1/t" => codes::BAD_KEYS, "sort";
    unsorted_bursts: r#"{"bursts":[{"time":2,"count":1},{"time":1,"count":1}]}"#,
        "/bursts/1/time" => codes::BAD_KEYS, "sort";
    unknown_shape: r#"{"shape":{"kind":"torus"}}"#, "/shape/kind" => core::UNKNOWN_VALUE, "point, sphere, box, cone";
    shape_without_kind: r#"{"shape":{"radius":1}}"#, "/shape" => core::MISSING_FIELD, "kind";
    sphere_without_radius: r#"{"shape":{"kind":"sphere","radius":null}}"#, "/shape" => core::MISSING_FIELD, "radius";
    box_without_size: r#"{"shape":{"kind":"box"}}"#, "/shape" => core::MISSING_FIELD, "size";
    cone_without_angle: r#"{"shape":{"kind":"cone","radius":1}}"#, "/shape" => core::MISSING_FIELD, "angleDeg";
    cone_without_radius: r#"{"shape":{"kind":"cone","angleDeg":1}}"#, "/shape" => core::MISSING_FIELD, "radius";
    unknown_blend: r#"{"blend":"multiply"}"#, "/blend" => core::UNKNOWN_VALUE, "alpha, additive";
}

#[test]
fn an_unknown_field_is_kept_and_the_nearest_name_suggested() {
    let text = r#"{"lifeTime":1.50}"#;
    assert_eq!(parsed(text, "/lifeTime"), ("1.50".into(), vec![(codes::UNKNOWN_FIELD, "/lifeTime".into())]));
    assert!(check(json(text).view())[0].text().ends_with(r#"did you mean "lifetime"?"#));
}

#[test]
fn check_lists_every_finding() {
    let findings = check(json(r#"{"blend":"x","drag":-1,"color":{"stops":[]}}"#).view());
    let found: Vec<_> = findings.iter().map(|found| (found.severity, found.pointer.as_str())).collect();
    assert_eq!(found, [(Severity::Error, "/blend"), (Severity::Error, "/color/stops"), (Severity::Warning, "/drag")]);
}
