//! Files as people save them: those that load, and those that must stop a script.

use std::process::{Command, Output};

fn truescore(arguments: &[&str]) -> (bool, String) {
    let Output { status, stdout, stderr } =
        Command::new(env!("CARGO_BIN_EXE_truescore")).args(arguments).output().unwrap();
    (status.success(), String::from_utf8_lossy(&[stdout, stderr].concat()).into())
}

#[test]
fn text_files_load_as_they_are() {
    let (passed, output) = truescore(&[
        "test",
        "tests/files/read.stat",
        "tests/files/combined.stat",
        "tests/files/formats.stat",
        "tests/files/labels.stat",
    ]);
    assert!(passed, "{output}");
}

#[test]
fn a_refusal_has_the_words_that_its_script_lists() {
    let paths = std::fs::read_dir("tests/files/refused").unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "stat")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let text = std::fs::read_to_string(&script).unwrap();
        let (_, words) = text.lines().next().unwrap().split_once("name: ").unwrap();
        let (passed, output) = truescore(&[script.to_str().unwrap()]);
        assert!(!passed && words.split(" | ").all(|word| output.contains(word)), "{script:?}: {output}");
    }
}
