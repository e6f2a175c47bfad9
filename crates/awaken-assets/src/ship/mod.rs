//! The `ship` module.
