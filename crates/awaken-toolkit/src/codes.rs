//! The diagnostic codes of this crate.

awaken_assets::core::define_codes! {
    BAD_MERGE_NOTE = "bad-merge-note": "The note that a merge left beside the file it overwrote is damaged.";
    MISSING_SOURCE = "missing-source": "The file that a model was imported from is not where the project remembers it.";
    UNUSED_FILTER = "unused-filter": "A pattern that chooses among the files to import matches none.";
    USAGE = "usage": "The arguments do not fit together.";
}
