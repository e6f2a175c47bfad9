//! Tests of the `yugma` module.
