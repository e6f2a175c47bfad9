//! The diagnostic codes of diff and merge.

crate::core::define_codes! {
    UNKNOWN_CONFLICT = "unknown-conflict": "A side was chosen for a conflict that the merge does not have.";
    CHANGE_UNDONE = "change-undone": "A merge left out a change, since what it needs lost a conflict.";
    NOT_FOLLOWED = "not-followed": "A copy of a model could not follow one of its source's changes.";
}
