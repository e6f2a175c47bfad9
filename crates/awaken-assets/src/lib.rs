//! Read, upgrade, save, unpack, validate and ship Awaken 3D projects without losing a byte.
