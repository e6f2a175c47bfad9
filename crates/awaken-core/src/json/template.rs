//! Many copies of one value that differ in a few places, each made by copying the text around those.

use std::ops::Range;
use std::sync::Arc;

use super::source::{Edit, Mark, Piece, Source};
use super::types::{Json, Node};
use crate::{Entity, Error, Result, codes};

/// The text of a value, with holes for ids.
#[derive(Clone)]
pub struct Template {
    source: Arc<Source>,
    /// In the order of the text, each with its number.
    holes: Vec<(Range<Mark>, usize)>,
}

impl Template {
    /// `json` with a hole at each of `pointers`, which name distinct values that are no containers.
    pub fn new(json: &Json, pointers: &[String]) -> Result<Template> {
        // Opening the way to each hole keeps a long list from being scanned for each of its items.
        let mut opened = Json::parse_any_depth(json.view().to_text().into_owned())?;
        let no_value = || Error::new(codes::NOT_FOUND, "there is no value to replace");
        let Node::Text(source, ..) = opened.0.clone() else { return Err(no_value()) };
        let mut holes = Vec::with_capacity(pointers.len());
        for (number, pointer) in pointers.iter().enumerate() {
            let range = opened.pointer_mut(pointer).and_then(|value| value.view().range_in(&source));
            holes.push((range.ok_or_else(|| no_value().at(pointer))?, number));
        }
        holes.sort_unstable_by_key(|(range, _)| range.start.offset);
        Ok(Template { source, holes })
    }

    /// A copy with `id` of each hole's number in that hole.
    pub fn fill(&self, id: impl Fn(usize) -> Entity) -> Result<Json> {
        let edit = |(range, number): &(Range<Mark>, usize)| Edit {
            range: range.clone(),
            before: "",
            value: Piece::Scalar(id(*number).to_string().into()),
            after: "",
        };
        let copy = self.source.edited(Mark::default(), &Vec::from_iter(self.holes.iter().map(edit)));
        copy.map(Json::of_source).ok_or_else(|| Error::new(codes::LIMIT, "a copy would be over 4 GiB of JSON"))
    }
}
