//! Images, sounds, fonts and script sources.

use awaken_content::assets::core::{Code, Context, codes as core};
use awaken_content::assets::records::{Font, Language, ScriptAsset, Sound, UiImage};
use awaken_content::assets::{ProjectBundle, TextureData, codes as asset_codes, folder, image};
use awaken_content::{ImageUse, Incoming, codes};

use crate::common::{add, at, codes_of, demo, incoming, names, project_of, testdata};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(testdata("media").join(name)).unwrap()
}

/// The project that importing these files makes.
fn project_with(names: &[&str]) -> ProjectBundle {
    let mut project = ProjectBundle::new();
    let files: Vec<Incoming> = names.iter().map(|name| incoming(name, fixture(name))).collect();
    assert_eq!(add(&mut project, &files, None).diagnostics, []);
    project
}

fn unpacks_as(project: &ProjectBundle, path: &str) -> bool {
    folder::split(project.as_json(), &Context::default()).contains_key(path)
}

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

#[test]
fn a_sound_behind_a_tag_or_padding_is_what_it_is_and_unpacks_under_its_own_extension() {
    for (name, mime, unpacked) in [
        ("adts.aac", "audio/aac", "adts.aac"),
        ("tagged.aac", "audio/aac", "tagged.aac"),
        ("taggedf.flac", "audio/flac", "taggedf.flac"),
        ("padded.mp3", "audio/mpeg", "padded.mp3"),
        ("audio.mp4", "audio/mp4", "audio.m4a"),
    ] {
        let project = project_with(&[name]);
        assert_eq!(project.iter::<Sound>().next().unwrap().unwrap().1.mime, mime, "{name}");
        assert!(unpacks_as(&project, &format!("sounds/{unpacked}")), "{name}");
    }
    let buffer = [&[0; 8][..], b"\xFF\xFB\x90", &[1; 999]].concat();
    assert_eq!(refusal("mesh.bin", &buffer), core::WRONG_KIND);
}

#[test]
fn the_tracks_of_a_container_say_whether_it_is_a_video() {
    let boxed =
        |name: &str, content: &[u8]| [&(content.len() as u32 + 8).to_be_bytes(), name.as_bytes(), content].concat();
    let track = |kind: &[u8]| boxed("trak", &boxed("mdia", &boxed("hdlr", &[&[0; 8], kind].concat())));
    let start = [boxed("ftyp", b"isom\0\0\0\0"), boxed("mdat", &[7; 99_999])].concat();
    let mp4 = |tracks: &[Vec<u8>]| [start.clone(), boxed("moov", &tracks.concat())].concat();
    assert_eq!(incoming("a.mp4", mp4(&[track(b"soun")])).contents().get::<Sound>("a").unwrap().mime, "audio/mp4");
    assert!(incoming("a.webm", b"\x1A\x45\xDF\xA3webm A_OPUS").contents().get::<Sound>("a").is_ok());
    for (name, file) in [
        ("a.m4a", mp4(&[track(b"soun"), track(b"vide")])),
        ("cut.mp4", start.clone()),
        ("film.webm", fixture("film.webm")),
        ("a.ogg", b"OggS\0\x02 \x80theora".to_vec()),
        ("a.ts", [&[0x47][..], &[0; 187]].concat().repeat(4)),
    ] {
        let error = Incoming::decode(name, file, &ImageUse::Texture, &Context::default()).unwrap_err();
        assert!(error.to_string().contains("video"), "{error}");
    }
}

#[test]
fn the_faces_of_a_family_do_not_collide() {
    let project = project_with(&["Demo-Regular.ttf", "Demo-Condensed.ttf", "Apple-BoldItalic.ttf"]);
    let face = |(_, font): (String, Font)| format!("{}, {}, {}", font.family, font.weight, font.style);
    let faces: Vec<String> = project.iter().flatten().map(face).collect();
    assert_eq!(faces, ["Demo, 400, normal", "Demo Condensed, 400, normal", "Apple, 700, italic"]);
    assert!(unpacks_as(&project, "ui/fonts/Apple-BoldItalic.ttf"));

    let named = |face| font(&[(b"name", name_table(&[(0x409, 16, "Quill"), (0x409, 17, face)]))]);
    for (face, family) in [
        ("Semi Bold Italic", "Quill"),
        ("ExtraLightItalic", "Quill"),
        ("Semi Condensed Semi Bold", "Quill Semi Condensed"),
        ("Display Black", "Quill Display"),
    ] {
        assert_eq!(incoming("q.otf", named(face)).contents().get::<Font>("q").unwrap().family, family);
    }
    let twins = [incoming("a.otf", named("Book")), incoming("b.otf", named("Regular"))];
    assert_eq!(codes_of(&add(&mut ProjectBundle::new(), &twins, None).diagnostics), [codes::SAME_FACE]);
}

#[cfg(feature = "jpeg")]
#[test]
fn a_jpeg_is_refused_wherever_it_is_cut() {
    use awaken_content::assets::validate::{ValidateOptions, validate_project};

    let (photo, limits) = (fixture("photo.jpg"), Default::default());
    assert!((3..photo.len()).all(|length| image::decode(&photo[..length], &limits).is_err()));
    assert!(image::decode(&[&photo, &b"a trailer"[..]].concat(), &limits).is_ok());
    // The end marker of a thumbnail is not the image's.
    let cut = fixture("truncated.jpg");
    let cut = [&cut[..2], b"\xFF\xE1\0\x04\xFF\xD9", &cut[2..]].concat();
    assert_eq!(refusal("a.jpg", &cut), asset_codes::BAD_IMAGE);

    let mut project = ProjectBundle::new();
    project.insert("a", &UiImage { mime: "image/jpeg".into(), data: cut.into(), ..UiImage::default() }).unwrap();
    let findings = validate_project(&project, &ValidateOptions::default(), &Context::default());
    assert!(codes_of(&findings).contains(&asset_codes::BAD_IMAGE));
}

#[cfg(feature = "jpeg")]
#[test]
fn a_photo_is_imported_upright_and_a_models_image_as_it_is_stored() {
    let stored = image::decode(&fixture("photo.jpg"), &Default::default()).unwrap();
    let upright: TextureData = project_with(&["photo.jpg"]).get("photo").unwrap();
    assert_eq!([(stored.width, stored.height), (upright.width, upright.height)], [(32, 16), (16, 32)]);
    for (x, y) in (0..16).flat_map(|x| (0..32).map(move |y| (x, y))) {
        assert_eq!(upright.pixels[(y * 16 + x) * 4..][..4], stored.pixels[((15 - x) * 32 + y) * 4..][..4]);
    }
}

#[cfg(feature = "webp")]
#[test]
fn an_animation_that_a_texture_loses_is_warned_of() {
    let warnings = |images| {
        let file = Incoming::decode("a.webp", fixture("animated.webp"), &images, &Context::default()).unwrap();
        codes_of(&add(&mut ProjectBundle::new(), &[file], None).diagnostics)
    };
    assert_eq!([warnings(ImageUse::Texture), warnings(ImageUse::UiImage)], [vec![codes::LEFT_BEHIND], vec![]]);
}

#[test]
fn an_accent_in_a_files_name_gives_the_id_that_the_project_knows() {
    let file = [incoming("cafe\u{301}.wav", b"RIFF\x04\0\0\0WAVE")];
    assert_eq!(names(&add(&mut ProjectBundle::new(), &file, None).value.added), "sounds:caf\u{e9}");

    let decomposed = r#"{"AudioSource":{"sound":"cafe\u0301"}}"#;
    let mut project = project_of(&format!(r#"{{"scene":{{"entities":[{{"id":0,"components":{decomposed}}}]}}}}"#));
    assert_eq!(names(&add(&mut project, &file, None).value.added), "sounds:cafe\u{301}");
    assert_eq!(names(&add(&mut project, &file, None).value.identical), "sounds:cafe\u{301}");
}

#[test]
fn no_damage_to_a_header_causes_a_panic() {
    let mut files = ["tagged.aac", "padded.mp3", "animated.webp", "Demo-Condensed.ttf"].map(fixture).to_vec();
    files.push(b"\0\0\0\x0Cftypisom\0\0\0\x01moov\0\0\0\0\0\0\0\x2C\0\0\0\0trak\0\0\0\0mdia\0\0\0\0hdlr....".to_vec());
    for file in files {
        for (offset, byte) in (0..file.len().min(720)).flat_map(|offset| [0, 1, 0xFF].map(|byte| (offset, byte))) {
            let mut damaged = file.clone();
            damaged[offset] = byte;
            for bytes in [&damaged[..], &damaged[..=offset]] {
                _ = Incoming::decode("a", bytes, &ImageUse::Texture, &Context::default());
            }
        }
    }
}
