//! Rig scenes.
