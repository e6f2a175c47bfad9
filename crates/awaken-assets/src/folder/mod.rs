//! The `folder` module.
