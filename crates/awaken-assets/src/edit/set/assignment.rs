//! The text of an assignment: `field.path[item]=VALUE`.

use std::fmt;
use std::str::FromStr;

use awaken_core::{Error, Json, Result};

use crate::edit::codes;

/// Each step may make an object, and JSON has a greatest depth.
const MAX_STEPS: usize = 64;

/// One change to a field, such as `Transform.position.y+=1` or `Script.scripts[Mover].params.speed=2`. Parse it from
/// that text.
///
/// The field is spelled as a diff prints it. The value is JSON, or bare text where the field's type takes that.
#[derive(Clone, Debug)]
pub struct Assignment {
    text: String,
    /// The first is a key.
    pub(super) steps: Vec<Step>,
    pub(super) operator: Operator,
    pub(super) value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// `.key`; in a list, an index from 0, as in a JSON pointer.
    Key(String),
    /// `[item]`: an item's name, or its place from 1.
    Item(String),
}

impl Step {
    pub(super) fn text(&self) -> &str {
        let (Step::Key(text) | Step::Item(text)) = self;
        text
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Set,
    Add,
    Subtract,
    Multiply,
}

/// What stands after the `=`, in each of its readings. Which counts depends on the field.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) text: String,
    pub(super) json: Result<Json>,
    /// Of `1,2,3`, or of a single number.
    pub(super) numbers: Option<Vec<Json>>,
}

impl Value {
    fn new(text: &str) -> Value {
        let number = |text: &str| Json::number(text.trim().parse().ok()?).ok();
        Value { text: text.to_owned(), json: text.parse(), numbers: text.split(',').map(number).collect() }
    }

    pub(super) fn is_null(&self) -> bool {
        self.json.as_ref().is_ok_and(|json| json.view().is_null())
    }
}

impl Assignment {
    /// The component, or the top-level field, that it changes.
    pub(super) fn head(&self) -> &str {
        self.steps.first().map_or("", Step::text)
    }

    /// Whether it takes its field away.
    pub(super) fn is_removal(&self) -> bool {
        self.operator == Operator::Set && self.value.is_null()
    }

    /// `error`, with the words that say what it was to be applied to.
    pub(super) fn blame(&self, error: Error, target: impl fmt::Display) -> Error {
        error.map_diagnostic(|mut found| {
            found.message = format!("{target}: {self}: {}", found.message);
            found
        })
    }
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Assignment> {
        let malformed = |cause: &str| {
            Error::new(codes::BAD_ASSIGNMENT, format!("{text:?} is no assignment: {cause}"))
                .with_remedy("write it as in Transform.position.y=2")
        };
        let mut steps = Vec::new();
        let mut rest = text;
        let (operator, value) = loop {
            let (step, after) = read_step(rest, steps.is_empty()).map_err(malformed)?;
            steps.push(step);
            rest = after;
            if let Some(found) = read_operator(rest) {
                break found;
            }
            if steps.len() == MAX_STEPS {
                return Err(malformed("its field is nested too deep"));
            }
        };
        Ok(Assignment { text: text.to_owned(), steps, operator, value: Value::new(value) })
    }
}

/// The operator that `text` starts with, and the value after it.
fn read_operator(text: &str) -> Option<(Operator, &str)> {
    let operators =
        [("=", Operator::Set), ("+=", Operator::Add), ("-=", Operator::Subtract), ("*=", Operator::Multiply)];
    operators.into_iter().find_map(|(sign, operator)| Some((operator, text.strip_prefix(sign)?)))
}

fn read_step(text: &str, is_first: bool) -> Result<(Step, &str), &'static str> {
    let ends_step = |rest: &str| rest.starts_with(['.', '[']) || read_operator(rest).is_some();
    if !is_first && let Some(inside) = text.strip_prefix('[') {
        // A name may hold brackets itself.
        let end = inside.match_indices(']').map(|(end, _)| end).find(|&end| ends_step(&inside[end + 1..]));
        let end = end.ok_or("it needs a ] and then a =")?;
        return Ok((Step::Item(inside[..end].to_owned()), &inside[end + 1..]));
    }
    let mut characters = if is_first { text } else { text.strip_prefix('.').unwrap_or(text) }.chars();
    let mut key = String::new();
    while !ends_step(characters.as_str()) {
        match characters.next().ok_or("it has no =")? {
            '\\' => key.extend(characters.next()),
            '/' if characters.as_str().starts_with('=') => return Err("to divide, multiply with *="),
            character => key.push(character),
        }
    }
    if key.is_empty() { Err("a field's name is missing") } else { Ok((Step::Key(key), characters.as_str())) }
}

/// As it was written, cut short if that is long.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARS: usize = 80;
        match self.text.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => write!(f, "{}…", &self.text[..end]),
            None => f.write_str(&self.text),
        }
    }
}
