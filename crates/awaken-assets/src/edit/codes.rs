//! The diagnostic codes of editing a project.

awaken_core::define_codes! {
    BAD_NEW_ID = "bad-new-id": "An asset cannot be given this id: it is empty, built in, or taken.";
    BAD_REPLACEMENT = "bad-replacement": "An asset cannot take the place of another: it is of another kind, or would not fit its users.";
    STILL_USED = "still-used": "Something refers to an asset or entity that is to be removed.";
    JOINT_DROPPED = "joint-dropped": "A skeleton would lose a joint that an entity, a clip or a skin uses.";
    NO_TARGET_SCENE = "no-target-scene": "A placement names a scene that is not there, or none where there is a choice.";
    SCENE_EXISTS = "scene-exists": "A scene that was to be made is there already, and is added to.";
    ENTRY_SET = "entry-set": "A project with nothing to start with was given an entry along with a new scene.";
    IDS_KEPT = "ids-kept": "A deletion left gaps in the ids, since an id, parent or reference is broken, or a default is an id.";
    STALE_MENTION = "stale-mention": "A script or unknown data may still name an asset that was renamed, replaced or found to be a duplicate.";
    AMBIGUOUS_ENTITY = "ambiguous-entity": "A name or path selects several entities where one is needed.";
    BAD_ASSIGNMENT = "bad-assignment": "An assignment is malformed, or cannot be applied to its field.";
    UNKNOWN_NAME = "unknown-name": "An assignment names a field or component that is neither described nor there.";
    MISSING_COMPONENT = "missing-component": "A selected entity lacks the component whose field is to be set.";
    UNKNOWN_SHAPE = "unknown-shape": "An assignment would add to data of another version, or to an unrecognised record.";
}
