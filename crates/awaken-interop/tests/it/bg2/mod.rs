//! Tests of the `bg2` module.
