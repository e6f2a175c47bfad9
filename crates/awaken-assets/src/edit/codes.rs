//! The diagnostic codes of renaming, pruning and removing.

awaken_core::define_codes! {
    BAD_NEW_ID = "bad-new-id": "An asset cannot be given this id: it is empty, built in, or taken.";
    STILL_USED = "still-used": "Something refers to an asset that is to be removed.";
    STALE_MENTION = "stale-mention": "A script or unknown data may still name a renamed asset by its old id.";
    AMBIGUOUS_ENTITY = "ambiguous-entity": "A name or path selects several entities where one is needed.";
}
