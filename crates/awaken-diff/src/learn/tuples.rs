//! Short lists of one length, such as `[entity, count]`, in which each place may mean something else.
//!
//! The rule for ids takes all the items of a list for one field, so what it finds in one place must be checked against
//! the others.

use crate::core::JsonRef;

const LENGTHS: std::ops::RangeInclusive<usize> = 2..=4;

/// The lists of one field, place by place.
#[derive(Clone, Default)]
pub(super) struct Places {
    lists: usize,
    /// The largest value in each place, or `None` where not all are ids. Empty unless the lists are tuples.
    largest_ids: Vec<Option<i64>>,
}

impl Places {
    /// `is_id` tells whether the integer at an index names an entity.
    pub(super) fn add(&mut self, list: JsonRef<'_>, is_id: impl Fn(usize) -> bool) {
        let mut largest_ids = Vec::new();
        if LENGTHS.contains(&list.items().count()) {
            largest_ids.extend(list.items().enumerate().map(|(index, item)| item.as_i64().filter(|_| is_id(index))));
        }
        self.absorb(&Places { lists: 1, largest_ids });
    }

    pub(super) fn absorb(&mut self, other: &Places) {
        if self.lists == 0 {
            self.largest_ids.clone_from(&other.largest_ids);
        } else if self.largest_ids.len() != other.largest_ids.len() {
            self.largest_ids.clear();
        }
        for (own, other) in self.largest_ids.iter_mut().zip(&other.largest_ids) {
            *own = own.zip(*other).map(|(own, other)| own.max(other));
        }
        self.lists += other.lists;
    }

    /// Whether one place holds nothing but ids, although another does not. A colour's 0 and 1 do not count.
    pub(super) fn may_hold_ids_beside_numbers(&self) -> bool {
        self.of_tuples().any(|largest| largest.is_some_and(|id| id > 1)) && self.of_tuples().any(|it| it.is_none())
    }

    /// Whether some place holds only values below `id`, so that no renumbering from there on has tested it.
    pub(super) fn has_place_below(&self, id: i64) -> bool {
        self.of_tuples().flatten().any(|largest| largest < id)
    }

    /// One list alone does not show that all have its length.
    fn of_tuples(&self) -> impl Iterator<Item = Option<i64>> {
        self.largest_ids.iter().copied().filter(|_| self.lists > 1)
    }
}
