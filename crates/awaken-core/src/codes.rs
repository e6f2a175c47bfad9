//! The diagnostic codes of JSON, components and scenes.

crate::define_codes! {
    IO = "io": "The system could not read or write a file.";
    LIMIT = "limit": "The input is past one of the limits; the message names it.";
    EMPTY_FILE = "empty-file": "The file is empty.";
    LFS_POINTER = "lfs-pointer": "A Git LFS pointer stands in for the file.";
    TEXT_ENCODING = "text-encoding": "The text is neither UTF-8 nor UTF-16 with a byte order mark.";
    CONFLICT_MARKER = "conflict-marker": "The file holds a git conflict marker.";
    JSON_SYNTAX = "json-syntax": "The text is not JSON.";
    DUPLICATE_KEY = "duplicate-key": "An object has a key twice; the last one counts.";
    CUT_SHORT = "cut-short": "The file ends before its content does.";
    WRONG_KIND = "wrong-kind": "The file is not of the kind that the job needs.";
    NEWER_VERSION = "newer-version": "The data is of a version later than this build knows.";
    WRONG_TYPE = "wrong-type": "A field's value is not of the field's type.";
    MISSING_FIELD = "missing-field": "A field that must be present is absent.";
    NOT_FINITE = "not-finite": "A number is NaN or infinite, which JSON cannot hold.";
    UNKNOWN_VALUE = "unknown-value": "A field holds a choice that this build does not know; it is kept.";
    MISSPELT_FIELD = "misspelt-field": "An unknown field is nearly the name of a known one, and has no effect.";
    BAD_VALUE = "bad-value": "A value is of its field's type, and cannot be right, such as a `near` beyond `far`.";
    UNKNOWN_COMPONENT = "unknown-component": "A component is not registered; it is kept as it is.";
    BAD_DESCRIPTION = "bad-description": "A file that describes components is wrong.";
    MIGRATION_STOPPED = "migration-stopped": "A scene stays at an older version, because a step failed or is missing.";
    DUPLICATE_ID = "duplicate-id": "Two entities or records have one id.";
    MISSING_PARENT = "missing-parent": "An entity's parent is not in the scene.";
    PARENT_CYCLE = "parent-cycle": "An entity is its own ancestor.";
    DANGLING_ENTITY = "dangling-entity": "A reference names an entity that is not in the scene.";
    POSSIBLE_ENTITY_ID = "possible-entity-id": "An integer in unknown data may name an entity that was renumbered.";
    NEEDS_SKELETON = "needs-skeleton": "An entity hangs from a joint, so a `World` alone cannot say where it is.";
    NOT_FOUND = "not-found": "The entity, component, asset or scene that was asked for is not there.";
}
