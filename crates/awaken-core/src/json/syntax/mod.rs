//! Checks that text is JSON, in one pass that builds no tree, and names what is wrong when it is not.
//!
//! It is ours because no parser keeps unpaired surrogates, finds duplicate keys, limits depth and builds no tree.

mod fault;
mod runs;

use std::collections::HashSet;

use fault::Fault;
use runs::Run;

use super::source::{PackedMark, end_of_digits, is_white_space, next_special_in_string};
use super::{Place, string};
use crate::{Diagnostic, Error, Position, Result, codes};

/// Finding a line number scans the text, so only this many duplicates are listed.
const MOST_DUPLICATES_LISTED: usize = 20;
/// Up to this many keys, comparing each with each is faster than hashing.
const FEW_KEYS: usize = 12;
/// A little less than in a scene, so that its list of containers need not grow.
const BYTES_PER_CONTAINER: usize = 32;

#[derive(Default)]
pub(super) struct Survey {
    pub(super) has_white_space: bool,
    pub(super) depth: usize,
    pub(super) after_containers: Vec<PackedMark>,
    pub(super) duplicate_keys: Vec<Diagnostic>,
}

pub(super) fn check(text: &str, depth_limit: usize) -> Result<Survey> {
    if u32::try_from(text.len()).is_err() {
        let message = format!("the JSON is {} bytes, past the limit of 4 GiB", text.len());
        return Err(Error::new(codes::LIMIT, message).with_remedy("split it into smaller files"));
    }
    check_in_stretches(text, runs::STRETCH, depth_limit)
}

fn check_in_stretches(text: &str, stretch: usize, depth_limit: usize) -> Result<Survey> {
    let mut checker = Checker { runs: runs::find(text, stretch, depth_limit), ..Checker::new(text, depth_limit) };
    checker.survey.after_containers.reserve(text.len() / BYTES_PER_CONTAINER);
    let end = checker.value(0, 0, &Trail::Root).map_err(|fault| fault.into_error(text, depth_limit))?;
    let end = checker.skip_white_space(end);
    if end < text.len() {
        return Err(Fault::Expected(end, "the end of the text").into_error(text, depth_limit));
    }
    let locate = |(offset, warning): (usize, Diagnostic)| warning.at_position(Position::in_text(text, offset));
    Ok(Survey { duplicate_keys: checker.duplicates.into_iter().map(locate).collect(), ..checker.survey })
}

/// The way to a value, with its keys still as they are spelled.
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
    survey: Survey,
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
            survey: Survey::default(),
        }
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn skip_white_space(&mut self, mut at: usize) -> usize {
        while self.byte(at) <= b' ' && is_white_space(self.byte(at)) {
            self.survey.has_white_space = true;
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let at = self.skip_white_space(at);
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
        let whole = WORDS.into_iter().find(|word| rest.starts_with(word));
        whole.map(|word| at + word.len()).ok_or_else(|| {
            let is_cut_short = WORDS.iter().any(|word| word.starts_with(rest));
            Fault::Expected(if is_cut_short { self.text.len() } else { at }, "a value")
        })
    }

    fn container(&mut self, start: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        if depth > self.depth_limit {
            return Err(Fault::TooDeep(start));
        }
        self.survey.depth = self.survey.depth.max(depth);
        let number = self.survey.after_containers.len();
        self.survey.after_containers.push(PackedMark::default());
        let first = self.skip_white_space(start + 1);
        let end = match (self.byte(start), self.byte(first)) {
            (b'{', b'}') | (b'[', b']') => first + 1,
            (b'{', _) => self.members(first, depth, trail)?,
            _ => self.items(first, depth, trail)?,
        };
        self.survey.after_containers[number] = [end as u32, self.survey.after_containers.len() as u32];
        Ok(end)
    }

    fn items(&mut self, mut at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let mut index = 0;
        loop {
            let (end, items) = match self.step_over_run(at, depth) {
                Some(run) => run,
                None => (self.value(at, depth, &Trail::Index(trail, index))?, 1),
            };
            at = self.skip_white_space(end);
            match self.byte(at) {
                b',' => (at, index) = (at + 1, index + items),
                b']' => return Ok(at + 1),
                _ => return Err(Fault::Expected(at, "`,` or `]`")),
            }
        }
    }

    fn members(&mut self, mut at: usize, depth: usize, trail: &Trail<'_>) -> Checked {
        let first_key = self.keys.len();
        let (mut any_key_escaped, mut marks, mut any_mark_repeated) = (false, 0_u64, false);
        loop {
            let start = self.skip_white_space(at);
            if self.byte(start) != b'"' {
                return Err(Fault::Expected(start, "a key in double quotes"));
            }
            let escapes_before = self.escapes;
            at = self.string(start)?;
            any_key_escaped |= self.escapes != escapes_before;
            let key = &self.text[start..at];
            self.keys.push((start, key));
            any_mark_repeated |= marks & mark_of(key) != 0;
            marks |= mark_of(key);
            at = self.skip_white_space(at);
            if self.byte(at) != b':' {
                return Err(Fault::Expected(at, "`:`"));
            }
            at = self.value(at + 1, depth, &Trail::Key(trail, key))?;
            at = self.skip_white_space(at);
            match self.byte(at) {
                b',' => at += 1,
                b'}' => break,
                _ => return Err(Fault::Expected(at, "`,` or `}`")),
            }
        }
        let keys = &self.keys[first_key..];
        if any_key_escaped || (any_mark_repeated && (keys.len() > FEW_KEYS || has_repeat(keys))) {
            self.report_duplicates(first_key, trail);
        }
        self.keys.truncate(first_key);
        Ok(at + 1)
    }

    #[cold]
    fn report_duplicates(&mut self, first_key: usize, trail: &Trail<'_>) {
        let mut seen = HashSet::with_hasher(foldhash::fast::RandomState::default());
        for &(offset, key) in &self.keys[first_key..] {
            if !seen.insert(string::decode(key)) && self.duplicates.len() < MOST_DUPLICATES_LISTED {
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

/// One bit, chosen by a quoted key's length and first letter. Most objects have no two keys with the same.
#[inline]
fn mark_of(key: &str) -> u64 {
    1 << ((usize::from(key.as_bytes()[1]) + 11 * key.len()) % 64)
}

fn has_repeat(keys: &[(usize, &str)]) -> bool {
    keys.iter().enumerate().any(|(count, (_, key))| keys[..count].iter().any(|(_, earlier)| key == earlier))
}
