//! Images, sounds, fonts and script sources.

use awaken_content::assets::core::{Code, Context, codes as core};
use awaken_content::assets::records::{Font, Language, ScriptAsset, Sound, UiImage};
use awaken_content::assets::{ProjectBundle, TextureData, codes as asset_codes, image};
use awaken_content::{ImageUse, Incoming, codes};

use crate::common::{add, at, demo, incoming, names};

fn refusal(name: &str, file: &[u8]) -> Code {
    Incoming::decode(name, file, &ImageUse::UiImage, &Context::default()).unwrap_err().kind()
}

/// A font of these tables, which are in the order of their tags.
fn font(tables: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = [b"OTTO", &(tables.len() as u16).to_be_bytes()[..], &[0; 6]].concat();
    let mut offset = 12 + 16 * tables.len() as u32;
    for (tag, table) in tables {
        file.extend([**tag, [0; 4], offset.to_be_bytes(), (table.len() as u32).to_be_bytes()].concat());
        offset += table.len() as u32;
    }
    file.extend(tables.iter().flat_map(|(_, table)| table));
    file
}

/// A table of names for Windows, each with its language and id.
fn name_table(names: &[(u16, u16, &str)]) -> Vec<u8> {
    let (mut words, mut text) = (vec![0, names.len() as u16, 6 + 12 * names.len() as u16], Vec::new());
    for &(language, id, name) in names {
        words.extend([3, 1, language, id, 2 * name.encode_utf16().count() as u16, 2 * text.len() as u16]);
        text.extend(name.encode_utf16());
    }
    words.into_iter().chain(text).flat_map(u16::to_be_bytes).collect()
}

#[test]
fn a_font_tells_its_family_weight_style_and_whether_it_varies() {
    let mut metrics = vec![0; 78];
    metrics[4..6].copy_from_slice(&650_u16.to_be_bytes());
    metrics[63] = 1;
    let names = name_table(&[(0x409, 1, "Quill Semi"), (0x407, 16, "Feder"), (0x409, 16, "Quill"), (0x409, 14, "OFL")]);
    let file = font(&[(b"OS/2", metrics), (b"fvar", vec![0; 16]), (b"name", names)]);
    let read: Font = incoming("q.bin", &file).contents().get("q").unwrap();
    assert_eq!((&*read.family, read.weight, &*read.style, read.variable), ("Quill", 650.0, "italic", true));
    assert_eq!((&*read.license, &*read.data), ("OFL", &*file));

    let plain: Font = incoming("q.otf", font(&[(b"name", name_table(&[]))])).contents().get("q").unwrap();
    assert_eq!((&*plain.family, plain.weight, &*plain.style, plain.variable), ("q", 400.0, "normal", false));
    assert_eq!(refusal("q.otf", &file[..file.len() - 1]), core::CUT_SHORT);
    assert_eq!(refusal("q.otf", &font(&[(b"OS/2", vec![])])), codes::BAD_FONT);
    assert_eq!(refusal("q.woff2", b"wOF2...."), core::WRONG_KIND);
}

#[test]
fn a_sound_is_stored_as_it_is_with_the_type_of_its_content() {
    for (file, mime) in [
        (&b"OggS\0\x02"[..], "audio/ogg"),
        (b"RIFF\x04\0\0\0WAVE", "audio/wav"),
        (b"fLaC\0", "audio/flac"),
        (b"ID3\x04\0", "audio/mpeg"),
        (b"\xFF\xFB\x90", "audio/mpeg"),
        (b"\0\0\0\x18ftypM4A ", "audio/mp4"),
    ] {
        let sound: Sound = incoming("hit.1.wav", file).contents().get("hit.1").unwrap();
        assert_eq!((&*sound.mime, &*sound.data), (mime, file));
    }
}

#[test]
fn a_script_source_keeps_its_bytes_and_takes_its_language_from_its_name() {
    let text = "\u{feff}const tag = { \"awaken\": \"prefab\" };\r\n\n";
    for (name, language) in
        [("a.ts", Language::TypeScript), ("a.AS.ts", Language::AssemblyScript), ("a.c", Language::C)]
    {
        let script: ScriptAsset = incoming(name, text).contents().get("a").unwrap();
        assert_eq!((&*script.source, script.language), (text, language));
    }
    assert_eq!(refusal("a.d.ts", b"declare const a: 1;"), core::WRONG_KIND);
    assert_eq!(refusal("a.ts", b"caf\xE9"), core::TEXT_ENCODING);
}

#[test]
fn an_image_is_checked_and_a_png_is_stored_unchanged() {
    let png = image::encode_png(2, 1, &[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    let texture: TextureData = incoming("a.png", &png).contents().get("a").unwrap();
    assert_eq!((texture.width, &*texture.role, &*texture.pixels), (2, "albedo", &[1, 2, 3, 4, 5, 6, 7, 8][..]));
    let ui = Incoming::decode("a.jpg", png.clone(), &ImageUse::UiImage, &Context::default()).unwrap();
    let ui: UiImage = ui.contents().get("a").unwrap();
    assert_eq!((&*ui.mime, &*ui.data), ("image/png", &*png));
    assert_eq!(refusal("a.png", &png[..40]), asset_codes::BAD_IMAGE);
    assert_eq!(refusal("a.png", b""), core::EMPTY_FILE);
    assert_eq!(refusal("a.png", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), core::LFS_POINTER);
}

#[test]
fn a_new_file_leaves_what_was_set_in_the_editor() {
    let (mut project, before): (ProjectBundle, _) = (demo(), demo());
    let files = [
        incoming("bumps.png", image::encode_png(1, 1, &[0; 4]).unwrap()),
        incoming("align.ts", "export {};"),
        incoming("wedge.ttf", before.get::<Font>("wedge").unwrap().data),
    ];
    let imported = add(&mut project, &files, None).value;
    assert_eq!(
        (&*names(&imported.replaced), &*names(&imported.identical)),
        ("scripts:align textures:bumps", "fonts:wedge")
    );
    assert_eq!((&*at(&project, "/textures/bumps/role"), &*at(&project, "/textures/bumps/width")), ("\"normal\"", "1"));
    assert_eq!(at(&project, "/scripts/align/kind"), "\"editor\"");
}

#[cfg(feature = "webp")]
#[test]
fn a_webp_image_becomes_a_png_texture() {
    let clear_pixel = b"RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0";
    let read = incoming("a.webp", clear_pixel);
    assert_eq!(read.contents().get::<TextureData>("a").unwrap().pixels, [0; 4]);
    assert_eq!(at(read.contents(), "/textures/a/png"), "true");
}
