//! File names that every system can create and tell apart. Whatever names a file after users' text goes through here.

use unicode_normalization::UnicodeNormalization;

/// `name` as the stem of a file name that Windows, macOS and Linux all accept, of at most `max_bytes` bytes.
///
/// Different names may give the same stem; compare stems with [`fold`] to find out.
pub fn portable(name: &str, max_bytes: usize) -> String {
    let mut stem: String = name.nfc().map(|character| if is_forbidden(character) { '_' } else { character }).collect();
    if stem.is_empty() || stem.starts_with(['.', ' ']) || is_device(&stem) {
        stem.insert(0, '_');
    }
    shorten(&mut stem, max_bytes);
    // What is left of a longer name may be a device's.
    if is_device(&stem) {
        stem.insert(0, '_');
        shorten(&mut stem, max_bytes);
    }
    stem
}

/// Windows drops the dots and spaces at the end of a name.
fn shorten(stem: &mut String, max_bytes: usize) {
    stem.truncate(stem.floor_char_boundary(max_bytes));
    stem.truncate(stem.trim_end_matches(['.', ' ']).len());
}

/// The form in which two names are equal if some file system confuses them, by case or by Unicode normalization.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

/// What Windows forbids, what macOS ignores or refuses, and what stands in for an unpaired surrogate.
fn is_forbidden(character: char) -> bool {
    character.is_control()
        || r#"<>:"/\|?*"#.contains(character)
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
        || matches!(character, '\u{FDD0}'..='\u{FDEF}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E0000}'..)
}

/// Windows takes these for devices in any case, and with any extension.
pub(crate) fn is_device(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = base.strip_prefix("com").or_else(|| base.strip_prefix("lpt"));
    matches!(&*base, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that is not taken.
pub fn free_id(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut id = wanted.to_owned();
    let mut number = 1_u64;
    while is_taken(&id) {
        number += 1;
        id = format!("{wanted}-{number}");
    }
    id
}
