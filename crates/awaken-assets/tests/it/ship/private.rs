//! What stays in the project, and what players get to read.

use awaken_assets::core::{Bytes, Context};
use awaken_assets::records::{AppImage, UiImage};
use awaken_assets::{ReferenceGraph, TexturePng, image, ship};

use super::*;

#[test]
fn round_trip_data_stays_behind_with_what_only_it_names() {
    let mut project = project(
        r#"{"scenes":{"Main":{"version":4,"entities":[
            {"id":0,"components":{"gltf":{"extras":{"loot":"gem"},"endless":true},"MeshRenderer":{"material":"m"}}},
            {"id":1,"components":{"gltf":{"endless":true},"bg2":{"fields":{"look":"spare"}},"yugma":{"key":"a"},
                                  "rig":{"object":0,"scene":"r"},"Animator":{"skeleton":"s"}}},
            {"id":2,"components":{"rig":{"object":"crane","reach":3},"gltf":{"url":"hat.glb"}}}]}},
           "materials":{"m":{"gltf":{"extras":"C:/art"},"bg2":{},"shine":1},"spare":{},"gem":{}},
           "skeletons":{"s":{"joints":[{"name":"hip","gltf":{"rigid":true}}]}},
           "plugins":{"gltf":{"extras":"C:/art"},"yugma":{"document":{"meta":{"ownerId":"me"}}},"bg2":{"files":"spare"},
                      "rig":{"scene":"r","file":""},"nav":{"cell":1}}}"#,
    );
    let Shipped { file, left_out, .. } = ship(&project, |options| options.strict = true).unwrap().value;
    let text = |pointer: &str| file.as_json().pointer(pointer).unwrap().to_json().compacted().to_string();
    for scene in ["/scene", "/scenes/Main"] {
        assert_eq!(
            [0, 1, 2].map(|index| text(&format!("{scene}/entities/{index}/components"))),
            [
                r#"{"gltf":{"extras":{"loot":"gem"}},"MeshRenderer":{"material":"m"}}"#,
                r#"{"Animator":{"skeleton":"s"}}"#,
                r#"{"rig":{"object":"crane","reach":3},"gltf":{"url":"hat.glb"}}"#
            ]
        );
    }
    assert_eq!(text("/materials"), r#"{"m":{"shine":1},"gem":{}}"#);
    assert_eq!([text("/skeletons/s/joints"), text("/plugins")], [r#"[{"name":"hip"}]"#, r#"{"nav":{"cell":1}}"#]);

    // `deps` says the same, and `prune` keeps what the way back needs.
    let graph = ReferenceGraph::of(&project, &Context::default());
    assert_eq!(ship::left_out(&project, &ship::reach(&project, &graph, &ShipOptions::default())), left_out);
    assert_eq!(texts(left_out), ["materials:spare"]);
    assert_eq!(project.prune(&Default::default(), &Context::default()).unwrap().value, []);
}

fn with_chunks(png: &[u8], chunks: &[(&str, &[u8])]) -> Bytes {
    let (head, rest) = png.split_at(33);
    let mut file = head.to_vec();
    for (kind, data) in chunks {
        let covered = [kind.as_bytes(), data].concat();
        file.extend((data.len() as u32).to_be_bytes());
        file.extend(&covered);
        file.extend(crc32fast::hash(&covered).to_be_bytes());
    }
    [&file, rest, b"after the end"].concat().into()
}

fn shipped_image(file: Bytes) -> Bytes {
    let mut project = with_door(r#""UINode":{"image":"i"}"#, "");
    project.insert("i", &UiImage { data: file.clone(), ..Default::default() }).unwrap();
    let mut settings = project.app_settings().unwrap();
    settings.images.insert("icon".into(), AppImage { data: file, ..Default::default() });
    project.set_app_settings(&settings).unwrap();
    let shipped = ship(&project, |options| options.strict = true).unwrap().value.file;
    let image = shipped.get::<UiImage>("i").unwrap().data;
    assert_eq!(shipped.app_settings().unwrap().images["icon"].data, image);
    image
}

#[test]
fn a_png_ships_without_its_text_and_a_texture_with_its_pixels_alone() {
    let plain = image::encode_png(1, 1, &[1, 2, 3, 4]).unwrap();
    let gamma = ("gAMA", &100_000_u32.to_be_bytes()[..]);
    let saved = with_chunks(&plain, &[("tEXt", b"File\0C:/art/wall.psd"), gamma, ("eXIf", b"MM\0*"), ("prVt", b"me")]);
    let with_gamma = with_chunks(&plain, &[gamma]);
    assert_eq!(*shipped_image(saved.clone()), *with_gamma.strip_suffix(b"after the end").unwrap());

    let mut project = with_door(r#""Door":{"look":"t"}"#, "");
    project.insert("t", &TexturePng::from_image(saved, "albedo", project.limits()).unwrap()).unwrap();
    assert_eq!(*ship(&project, |_| {}).unwrap().value.file.get::<TexturePng>("t").unwrap().png, *plain);
}

#[cfg(all(feature = "jpeg", feature = "webp"))]
#[test]
fn a_photograph_ships_without_its_exif_and_stays_upright() {
    use ::image::codecs::{jpeg::JpegEncoder, webp::WebPEncoder};
    use ::image::metadata::Orientation;
    use ::image::{ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};

    fn encode(mut encoder: impl ImageEncoder) {
        let turned = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        encoder.set_exif_metadata([&turned[..], b"taken at home"].concat()).unwrap();
        encoder.write_image(&[9; 6], 2, 1, ExtendedColorType::Rgb8).unwrap();
    }
    let mut jpeg = Vec::new();
    let mut webp = Vec::new();
    encode(JpegEncoder::new(&mut jpeg));
    encode(WebPEncoder::new_lossless(&mut webp));
    // Content credentials in front, and a second image behind.
    let jpeg = [&jpeg[..2], b"\xFF\xEB\0\x09at home", &jpeg[2..], &jpeg].concat();
    for (file, orientation) in [(jpeg, Orientation::Rotate90), (webp, Orientation::NoTransforms)] {
        let tells = |file: &[u8]| String::from_utf8_lossy(file).contains("at home");
        let shipped = shipped_image(file.clone().into());
        assert!(tells(&file) && !tells(&shipped));
        let reader = ImageReader::new(std::io::Cursor::new(&*shipped)).with_guessed_format().unwrap();
        assert_eq!(reader.into_decoder().unwrap().orientation().unwrap(), orientation);
        assert_eq!(::image::load_from_memory(&shipped).unwrap(), ::image::load_from_memory(&file).unwrap());
    }
}
