//! The portable content files of the Awaken 3D engine: effects, prefabs, scripts, graphs, materials and packages.
