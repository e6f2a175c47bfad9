//! Which decoder reads a file.
//!
//! Those of JPEG and WebP add 120 kB to a page's download. In WebAssembly, the feature `deferred-decoders` leaves them out
//! of a program that never calls [`link_decoders`], so that one build of this crate serves both kinds of module.

use std::io::{self, Cursor};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageReader, ImageResult, Limits};

type Decoder<'a> = Box<dyn ImageDecoder + 'a>;
type Open = for<'a> fn(&'a [u8], Limits) -> ImageResult<Decoder<'a>>;

const ARE_DEFERRED: bool = cfg!(all(feature = "deferred-decoders", target_family = "wasm"));

static LINKED: OnceLock<Open> = OnceLock::new();
static WAS_LACKED: AtomicBool = AtomicBool::new(false);

/// Puts the JPEG and WebP decoders into this program.
#[cfg(feature = "deferred-decoders")]
pub fn link_decoders() {
    _ = LINKED.set(open_any);
}

/// Whether an image was refused for want of [`link_decoders`] since the last call. What was done meanwhile may differ
/// from what a program with them does.
#[cfg(feature = "deferred-decoders")]
pub fn lacked_decoders() -> bool {
    WAS_LACKED.swap(false, Ordering::Relaxed)
}

pub(super) fn open_png(file: &[u8], limits: Limits) -> ImageResult<Decoder<'_>> {
    Ok(Box::new(PngDecoder::with_limits(Cursor::new(file), limits)?))
}

pub(super) fn open_other(file: &[u8], limits: Limits) -> ImageResult<Decoder<'_>> {
    if !ARE_DEFERRED {
        return open_any(file, limits);
    }
    let Some(open) = LINKED.get() else {
        WAS_LACKED.store(true, Ordering::Relaxed);
        return Err(io::Error::other("this program has no decoder for it").into());
    };
    open(file, limits)
}

fn open_any(file: &[u8], limits: Limits) -> ImageResult<Decoder<'_>> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    reader.limits(limits);
    Ok(Box::new(reader.into_decoder()?))
}
