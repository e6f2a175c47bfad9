//! The diagnostic codes of particle effects.

awaken_core::define_codes! {
    CLAMPED = "clamped": "A number of an effect is out of range; an import moves it to the nearest that is allowed.";
    BAD_KEYS = "bad-keys": "An effect's gradient, curve or bursts are empty, out of range or out of order.";
    UNKNOWN_FIELD = "unknown-field": "An effect or content file has a field that this build does not know; it is kept.";
}
