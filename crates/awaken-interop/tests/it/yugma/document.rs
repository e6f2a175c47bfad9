//! Reading and writing the three forms, and the rules of a scene.

use awaken_interop::assets::core::{Context, Json, codes as core_codes};
use awaken_interop::yugma::{self, Document, codes};

use super::{YARD, decode, places};

const SMALL: &str = r#"{"objects":{"a":{"id":"a","name":"Été 🌻 ~~~???","type":"box"}},"objectOrder":["a"]}"#;
/// What lz-string 1.5 makes of [`SMALL`].
const PACKED: &str =
    "N4Ig9gRgVgpgxgFwM4gFygIZtASwCZohYA0IAdhgLYyECTCAlwASA8G4Nz7TAftwPx8ikEATwAONVCAhgAHiAC+c0pFiIA8gCc8MdWgDaREAF05QA";

fn text_of(document: &Document) -> String {
    document.to_json().unwrap().to_string()
}

#[test]
fn a_scene_and_a_stored_document_are_written_back_as_they_were_read() {
    let stored = format!(r#"{{"rev":3,"meta":{{"name":"Yard","ownerId":"u1","x":1.0}},"scene":{YARD}}}"#);
    for text in [YARD, &stored, &format!(r#"{{"scene":{SMALL}}}"#)] {
        let read = Document::decode(text.as_bytes(), &Context::default()).unwrap();
        assert_eq!(read.diagnostics, []);
        assert_eq!(text_of(&read.value), text.parse::<Json>().unwrap().to_string());
        assert!(yugma::sniff(text.as_bytes()));
    }
    assert_eq!(decode(&stored).meta.unwrap().owner_id, "u1");
    assert_eq!(decode(&decode(&stored).share_link("").unwrap()), decode(YARD));
}

#[test]
fn an_edit_adds_no_field_that_was_absent() {
    let mut document = decode(SMALL);
    document.scene.objects.get_mut("a").unwrap().transform.position[1] = 2.0;
    assert_eq!(
        text_of(&document),
        SMALL.replace("\"box\"", r#""box","transform":{"position":[0,2,0],"rotation":[0,0,0],"scale":[1,1,1]}"#)
    );
}

#[test]
fn links_are_lz_string_and_are_read_in_every_spelling() {
    assert_eq!(
        decode(SMALL).share_link("https://example.com/v#old").unwrap(),
        format!("https://example.com/v#{PACKED}")
    );
    let spellings = [
        format!("{PACKED}\r\n"),
        format!("{PACKED}==="),
        format!("#{}", PACKED.replace('+', " ")),
        format!("https://example.com/?a=b#scene={PACKED}==="),
        format!("https://example.com/#v=2&scene={}%3D%3D%3D", PACKED.replace('+', "%2B")),
    ];
    for link in spellings {
        assert!(yugma::sniff(link.as_bytes()), "{link}");
        assert_eq!(text_of(&decode(&link)), SMALL, "{link}");
    }
    let link = decode(YARD).share_link("").unwrap();
    assert!(link.contains('-'));
    assert_eq!(text_of(&decode(&link.replace('-', "/"))), text_of(&decode(YARD)));
}

#[test]
fn a_link_may_expand_to_the_limit_and_no_further() {
    let mut context = Context::default();
    context.limits.share_link_bytes = SMALL.len() as u64;
    assert!(Document::decode(PACKED.as_bytes(), &context).is_ok());
    context.limits.share_link_bytes -= 1;
    assert_eq!(Document::decode(PACKED.as_bytes(), &context).unwrap_err().kind(), core_codes::LIMIT);
}

#[test]
fn what_is_cut_short_or_damaged_is_refused() {
    let kind = |text: &[u8]| Document::decode(text, &Context::default()).unwrap_err().kind();
    // The last character of the link is padding.
    for (whole, end) in [(PACKED, PACKED.len() - 1), (SMALL, SMALL.len())] {
        for length in (1..end).filter(|&at| whole.is_char_boundary(at)) {
            assert_eq!(kind(&whole.as_bytes()[..length]), core_codes::CUT_SHORT, "{length}");
        }
    }
    assert_eq!(kind(PACKED.replace("xg", "x\ng").as_bytes()), codes::BAD_LINK);
    assert_eq!(kind(b"N4-----"), codes::BAD_LINK);
    assert_eq!(kind(br#"{"entities":[]}"#), core_codes::WRONG_KIND);
    assert!(!yugma::sniff(&SMALL.as_bytes()[..SMALL.len() - 1]));
    assert!(!yugma::sniff(br#"{"entities":[{"objects":{}}]}"#) && !yugma::sniff(b"Notes") && !yugma::sniff(b""));
}

#[test]
fn each_broken_rule_is_reported_at_its_pointer() {
    let text = r##"{"meta":{},"scene":{"objects":{
        "a":{"id":"a","type":"box","parentId":"b","material":{"color":"red","opacity":1.5,"emissiveIntensity":11}},
        "b":{"id":"B","type":"blob","parentId":"a","geometry":{"radius":-1}},
        "c":{"id":"c","type":"custom_gltf","parentId":"x","relationships":{"supports":["a","y"]}}},
        "objectOrder":["a","a","z","b"],"environment":{"hdriPreset":"moon","ambientIntensity":3,"fogFar":1}}}"##;
    let expected = [
        (codes::OBJECT_ORDER, "/scene/objectOrder/1"),
        (codes::OBJECT_ORDER, "/scene/objectOrder/2"),
        (codes::OBJECT_ORDER, "/scene/objectOrder"),
        (codes::BAD_COLOR, "/scene/objects/a/material/color"),
        (codes::OUT_OF_RANGE, "/scene/objects/a/material/opacity"),
        (codes::OUT_OF_RANGE, "/scene/objects/a/material/emissiveIntensity"),
        (codes::OBJECT_ORDER, "/scene/objects/b/id"),
        (core_codes::UNKNOWN_VALUE, "/scene/objects/b/type"),
        (codes::OUT_OF_RANGE, "/scene/objects/b/geometry/radius"),
        (core_codes::MISSING_FIELD, "/scene/objects/c/geometry"),
        (codes::DANGLING_OBJECT, "/scene/objects/c/parentId"),
        (codes::DANGLING_OBJECT, "/scene/objects/c/relationships/supports/1"),
        (core_codes::PARENT_CYCLE, "/scene/objects/a/parentId"),
        (core_codes::UNKNOWN_VALUE, "/scene/environment/hdriPreset"),
        (codes::OUT_OF_RANGE, "/scene/environment/ambientIntensity"),
        (codes::OUT_OF_RANGE, "/scene/environment/fogFar"),
    ];
    assert_eq!(places(&decode(text).check()), expected);
}

#[test]
fn a_share_link_may_follow_a_route() {
    let document = super::decode(super::YARD);
    let link = document.share_link("https://example.com/").unwrap().replace('#', "#/share/");
    // Base64 has `/` where the URI variant has `-`.
    for link in [link.replace('-', "/"), link] {
        assert!(awaken_interop::yugma::sniff(link.as_bytes()));
        assert_eq!(super::decode(&link), document);
    }
}

#[test]
fn references_need_not_be_ids() {
    let object = r#"{"id":"a","type":"box","relationships":{"references":["north-facade"],"nextTo":["b"]}}"#;
    let found = super::decode(&format!(r#"{{"objects":{{"a":{object}}},"objectOrder":["a"]}}"#)).check();
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it.pointer)), ["/objects/a/relationships/nextTo/0"]);
}
