//! What a script will cost to compile, found from its tokens before oxc sees it.
//!
//! oxc has no limits of its own. It recurses as deep as the syntax tree goes, and where TypeScript is ambiguous it
//! parses the same tokens again. Both are bounded from above here, in one pass without recursion.

use awaken_core::codes::LIMIT;

use super::problem::Problem;
use crate::graph::script::tokens::{Bracket, Kind, MAX_TOKENS, Tokens};

/// The depth of the syntax tree, in links of a chain such as `a + b + c` or `else if`.
const MAX_DEPTH: usize = 25_000;
/// The same on the caller's stack. WebAssembly also uses the engine's own, which no linker can enlarge, and of which
/// a worker may have only 500 kB. In 450 kB of V8's, the costliest constructs reach 1,200 and an `else if` 1,600.
const MAX_DEPTH_WITHOUT_THREADS: usize = 1000;
/// What a pair of brackets counts for, or any other construct that the parser enters through its whole grammar.
const NESTING_DEPTH: usize = 8;
/// How many tokens may be parsed again: this many, and `REPEATS_PER_TOKEN` for each token of the script.
const MAX_REPEATS: usize = 200_000;
const REPEATS_PER_TOKEN: usize = 2;
/// The bytes of the strings that enums copy from other constants.
pub(super) const MAX_CONSTANT_BYTES: usize = 4 << 20;

const MIN_STACK_BYTES: usize = 512 << 10;
/// About twice what the costliest construct takes without optimization. Only what is used takes memory.
const STACK_BYTES_PER_DEPTH: usize = 2 << 10;

pub(super) struct Cost {
    tokens: usize,
    depth: usize,
    brackets: usize,
}

impl Cost {
    /// An error if the script is past a limit.
    pub(super) fn of(source: &str, has_threads: bool) -> Result<Cost, Problem> {
        let max_depth = if has_threads { MAX_DEPTH } else { MAX_DEPTH_WITHOUT_THREADS };
        let tokens = Tokens::of(source);
        let mut meter = Meter { tokens: &tokens, level: Level::new(Bracket::Block), outer: Vec::new() };
        let mut cost = Cost { tokens: tokens.len(), depth: 0, brackets: 0 };
        let mut repeats = 0_usize;
        for index in 0..tokens.len() {
            meter.take(index);
            cost.depth = cost.depth.max(meter.level.above + meter.level.height());
            cost.brackets = cost.brackets.max(meter.outer.len());
            repeats = repeats.saturating_add(meter.level.passes() - 1);
            let exceeded =
                |cause: &str, remedy: &str| Err(Problem::new(LIMIT, cause, remedy, tokens.get(index).range().start));
            if cost.depth > max_depth {
                return Err(too_deep(max_depth, tokens.get(index).range().start));
            }
            if repeats > MAX_REPEATS + REPEATS_PER_TOKEN * index {
                return exceeded(
                    "this has too many `<` or `(` inside each other that can be read in two ways",
                    "put each comparison in parentheses, or give the inner parts names of their own",
                );
            }
            if index == MAX_TOKENS {
                let cause = format!("the script has more than {MAX_TOKENS} tokens");
                return exceeded(&cause, "split it into several scripts");
            }
        }
        Ok(cost)
    }

    pub(super) fn stack_bytes(&self) -> usize {
        MIN_STACK_BYTES + self.depth * STACK_BYTES_PER_DEPTH
    }

    /// Whether it needs many megabytes.
    pub(super) fn is_high(&self) -> bool {
        self.tokens > 50_000 || self.depth > 1000
    }

    /// Indentation takes lines times nesting.
    pub(super) fn can_indent(&self) -> bool {
        self.brackets <= 64
    }
}

fn too_deep(max_depth: usize, offset: usize) -> Problem {
    let cause = format!(
        "the code nests too deeply here: the limit is about {} brackets, or a chain of {max_depth} operators or \
         `else if`",
        max_depth / NESTING_DEPTH
    );
    let mut remedy = "give parts of it names of their own, or use a list or a `switch`".to_owned();
    if max_depth < MAX_DEPTH {
        remedy += &format!("; or use the `awaken` command, which takes a chain of {MAX_DEPTH}");
    }
    Problem::new(LIMIT, cause, &remedy, offset)
}

pub(super) fn too_many_constant_bytes(offset: u32) -> Problem {
    let cause = format!("the strings that enums copy come to more than {} MiB here", MAX_CONSTANT_BYTES >> 20);
    Problem::new(LIMIT, cause, "keep long texts in variables", offset as usize)
}

/// What is known inside one pair of brackets. An item ends at a comma.
struct Level {
    bracket: Bracket,
    /// The depth at which the brackets stand.
    above: usize,
    /// The depth that `if`, loops and labels add to the present statement.
    statement: usize,
    /// The depth that operators add to the present item.
    item: usize,
    /// The greatest height of the brackets that have closed in it. An operator after them still adds to that.
    inner: usize,
    /// The greatest height of the earlier items.
    tallest: usize,
    has_comma: bool,
    /// The statement is a namespace, in whose name each dot opens another.
    is_namespace: bool,

    /// How often the parser goes through these brackets, and through the present item, as expressions.
    parses: usize,
    item_parses: usize,
    /// How many attempts to read them as a type or a pattern are under way, in each of those times.
    attempts: usize,
    item_attempts: usize,
    /// The `<` that may yet turn out to open type arguments.
    angles: usize,
    /// Those are known to be types, in which `?` and `=` can stand.
    is_in_type: bool,
    /// The item has `? (…) :`, so an arrow after it may be parsed twice.
    has_question: bool,
    may_be_return_type: bool,
}

impl Level {
    fn new(bracket: Bracket) -> Level {
        Level {
            bracket,
            above: 0,
            statement: 0,
            item: 0,
            inner: 0,
            tallest: 0,
            has_comma: false,
            is_namespace: false,
            parses: 1,
            item_parses: 1,
            attempts: 0,
            item_attempts: 0,
            angles: 0,
            is_in_type: false,
            has_question: false,
            may_be_return_type: false,
        }
    }

    fn depth(&self) -> usize {
        self.statement + self.item + self.angles * NESTING_DEPTH
    }

    fn height(&self) -> usize {
        self.tallest.max(self.depth() + self.inner)
    }

    /// How often a token here may be parsed.
    fn passes(&self) -> usize {
        self.item_parses.saturating_mul(1 + self.item_attempts + self.angles)
    }

    fn end_item(&mut self) {
        self.tallest = self.height();
        self.item = 0;
        self.inner = 0;
        self.has_question = false;
        self.may_be_return_type = false;
        self.item_parses = self.parses;
        self.item_attempts = self.attempts;
    }

    fn end_statement(&mut self) {
        self.end_item();
        self.statement = 0;
        self.angles = 0;
        self.has_comma = false;
        self.is_namespace = false;
        self.is_in_type = false;
    }

    /// An expression inside a type or pattern is parsed by each attempt, and starts attempts of its own each time.
    fn start_expression(&mut self) {
        self.item_parses = self.item_parses.saturating_mul(1 + self.item_attempts);
        self.item_attempts = 0;
    }

    fn close_angles(&mut self, count: usize) {
        // What was inside them stays in the tree.
        self.inner = self.inner.max(self.angles * NESTING_DEPTH);
        self.angles -= self.angles.min(count);
    }
}

struct Meter<'a> {
    tokens: &'a Tokens<'a>,
    level: Level,
    outer: Vec<Level>,
}

impl Meter<'_> {
    fn take(&mut self, index: usize) {
        if self.starts_statement(index) {
            self.level.end_statement();
        }
        match self.tokens.kind(index) {
            Kind::Open(bracket) => self.open(bracket, index),
            Kind::Close(_) => {
                if let Some(outer) = self.outer.pop() {
                    let height = std::mem::replace(&mut self.level, outer).height();
                    self.level.inner = self.level.inner.max(NESTING_DEPTH + height);
                }
            }
            Kind::Word => self.word(index),
            Kind::Operator | Kind::Annotation => self.operator(index),
            Kind::Regex => {
                self.level.inner = self.level.inner.max(2 * NESTING_DEPTH * regex_nesting(self.tokens.text(index)))
            }
            // A tagged template is a call.
            Kind::String if self.tokens.get(index.wrapping_sub(1)).ends_operand => self.level.item += 1,
            _ => {}
        }
    }

    /// Whether a statement ends before this token although it has no semicolon.
    fn starts_statement(&self, index: usize) -> bool {
        let token = self.tokens.get(index);
        let last = self.tokens.get(index.wrapping_sub(1));
        let is_prefix =
            |word| matches!(word, "keyof" | "readonly" | "unique" | "infer" | "asserts" | "is" | "abstract");
        let ends_line = token.starts_line && last.ends_operand && !is_prefix(self.tokens.code(index.wrapping_sub(1)));
        (ends_line || last.kind == Kind::Close(Bracket::Block))
            && self.level.bracket == Bracket::Block
            && matches!(token.kind, Kind::Word)
            && !continues_statement(self.tokens.text(index))
    }

    fn open(&mut self, bracket: Bracket, index: usize) {
        let level = &mut self.level;
        let tokens = self.tokens;
        let last = tokens.code(index.wrapping_sub(1));
        let is_suffix = tokens.get(index.wrapping_sub(1)).ends_operand;
        // A call or an index is a link of a chain.
        level.item += usize::from(is_suffix || bracket == Bracket::Template);
        let mut inner = Level::new(bracket);
        inner.above = level.above + level.depth() + NESTING_DEPTH;
        inner.parses = level.item_parses;
        inner.attempts = level.item_attempts + level.angles;

        let is_condition = matches!(last, "if" | "for" | "while" | "switch" | "catch" | "function");
        if bracket == Bracket::Round && (!is_suffix || last == "async") && !is_condition {
            // It is first tried as the parameters of an arrow function.
            if matches!(tokens.code(index + 1), "{" | "[" | "...") {
                inner.attempts += 1;
            } else if tokens.kind(index + 1) == Kind::Word && matches!(tokens.code(index + 2), "," | "=" | ")") {
                inner.parses = inner.parses.saturating_add(1);
            }
        }
        // A function's body ends every attempt: it is no type and no pattern.
        if bracket == Bracket::Block && last == ")" {
            inner.attempts = 0;
        }
        inner.end_item();
        // A computed key is an expression.
        let is_key = matches!(level.bracket, Bracket::Object | Bracket::Block) && bracket == Bracket::Square;
        if is_key
            && (!is_suffix || matches!(last, "get" | "set" | "readonly") || tokens.get(index).starts_line)
            && last != ":"
        {
            inner.start_expression();
        }
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    fn word(&mut self, index: usize) {
        let level = &mut self.level;
        match self.tokens.text(index) {
            "namespace" | "module" if self.tokens.kind(index + 1) == Kind::Word => level.is_namespace = true,
            "if" if self.tokens.code(index.wrapping_sub(1)) == "else" => level.statement += 1,
            "while" | "do" | "with" => level.statement += 1,
            "if" | "for" => level.statement += 2,
            "else" | "case" => level.end_item(),
            "extends" => {
                level.item += NESTING_DEPTH;
                level.is_in_type |= level.angles > 0;
            }
            // Its `extends` is first tried as a constraint.
            "infer" => level.item_attempts = (2 * level.item_attempts + 1).min(MAX_REPEATS),
            "function" | "class" | "new" | "yield" | "keyof" | "readonly" | "unique" | "is" => {
                level.item += NESTING_DEPTH
            }
            "typeof" | "void" | "delete" | "await" => level.item += 2,
            "in" | "instanceof" | "as" | "satisfies" => level.item += 1,
            _ => {}
        }
    }

    fn operator(&mut self, index: usize) {
        let level = &mut self.level;
        let tokens = self.tokens;
        let follows_operand = tokens.get(index.wrapping_sub(1)).ends_operand;
        match tokens.text(index) {
            ";" if continues_statement(tokens.code(index + 1)) => level.end_item(),
            ";" => level.end_statement(),
            "," => {
                level.end_item();
                level.has_comma = true;
            }
            "<" => {
                level.item += 1;
                level.angles += 1;
                level.is_in_type |= !follows_operand;
            }
            // `f<<T>() => T>()`
            "<<" if tokens.kind(index + 1) == Kind::Word && matches!(tokens.code(index + 2), ">" | "extends") => {
                level.angles += 2;
                level.is_in_type = true;
            }
            ">" => {
                level.item += 1;
                level.close_angles(1);
            }
            ":" => {
                // A label.
                let is_first =
                    level.bracket == Bracket::Block && !level.has_comma && tokens.kind(index) == Kind::Annotation;
                if is_first {
                    level.statement += 2;
                }
                level.may_be_return_type |= level.has_question && tokens.code(index.wrapping_sub(1)) == ")";
            }
            "=>" => {
                level.item += NESTING_DEPTH;
                if std::mem::take(&mut level.may_be_return_type) {
                    level.item_parses = level.item_parses.saturating_add(1);
                }
            }
            operator @ ("=" | "?") => {
                level.item += 4;
                level.has_question |= operator == "?";
                if !level.is_in_type {
                    level.close_angles(level.angles);
                }
                if operator == "=" {
                    level.start_expression();
                }
            }
            "." if level.is_namespace => level.item += NESTING_DEPTH,
            "." | "|" | "&" | "..." => level.item += 1,
            "-" => level.item += if follows_operand { 1 } else { 2 },
            // No type has any other operator.
            _ => {
                level.item += if follows_operand { 1 } else { 2 };
                level.close_angles(level.angles);
            }
        }
    }
}

/// Whether a word goes on with the statement before it.
fn continues_statement(word: &str) -> bool {
    matches!(
        word,
        "else" | "while" | "catch" | "finally" | "in" | "instanceof" | "as" | "satisfies" | "extends" | "implements"
    )
}

/// How deep its groups and classes nest.
fn regex_nesting(regex: &str) -> usize {
    let classes_nest = regex.rsplit('/').next().is_some_and(|flags| flags.contains('v'));
    let mut groups = 0_usize;
    let mut classes = 0_usize;
    let mut deepest = 0;
    let mut bytes = regex.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if classes == 0 || classes_nest => classes += 1,
            b']' => classes = classes.saturating_sub(1),
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(groups + classes);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn else_ifs(count: usize) -> String {
        "if (a === 1) { b.c(); } else ".repeat(count) + "{}"
    }

    #[test]
    fn ordinary_scripts_need_no_thread() {
        let text = format!("const text = ''{};", " + 'x: ' + a.x".repeat(300));
        let literal = format!("const rows = [{}];", "{ at: [-1, 2], name: 'a' },".repeat(20_000));
        for source in [else_ifs(950), text, literal] {
            assert!(Cost::of(&source, false).is_ok(), "{}", &source[..40]);
        }
    }

    #[test]
    fn a_script_that_needs_a_thread_is_sent_to_the_command() {
        let source = else_ifs(1000);
        assert!(Cost::of(&source, true).is_ok());
        let error = Cost::of(&source, false).err().unwrap().error;
        assert_eq!(error.kind(), LIMIT);
        assert!(error.to_string().ends_with("use the `awaken` command, which takes a chain of 25000"), "{error}");
    }
}
