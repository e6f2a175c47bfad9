//! Semantic diff and three-way merge for Awaken 3D scenes and projects.
