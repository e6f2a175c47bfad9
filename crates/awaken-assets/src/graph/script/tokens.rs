//! The tokens of a TypeScript source, found without parsing it.
//!
//! Invariant: any text is split in one pass, without recursion, so this is safe to run before a parser is. Whether `/`
//! starts a regular expression, and whether `{` starts a block, is told from the token before it.

/// Splitting stops after this many tokens, which is some 15 MB of ordinary code.
pub(crate) const MAX_TOKENS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    /// Holds statements, or the members of a class, interface or enum.
    Block,
    /// An object's literal, pattern or type.
    Object,
    /// The text of a template up to `${`.
    Template,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    /// A name after a dot.
    Property,
    /// A string, or a template without substitutions.
    String,
    /// A number, or the end of a template.
    Literal,
    Regex,
    Operator,
    /// A `:` that a type follows.
    Annotation,
    Open(Bracket),
    Close(Bracket),
    /// What lies beyond the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    start: u32,
    end: u32,
    pub(crate) kind: Kind,
    pub(crate) starts_line: bool,
    /// Whether an expression can end with it.
    pub(crate) ends_operand: bool,
}

impl Token {
    const END: Token = Token { start: 0, end: 0, kind: Kind::End, starts_line: true, ends_operand: false };

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The tokens of one source. Any index may be asked for: past either end is [`Kind::End`].
pub(crate) struct Tokens<'a> {
    source: &'a str,
    list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    /// Holds one more than [`MAX_TOKENS`] if the source has more.
    pub(crate) fn of(source: &'a str) -> Tokens<'a> {
        let source = &source[..source.floor_char_boundary(u32::MAX as usize)];
        let mut lexer = Lexer {
            tokens: Tokens { source, list: Vec::new() },
            offset: 0,
            starts_line: true,
            scope: Scope::new(Bracket::Block),
            outer: Vec::new(),
            follows_case: false,
        };
        while lexer.tokens.len() <= MAX_TOKENS && lexer.skip_blanks() {
            lexer.read_token();
        }
        lexer.tokens
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn get(&self, index: usize) -> Token {
        self.list.get(index).copied().unwrap_or(Token::END)
    }

    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.get(index).kind
    }

    pub(crate) fn text(&self, index: usize) -> &'a str {
        &self.source[self.get(index).range()]
    }

    /// The text of a keyword, name or operator. A property called `import` is no keyword, so it has none.
    pub(crate) fn code(&self, index: usize) -> &'a str {
        if self.kind(index) == Kind::Property { "" } else { self.text(index) }
    }
}

/// What is known inside one pair of brackets.
struct Scope {
    bracket: Bracket,
    /// It holds the condition of an `if` or a loop, so a statement follows it.
    is_condition: bool,
    /// How many `?` wait for their `:`.
    conditionals: u32,
    is_in_case: bool,
}

impl Scope {
    fn new(bracket: Bracket) -> Scope {
        Scope { bracket, is_condition: false, conditionals: 0, is_in_case: false }
    }
}

struct Lexer<'a> {
    tokens: Tokens<'a>,
    offset: usize,
    starts_line: bool,
    scope: Scope,
    outer: Vec<Scope>,
    /// The last token was the `:` of a `case`.
    follows_case: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.tokens.source[self.offset..]
    }

    /// The index of the token `count` places back.
    fn back(&self, count: usize) -> usize {
        self.tokens.len().wrapping_sub(count)
    }

    fn follows_operand(&self) -> bool {
        self.tokens.get(self.back(1)).ends_operand
    }

    /// Passes white space and comments, and says whether a token follows.
    fn skip_blanks(&mut self) -> bool {
        loop {
            let rest = self.rest();
            let Some(first) = rest.chars().next() else { return false };
            let length = if first.is_whitespace() || first == '\u{feff}' {
                first.len_utf8()
            } else if rest.starts_with("//") || (self.offset == 0 && rest.starts_with("#!")) {
                rest.find(is_line_end).unwrap_or(rest.len())
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").map_or(rest.len(), |end| end + 4)
            } else {
                return true;
            };
            self.starts_line |= rest[..length].contains(is_line_end);
            self.offset += length;
        }
    }

    fn push(&mut self, kind: Kind, length: usize, ends_operand: bool) {
        let start = self.offset as u32;
        let end = (self.offset + length) as u32;
        self.tokens.list.push(Token { start, end, kind, starts_line: self.starts_line, ends_operand });
        self.offset += length;
        self.starts_line = false;
        self.follows_case = false;
    }

    fn read_token(&mut self) {
        let rest = self.rest();
        match rest.as_bytes() {
            [quote @ (b'"' | b'\''), ..] => self.push(Kind::String, string_length(rest, *quote), true),
            [b'`', ..] => self.read_template(1, Kind::String),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.push(Kind::Literal, number_length(rest), true),
            [b'/', ..] if !self.follows_operand() => self.push(Kind::Regex, regex_length(rest), true),
            [b'(', ..] => self.open(Bracket::Round, 1),
            [b'[', ..] => self.open(Bracket::Square, 1),
            [b'{', ..] => self.open(if self.starts_block() { Bracket::Block } else { Bracket::Object }, 1),
            [b')' | b']' | b'}', ..] => self.close(),
            [b':', ..] => self.read_colon(),
            _ if rest.starts_with(is_word_part) => self.read_word(),
            _ => self.read_operator(),
        }
    }

    fn starts_block(&self) -> bool {
        let last = self.tokens.get(self.back(1));
        last.ends_operand
            || self.follows_case
            || matches!(last.kind, Kind::End | Kind::Open(Bracket::Block) | Kind::Close(_))
            || matches!(
                self.tokens.code(self.back(1)),
                ";" | "=>" | ">" | "else" | "do" | "try" | "catch" | "finally" | "class" | "void"
            )
    }

    fn open(&mut self, bracket: Bracket, length: usize) {
        let keywords = (self.tokens.code(self.back(2)), self.tokens.code(self.back(1)));
        let is_condition = matches!(keywords, (_, "if" | "for" | "while" | "with") | ("for", "await"));
        let inner = Scope { is_condition, ..Scope::new(bracket) };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        self.push(Kind::Open(bracket), length, false);
    }

    /// Any closing bracket closes the innermost one. A parser stops where they do not match.
    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return self.push(Kind::Operator, 1, false) };
        let Scope { bracket, is_condition, .. } = std::mem::replace(&mut self.scope, outer);
        self.push(Kind::Close(bracket), 1, bracket != Bracket::Block && !is_condition);
        if bracket == Bracket::Template {
            self.read_template(0, Kind::Literal);
        }
    }

    /// Reads from `length` bytes on, up to the next substitution or to the end, which is a token of `kind`.
    fn read_template(&mut self, mut length: usize, kind: Kind) {
        let bytes = self.rest().as_bytes();
        while length < bytes.len() {
            match bytes[length..] {
                [b'`', ..] => return self.push(kind, length + 1, true),
                [b'$', b'{', ..] => return self.open(Bracket::Template, length + 2),
                [b'\\', ..] => length += 2,
                _ => length += 1,
            }
        }
        self.push(Kind::Literal, bytes.len(), true);
    }

    fn read_colon(&mut self) {
        let last = self.tokens.code(self.back(1));
        let is_in_block = self.scope.bracket == Bracket::Block;
        if self.scope.conditionals > 0 {
            self.scope.conditionals -= 1;
            self.push(Kind::Operator, 1, false);
        } else if is_in_block && (self.scope.is_in_case || last == "default") {
            self.scope.is_in_case = false;
            self.push(Kind::Operator, 1, false);
            self.follows_case = true;
        } else if self.scope.bracket == Bracket::Object && last != ")" {
            self.push(Kind::Operator, 1, false);
        } else {
            self.push(Kind::Annotation, 1, false);
        }
    }

    fn read_word(&mut self) {
        let rest = self.rest();
        let word = &rest[..rest.find(|next| !is_word_part(next)).unwrap_or(rest.len())];
        let last = self.tokens.code(self.back(1));
        if matches!(last, "." | "?.") {
            return self.push(Kind::Property, word.len(), true);
        }
        self.scope.is_in_case |= word == "case";
        let ends_operand = match word {
            "of" | "as" | "satisfies" => !self.follows_operand(),
            "const" => last == "as",
            "await" | "case" | "catch" | "class" | "default" | "delete" | "do" | "else" | "export" | "extends"
            | "finally" | "for" | "function" | "if" | "in" | "instanceof" | "let" | "new" | "return" | "switch"
            | "throw" | "try" | "typeof" | "var" | "void" | "while" | "with" | "yield" => false,
            _ => true,
        };
        self.push(Kind::Word, word.len(), ends_operand);
    }

    fn read_operator(&mut self) {
        let rest = self.rest();
        // `>` always stands alone, since `>>` may close two lists of type arguments.
        let length = match rest.as_bytes() {
            [b'?', b'.', b'0'..=b'9', ..] => 1,
            [b'.', b'.', b'.', ..] | [b'=' | b'!', b'=', b'=', ..] | [b'<', b'<', b'=', ..] => 3,
            [b'?', b'.', ..] | [b'=', b'>', ..] | [b'=' | b'!' | b'<', b'=', ..] => 2,
            [first @ (b'<' | b'&' | b'|' | b'?' | b'+' | b'-'), second, ..] if first == second => 2,
            _ => 1,
        };
        let operator = &rest[..length];
        match operator {
            // In `name?: Type` it only makes something optional.
            "?" if !rest[1..].trim_start().starts_with([':', ',', ')', '=', ';']) => self.scope.conditionals += 1,
            ";" => self.scope.conditionals = 0,
            _ => {}
        }
        let is_postfix = matches!(operator, "!" | "++" | "--") && self.follows_operand() && !self.starts_line;
        self.push(Kind::Operator, length, is_postfix);
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

/// Every character beyond ASCII is either white space or part of a word, so an operator is never cut in the middle.
fn is_word_part(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || matches!(character, '_' | '$' | '#' | '\\')
    } else {
        !character.is_whitespace() && character != '\u{feff}'
    }
}

fn number_length(text: &str) -> usize {
    let is_part = |next: char| next.is_ascii_alphanumeric() || next == '_';
    let whole = text.len() - text.trim_start_matches(is_part).len();
    match text[whole..].strip_prefix('.') {
        Some(fraction) => text.len() - fraction.trim_start_matches(is_part).len(),
        None => whole,
    }
}

/// A string that is not closed ends with its line.
fn string_length(text: &str, quote: u8) -> usize {
    let bytes = text.as_bytes();
    let mut length = 1;
    while length < bytes.len() {
        match bytes[length..] {
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            [b'\n' | b'\r', ..] => return length,
            [byte, ..] if byte == quote => return length + 1,
            _ => length += 1,
        }
    }
    bytes.len()
}

/// With its flags. One that is not closed ends with its line.
fn regex_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = 1;
    let mut is_in_class = false;
    while length < bytes.len() {
        match bytes[length] {
            b'\\' => length += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'\n' | b'\r' => return length,
            b'/' if !is_in_class => {
                return text.len()
                    - text[length + 1..].trim_start_matches(|flag: char| flag.is_ascii_alphabetic()).len();
            }
            _ => {}
        }
        length += 1;
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_kind(source: &str, kind: Kind) -> Vec<&str> {
        let tokens = Tokens::of(source);
        (0..tokens.len()).filter(|&index| tokens.kind(index) == kind).map(|index| tokens.text(index)).collect()
    }

    #[test]
    fn a_slash_divides_only_after_an_operand() {
        let source = "a = b / c! / d++ / e.in / (f) / {} / 1. / 2; if (a) /'/g.test(x); {} /[/]/; return /\\//";
        assert_eq!(of_kind(source, Kind::Regex), ["/'/g", "/[/]/", "/\\//"]);
    }

    #[test]
    fn templates_nest_and_comments_hide_quotes() {
        assert_eq!(of_kind("`a'${f(`${{ k: 'b' }}`)}'` // 'c'\n/* ' */ \"d\\\"\"", Kind::String), ["'b'", r#""d\"""#]);
    }

    proptest::proptest! {
        #[test]
        fn any_text_is_split_in_order(source in r#"[a1é\u{2028}\n\r /*\\'"`${}()\[\]?.:<=>!#]{0,40}"#) {
            let tokens = Tokens::of(&source);
            let mut end = 0;
            for index in 0..tokens.len() {
                assert!(tokens.get(index).range().start >= end);
                end = tokens.get(index).range().start + tokens.text(index).len();
            }
        }
    }
}
