//! glTF, Yugma, bg2 and rig scenes, to and from Awaken 3D projects.
