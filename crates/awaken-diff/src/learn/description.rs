//! What is to be added to the description of a field.

use super::report::{Meaning, Step};

pub(super) struct Description {
    pub(super) content: Content,
    /// Whether to say so. A reference takes null anyway, and a known list or record keeps what it has.
    pub(super) is_nullable: bool,
}

pub(super) enum Content {
    Value(Meaning),
    List(Box<Description>),
    Map(Box<Description>),
    Record(Fields),
    /// Nothing but the field's name.
    Untyped,
}

pub(super) type Fields = Vec<(String, Description)>;

impl From<Content> for Description {
    fn from(content: Content) -> Description {
        Description { content, is_nullable: false }
    }
}

/// The fields that give `meaning` to the value at the end of `steps`, and say no more.
pub(super) fn fields_for(steps: &[Step], meaning: Meaning) -> Option<Fields> {
    let mut content = Content::Value(meaning);
    for step in steps.iter().rev() {
        content = match step {
            Step::Field(name) => Content::Record(vec![(name.clone(), content.into())]),
            Step::ListItem => Content::List(Box::new(content.into())),
            Step::MapValue => Content::Map(Box::new(content.into())),
        };
    }
    if let Content::Record(fields) = content { Some(fields) } else { None }
}
