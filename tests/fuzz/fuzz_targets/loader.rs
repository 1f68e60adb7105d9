//! Any file gives a table that can be shown and saved, or an error that can be shown.
//!
//! An input is a line of `load` options, then the file.

#![no_main]

use std::panic;
use std::sync::Arc;

use truescore::Engine;
use truescore::host::{InMemory, is_panic_contained};
use truescore_fuzz::{named_file, run_and_render};

/// The readers of workbooks and SPSS files may panic, since the loader turns that into an error.
fn allow_contained_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_panic_contained() {
            abort(panic)
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: allow_contained_panics(), |input: &[u8]| {
    let Some((options, file)) = named_file(input) else { return };
    let host = InMemory::default().with("file", file);
    let script = format!("load \"file\"{options}\ndata\nsave data to copy.csv");
    run_and_render(Engine::new(Arc::new(host)), &script);
});
