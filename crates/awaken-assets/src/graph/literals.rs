//! The string literals of a script in any language.
//!
//! Invariant: no literal is missed. Every quote is tried as an opening one, so an apostrophe in a comment or a quote
//! in a regular expression cannot hide what follows it. The price is that commented-out code counts, and that the
//! text between two literals is reported too, which names no asset.

/// Text that a script may use as an id.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Literal {
    pub(super) text: String,
    pub(super) role: Role,
    /// Counts from 1.
    pub(super) line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Whole,
    /// The script goes on to append something, as in `"step" + n`.
    Prefix,
    /// The path of an import.
    Import,
}

/// Every non-empty literal of `source`, in order.
pub(super) fn literals(source: &str) -> Vec<Literal> {
    let mut found = Vec::new();
    let mut line = 1;
    let mut is_escaped = false;
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'\n' => line += 1,
            b'\r' if source.as_bytes().get(offset + 1) != Some(&b'\n') => line += 1,
            b'"' | b'\'' | b'`' if !is_escaped => {
                if let Some((text, is_prefix)) = read_literal(&source[offset + 1..], char::from(byte)) {
                    // `snprintf(id, size, "step%d", n)` is how C appends.
                    let before_format = text.split_once('%').map(|(start, _)| start.to_owned());
                    let role = match is_prefix {
                        true => Role::Prefix,
                        false if ends_in_import(&source[..offset]) => Role::Import,
                        false => Role::Whole,
                    };
                    found.push(Literal { text, role, line });
                    found.extend(before_format.map(|text| Literal { text, role: Role::Prefix, line }));
                }
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    found.retain(|literal| !literal.text.is_empty());
    found
}

fn ends_in_import(before: &str) -> bool {
    let code = before.trim_end_matches(|last: char| last.is_whitespace() || last == '(');
    ["from", "import", "require", "include"].iter().any(|keyword| code.ends_with(keyword))
}

/// The text up to the closing `quote`, and whether something is appended to it.
fn read_literal(mut rest: &str, quote: char) -> Option<(String, bool)> {
    let mut text = String::new();
    loop {
        match take(&mut rest)? {
            '\\' => text.extend(read_escape(&mut rest)),
            '$' if quote == '`' && rest.starts_with('{') => return Some((text, true)),
            '\n' | '\r' if quote != '`' => return None,
            character if character == quote => return Some((text, is_appended_to(rest))),
            character => text.push(character),
        }
    }
}

fn take(rest: &mut &str) -> Option<char> {
    let mut characters = rest.chars();
    let first = characters.next();
    *rest = characters.as_str();
    first
}

/// The character that an escape stands for; none for a line continuation.
fn read_escape(rest: &mut &str) -> Option<char> {
    match take(rest)? {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        '\n' => None,
        '\r' => {
            *rest = rest.strip_prefix('\n').unwrap_or(rest);
            None
        }
        'x' => char::from_u32(take_hex(rest, 2)?),
        'u' => read_unicode_escape(rest),
        itself => Some(itself),
    }
}

fn read_unicode_escape(rest: &mut &str) -> Option<char> {
    if let Some(braced) = rest.strip_prefix('{') {
        *rest = braced;
        let code = take_hex(rest, braced.bytes().take_while(u8::is_ascii_hexdigit).count())?;
        *rest = rest.strip_prefix('}')?;
        return char::from_u32(code);
    }
    let first = take_hex(rest, 4)?;
    char::from_u32(first).or_else(|| {
        *rest = rest.strip_prefix("\\u")?;
        let pair = [u16::try_from(first).ok()?, u16::try_from(take_hex(rest, 4)?).ok()?];
        char::decode_utf16(pair).next()?.ok()
    })
}

fn take_hex(rest: &mut &str, digits: usize) -> Option<u32> {
    let (hex, after) = rest.split_at_checked(digits)?;
    let value = u32::from_str_radix(hex, 16).ok()?;
    *rest = after;
    Some(value)
}

/// Whether the code after a literal appends to it. `(left ? "stepL" : "stepR") + n` does, to both.
fn is_appended_to(after: &str) -> bool {
    /// Bounds the work that one quote can cause.
    const LOOK_AHEAD: usize = 256;
    let mut rest = &after[..after.floor_char_boundary(LOOK_AHEAD)];
    loop {
        rest = rest.trim_start_matches(|next: char| next.is_whitespace() || next == ')');
        let skipped = match rest.split_at_checked(2) {
            Some(("/*", comment)) => comment.split_once("*/"),
            Some(("//", comment)) => comment.split_once('\n'),
            _ => rest.strip_prefix(':').and_then(other_branch),
        };
        match skipped {
            Some((_, code)) => rest = code,
            None => return rest.starts_with('+') || rest.starts_with(".concat"),
        }
    }
}

/// The literal that `code` starts with and what follows it, where a parenthesis closes right after it.
fn other_branch(code: &str) -> Option<(&str, &str)> {
    let mut rest = code.trim_start();
    let quote = take(&mut rest).filter(|quote| "\"'`".contains(*quote))?;
    rest.split_once(quote).filter(|(_, after)| after.trim_start().starts_with(')'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(source: &str, text: &str, role: Role, line: usize) {
        let (wanted, found) = (Literal { text: text.into(), role, line }, literals(source));
        assert!(found.contains(&wanted), "{source}: {found:?}");
    }

    #[test]
    fn a_stray_quote_hides_nothing() {
        finds("/* don't */ play('jump')", "jump", Role::Whole, 1);
        finds("s.replace(/\"/g, x); play(\"jump\")", "jump", Role::Whole, 1);
        finds("// a ` tick\r\nf(`a${play(`jump`)}`)", "jump", Role::Whole, 2);
        finds("a('\\\\');\rplay('jump')", "jump", Role::Whole, 2);
    }

    #[test]
    fn escapes_are_decoded() {
        finds(r#"play("\x6a\u0075\u{6d}p \ud83c\udfc1 \"")"#, "jump 🏁 \"", Role::Whole, 1);
        finds("play('ju\\\r\nmp')", "jump", Role::Whole, 1);
    }

    #[test]
    fn what_is_appended_to_is_a_prefix() {
        for source in [
            "play('step' + n)",
            "play('step' /* which */\n + n)",
            "play(`step${n}`)",
            "play('step'.concat(n))",
            "play((hard ? 'step' : 'tap') + n)",
            "snprintf(id, 9, \"step%d\", n)",
        ] {
            finds(source, "step", Role::Prefix, 1);
        }
        assert!(literals("play('' + n, `${n}`)").iter().all(|literal| literal.role != Role::Prefix));
    }
}
