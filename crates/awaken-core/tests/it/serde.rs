//! The crate's types inside an app's own serde types.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use std::collections::{BTreeMap, HashMap};

use awaken_core::components::{Camera, Collider, LightKind, Transform};
use awaken_core::{Bytes, Color, Context, Diagnostic, Entity, Json, Position, Quat, Scene, SceneEntity, Vec3};
use awaken_core::{codes, define_component, define_record};
use proptest::prelude::*;
use serde::de::value::{Error as ValueError, F64Deserializer};
use serde::{Deserialize, Serialize};

use crate::json::any_value;
use crate::{parse, scene};

define_component! { struct Door { speed: f64 = 1.5, lever: Option<Entity> } }

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct SaveGame {
    level: Scene,
    carried: SceneEntity,
    player: Entity,
    visits: BTreeMap<Entity, u32>,
    spawn: Transform,
    collider: Collider,
    lamp: LightKind,
    velocity: Vec3,
    facing: Quat,
    tint: Color,
    #[serde(with = "awaken_core::as_json")]
    doors: Vec<Door>,
    notes: Json,
}

const SAVE_GAME: &str = concat!(
    r#"{"level":{"sky":"red","version":4,"entities":[{"name":"A","id":0,"components":{"Odd":{"z":1,"a":0.5}}}]},"#,
    r#""carried":{"id":3,"tag":[null]},"player":0,"visits":{"7":2},"#,
    r#""spawn":{"note":"kept","position":{"y":2,"x":1,"w":true}},"collider":{"shapes":[{"ice":1,"shape":"box"}]},"#,
    r#""lamp":"neon","velocity":{"x":1,"y":0.5,"z":0},"facing":{"x":0,"y":0,"z":0,"w":1},"tint":[1,0.5,0,1],"#,
    r#""doors":[{"glow":true,"lever":0}],"notes":{"b":1,"10":2,"a":3}}"#
);

fn through_serde_json(json: &Json) -> Json {
    serde_json::from_str(&serde_json::to_string(json).unwrap()).unwrap()
}

fn through_postcard<T: Serialize + for<'de> Deserialize<'de>>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()
}

#[test]
fn an_apps_struct_keeps_key_order_integers_and_unknown_fields() {
    let mut game: SaveGame = serde_json::from_str(SAVE_GAME).unwrap();
    assert_eq!(game.spawn.position, Vec3::new(1.0, 2.0, 0.0));
    assert_eq!(game.doors[0].lever, Some(game.player));
    assert_eq!(serde_json::to_string(&game).unwrap(), SAVE_GAME);
    assert_eq!(Json::from_serialize(&game).unwrap().to_string(), SAVE_GAME);
    assert_eq!(serde_json::to_string(&through_postcard(&game)).unwrap(), SAVE_GAME);

    game.spawn.position.y = 9.0;
    assert_eq!(serde_json::to_string(&game).unwrap(), SAVE_GAME.replace(r#""y":2"#, r#""y":9"#));
}

#[test]
fn a_scene_can_sit_in_a_tagged_or_flattened_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Message {
        Load {
            #[serde(flatten)]
            scene: Scene,
        },
    }
    let text = r#"{"type":"Load","version":4,"entities":[{"name":"A","id":0}]}"#;
    let message: Message = serde_json::from_str(text).unwrap();
    assert_eq!(message, Message::Load { scene: scene(r#"{"id":0,"name":"A"}"#) });
    assert_eq!(serde_json::to_string(&message).unwrap(), text);
}

#[test]
fn records_can_sit_in_untagged_and_tagged_enums_and_in_a_value() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Source {
        Level(Scene),
        Spawn(Transform),
        Lamp(LightKind),
        Tint(Color),
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "op")]
    enum Edit {
        Move(Transform),
        Load { sources: Vec<Option<Source>>, by_kind: HashMap<LightKind, Json> },
    }

    let text = concat!(
        r#"[{"op":"Move","zeta":1,"scale":{"y":2}},{"op":"Load","sources":"#,
        r#"[{"version":4,"entities":[]},{"note":0.1},"neon",[1,0,0,1],null],"by_kind":{"spot":{"b":null,"a":[]}}}]"#
    );
    let edits: Vec<Edit> = serde_json::from_str(text).unwrap();
    let Edit::Load { sources, .. } = &edits[1] else { panic!("{edits:?}") };
    assert!(matches!(
        sources[..],
        [Some(Source::Level(_)), Some(Source::Spawn(_)), Some(Source::Lamp(_)), Some(Source::Tint(_)), None]
    ));
    assert_eq!(serde_json::to_string(&edits).unwrap(), text);
    assert_eq!(Json::from_serialize(&edits).unwrap().to_string(), text);

    let through_value: Vec<Edit> = serde_json::from_value(serde_json::to_value(&edits).unwrap()).unwrap();
    assert_eq!(Json::from_serialize(&through_value).unwrap(), parse(text));
}

#[test]
fn a_flattened_record_leaves_the_apps_own_fields_to_it() {
    #[derive(Serialize, Deserialize)]
    struct Spawn {
        #[serde(flatten)]
        at: Transform,
        team: u8,
    }
    let mut spawn: Spawn = serde_json::from_str(r#"{"team":1,"note":"kept"}"#).unwrap();
    spawn.team = 2;
    assert_eq!(serde_json::to_string(&spawn).unwrap(), r#"{"note":"kept","team":2}"#);
}

#[test]
fn an_old_scene_is_deserialized_as_it_is_decoded() {
    let old = r#"{"entities":[{"id":0,"components":{"Collider":{"shape":"mesh","mesh":"m"},"Script":{"name":"s"}}}]}"#;
    let deserialized: Scene = serde_json::from_str(old).unwrap();
    assert_eq!(deserialized.version(), Some(awaken_core::SCENE_VERSION));
    assert_eq!(deserialized.encode(), Scene::decode(old.as_bytes(), &Context::default()).unwrap().value.encode());
}

#[test]
fn a_scene_that_cannot_reach_the_current_version_is_an_error() {
    for (text, words) in [
        (r#"{"version":99,"entities":[]}"#, "/version: this scene is version 99"),
        (r#"{"version":"2","entities":[]}"#, "/version: no migration starts"),
        (
            r#"{"entities":[{"components":{"Script":7}}]}"#,
            "/entities/0/components/Script: the scene stays at version 3",
        ),
        (r#"{"version":4}"#, "this is not a scene"),
        (r#"{"version":99,"entities":[]}"#, "; use a later build"),
        (r#"{"entities":[{"components":{"Script":7}}]}"#, "found 7; correct the value"),
    ] {
        let error = serde_json::from_str::<Scene>(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_records_errors_name_the_field() {
    let error = serde_json::from_str::<Camera>(r#"{"near":"x"}"#).unwrap_err().to_string();
    assert!(error.starts_with("/near: expected a finite number"), "{error}");
    let error = serde_json::to_string(&Vec3::new(0.0, f64::NAN, 0.0)).unwrap_err().to_string();
    assert!(error.starts_with("/y: JSON cannot hold NaN"), "{error}");
}

#[test]
fn numbers_keep_their_value_up_to_64_bits() {
    let exact = "[1,-9223372036854775808,9007199254740993,18446744073709551615,0.1]";
    assert_eq!(serde_json::to_string(&parse(exact)).unwrap(), exact);
    assert_eq!(through_serde_json(&parse(exact)).to_string(), exact);
    assert_eq!(serde_json::to_string(&parse("[1.0,1E2,-0,1.50]")).unwrap(), "[1,100,0,1.5]");
    assert_eq!(through_serde_json(&parse("18446744073709551617")).view().as_f64(), Some(2_f64.powi(64)));
    assert!(serde_json::to_string(&parse("1e999")).unwrap_err().to_string().contains("1e999"));
}

#[test]
fn nan_is_refused() {
    let error = Json::deserialize(F64Deserializer::<ValueError>::new(f64::NAN)).unwrap_err();
    assert!(error.to_string().contains("cannot hold NaN"), "{error}");
}

#[test]
fn an_unpaired_surrogate_comes_back() {
    let text = r#"{"\udc00":"a\ud83d","pair":"\udbf6\udc00"}"#;
    assert_eq!(through_serde_json(&parse(text)).to_string(), text);
}

#[test]
fn of_duplicate_keys_the_last_counts() {
    let text = r#"{"a":1,"b":2,"a":3}"#;
    assert_eq!(serde_json::to_string(&parse(text)).unwrap(), r#"{"a":3,"b":2}"#);
    assert_eq!(serde_json::from_str::<Json>(text).unwrap().to_string(), r#"{"a":3,"b":2}"#);
}

#[test]
fn a_field_of_bytes_travels_as_base64() {
    define_record! { struct Clip { name: String, takes: Vec<Bytes>, cover: Option<Bytes> } }
    awaken_core::internal::serde_as_json!(Clip);

    let takes = vec![Bytes::from(vec![1, 2, 3]), Bytes::default()];
    let clip = Clip { name: "AQID".into(), takes, cover: Some(vec![255].into()), ..Default::default() };
    let text = serde_json::to_string(&clip).unwrap();
    assert_eq!(text, r#"{"name":"AQID","takes":["AQID",""],"cover":"/w=="}"#);
    assert_eq!(serde_json::from_str::<Clip>(&text).unwrap(), clip);
    assert_eq!(through_postcard(&clip), clip);
    let error = serde_json::from_str::<Clip>(r#"{"cover":"?"}"#).unwrap_err().to_string();
    assert!(error.starts_with("/cover: expected"), "{error}");
}

#[test]
fn deserializing_stops_at_the_depth_limit() {
    // A `Value` stands for a format that has no limit of its own.
    let nested = |depth| (0..depth).fold(serde_json::Value::Null, |inner, _| vec![inner].into());
    assert!(Json::deserialize(nested(256)).unwrap().view().nests_deeper_than(255));
    assert!(Json::deserialize(nested(257)).unwrap_err().to_string().contains("json_depth of 256"));

    let packed = |depth: usize| postcard::to_allocvec(&("[".repeat(depth) + &"]".repeat(depth))).unwrap();
    assert!(postcard::from_bytes::<Json>(&packed(256)).is_ok());
    assert!(postcard::from_bytes::<Json>(&packed(1_000_000)).is_err());
}

#[test]
fn from_serialize_stops_at_the_depth_limit_in_a_raw_value() {
    // `serde_json` puts no limit on the text that it takes as a raw value.
    let raw = |depth: usize| serde_json::value::RawValue::from_string("[".repeat(depth) + &"]".repeat(depth)).unwrap();
    assert!(Json::from_serialize(&raw(256)).is_ok());
    assert_eq!(Json::from_serialize(&raw(1_000_000)).unwrap_err().kind(), codes::LIMIT);
}

#[test]
fn a_json_is_copied_to_the_letter_by_from_serialize_and_by_a_binary_format() {
    let text = r#"{"\u0061":[1.50,-0,1e999,123456789012345678901234567890,"\ud83d\/"]}"#;
    assert_eq!(Json::from_serialize(&[Some(parse(text))]).unwrap().to_string(), format!("[{text}]"));
    assert_eq!(through_postcard(&parse(text)).to_string(), text);
}

#[test]
fn from_serialize_gives_the_shapes_that_serde_json_does() {
    #[derive(Serialize)]
    struct Metres(f32);
    #[derive(Serialize)]
    enum Shape {
        Point,
        Ball(Metres),
        Box(u8, i8),
        Cone { tip: char, base: Option<()> },
    }
    let shapes = [Shape::Point, Shape::Ball(Metres(0.1)), Shape::Box(1, -1), Shape::Cone { tip: 'é', base: None }];
    let raw = serde_json::value::RawValue::from_string("[1.50]".into()).unwrap();
    let address = std::net::Ipv4Addr::UNSPECIFIED;
    let value = (shapes, BTreeMap::from([(2, u128::MAX)]), raw, address, serde_json::json!({"n": 0.25}));
    assert_eq!(Json::from_serialize(&value).unwrap().to_string(), serde_json::to_string(&value).unwrap());
}

#[test]
fn from_serialize_says_where_a_value_cannot_be_json() {
    let error = Json::from_serialize(&BTreeMap::from([("a", Ok::<_, ()>([0.0, f64::NAN]))])).unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (codes::NOT_FINITE, "/a/Ok/1"));
    assert_eq!(Json::from_serialize(&BTreeMap::from([([1], 2)])).unwrap_err().kind(), codes::WRONG_TYPE);
}

#[test]
fn a_diagnostic_has_the_keys_that_reports_promise() {
    let bare = Diagnostic::info(codes::NOT_FOUND, "gone");
    let in_text = Diagnostic::error(codes::WRONG_TYPE, "odd")
        .with_remedy("mend it")
        .at("/a")
        .in_file("b.json")
        .at_position(Position::Text { line: 2, column: 3 });
    let in_bytes = Diagnostic::warning(codes::CUT_SHORT, "ends").at_position(Position::Byte(9));
    let expected = [
        r#"{"severity":"info","code":"not-found","file":null,"pointer":"","message":"gone"}"#,
        concat!(
            r#"{"severity":"error","code":"wrong-type","file":"b.json","pointer":"/a","message":"odd; mend it","#,
            r#""line":2,"column":3,"remedy":"mend it"}"#
        ),
        r#"{"severity":"warning","code":"cut-short","file":null,"pointer":"","message":"ends","offset":9}"#,
    ];
    assert_eq!([bare, in_text, in_bytes].map(|found| serde_json::to_string(&found).unwrap()), expected);
}

/// The value with the keys of each object reversed, since `serde_json` sorts them.
fn with_keys_reversed(value: &serde_json::Value) -> Json {
    match value {
        serde_json::Value::Array(items) => Json::array(items.iter().map(with_keys_reversed)),
        serde_json::Value::Object(members) => {
            Json::object(members.iter().rev().map(|(key, value)| (key, with_keys_reversed(value))))
        }
        scalar => scalar.clone().into(),
    }
}

proptest! {
    #[test]
    fn any_value_comes_back_with_its_keys_in_order(value in any_value()) {
        let opened = with_keys_reversed(&value);
        for json in [opened.compacted(), opened] {
            prop_assert_eq!(&serde_json::to_value(&json).unwrap(), &value);
            prop_assert_eq!(through_serde_json(&json).to_string(), json.to_string());
            prop_assert_eq!(through_postcard(&json).to_string(), json.to_string());
        }
        prop_assert_eq!(Json::from_serialize(&value).unwrap(), Json::from(value));
    }
}
