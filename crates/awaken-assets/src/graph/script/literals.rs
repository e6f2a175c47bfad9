//! The string literals of a script in any language.
//!
//! Invariant: no literal is missed. Every quote is tried as an opening one, so an apostrophe in a comment or a quote
//! in a regular expression cannot hide what follows it. The price is that commented-out code counts, and that the
//! text between two literals is reported too, which names no asset.

/// Bounds the work that one quote can cause.
const LOOK_AROUND: usize = 256;

/// Text that a script may use as an id, or as a part of one.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::graph) struct Literal {
    pub(in crate::graph) text: String,
    pub(in crate::graph) role: Role,
    /// Where the text starts in the source.
    pub(in crate::graph) offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::graph) enum Role {
    Whole,
    /// The script joins it to something else.
    Part(Part),
    /// It looks like the path of an import.
    Import,
}

/// Where in a built name a literal stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::graph) enum Part {
    /// As in `"step" + n`.
    Prefix,
    /// As in `kind + "_hit"`.
    Suffix,
    /// As in `kind + "_hit" + n`.
    Infix,
}

/// Calls `visit` for every non-empty literal of `source`, in order.
pub(in crate::graph) fn literals(source: &str, mut visit: impl FnMut(Literal)) {
    let mut is_escaped = false;
    for (position, byte) in source.bytes().enumerate() {
        let is_quote = matches!(byte, b'"' | b'\'' | b'`');
        let offset = position + 1;
        // Any `}` may be the end of a template's substitution.
        if (is_quote || byte == b'}') && !is_escaped {
            let quote = if is_quote { char::from(byte) } else { '`' };
            let mut found = |text: &str, role| {
                if !text.is_empty() {
                    visit(Literal { text: text.to_owned(), role, offset });
                }
            };
            match read_literal(&source[offset..], quote, is_quote) {
                Some((text, is_continued)) if is_quote => report(&text, &source[..position], is_continued, &mut found),
                Some((text, is_continued)) => {
                    found(&text, Role::Whole);
                    report_parts(&text, true, is_continued, &mut found);
                }
                None => {}
            }
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
}

fn report(text: &str, before: &str, is_continued: bool, found: &mut impl FnMut(&str, Role)) {
    let is_import = ends_in_import(before);
    found(text, if is_import && !is_continued { Role::Import } else { Role::Whole });
    report_parts(text, is_appended(before), is_continued, found);
    if is_import
        && is_continued
        && let Some((_, file)) = text.rsplit_once('/')
    {
        found(file, Role::Part(Part::Prefix));
    }
    // `snprintf(id, size, "%s_step%d", kind, n)` is how C joins.
    let mut pieces = text.split('%').peekable();
    if let Some(first) = pieces.next().filter(|first| first.len() < text.len()) {
        found(first, Role::Part(Part::Prefix));
    }
    while let Some(piece) = pieces.next() {
        let conversion = piece.trim_start_matches(|flag: char| flag.is_ascii_digit() || "-+#.lhz".contains(flag));
        if let Some(after) = conversion.strip_prefix(['s', 'd', 'i', 'u', 'c', 'x', 'X']) {
            report_parts(after, true, pieces.peek().is_some(), found);
        }
    }
}

/// What is joined on may be empty, or a folder, so a literal in the middle counts at either end too.
fn report_parts(text: &str, is_appended: bool, is_continued: bool, found: &mut impl FnMut(&str, Role)) {
    /// A shorter one, such as `_` or `x`, is in too many ids to say anything.
    const MIN_INFIX_BYTES: usize = 3;
    if is_appended && is_continued && text.len() >= MIN_INFIX_BYTES {
        return found(text, Role::Part(Part::Infix));
    }
    if is_continued {
        found(text, Role::Part(Part::Prefix));
    }
    if is_appended {
        found(text, Role::Part(Part::Suffix));
    }
}

/// The text of a string with its quotes.
pub(super) fn read_string(quoted: &str) -> Option<String> {
    let mut rest = quoted;
    let quote = take(&mut rest)?;
    Some(read_literal(rest, quote, true)?.0)
}

fn ends_in_import(before: &str) -> bool {
    let code = before.trim_end_matches(|last: char| last.is_whitespace() || last == '(');
    ["from", "import", "require", "include"].iter().any(|keyword| code.ends_with(keyword))
}

/// The text up to the closing `quote`, and whether something is appended to it.
///
/// What follows a `}` is most often code, so that is only read as far as it can be part of an id.
fn read_literal(mut rest: &str, quote: char, is_opened: bool) -> Option<(String, bool)> {
    let mut text = String::new();
    loop {
        match take(&mut rest)? {
            '\\' => text.extend(read_escape(&mut rest)),
            '$' if quote == '`' && rest.starts_with('{') => return Some((text, true)),
            '\n' | '\r' if quote != '`' => return None,
            '\n' | '\r' | '}' if !is_opened => return None,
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

/// Whether the code before a literal appends it to something. `kind + (hard ? "_hit" : "_tap")` does, with both.
fn is_appended(before: &str) -> bool {
    let mut rest = &before[before.ceil_char_boundary(before.len().saturating_sub(LOOK_AROUND))..];
    loop {
        let code = rest.trim_end_matches(|last: char| last.is_whitespace() || last == '(');
        let ends_line = rest[code.len()..].contains('\n');
        rest = code;
        if ["+", "+=", ".concat"].iter().any(|operator| rest.ends_with(operator)) {
            return true;
        }
        let skipped = if rest.ends_with("*/") {
            rest.rfind("/*")
        } else if rest.ends_with(['?', ':']) {
            open_parenthesis(rest)
        } else if ends_line {
            rest.rfind("//").filter(|&comment| !rest[comment..].contains('\n'))
        } else {
            None
        };
        match skipped {
            Some(start) => rest = &rest[..start],
            None => return false,
        }
    }
}

/// Where the parenthesis opens that is still open at the end of `code`.
fn open_parenthesis(code: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (offset, byte) in code.bytes().enumerate().rev() {
        match byte {
            b')' => depth += 1,
            b'(' if depth == 0 => return Some(offset),
            b'(' => depth -= 1,
            b'{' | b';' => return None,
            _ => {}
        }
    }
    None
}

/// Whether the code after a literal appends to it. `(left ? "stepL" : "stepR") + n` does, to both.
fn is_appended_to(after: &str) -> bool {
    let mut rest = &after[..after.floor_char_boundary(LOOK_AROUND)];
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

    fn all(source: &str) -> Vec<(String, Role)> {
        let mut found = Vec::new();
        literals(source, |literal| found.push((literal.text, literal.role)));
        found
    }

    fn finds(source: &str, text: &str, role: Role) {
        assert!(all(source).contains(&(text.into(), role)), "{source}: {:?}", all(source));
    }

    #[test]
    fn a_stray_quote_hides_nothing() {
        finds("/* don't */ play('jump')", "jump", Role::Whole);
        finds("s.replace(/\"/g, x); play(\"jump\")", "jump", Role::Whole);
        finds("// a ` tick\r\nf(`a${play(`jump`)}`)", "jump", Role::Whole);
        finds("a('\\\\');\rplay('jump')", "jump", Role::Whole);
    }

    #[test]
    fn escapes_are_decoded() {
        finds(r#"play("\x6a\u0075\u{6d}p \ud83c\udfc1 \"")"#, "jump 🏁 \"", Role::Whole);
        finds("play('ju\\\r\nmp')", "jump", Role::Whole);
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
            finds(source, "step", Role::Part(Part::Prefix));
        }
    }

    #[test]
    fn what_is_appended_is_a_suffix() {
        for source in [
            "play(kind + '_hit')",
            "play(kind + /* how */ '_hit')",
            "play(kind + // how\n '_hit')",
            "play(`${kind}_hit`)",
            "play(kind.concat('_hit'))",
            "kind += '_hit'",
            "play(kind + (hard() ? '_hit' : '_tap'))",
            "play(kind + (soft ? '_tap' : '_hit'))",
            "snprintf(id, 9, \"%s_hit\", kind)",
        ] {
            finds(source, "_hit", Role::Part(Part::Suffix));
        }
        for source in ["play(kind + '_hit' + n)", "play(`${kind}_hit${n}`)", "printf(\"%s_hit%02d\")"] {
            finds(source, "_hit", Role::Part(Part::Infix));
        }
        assert_eq!(all("a + f(b ? '_hit' : c)"), [("_hit".into(), Role::Whole)]);
    }
}
