//! Yugma scenes.
