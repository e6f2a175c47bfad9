//! Taking the whitespace out of JSON text that has not been checked yet.
//!
//! Invariant: the result is valid JSON only if the text is, so checking the result is enough.

use super::skip::is_whitespace;

/// A block's bytes are told apart all at once, each as one bit of a mask.
const BLOCK: usize = u64::BITS as usize;
/// Output gathers in a buffer of this size, which stays in the cache.
const BUFFER_BYTES: usize = 16 * BLOCK;

/// A block, and as many bytes again, so that any stretch of it can be copied as a whole block.
type Window = [u8; 2 * BLOCK];

/// `text` without the whitespace between its tokens. `None` if that would join two, as in `1 2`.
pub(super) fn without_whitespace(text: &str) -> Option<String> {
    let text = text.as_bytes();
    let mut out = Vec::with_capacity(text.len());
    let mut buffer = [0; BUFFER_BYTES + 2 * BLOCK];
    let mut buffered = 0;
    let mut strings = Strings::default();
    // The last byte that was kept, and the position after it.
    let (mut last_byte, mut last_end) = (b' ', 0);
    for offset in (0..text.len()).step_by(BLOCK) {
        let mut padded;
        let window: &Window = match text[offset..].first_chunk() {
            Some(window) => window,
            None => {
                padded = [b' '; 2 * BLOCK];
                padded[..text.len() - offset].copy_from_slice(&text[offset..]);
                &padded
            }
        };
        let mut kept = !mask(window, is_whitespace) | strings.inside(window);
        while kept != 0 {
            let start = kept.trailing_zeros() as usize;
            // Adding its lowest bit clears a run of ones, and sets the bit after it.
            let carried = kept.wrapping_add(1 << start);
            let end = carried.trailing_zeros() as usize;
            kept &= carried;
            if is_in_scalar(last_byte) && is_in_scalar(window[start]) && last_end != offset + start {
                return None;
            }
            buffer[buffered..][..BLOCK].copy_from_slice(&window[start..][..BLOCK]);
            buffered += end - start;
            (last_byte, last_end) = (window[end - 1], offset + end);
        }
        if buffered > BUFFER_BYTES {
            out.extend_from_slice(&buffer[..buffered]);
            buffered = 0;
        }
    }
    out.extend_from_slice(&buffer[..buffered]);
    String::from_utf8(out).ok()
}

/// Follows the strings from one block to the next.
#[derive(Default)]
struct Strings {
    is_open: bool,
    /// Whether the last block ended in a backslash that escapes.
    is_escaped: bool,
}

impl Strings {
    /// The bytes of the next block that are an opening quote, or between quotes.
    #[inline]
    fn inside(&mut self, window: &Window) -> u64 {
        let mut escaped = u64::from(std::mem::take(&mut self.is_escaped));
        let mut backslashes = mask(window, |byte| byte == b'\\') & !escaped;
        while backslashes != 0 {
            let first = 1 << backslashes.trailing_zeros();
            escaped |= first << 1;
            self.is_escaped = first << 1 == 0;
            backslashes &= !(first | escaped);
        }
        // Each bit becomes the parity of the quotes up to it.
        let mut inside = mask(window, |byte| byte == b'"') & !escaped;
        for shift in [1, 2, 4, 8, 16, 32] {
            inside ^= inside << shift;
        }
        if self.is_open {
            inside = !inside;
        }
        self.is_open = inside >> (BLOCK - 1) == 1;
        inside
    }
}

/// A bit for each byte of the block, the first lowest, that is set where `test` holds.
#[inline]
fn mask(window: &Window, test: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by it gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(window) {
        *flag = u8::from(test(byte));
    }
    let mut mask = 0;
    for (index, &eight) in flags.as_chunks().0.iter().enumerate() {
        mask |= (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) << (8 * index);
    }
    mask
}

#[inline]
fn is_in_scalar(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::skip::non_whitespace_spans;
    use super::super::syntax::check;
    use super::*;

    const TOKENS: &[&str] = &[
        "[",
        "[",
        "]",
        "]",
        "{",
        "}",
        ",",
        ",",
        ":",
        "\"",
        "\\",
        "\"a b\"",
        "\"é \\\" \\\\\"",
        "\"a longer\ttext\"",
        "1",
        "1",
        "-",
        ".",
        "e",
        "+",
        "tr",
        "ue",
        "null",
        " ",
        " ",
        "\n",
        "\r\n\t",
        "           ",
        "\0",
        "\u{b}",
    ];

    #[test]
    fn tokens_that_whitespace_parts_stay_apart() {
        for text in
            ["[1 2]", "[1\n\n2]", "[- 1]", "[1 .5]", "[1e +5]", "[tr\tue]", "[\"a\nb\"]", "[\"a\\\n\"]", "[1\0]"]
        {
            assert!(without_whitespace(text).is_none_or(|compact| check(&compact, 9).is_err()), "{text:?}");
        }
        assert_eq!(without_whitespace("{\r\n\t\"a b\" : [ 1 , \"\\\" \" ] }\n").unwrap(), r#"{"a b":[1,"\" "]}"#);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]
        #[test]
        fn the_result_is_json_just_when_the_text_is(tokens in prop::collection::vec(prop::sample::select(TOKENS), 0..6), indent in 0..2 * BLOCK) {
            let text = format!("[{}{}]", " ".repeat(indent), tokens.concat());
            let compact = without_whitespace(&text).filter(|compact| check(compact, 9).is_ok());
            let spans = || non_whitespace_spans(&text).map(|(_, span)| span).collect::<String>();
            prop_assert_eq!(compact, check(&text, 9).is_ok().then(spans));
        }
    }
}
