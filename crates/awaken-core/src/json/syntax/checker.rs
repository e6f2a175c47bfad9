//! The grammar: a recursive descent that builds no tree.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::fault::Fault;
use crate::json::place::Place;
use crate::json::skip::{end_of_digits, is_whitespace, next_special_in_string};
use crate::json::string;
use crate::{Diagnostic, Position, codes};

/// Finding a line number scans the text, so only this many duplicates are listed.
const MAX_DUPLICATES_LISTED: usize = 20;
/// Up to this many keys, comparing each with each is faster than hashing.
const FEW_KEYS: usize = 12;
/// A little less than in a scene, so that its list of containers need not grow.
const BYTES_PER_CONTAINER: usize = 32;

/// An offset and a count of containers, in half the memory of a `Mark`. Longer text is refused before it is checked.
pub(in crate::json) type PackedMark = [u32; 2];

/// What checking a text found out about it.
#[derive(Default)]
pub(in crate::json) struct Scan {
    pub(in crate::json) has_whitespace: bool,
    pub(in crate::json) depth: usize,
    pub(in crate::json) after_containers: Vec<PackedMark>,
    pub(in crate::json) duplicate_keys: Vec<Diagnostic>,
}

/// Items of one list, checked ahead on another thread, with no fault and no duplicate key.
#[derive(Clone)]
pub(super) struct Run {
    /// From the start of the first to the end of the last.
    pub(super) text: Range<usize>,
    pub(super) items: usize,
    pub(super) scan: Arc<Scan>,
    /// How far it lies after the equal text that was scanned.
    pub(super) shift: u32,
}

/// Checks a whole text, stepping over those of `runs` (the last first) that it reaches.
pub(super) fn check_document(text: &str, runs: Vec<Run>, depth_limit: usize) -> Result<Scan, Fault> {
    let mut checker = Checker { runs, ..Checker::new(text, depth_limit) };
    checker.scan.after_containers.reserve(text.len() / BYTES_PER_CONTAINER);
    let end = checker.value(0, 0, &Trail::Root)?;
    let end = checker.skip_whitespace(end);
    if end < text.len() {
        return Err(Fault::Expected(end, "the end of the text"));
    }
    let mut scan = checker.scan;
    for (offset, warning) in checker.duplicates {
        scan.duplicate_keys.push(warning.at_position(Position::in_text(text, offset)));
    }
    Ok(scan)
}

/// The items that follow each other from the start of `within`, up to the first that ends past it.
pub(super) fn check_run(text: &str, within: Range<usize>, depth_limit: usize) -> Option<Run> {
    let mut checker = Checker::new(text, depth_limit);
    let mut at = within.start;
    let mut items = 0;
    loop {
        let end = checker.value(at, 0, &Trail::Root).ok()?;
        // `text` may be cut off there, in the middle of a number.
        if end >= text.len() || !checker.duplicates.is_empty() {
            return None;
        }
        items += 1;
        if end > within.end || checker.byte(end) != b',' {
            return Some(Run { text: within.start..end, items, scan: Arc::new(checker.scan), shift: 0 });
        }
        at = end + 1;
    }
}

/// The path to a value, with its keys still as they are spelled.
enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn pointer(&self) -> String {
        match self {
            Trail::Root => String::new(),
            Trail::Key(parent, key) => format!("{}{}", parent.pointer(), Place::ROOT.key(&string::decode(key))),
            Trail::Index(parent, index) => format!("{}/{index}", parent.pointer()),
        }
    }
}

struct Checker<'a> {
    text: &'a str,
    depth_limit: usize,
    /// The keys of every open object, quoted, with their offsets.
    keys: Vec<(usize, &'a str)>,
    /// How many escapes were passed so far.
    escapes: usize,
    /// Each with its offset. Lines are counted at the end, since most runs that meet one are thrown away.
    duplicates: Vec<(usize, Diagnostic)>,
    /// What other threads have checked already, the last first.
    runs: Vec<Run>,
    scan: Scan,
}

/// The position after what was checked.
type Checked = Result<usize, Fault>;

impl Checker<'_> {
    fn new(text: &str, depth_limit: usize) -> Checker<'_> {
        Checker {
            text,
            depth_limit,
            keys: Vec::new(),
            escapes: 0,
            duplicates: Vec::new(),
            runs: Vec::new(),
            scan: Scan::default(),
        }
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn skip_whitespace(&mut self, mut at: usize) -> usize {
        while self.byte(at) <= b' ' && is_whitespace(self.byte(at)) {
            self.scan.has_whitespace = true;
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let at = self.skip_whitespace(at);
        match self.byte(at) {
            b'"' => self.string(at),
            b'-' | b'0'..=b'9' => self.number(at),
            b'{' | b'[' => self.container(at, depth + 1, trail),
            _ => self.word(at),
        }
    }

    fn word(&self, at: usize) -> Checked {
        const WORDS: [&str; 3] = ["true", "false", "null"];
        let rest = &self.text[at..];
        if let Some(word) = WORDS.into_iter().find(|word| rest.starts_with(word)) {
            return Ok(at + word.len());
        }
        let is_cut_short = WORDS.iter().any(|word| word.starts_with(rest));
        Err(Fault::Expected(if is_cut_short { self.text.len() } else { at }, "a value"))
    }

    fn container(&mut self, start: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        if depth > self.depth_limit {
            return Err(Fault::TooDeep(start));
        }
        self.scan.depth = self.scan.depth.max(depth);
        let number = self.scan.after_containers.len();
        self.scan.after_containers.push(PackedMark::default());
        let first = self.skip_whitespace(start + 1);
        let end = match (self.byte(start), self.byte(first)) {
            (b'{', b'}') | (b'[', b']') => first + 1,
            (b'{', _) => self.members(first, depth, trail)?,
            _ => self.items(first, depth, trail)?,
        };
        self.scan.after_containers[number] = [end as u32, self.scan.after_containers.len() as u32];
        Ok(end)
    }

    fn items(&mut self, mut at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let mut index = 0;
        loop {
            let (end, items) = match self.step_over_run(at, depth) {
                Some(run) => run,
                None => (self.value(at, depth, &Trail::Index(trail, index))?, 1),
            };
            index += items;
            at = self.skip_whitespace(end);
            match self.byte(at) {
                b',' => at += 1,
                b']' => return Ok(at + 1),
                _ => return Err(Fault::Expected(at, "`,` or `]`")),
            }
        }
    }

    /// If a run starts at this item, takes it over, and gives its end and the number of its items.
    #[inline]
    fn step_over_run(&mut self, at: usize, depth: usize) -> Option<(usize, usize)> {
        while self.runs.last()?.text.start < at {
            self.runs.pop();
        }
        let fits = |run: &mut Run| run.text.start == at && depth + run.scan.depth <= self.depth_limit;
        let Run { text, items, scan, shift } = self.runs.pop_if(fits)?;
        let before = self.scan.after_containers.len() as u32;
        self.scan
            .after_containers
            .extend(scan.after_containers.iter().map(|&[end, count]| [end + shift, before + count]));
        self.scan.depth = self.scan.depth.max(depth + scan.depth);
        self.scan.has_whitespace |= scan.has_whitespace;
        Some((text.end, items))
    }

    fn members(&mut self, mut at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let first_key = self.keys.len();
        let mut any_key_escaped = false;
        let mut key_bits = 0_u64;
        let mut any_bit_repeated = false;
        loop {
            let start = self.skip_whitespace(at);
            if self.byte(start) != b'"' {
                return Err(Fault::Expected(start, "a key in double quotes"));
            }
            let escapes_before = self.escapes;
            at = self.string(start)?;
            any_key_escaped |= self.escapes != escapes_before;
            let key = &self.text[start..at];
            self.keys.push((start, key));
            any_bit_repeated |= key_bits & key_bit(key) != 0;
            key_bits |= key_bit(key);
            at = self.skip_whitespace(at);
            if self.byte(at) != b':' {
                return Err(Fault::Expected(at, "`:`"));
            }
            at = self.value(at + 1, depth, &Trail::Key(trail, key))?;
            at = self.skip_whitespace(at);
            match self.byte(at) {
                b',' => at += 1,
                b'}' => break,
                _ => return Err(Fault::Expected(at, "`,` or `}`")),
            }
        }
        let keys = &self.keys[first_key..];
        if any_key_escaped || (any_bit_repeated && (keys.len() > FEW_KEYS || has_duplicate(keys))) {
            self.report_duplicates(first_key, trail);
        }
        self.keys.truncate(first_key);
        Ok(at + 1)
    }

    #[cold]
    fn report_duplicates(&mut self, first_key: usize, trail: &Trail<'_>) {
        let mut seen = HashSet::with_hasher(foldhash::fast::RandomState::default());
        for &(offset, key) in &self.keys[first_key..] {
            let is_new = seen.insert(string::decode(key));
            if !is_new && self.duplicates.len() < MAX_DUPLICATES_LISTED {
                let message =
                    format!("the key {key} is a duplicate and the last one counts, so a save may drop the other");
                let warning = Diagnostic::warning(codes::DUPLICATE_KEY, message)
                    .with_remedy("remove or rename one")
                    .at(Trail::Key(trail, key).pointer());
                self.duplicates.push((offset, warning));
            }
        }
    }

    #[inline(always)]
    fn string(&mut self, start: usize) -> Checked {
        let mut at = start + 1;
        loop {
            at = next_special_in_string(self.text.as_bytes(), at);
            match self.byte(at) {
                b'"' => return Ok(at + 1),
                b'\\' => at = self.escape(at)?,
                _ => return Err(Fault::Expected(at, "a closing quote, or an escape such as \\n")),
            }
        }
    }

    #[cold]
    fn escape(&mut self, at: usize) -> Checked {
        self.escapes += 1;
        match self.byte(at + 1) {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 2),
            b'u' => match (at + 2..at + 6).find(|&digit| !self.byte(digit).is_ascii_hexdigit()) {
                Some(wrong) => Err(Fault::Expected(wrong, "four hexadecimal digits after \\u")),
                None => Ok(at + 6),
            },
            _ => Err(Fault::Expected(at + 1, "an escape (a backslash itself is written \\\\)")),
        }
    }

    #[inline]
    fn number(&self, start: usize) -> Checked {
        let mut at = start + usize::from(self.byte(start) == b'-');
        at = if self.byte(at) == b'0' { at + 1 } else { self.digits(at)? };
        if self.byte(at) == b'.' {
            at = self.digits(at + 1)?;
        }
        if matches!(self.byte(at), b'e' | b'E') {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')))?;
        }
        Ok(at)
    }

    #[inline]
    fn digits(&self, start: usize) -> Checked {
        let end = end_of_digits(self.text.as_bytes(), start);
        if end == start { Err(Fault::Expected(start, "a digit")) } else { Ok(end) }
    }
}

/// A one-bit Bloom filter of a quoted key's length and first letter. Most objects have no two keys with the same.
#[inline]
fn key_bit(key: &str) -> u64 {
    1 << ((usize::from(key.as_bytes()[1]) + 11 * key.len()) % 64)
}

fn has_duplicate(keys: &[(usize, &str)]) -> bool {
    keys.iter().enumerate().any(|(count, (_, key))| keys[..count].iter().any(|(_, earlier)| key == earlier))
}
