//! The diagnostic codes of the TypeScript compiler.

awaken_core::define_codes! {
    SCRIPT_UNSUPPORTED = "script-unsupported": "A script uses TypeScript that would not run as it does after `tsc`.";
}
