//! Tests of the `primitives` module.
