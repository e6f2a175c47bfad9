//! Characters that would hide or reorder the text around them.

/// The text on one line, with those characters escaped as in `\n` and `\u{202e}`.
pub(super) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The joiners U+200C and U+200D are not, since Persian and emoji are written with them.
fn is_hidden(character: char) -> bool {
    let sets_direction =
        matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let is_blank = matches!(character, '\u{200B}' | '\u{2028}' | '\u{2029}' | '\u{2060}' | '\u{FEFF}');
    sets_direction || is_blank || (character.is_control() && character != '\t')
}
