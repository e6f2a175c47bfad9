//! Text that is either its own or a part of a file's bytes, which spares a large file one copy.

use std::borrow::Cow;
use std::ops::Deref;

use crate::Bytes;

type Utf8<'a> = &'a str;

self_cell::self_cell! {
    pub(super) struct CheckedBytes {
        owner: Bytes,
        #[covariant]
        dependent: Utf8,
    }
}

pub(super) enum Text {
    Own(String),
    Shared(CheckedBytes),
}

impl Text {
    /// `None` unless the bytes are UTF-8.
    pub(super) fn shared(bytes: Bytes) -> Option<Text> {
        CheckedBytes::try_new(bytes, |bytes| str::from_utf8(bytes)).ok().map(Text::Shared)
    }
}

impl From<Cow<'_, str>> for Text {
    fn from(text: Cow<'_, str>) -> Text {
        Text::Own(text.into_owned())
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Text::Own(text) => text,
            Text::Shared(bytes) => bytes.borrow_dependent(),
        }
    }
}
