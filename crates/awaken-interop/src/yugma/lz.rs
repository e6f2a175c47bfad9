//! lz-string: LZW over UTF-16 units, six bits to a character.
//!
//! The `lz-str` crate puts no cap on its output and skips bad characters, so it cannot read links from strangers.

use std::collections::HashMap;
use std::ops::Range;

use awaken_assets::core::codes::CUT_SHORT;
use awaken_assets::core::{Error, Limit, Limits, Result};

use super::codes::BAD_LINK;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-";

// The codes below those of phrases: a new unit of 8 bits follows, one of 16 bits follows, or nothing does.
const NARROW_UNIT: usize = 0;
const WIDE_UNIT: usize = 1;
const END: usize = 2;
const FIRST_PHRASE: usize = 3;

/// How many bits a code takes while the reader knows this many phrases.
fn code_width(phrases: usize) -> u32 {
    (FIRST_PHRASE + phrases).ilog2() + 1
}

/// What lz-string's `compressToEncodedURIComponent` gives.
pub(super) fn compress(text: &str) -> String {
    // A phrase is a shorter one, if any, and one more unit.
    let mut codes: HashMap<(Option<usize>, u16), usize> = HashMap::new();
    let mut writer = Writer::default();
    let mut current: Option<Phrase> = None;
    for unit in text.encode_utf16() {
        let next_code = FIRST_PHRASE + codes.len();
        let code = *codes.entry((None, unit)).or_insert(next_code);
        let alone = Phrase { code, new_unit: (code == next_code).then_some(unit) };
        let Some(phrase) = current.replace(alone) else { continue };
        let next_code = FIRST_PHRASE + codes.len();
        match *codes.entry((Some(phrase.code), unit)).or_insert(next_code) {
            code if code == next_code => writer.phrase(phrase),
            code => current = Some(Phrase { code, new_unit: None }),
        }
    }
    if let Some(phrase) = current {
        writer.phrase(phrase);
    }
    writer.finish()
}

#[derive(Clone, Copy)]
struct Phrase {
    code: usize,
    /// The unit, if the phrase is one that the reader has not met.
    new_unit: Option<u16>,
}

#[derive(Default)]
struct Writer {
    text: String,
    pending: usize,
    pending_bits: u32,
    /// How many phrases the reader will know at this point.
    phrases: usize,
}

impl Writer {
    fn phrase(&mut self, phrase: Phrase) {
        let width = code_width(self.phrases);
        // Every phrase but the first teaches the reader one more: the one before it, with a unit added.
        self.phrases += usize::from(self.phrases > 0);
        let Some(unit) = phrase.new_unit else { return self.bits(phrase.code, width) };
        let (code, unit_width) = if unit < 256 { (NARROW_UNIT, 8) } else { (WIDE_UNIT, 16) };
        self.bits(code, width);
        self.bits(unit.into(), unit_width);
        self.phrases += 1;
    }

    fn bits(&mut self, value: usize, width: u32) {
        for bit in 0..width {
            self.pending = self.pending << 1 | (value >> bit & 1);
            self.pending_bits += 1;
            if self.pending_bits == 6 {
                self.text.push(ALPHABET[self.pending].into());
                self.pending = 0;
                self.pending_bits = 0;
            }
        }
    }

    fn finish(mut self) -> String {
        self.bits(END, code_width(self.phrases));
        self.bits(0, 6 - self.pending_bits);
        self.text
    }
}

/// What one code adds to the text.
enum Piece {
    Unit(u16),
    /// Units that stand earlier in the text.
    Repeat(Range<usize>),
}

/// Expands the URI-component or base64 variant to JSON text. Its length is checked before any of it is made.
pub(super) fn expand(compressed: &str, limits: &Limits) -> Result<String> {
    let mut units = Vec::new();
    for piece in pieces(compressed, limits)? {
        match piece {
            Piece::Unit(unit) => units.push(unit),
            Piece::Repeat(range) => units.extend_from_within(range),
        }
    }
    json_text(units, limits)
}

fn pieces(compressed: &str, limits: &Limits) -> Result<Vec<Piece>> {
    let sextets = sextets(compressed)?;
    let mut bits = sextets.iter().flat_map(|sextet| (0..6).rev().map(move |bit| usize::from(sextet >> bit & 1)));
    let mut read = |width: u32| {
        let value = (0..width).try_fold(0, |value, bit| Some(value | bits.next()? << bit));
        value.ok_or_else(|| Error::new(CUT_SHORT, "the share link is cut short").with_remedy("copy all of it again"))
    };
    let mut pieces = Vec::new();
    let mut length = 0;
    // Every phrase has been written before, so it is a range of the text.
    let mut phrases: Vec<Range<usize>> = Vec::new();
    let mut previous: Option<Range<usize>> = None;
    loop {
        let start = length;
        match read(code_width(phrases.len()))? {
            END => {
                // Two bytes for each UTF-16 unit, and one or more for the text that is made of them.
                limits.spend(length as u128 * 3, "the text of the share link")?;
                return Ok(pieces);
            }
            code @ (NARROW_UNIT | WIDE_UNIT) => {
                pieces.push(Piece::Unit(read(if code == WIDE_UNIT { 16 } else { 8 })? as u16));
                length += 1;
                phrases.push(start..length);
            }
            code => {
                // The phrase about to be learnt may be used already: it ends with its own first unit.
                let is_next = code - FIRST_PHRASE == phrases.len();
                let known = if is_next { previous.as_ref() } else { phrases.get(code - FIRST_PHRASE) };
                let known = known.ok_or_else(damaged)?;
                pieces.push(Piece::Repeat(known.clone()));
                length += known.len();
                if is_next {
                    pieces.push(Piece::Repeat(known.start..known.start + 1));
                    length += 1;
                }
            }
        }
        check_length(length, limits)?;
        if let Some(before) = previous {
            phrases.push(before.start..before.end + 1);
        }
        previous = Some(start..length);
    }
}

fn sextets(compressed: &str) -> Result<Vec<u8>> {
    let value = |(index, character): (usize, char)| {
        // Base64 has `/` for `-`, and a web form turns `+` into a space.
        let usual = match character {
            '/' => '-',
            ' ' => '+',
            other => other,
        };
        ALPHABET.iter().position(|&letter| char::from(letter) == usual).map(|value| value as u8).ok_or_else(|| {
            let what = format!("character {} of the share link's compressed text is {character:?}", index + 1);
            Error::new(BAD_LINK, format!("{what}, which lz-string never writes"))
                .with_remedy("copy the link again, on one line")
        })
    };
    compressed.trim_end_matches('=').chars().enumerate().map(value).collect()
}

/// An unpaired surrogate can only be inside a JSON string, where an escape keeps it.
fn json_text(units: Vec<u16>, limits: &Limits) -> Result<String> {
    let mut text = String::new();
    for character in char::decode_utf16(units) {
        match character {
            Ok(character) => text.push(character),
            Err(error) => text.push_str(&format!("\\u{:04x}", error.unpaired_surrogate())),
        }
        check_length(text.len(), limits)?;
    }
    Ok(text)
}

fn check_length(length: usize, limits: &Limits) -> Result<()> {
    if length as u64 <= limits.share_link_bytes {
        return Ok(());
    }
    let what = format!("the share link expands to at least {length} bytes");
    Err(Limit::ShareLinkBytes.exceeded(what, limits.share_link_bytes))
}

fn damaged() -> Error {
    Error::new(BAD_LINK, "the share link is damaged: it repeats text that it never gave").with_remedy("copy it again")
}

#[cfg(test)]
mod tests {
    use awaken_assets::core::codes::LIMIT;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_text_expands_to_itself(text in "[ab]{0,200}|\\PC{0,80}") {
            prop_assert_eq!(expand(&compress(&text), &Limits::default()).unwrap(), text);
        }
    }

    #[test]
    fn a_link_that_would_expand_to_gigabytes_stops_at_the_default_limit() {
        let mut writer = Writer::default();
        writer.phrase(Phrase { code: FIRST_PHRASE, new_unit: Some(b'a'.into()) });
        for longer in 1..100_000 {
            writer.phrase(Phrase { code: FIRST_PHRASE + longer, new_unit: None });
        }
        let error = expand(&writer.finish(), &Limits::default()).unwrap_err();
        assert_eq!(error.kind(), LIMIT);
        assert!(error.to_string().contains("share_link_bytes of 67108864"), "{error}");
    }

    #[test]
    fn an_unpaired_surrogate_becomes_an_escape() {
        assert_eq!(json_text(vec![0x22, 0xd83d, 0x22], &Limits::default()).unwrap(), r#""\ud83d""#);
    }
}
