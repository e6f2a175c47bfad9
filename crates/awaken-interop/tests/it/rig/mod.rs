//! Tests of the `rig` module.
