//! Runs `truescore test` on each folder of `.stat` files.

use std::process::Command;

fn passes(folder: &str) {
    let output = Command::new(env!("CARGO_BIN_EXE_truescore")).args(["test", folder]).output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn acceptance() {
    passes("tests/acceptance");
}

#[test]
fn language() {
    passes("tests/language");
}

#[test]
fn errors() {
    passes("tests/errors");
}

#[test]
fn library() {
    passes("tests/library");
}

#[test]
fn examples() {
    passes("examples");
}
