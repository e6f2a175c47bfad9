//! The diagnostic codes of this crate.

awaken_assets::core::define_codes! {
    USAGE = "usage": "The arguments do not fit together.";
}
