//! Files as people save them: those that load, and those that must stop a script.

mod support;

use support::run_here;

#[test]
fn text_files_load_as_they_are() {
    run_here(&[
        "test",
        "tests/files/read.stat",
        "tests/files/combined.stat",
        "tests/files/formats.stat",
        "tests/files/labels.stat",
    ])
    .assert_success();
}

#[test]
fn a_refusal_has_the_words_that_its_script_lists() {
    let paths = std::fs::read_dir("tests/files/refused").unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "stat")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let text = std::fs::read_to_string(&script).unwrap();
        let (_, words) = text.lines().next().unwrap().split_once("name: ").unwrap();
        let ran = run_here(&[script.to_str().unwrap()]);
        let output = ran.out + &ran.err;
        assert!(
            ran.status != 0 && words.split(" | ").all(|word| output.contains(word)),
            "{script:?}: {output}"
        );
    }
}
