//! Any script is checked, whatever passes is run, and every result and error can be shown.
//! One with prose is woven into a report too.

#![no_main]

use std::sync::LazyLock;

use truescore::Engine;
use truescore_fuzz::{ReadOnly, mutate_script, run_and_render, weave};

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(ReadOnly::test_data()).remembering_files());

libfuzzer_sys::fuzz_target!(|script: &str| {
    run_and_render(ENGINE.clone(), script);
    if script.contains("##") {
        weave(ENGINE.clone(), script);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_script(data, size, max_size, seed)
});
