//! Share links: lz-string text in the hash of a web address.

use awaken_assets::core::{Limits, Result};
use percent_encoding::percent_decode_str;

use super::lz;

/// `page` without any hash of its own, then `#` and `text` compressed.
pub(super) fn write(page: &str, text: &str) -> String {
    format!("{}#{}", page.split_once('#').map_or(page, |(page, _)| page), lz::compress(text))
}

/// The text in a link.
pub(super) fn read(link: &str, limits: &Limits) -> Result<String> {
    lz::expand(&percent_decode_str(payload(link)).decode_utf8_lossy(), limits)
}

/// Whether this is a link whose text starts with `{`.
pub(super) fn sniff(text: &str) -> bool {
    is_meant(text) && starts_an_object(payload(text))
}

/// lz-string writes `{` as `N` and one of `4` to `7`.
fn starts_an_object(compressed: &str) -> bool {
    matches!(compressed.as_bytes(), [b'N', b'4'..=b'7', ..])
}

/// Whether this is better read as a link, however damaged, than as JSON.
pub(super) fn is_meant(text: &str) -> bool {
    text.trim_start().starts_with(|first: char| first.is_ascii_alphabetic() || first == '#') && !text.contains('{')
}

/// The compressed text: all of a bare one, or else the longest value in the hash, without a route before it
/// and without base64's padding.
fn payload(link: &str) -> &str {
    let link = link.trim();
    let hash = link.split_once('#').map_or(link, |(_, hash)| hash);
    let parts = hash.split('&').map(|part| part.trim_end_matches('='));
    let values = parts.map(|part| part.split_once('=').map_or(part, |(_, value)| value));
    let value = values.max_by_key(|value| value.len()).unwrap_or_default();
    // The base64 variant has slashes of its own, so a route such as `/share/` ends where the text starts.
    let mut rest = value;
    while !starts_an_object(rest) {
        let Some((_, after)) = rest.split_once('/') else { return value };
        rest = after;
    }
    rest
}
