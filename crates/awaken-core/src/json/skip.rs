//! Finding the end of a token in JSON text, eight bytes at a time.

/// The position after the closing quote of the string that starts at `start`.
#[inline]
pub(super) fn end_of_string(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at = next_special_in_string(text, at);
        if text.get(at) != Some(&b'\\') {
            return at + 1;
        }
        at += 2;
    }
}

const ONES: u64 = u64::MAX / 255;

/// Sets the top bit of the first byte of `word` that is below `limit`, and perhaps of later ones.
#[inline]
fn bytes_below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7)
}

#[inline]
fn bytes_equal(word: u64, byte: u8) -> u64 {
    bytes_below(word ^ (ONES * u64::from(byte)), 1)
}

/// The first byte from `at` on that `flag` marks, or the end, looking at eight bytes at a time.
#[inline]
fn find(text: &[u8], mut at: usize, flag: impl Fn(u64) -> u64) -> usize {
    while let Some(&chunk) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let flags = flag(u64::from_le_bytes(chunk));
        if flags != 0 {
            return at + flags.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while text.get(at).is_some_and(|&byte| flag(u64::from(byte)) & 0x80 == 0) {
        at += 1;
    }
    at
}

/// The first quote, backslash or control character from `at` on.
#[inline]
pub(super) fn next_special_in_string(text: &[u8], at: usize) -> usize {
    find(text, at, |word| bytes_equal(word, b'"') | bytes_equal(word, b'\\') | bytes_below(word, 0x20))
}

/// The first quote, backslash or byte that is not ASCII from `at` on.
#[inline]
pub(super) fn end_of_ascii(text: &[u8], at: usize) -> usize {
    find(text, at, |word| bytes_equal(word, b'"') | bytes_equal(word, b'\\') | (word & (ONES << 7)))
}

/// The end of a number, `true`, `false` or `null` in compact text.
#[inline]
pub(super) fn end_of_scalar(text: &[u8], start: usize) -> usize {
    find(text, start, |word| bytes_equal(word, b',') | bytes_equal(word, b'}') | bytes_equal(word, b']'))
}

#[inline]
pub(super) fn end_of_digits(text: &[u8], start: usize) -> usize {
    find(text, start, |word| {
        let values = word ^ (ONES * u64::from(b'0'));
        (values.wrapping_add(ONES * (0x80 - 10)) | values) & (ONES << 7)
    })
}

/// It has no branch, so that many bytes can be tested at once.
#[inline]
pub(super) fn is_whitespace(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t')
}

/// The stretches of valid JSON `text` between its whitespace, each with its offset.
pub(super) fn non_whitespace_spans(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| !is_whitespace(byte))?;
        at = start;
        while let Some(&byte) = bytes.get(at)
            && !is_whitespace(byte)
        {
            at = if byte == b'"' { end_of_string(bytes, at) } else { at + 1 };
        }
        Some((start, &text[start..at]))
    })
}
