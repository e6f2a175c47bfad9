//! An image, sound, video or font: told by its content, and imported. A PNG is also checked as a stored texture.
#![no_main]

use awaken_assets::validate::{ValidateOptions, validate_record};
use awaken_assets::{AssetId, Table, image};
use awaken_content::{ImageUse, Incoming};
use awaken_core::{Bytes, Context, Json, Outcome, Severity};
use awaken_fuzz::{accepted, check_saves, context};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let context = context();
    let file = Bytes::from(with_png_checksums(input));
    for images in [ImageUse::Texture, ImageUse::UiImage] {
        if let Some(incoming) = accepted(Incoming::decode("input", file.clone(), &images, &context).map(Outcome::from))
        {
            check_saves(incoming.contents());
        }
    }
    if file.starts_with(PNG_SIGNATURE) {
        check_texture(&file, &context);
    }
});

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// A PNG with each chunk's checksum made right, which the fuzzer cannot guess. Any other file is left as it is.
fn with_png_checksums(input: &[u8]) -> Vec<u8> {
    let mut file = input.to_vec();
    let mut start = PNG_SIGNATURE.len();
    while input.starts_with(PNG_SIGNATURE)
        && let Some(length) = word(input, start)
        && let end = start + 8 + length as usize
        && let Some(checksum) = file.get_mut(end..end + 4)
    {
        checksum.copy_from_slice(&crc32fast::hash(&input[start + 4..end]).to_be_bytes());
        start = end + 4;
    }
    file
}

fn word(file: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*file.get(offset..)?.first_chunk()?))
}

/// Validation passes a plain PNG without decoding it. What it passes must decode.
fn check_texture(png: &Bytes, context: &Context) {
    let (Some(width), Some(height)) = (word(png, 16), word(png, 20)) else { return };
    let fields: [(&str, Json); 4] =
        [("width", width.into()), ("height", height.into()), ("png", true.into()), ("data", png.clone().into())];
    let record = Json::object(fields);
    let texture = AssetId::new(Table::Textures, "input");
    let findings = validate_record(&texture, record.view(), &ValidateOptions::default(), context);
    if findings.iter().all(|finding| finding.severity != Severity::Error) {
        image::decode(png, &context.limits).expect("a valid texture decodes");
    }
}
