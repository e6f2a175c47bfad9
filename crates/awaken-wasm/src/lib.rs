//! The WebAssembly side of the npm package `awaken-toolkit`. It turns options into the libraries' types, calls them, and
//! serializes the answer.
//!
//! Every module opens, reads and saves a [`Project`](project::Project). A feature adds the rest, so that a page downloads
//! only what it uses. Options and results cross as JSON text, and files through a [`Sink`](sink::Sink).

#[cfg(feature = "base")]
pub mod choices;
#[cfg(feature = "base")]
pub mod compare;
pub mod compiler;
#[cfg(feature = "convert")]
pub mod convert;
#[cfg(feature = "base")]
pub mod detect;
#[cfg(feature = "edit")]
pub mod edit;
#[cfg(feature = "convert")]
pub mod import;
#[cfg(any(feature = "edit", feature = "convert"))]
pub mod inspect;
pub mod json_text;
pub mod project;
#[cfg(feature = "ship")]
pub mod ship;
pub mod sink;
pub mod source;
#[cfg(feature = "edit")]
pub mod stage;
mod stored;
#[cfg(any(feature = "ship", feature = "convert"))]
pub mod validate;

use std::cell::{Cell, OnceCell};

use awaken_toolkit::core::Progress;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What the package gives each instance.
    pub type Host;
    /// Says why the trap that follows happens.
    #[wasm_bindgen(method)]
    fn panicked(this: &Host, message: &str);
    /// The JSON of a [`compiler::Compiled`], from the module that has the compiler.
    #[wasm_bindgen(method)]
    fn compile(this: &Host, source: &str) -> String;
    #[wasm_bindgen(method)]
    fn progress(this: &Host, phase: &str, done: usize, total: usize);
}

/// Never touched, so it costs only addresses.
const RESERVE_BYTES: usize = 32 << 20;

thread_local! {
    static RESERVE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

/// The first call to an instance.
#[wasm_bindgen]
pub fn start(#[wasm_bindgen(unchecked_param_type = "Host")] host: Host) {
    HOST.with(|cell| _ = cell.set(host));
    RESERVE.set(Vec::with_capacity(RESERVE_BYTES));
    std::panic::set_hook(Box::new(|panic| _ = with_host(|host| host.panicked(&panic.to_string()))));
    compiler::borrow_from(|source| with_host(|host| host.compile(source)).unwrap_or_default());
    #[cfg(any(feature = "edit", feature = "convert", feature = "ship"))]
    awaken_assets::image::link_decoders();
}

/// A trap frees nothing. After one for want of memory, this makes the room to save what the instance holds.
#[wasm_bindgen(js_name = freeReserve)]
pub fn free_reserve() {
    drop(RESERVE.take());
}

/// Whether the last call met an image that this module cannot decode, so that its result does not count.
#[wasm_bindgen(js_name = lackedDecoders)]
pub fn lacked_decoders() -> bool {
    awaken_assets::image::lacked_decoders()
}

/// Passes on a phase's start, and then about one report for each hundredth of it.
fn report_progress(Progress { phase, done, total, took, .. }: &Progress) {
    if took.is_none() && done % (total / 100 + 1) == 0 {
        with_host(|host| host.progress(phase, *done, *total));
    }
}

fn with_host<T>(call: impl FnOnce(&Host) -> T) -> Option<T> {
    HOST.with(|cell| cell.get().map(call))
}
