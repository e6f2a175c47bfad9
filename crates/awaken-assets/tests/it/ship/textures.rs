//! The step that scales and encodes textures.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use std::sync::Arc;

use awaken_assets::core::{Context, Diagnostic, Json, Outcome};
use awaken_assets::image::Image;
use awaken_assets::info::TextureInfo;
use awaken_assets::ship::steps::{CompressTextures, Loss};
use awaken_assets::ship::{ShipOptions, Shipped};
use awaken_assets::{AssetId, Pattern, ProjectBundle, Result, SceneFile, Table, TextureData};

use super::ship;
use crate::common::codes;
use crate::graph::with_door;

const ALBEDO: &str = r#""albedo":"t""#;
const CUTOUT: &str = r#""albedo":"t","alphaMode":"mask""#;
const NORMAL: &str = r#""normal":"t""#;
const ROUGHNESS: &str = r#""metalRough":"t""#;

fn paint(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    Image { width, height, pixels: (0..width * height).flat_map(|i| pixel(i % width, i / width)).collect() }
}

fn noise(x: u32, y: u32) -> u8 {
    let mixed = (x * 7919 + y * 104_729).wrapping_mul(0x9E37_79B9);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

/// Brown waves with grain.
fn photo_pixel(x: u32, y: u32) -> [u8; 4] {
    let light = 60 + ((x + y / 2) % 200).abs_diff(100) as u8 + noise(x, y) / 8;
    [light + 30 + noise(y, x) / 64, light, light - 30, 255]
}

fn photo() -> Image {
    paint(160, 128, photo_pixel)
}

/// A game in which a material with these fields is drawn, and `image` is the texture `t`.
fn game(material: &str, role: &str, image: &Image) -> ProjectBundle {
    game_with("", material, role, image)
}

fn game_with(components: &str, material: &str, role: &str, image: &Image) -> ProjectBundle {
    let components = format!(r#"{components}"MeshRenderer":{{"mesh":"cube","material":"m"}}"#);
    let mut project = with_door(&components, &format!(r#""materials":{{"m":{{{material}}}}}"#));
    let Image { width, height, pixels } = image.clone();
    project.insert("t", &TextureData { width, height, role: role.into(), format: None, pixels }).unwrap();
    project
}

fn id() -> AssetId {
    AssetId::new(Table::Textures, "t")
}

struct Compressed {
    file: SceneFile,
    image: Image,
    bytes: usize,
    bytes_before: usize,
    mime: String,
    psnr: Option<f64>,
    diagnostics: Vec<Diagnostic>,
}

fn try_compress(
    project: &ProjectBundle,
    change: impl FnOnce(&mut CompressTextures, &mut ShipOptions),
) -> Result<Compressed> {
    let Outcome { value: Shipped { file, effects, .. }, diagnostics } = ship(project, |options| {
        let mut step = CompressTextures::default();
        change(&mut step, options);
        options.steps.push(Arc::new(step));
    })?;
    let effects = effects.unwrap();
    let bytes = |file: &SceneFile| TextureInfo::new(file.record(&id()).unwrap()).data().unwrap().len();
    let TextureData { width, height, pixels, .. } = file.get("t")?;
    Ok(Compressed {
        image: Image { width, height, pixels },
        bytes: bytes(&file),
        bytes_before: bytes(&effects.before),
        mime: TextureInfo::new(file.record(&id()).unwrap()).mime().unwrap_or_default().into(),
        psnr: effects.losses.iter().find_map(|(_, loss)| if let Loss::Psnr(psnr) = loss { Some(*psnr) } else { None }),
        file,
        diagnostics,
    })
}

fn compress(project: &ProjectBundle) -> Compressed {
    try_compress(project, |_, _| {}).unwrap()
}

fn scale(project: &ProjectBundle, max_side: u32) -> Compressed {
    try_compress(project, |step, _| step.max_side = Some(max_side)).unwrap()
}

fn errors<'a>(a: &'a Image, b: &'a Image, channel: usize) -> impl Iterator<Item = u8> + 'a {
    assert_eq!((a.width, a.height), (b.width, b.height));
    a.pixels.iter().zip(&b.pixels).skip(channel).step_by(4).map(|(a, b)| a.abs_diff(*b))
}

fn worst_error(a: &Image, b: &Image) -> u8 {
    (0..4).flat_map(|channel| errors(a, b, channel)).max().unwrap()
}

fn psnr(a: &Image, b: &Image) -> f64 {
    let sum: f64 = (0..3).flat_map(|channel| errors(a, b, channel)).map(|error| f64::from(error).powi(2)).sum();
    10.0 * (255.0 * 255.0 * f64::from(a.width * a.height * 3) / sum).log10()
}

#[test]
fn a_photograph_becomes_lossy_and_its_loss_is_the_measured_one() {
    let found = compress(&game(ALBEDO, "albedo", &photo()));
    assert_eq!((found.mime.as_str(), &found.diagnostics[..]), ("image/webp", &[][..]));
    assert!(found.bytes * 5 < found.bytes_before, "{} of {}", found.bytes, found.bytes_before);
    let measured = psnr(&photo(), &found.image);
    assert!(measured > 32.0 && (found.psnr.unwrap() - measured).abs() < 1e-9, "{measured}");
}

#[test]
fn a_higher_quality_is_larger_and_closer_and_100_is_exact() {
    let project = game(ALBEDO, "albedo", &photo());
    let found = [1, 50, 80, 95, 100].map(|quality| try_compress(&project, |step, _| step.quality = quality).unwrap());
    for [low, high] in found.array_windows() {
        assert!(low.bytes < high.bytes && low.psnr.unwrap() < high.psnr.unwrap_or(f64::INFINITY));
    }
    assert!(found[4].image == photo() && found[4].psnr.is_none() && found[4].bytes <= found[4].bytes_before);
}

/// The encoder corrupts such an image unless it is given more empty macroblocks.
#[test]
fn a_photograph_with_a_small_flat_patch_is_as_good_as_one_without() {
    let image = paint(256, 256, |x, y| if x < 32 && y < 32 { [128, 128, 128, 255] } else { photo_pixel(x, y) });
    let [patched, plain] = [image, paint(256, 256, photo_pixel)].map(|image| compress(&game(ALBEDO, "albedo", &image)));
    assert!(patched.bytes <= plain.bytes && patched.psnr.unwrap() >= plain.psnr.unwrap() - 0.5);
}

#[test]
fn palettes_and_pixel_art_stay_exact() {
    let swatch = |x: u32, y: u32| [0, 1, 2].map(|channel| noise(x, y + 1000 * channel));
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let gradients = paint(256, 256, |x, y| opaque(swatch(x / 16, y / 64).map(|top| top / 2 + (y % 64) as u8)));
    let one_texel_each = paint(32, 32, |x, y| opaque(swatch(x, y)));
    // Tiles of six muted shades each, which would pass for a photograph by their error alone.
    let tiles = paint(256, 256, |x, y| opaque(swatch(x / 32, y / 32).map(|base| 80 + base / 8 + noise(x, y) % 6 * 8)));
    for image in [gradients, one_texel_each, tiles] {
        let found = compress(&game(ALBEDO, "albedo", &image));
        assert!(found.image == image && found.psnr.is_none() && found.bytes <= found.bytes_before);
    }
}

#[test]
fn a_palette_in_the_corner_of_a_photograph_is_not_ruined() {
    let swatch = |x, y| [noise(x, y), noise(x, y + 99), noise(x + 99, y), 255];
    let image = paint(320, 320, |x, y| if x < 16 && y < 16 { swatch(x, y) } else { photo_pixel(x, y) });
    assert!(worst_error(&image, &compress(&game(ALBEDO, "albedo", &image)).image) <= 2);
}

#[test]
fn independent_channels_of_data_are_not_mixed() {
    let image = paint(160, 128, |x, y| [200, 90 + noise(x, y) / 5, 90 + noise(y, x) / 5, 255]);
    // As a colour, it may lose its fine colour noise.
    assert!(worst_error(&image, &compress(&game(ALBEDO, "albedo", &image)).image) > 10);
    let both = format!("{ALBEDO},{ROUGHNESS}");
    for (material, role) in [(ROUGHNESS, "metalRough"), (NORMAL, "albedo"), (ALBEDO, "height"), (&both, "albedo")] {
        let found = compress(&game(material, role, &image));
        assert!(worst_error(&image, &found.image) <= 2 && found.bytes < found.bytes_before, "{material} {role}");
    }
}

#[test]
fn alpha_is_exact_and_the_colour_under_it_stays() {
    let image = paint(160, 128, |x, y| {
        let [red, green, blue, _] = photo_pixel(x, y);
        [red, green, blue, if x < 80 { 0 } else { (x + y) as u8 }]
    });
    for material in [ALBEDO, CUTOUT] {
        let found = compress(&game(material, "albedo", &image));
        assert!(found.bytes * 4 < found.bytes_before && errors(&image, &found.image, 3).all(|error| error == 0));
        assert!(psnr(&image, &found.image) > 32.0);
    }
}

#[test]
fn a_hidden_colour_does_not_bleed_into_a_cutout() {
    let image = paint(256, 128, |x, y| if x < 33 { [255, 0, 255, 0] } else { photo_pixel(x, y) });
    assert!(worst_error(&image, &compress(&game(CUTOUT, "albedo", &image)).image) <= 2);
}

#[test]
fn a_texture_that_may_be_read_in_any_way_keeps_its_pixels_and_size() {
    let plain = game(ALBEDO, "albedo", &photo());
    let mut with_field = plain.clone();
    let mut record = plain.record(&id()).unwrap().to_json();
    record.set("frames", "[[0,0,16,16]]".parse::<Json>().unwrap());
    with_field.set_record(&id(), record).unwrap();
    let mut with_shader = plain.clone();
    with_shader.set_record(&AssetId::new(Table::Simulations, "water"), "{}".parse().unwrap()).unwrap();
    let cases = [
        (game_with(r#""Minimap":{"source":"t"},"#, ALBEDO, "albedo", &photo()), "Minimap.source"),
        (game(r#""albedo":"t","ramp":"t""#, "albedo", &photo()), "materials:m, ramp"),
        (with_field, "\"frames\""),
        (with_shader, "kept by name"),
        (game("", "lut", &photo()), "kept by name"),
    ];
    for (project, reason) in cases {
        let found = try_compress(&project, |step, options| {
            step.max_side = Some(64);
            if reason == "kept by name" {
                options.keep.push(Pattern::new("textures:t"));
            }
        });
        let Compressed { image, psnr, diagnostics, .. } = found.unwrap();
        assert!(image == photo() && psnr.is_none(), "{reason}");
        let says_why = |found: &Diagnostic| found.code.name() == "texture-kept" && found.message.contains(reason);
        assert!(diagnostics.iter().any(says_why), "{diagnostics:?}");
    }
}

#[test]
fn without_shaders_a_texture_that_is_kept_or_that_a_script_names_goes_by_its_role() {
    let mut named = game_with(r#""Script":{"scripts":[{"name":"paint"}]},"#, "", "albedo", &photo());
    named.set_record(&AssetId::new(Table::Scripts, "paint"), r#"{"source":"paint('t')"}"#.parse().unwrap()).unwrap();
    for (project, keep) in [(named, vec![]), (game("", "albedo", &photo()), vec![Pattern::new("textures:t")])] {
        let found = try_compress(&project, |step, options| {
            step.max_side = Some(150);
            options.keep = keep;
        });
        let Compressed { image, psnr, diagnostics, .. } = found.unwrap();
        assert_eq!((image.width, psnr.is_some(), diagnostics), (150, true, vec![]));
    }
}

#[test]
fn a_large_texture_that_stays_lossless_for_its_use_gets_a_note() {
    let found = compress(&game_with(r#""Minimap":{"source":"t"},"#, ALBEDO, "albedo", &paint(512, 400, photo_pixel)));
    assert!(found.diagnostics.iter().any(|note| note.message.contains("stays lossless")), "{:?}", found.diagnostics);
}

#[test]
fn a_device_encoded_texture_stays_with_a_warning_if_it_is_too_large() {
    let mut project = game(ALBEDO, "albedo", &photo());
    let format = Some("bc7-rgba-unorm".to_owned());
    project
        .insert("t", &TextureData { width: 8, height: 8, role: "albedo".into(), format, pixels: vec![7; 64] })
        .unwrap();
    assert_eq!(scale(&project, 8).diagnostics, []);
    let found = scale(&project, 4);
    assert_eq!(codes(&found.diagnostics), ["texture-kept"]);
    assert_eq!(found.file.record(&id()), project.record(&id()));
}

#[test]
fn scaling_follows_what_the_texture_is_used_as() {
    let one_pixel = |material, role, pair: [[u8; 4]; 2]| {
        scale(&game(material, role, &paint(2, 1, |x, _| pair[x as usize])), 1).image.pixels
    };
    let black_and_white = [[0, 0, 0, 255], [255; 4]];
    assert_eq!(one_pixel(ALBEDO, "albedo", black_and_white), [188, 188, 188, 255]);
    assert_eq!(one_pixel(ROUGHNESS, "metalRough", black_and_white), [128, 128, 128, 255]);
    // 45 degrees to either side.
    assert_eq!(one_pixel(NORMAL, "normal", [[37, 128, 218, 255], [218, 128, 218, 255]]), [128, 128, 255, 255]);
    let half_hidden = [[255, 0, 0, 255], [0, 255, 0, 0]];
    assert_eq!(one_pixel(CUTOUT, "albedo", half_hidden), [255, 0, 0, 128]);
    assert_eq!(one_pixel(ALBEDO, "albedo", half_hidden), [188, 188, 0, 128]);
    assert_eq!(one_pixel(CUTOUT, "albedo", [[9, 80, 7, 0]; 2]), [9, 80, 7, 0]);
}

#[test]
fn the_loss_of_a_scaled_texture_is_measured_at_its_new_size() {
    let project = game(ALBEDO, "albedo", &paint(400, 300, photo_pixel));
    let lossy = scale(&project, 200);
    let png = try_compress(&project, |step, _| (step.max_side, step.png_only) = (Some(200), true)).unwrap();
    assert_eq!((png.image.width, png.image.height, png.mime.as_str(), png.psnr), (200, 150, "image/png", None));
    assert!(lossy.bytes < png.bytes && (lossy.psnr.unwrap() - psnr(&png.image, &lossy.image)).abs() < 1e-9);
}

#[test]
fn scaling_that_makes_a_file_larger_is_told() {
    let tiles = paint(330, 330, |x, y| [noise(x % 11, y % 11) & 0xC0, noise(y % 11, x % 11) & 0xC0, 0, 255]);
    let Compressed { image, diagnostics, .. } = scale(&game(ALBEDO, "albedo", &tiles), 307);
    assert_eq!((image.width, diagnostics[0].code.name()), (307, "texture-grows"));
    assert_eq!(scale(&game(ALBEDO, "albedo", &tiles), 165).diagnostics, []);
}

#[test]
fn a_wire_fence_outlasts_scaling_if_it_is_masked_and_fades_if_it_is_blended() {
    let fence = paint(256, 256, |x, y| [90, 90, 90, if x % 32 < 1 || y % 32 < 1 { 255 } else { 0 }]);
    let drawn = |mode: &str| {
        let scaled = scale(&game(&format!(r#"{ALBEDO},"alphaMode":"{mode}""#), "albedo", &fence), 64).image;
        scaled.pixels.chunks(4).filter(|pixel| pixel[3] >= 128).count()
    };
    assert_eq!([drawn("mask"), drawn("blend")], [64 * 64 - 56 * 56, 0]);
}

#[test]
fn png_only_loses_nothing() {
    let found = try_compress(&game(ALBEDO, "albedo", &photo()), |step, _| step.png_only = true).unwrap();
    assert!(found.mime == "image/png" && found.image == photo() && found.bytes <= found.bytes_before);
}

#[test]
fn no_size_fails_or_grows() {
    for (width, height) in [(1, 1), (2, 3), (17, 333), (1, 15_000), (1, 16_383), (16_383, 1), (16_384, 2), (2, 16_384)]
    {
        let image = paint(width, height, photo_pixel);
        let found = compress(&game(ALBEDO, "albedo", &image));
        assert!(found.bytes <= found.bytes_before && psnr(&image, &found.image) > 30.0, "{width} x {height}");
        assert!(width.max(height) < 16_384 || found.mime == "image/png");
    }
    let found = compress(&game(ALBEDO, "albedo", &Image::default()));
    assert_eq!((found.bytes, found.psnr), (0, None));
}

#[test]
fn a_large_texture_is_done_like_a_small_one() {
    let image = paint(1100, 1000, |x, _| [(x / 100) as u8, 0, 0, 255]);
    let found = compress(&game(ALBEDO, "albedo", &image));
    assert!(found.image == image && found.bytes * 4 < found.bytes_before);
}

#[test]
fn the_result_becomes_a_project_and_is_optimized_again() {
    let first = compress(&game(ALBEDO, "albedo", &photo()));
    let second = compress(&first.file.to_project(&Context::default()).unwrap().value);
    assert!(second.bytes * 10 < first.bytes * 11 && psnr(&photo(), &second.image) > first.psnr.unwrap() - 1.5);
}

#[test]
fn settings_out_of_range_are_refused() {
    let project = game(ALBEDO, "albedo", &photo());
    for (quality, max_side, words) in [(0, None, "quality of 0"), (101, None, "of 101"), (80, Some(0), "side of 0")] {
        let refusal = try_compress(&project, |step, _| (step.quality, step.max_side) = (quality, max_side));
        assert!(refusal.err().unwrap().to_string().contains(words));
    }
}
