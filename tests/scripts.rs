//! Runs `truescore test` on each folder of `.stat` files.

fn passes(folder: &str) {
    crate::support::run_here(&["test", folder]).assert_success();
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

/// The release at commit cc43771 wrote these snapshots. They aren't in a `.stat` file, so that no update rewrites them.
#[test]
fn a_script_of_the_first_release_has_the_same_numbers_and_random_draws() {
    let folder = crate::support::Folder::new()
        .with("a.stat", include_str!("data/snapshots-1.txt"))
        .with("scores.csv", include_str!("../examples/scores.csv"));
    let ran = folder.run(&["test", "a.stat"]).assert_success();
    assert!(ran.out.contains("10 passed"), "{}", ran.out);
}
