//! Updating snapshots changes no byte outside `#>` lines, and a second update changes nothing.

#![no_main]

use truescore::Engine;
use truescore::teach::test;
use truescore_fuzz::{ReadOnly, bounded};

/// `None` if time ran out, since another run may then print something else.
fn updated(script: &str) -> Option<String> {
    let (mut engine, progress) = bounded(Engine::new(ReadOnly::test_data()));
    let tested = test(&mut engine, "fuzz", script);
    (!progress.is_stopped()).then_some(tested.updated)
}

/// The script without its `#>` lines, each of which takes the line break before it along.
fn without_snapshots(script: &str) -> String {
    let mut kept = String::new();
    for line in script.split_inclusive(['\r', '\n']) {
        let content = line.trim_end_matches(['\r', '\n']);
        if content.trim_start().starts_with("#>") && !kept.is_empty() {
            kept.truncate(kept.len() - if kept.ends_with("\r\n") { 2 } else { 1 });
            kept += &line[content.len()..];
        } else {
            kept += line;
        }
    }
    kept
}

libfuzzer_sys::fuzz_target!(|script: &str| {
    let Some(once) = updated(script) else { return };
    assert_eq!(without_snapshots(script), without_snapshots(&once), "an update changed the script");
    let Some(twice) = updated(&once) else { return };
    assert_eq!(once, twice, "a second update changed a snapshot");
});
