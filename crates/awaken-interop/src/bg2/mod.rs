//! bg2 scenes and models.
