//! Changes to a text, gathered and then made at once.

/// Replacements that do not overlap. Those that start at one offset are made in the order in which they were added.
#[derive(Default)]
pub(super) struct Edits(Vec<Edit>);

struct Edit {
    start: usize,
    end: usize,
    text: String,
}

impl Edits {
    pub(super) fn replace(&mut self, start: u32, end: u32, text: impl Into<String>) {
        let edit = Edit { start: start as usize, end: end as usize, text: text.into() };
        // Nearly always the end, since a walk follows the text.
        let position = self.0.partition_point(|earlier| earlier.start <= edit.start);
        self.0.insert(position, edit);
    }

    pub(super) fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.replace(offset, offset, text);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn apply(&self, source: &str) -> String {
        let mut changed = String::with_capacity(source.len());
        let mut copied = 0;
        for edit in &self.0 {
            changed.push_str(&source[copied..edit.start]);
            changed.push_str(&edit.text);
            copied = edit.end;
        }
        changed + &source[copied..]
    }

    /// Where an offset of the changed text was in the source.
    pub(super) fn offset_before(&self, mut offset: usize) -> usize {
        let mut copied = 0;
        for edit in &self.0 {
            let unchanged = edit.start - copied;
            if offset < unchanged + edit.text.len() {
                return copied + offset.min(unchanged);
            }
            offset -= unchanged + edit.text.len();
            copied = edit.end;
        }
        copied + offset
    }
}
