use awaken_assets::core::{Bytes, Json, Limits, codes as core_codes};
use awaken_assets::effect::ParticleEffect;
use awaken_assets::records::*;
use awaken_assets::*;
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};

use crate::common::{self, container, demo, project};

/// Reads every record of `T`'s table and stores it again.
fn rewrite<T: Asset>(project: &mut ProjectBundle) -> Table {
    let ids: Vec<String> = project.records(T::TABLE).map(|(id, _)| id.into()).collect();
    assert!(!ids.is_empty(), "the demo has {}", T::TABLE);
    for id in &ids {
        project.update(id, |_: &mut T| {}).unwrap();
    }
    T::TABLE
}

#[test]
fn every_table_has_a_type_and_storing_what_was_read_changes_no_byte() {
    let mut game = demo();
    macro_rules! rewrite_all { ($($asset:ty),*) => { vec![Table::Scenes, Table::Prefabs, $(rewrite::<$asset>(&mut game)),*] }; }
    let tables = rewrite_all!(
        ScriptAsset,
        MeshData,
        TextureData,
        Material,
        MeshMaterial,
        HookMaterial,
        ShaderGraph,
        Subgraph,
        ComputeShader,
        Skeleton,
        ClipData,
        RigClipData,
        SkinData,
        AnimGraph,
        ParticleEffect,
        UiClip,
        UiImage,
        Font,
        Sound,
        TerrainData,
        RenderTexture,
        Simulation
    );
    assert_eq!(tables, Table::ALL);
    rewrite::<TexturePng>(&mut game);
    game.set_app_settings(&game.app_settings().unwrap()).unwrap();
    game.set_project_settings(&game.project_settings().unwrap()).unwrap();
    assert!(encode_project(&game).unwrap() == encode_project(&demo()).unwrap());
}

fn stored(mesh: &MeshData) -> ProjectBundle {
    let mut game = ProjectBundle::new();
    game.insert("m", mesh).unwrap();
    decode_project(encode_project(&game).unwrap()).unwrap()
}

fn span_of(game: &ProjectBundle, pointer: &str) -> Vec<u8> {
    game.as_json().pointer(pointer).unwrap().as_bytes().unwrap().to_vec()
}

#[test]
fn quantization_has_these_bytes() {
    let game = stored(&MeshData {
        positions: vec![[0.0, 5.0, -1.0], [1.0, 5.0, 1.0], [0.25, 5.0, 0.0]],
        normals: Some(vec![[0.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]),
        indices: vec![0, 1, 2],
        colors: Some(VertexColors::Rgba(vec![[0.1, 0.2, 0.3, 0.4]; 3])),
        ..Default::default()
    });
    let codes: [u16; 9] = [0, 0, 0, 65535, 0, 65535, 16384, 0, 32768];
    assert_eq!(span_of(&game, "/meshes/m/positions"), codes.map(u16::to_le_bytes).concat());
    assert_eq!(span_of(&game, "/meshes/m/normals"), [0, 0, -127_i8 as u8, 0, 127, 127]);
    let mesh = game.get::<MeshData>("m").unwrap();
    assert_eq!(mesh.normals.unwrap(), [[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]);
    assert_eq!(
        (mesh.positions[1], mesh.colors),
        ([1.0, 5.0, 1.0], Some(VertexColors::Rgba(vec![[0.1, 0.2, 0.3, 0.4]; 3])))
    );
}

#[test]
fn awkward_meshes_have_no_nan_and_ten_saves_give_the_same_bytes() {
    let far = (0..50).map(|step| [100_000.0 + step as f32 * 0.37, -100_000.0, step as f32]).collect();
    let flat = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]];
    for positions in [far, flat, Vec::new()] {
        let normals = Some(vec![[0.0; 3]; positions.len()]);
        let uvs = Some(vec![[0.5; 2]; positions.len()]);
        let mut game = stored(&MeshData { positions, normals, uvs, ..Default::default() });
        let first = encode_project(&game).unwrap();
        for _ in 0..10 {
            let mesh = game.get::<MeshData>("m").unwrap();
            assert!(!format!("{mesh:?}").contains("NaN"));
            game.insert("m", &mesh).unwrap();
            game = decode_project(encode_project(&game).unwrap()).unwrap();
        }
        assert_eq!(encode_project(&game).unwrap(), first);
    }
}

#[test]
fn changing_one_attribute_keeps_the_others_and_the_unknown_fields() {
    let mut game = demo();
    let island = AssetId::new(Table::Meshes, "island");
    let mut record = game.record(&island).unwrap().to_json();
    record.set("lod", 2);
    game.set_record(&island, record).unwrap();
    game.update("island", |mesh: &mut MeshData| mesh.uvs = None).unwrap();
    assert_eq!(span_of(&game, "/meshes/island/positions"), span_of(&demo(), "/meshes/island/positions"));
    assert_eq!(
        ["lod", "uvs", "uvMin"].map(|key| game.record(&island).unwrap().get(key).is_some()),
        [true, false, false]
    );
}

#[test]
fn indices_widen_at_65536_vertices() {
    for (count, bits) in [(65_535_u32, 16), (65_536, 32)] {
        let game = stored(&MeshData {
            positions: vec![[0.0; 3]; count as usize],
            indices: vec![0, 1, count - 1],
            ..Default::default()
        });
        assert_eq!(game.as_json().pointer("/meshes/m/indexBits").unwrap().as_i64(), Some(bits));
        assert_eq!(game.get::<MeshData>("m").unwrap().indices, [0, 1, count - 1]);
    }
}

#[test]
fn wide_uvs_warn_and_bad_meshes_are_refused() {
    let pair = || MeshData { positions: vec![[0.0; 3]; 2], ..Default::default() };
    let mut game = ProjectBundle::new();
    let warnings = game.insert("m", &MeshData { uvs: Some(vec![[0.0, 0.0], [376_000.0, 1.0]]), ..pair() }).unwrap();
    assert!(common::codes(&warnings) == ["coarse-uvs"] && warnings[0].message.contains("5.737"), "{warnings:?}");
    for (mesh, code) in [
        (MeshData { positions: vec![[0.0; 3], [0.0, f32::INFINITY, 0.0]], ..pair() }, core_codes::NOT_FINITE),
        (MeshData { indices: vec![0, 1, 2], ..pair() }, codes::INDEX_RANGE),
        (MeshData { normals: Some(vec![[0.0; 3]]), ..pair() }, codes::ATTRIBUTE_LENGTH),
    ] {
        let error = game.insert("bad", &mesh).unwrap_err();
        assert!(error.kind() == code && error.diagnostic().pointer.starts_with("/meshes/bad/"), "{error:?}");
    }
    assert_eq!(game.assets().count(), 1);
}

fn texture(version: u32, fields: &str, data: &[u8]) -> Result<TextureData> {
    let json = format!(r#"{{"textures":{{"t":{{{fields},"data":[0,{}]}}}}}}"#, data.len());
    decode_project(container(version, &json, data))?.get("t")
}

#[test]
fn textures_are_read_in_every_encoding() {
    let pixels = [1, 2, 3, 4, 5, 6, 7, 8];
    let png = image::encode_png(2, 1, &pixels).unwrap();
    let encodings = [
        ("", pixels.to_vec()),
        (r#","z":true"#, compress_to_vec_zlib(&pixels, 6)),
        (r#","z":true"#, compress_to_vec(&pixels, 6)),
        (r#","png":true"#, png),
    ];
    for (flag, data) in encodings {
        for version in [14, 15] {
            assert_eq!(texture(version, &format!(r#""width":2,"height":1{flag}"#), &data).unwrap().pixels, pixels);
        }
        assert_eq!(
            texture(15, &format!(r#""width":2,"height":2{flag}"#), &data).unwrap_err().kind(),
            codes::TEXTURE_SIZE
        );
    }
    assert_eq!(texture(15, r#""width":1,"height":1,"png":true"#, b"junk").unwrap_err().kind(), codes::BAD_IMAGE);
}

#[test]
fn a_device_encoded_texture_keeps_its_deflated_bytes() {
    let stream = compress_to_vec_zlib(&[9; 16], 1);
    let json = format!(
        r#"{{"textures":{{"t":{{"width":4,"height":4,"format":"bc7","z":true,"data":[0,{}]}}}}}}"#,
        stream.len()
    );
    let game = decode_project(container(14, &json, &stream)).unwrap();
    assert_eq!(
        (span_of(&game, "/textures/t/data"), game.get::<TextureData>("t").unwrap().pixels),
        (stream, vec![9; 16])
    );
}

#[test]
fn a_png_of_several_bands_has_its_pixels_and_the_filter_that_suits_it() {
    let (width, height) = (600, 500);
    let mut seed = 1_u32;
    let mut grain = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed >> 30
    };
    let photo: Vec<u8> =
        (0..width * height * 4).map(|at| (at / 4 % width / 2 + at / 4 / width + grain()) as u8).collect();
    let tiles: Vec<u8> = (0..width * height)
        .flat_map(|_| [[0, 0, 0, 255], [250, 9, 70, 255], [3, 200, 1, 255], [99; 4]][grain() as usize])
        .collect();
    for (pixels, filter) in [(photo, 4), (tiles, 0)] {
        let png = image::encode_png(width, height, &pixels).unwrap();
        assert!(image::decode(&png, &Limits::default()).unwrap().pixels == pixels);
        let rows = miniz_oxide::inflate::decompress_to_vec_zlib(&png[41..png.len() - 16]).unwrap();
        assert!(rows.chunks(width as usize * 4 + 1).all(|row| row[0] == filter));
    }
}

#[test]
fn no_stream_expands_past_its_declared_size() {
    let endless = compress_to_vec_zlib(&vec![0; 1 << 20], 6);
    let mut png = image::encode_png(512, 512, &vec![0; 1 << 20]).unwrap();
    png[20..24].copy_from_slice(&1_u32.to_be_bytes());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    for (fields, data, words) in [
        (r#""width":512,"height":1,"z":true"#, &endless, "declared size of 2048 bytes"),
        (r#""width":512,"height":1,"png":true"#, &png, "declared size of 2049 bytes"),
        (r#""width":16385,"height":1,"z":true"#, &endless, "texture_side of 16384"),
    ] {
        let error = texture(15, fields, data).unwrap_err();
        assert!(error.kind() == core_codes::LIMIT && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn clip_keys_are_exact_and_must_agree_with_their_counts() {
    let channel = Channel {
        path: ChannelPath::Scale,
        times: vec![0.1],
        values: vec![1e-7, -2.5, 1.0 / 3.0],
        ..Default::default()
    };
    let clip = ClipData { channels: vec![channel], ..Default::default() };
    let mut game = ProjectBundle::new();
    game.insert("c", &clip).unwrap();
    assert_eq!(span_of(&game, "/clips/c/keys"), [0.1, 1e-7, -2.5, 1.0 / 3.0].map(f64::to_le_bytes).concat());
    assert_eq!(game.get::<ClipData>("c").unwrap(), clip);
    assert_eq!(
        game.update("c", |clip: &mut ClipData| clip.channels[0].times.push(1.0)).unwrap_err().kind(),
        codes::ATTRIBUTE_LENGTH
    );

    let mut record = game.record(&AssetId::new(Table::Clips, "c")).unwrap().to_json();
    record.set("keys", Json::from(Bytes::from(vec![0; 8])));
    game.set_record(&AssetId::new(Table::Clips, "c"), record).unwrap();
    assert_eq!(game.get::<ClipData>("c").unwrap_err().kind(), codes::ATTRIBUTE_LENGTH);
}

#[test]
fn a_table_that_is_a_list_is_edited_as_one() {
    let mut game = project(r#"{"materials":[{"id":"a","gloss":1.50},{"id":"b"}]}"#);
    game.update("a", |material: &mut Material| material.roughness = 0.5).unwrap();
    assert!(game.remove::<Material>("b"));
    game.set_record(&AssetId::new(Table::Materials, "c"), "{}".parse().unwrap()).unwrap();
    assert_eq!(game.as_json().to_string(), r#"{"materials":[{"id":"a","gloss":1.50,"roughness":0.5},{"id":"c"}]}"#);
}

#[test]
fn assets_are_found_by_name() {
    let game = project(r#"{"materials":{"wood":{},"a:b":{}},"uiClips":{"wood":{}},"meshMaterials":{"a:b":"wood"}}"#);
    assert_eq!(game.find("a:b").unwrap(), AssetId::new(Table::Materials, "a:b"));
    assert_eq!(game.find("uiClips:wood").unwrap().table, Table::UiClips);
    assert_eq!(game.find("wood").unwrap_err().kind(), codes::AMBIGUOUS_ID);
    assert!(game.find("materials:wod").unwrap_err().to_string().ends_with("did you mean \"wood\"?"));
    assert_eq!(game.select(&"*:w*d".into()).unwrap().len(), 2);
    assert_eq!(game.select(&"sounds:*".into()).unwrap_err().kind(), core_codes::NOT_FOUND);
}

#[test]
fn a_table_stops_taking_our_records_once_it_has_a_foreign_one() {
    let foreign = || Json::object([("bytes", 1.into())]);
    let changes: [&dyn Fn(&mut ProjectBundle); 2] =
        [&|game| game.set_record(&AssetId::new(Table::Sounds, "theirs"), foreign()).unwrap(), &|game| {
            game.set_setting("sounds", Json::object([("theirs", foreign())]))
        }];
    for change in changes {
        let mut game = ProjectBundle::new();
        game.insert("first", &Sound::default()).unwrap();
        change(&mut game);
        assert_eq!(game.insert("second", &Sound::default()).unwrap_err().kind(), codes::UNRECOGNISED_RECORD);
    }
}
