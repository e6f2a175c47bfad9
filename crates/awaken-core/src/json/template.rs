//! Many copies of one value that differ in a few places, each made by copying the text around those.

use std::ops::Range;

use super::types::{Json, View};
use crate::{Error, Result, codes};

/// Room for a value that fills a hole.
const HOLE_BYTES: usize = 8;

/// The text of a value, with holes.
#[derive(Clone, Debug)]
pub struct Template {
    text: String,
    /// In the order of the text, each with its number.
    holes: Vec<(Range<usize>, usize)>,
}

impl Template {
    /// `json` with a hole at each of `pointers`, which name distinct values that are no containers.
    pub fn new(json: &Json, pointers: &[String]) -> Result<Template> {
        let text = json.view().to_text().into_owned();
        // Opening the way to each hole keeps a long list from being scanned for each of its items.
        let mut opened = Json::parse_any_depth(text.clone())?;
        let mut holes = Vec::with_capacity(pointers.len());
        for (number, pointer) in pointers.iter().enumerate() {
            let Some(View::Text { start, end, .. }) = opened.pointer_mut(pointer).map(|value| value.view().0) else {
                return Err(Error::new(codes::NOT_FOUND, "there is no value to replace").at(pointer));
            };
            holes.push((start.offset..end, number));
        }
        holes.sort_unstable_by_key(|(range, _)| range.start);
        Ok(Template { text, holes })
    }

    /// A copy with `value` of each hole's number in that hole.
    pub fn fill(&self, value: impl Fn(usize) -> Json) -> Result<Json> {
        let mut text = String::with_capacity(self.text.len() + self.holes.len() * HOLE_BYTES);
        let mut copied = 0;
        for (range, number) in &self.holes {
            text.push_str(self.text.get(copied..range.start).unwrap_or_default());
            value(*number).view().append_to(&mut text);
            copied = range.end;
        }
        text.push_str(&self.text[copied..]);
        Json::parse_any_depth(text)
    }
}
