//! To a project and back.
