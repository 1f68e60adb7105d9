//! Files as people save them: those that load, and those that must stop a script.

use std::path::PathBuf;

use crate::support::{Folder, run_here};

#[test]
fn text_files_load_as_they_are() {
    run_here(&[
        "test",
        "tests/files/read.stat",
        "tests/files/combined.stat",
        "tests/files/formats.stat",
        "tests/files/labels.stat",
        "tests/files/weighted.stat",
    ])
    .assert_success();
}

fn scripts_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "stat")).collect();
    assert!(!scripts.is_empty());
    scripts
}

#[test]
fn each_script_meets_the_verdict_on_its_first_line() {
    for script in [scripts_in("tests/files/refused"), scripts_in("tests/files/messy")].concat() {
        let text = std::fs::read_to_string(&script).unwrap();
        let verdict = text.lines().next().unwrap();
        let ran = run_here(&[script.to_str().unwrap()]);
        let said = ran.said();
        let names_the_cause = verdict
            .split_once("name: ")
            .is_some_and(|(_, words)| words.split(" | ").all(|word| said.contains(word)));
        // An `expect` that fails has printed a wrong number, which is no way to stop.
        let is_stopped = ran.status != 0 && names_the_cause && !said.contains("error[expect");
        assert!(is_stopped || ran.status == 0 && !verdict.starts_with("# Must stop"), "{script:?}: {said}");
    }
}

/// The options between backticks in a message, each once.
fn offered(message: &str) -> Vec<&str> {
    let is_option = |text: &&str| {
        text.split_once('=').is_some_and(|(name, value)| {
            !value.is_empty() && name.chars().all(|it| it.is_ascii_lowercase() || it == '_')
        })
    };
    let mut options: Vec<&str> = message.split('`').skip(1).step_by(2).filter(is_option).collect();
    options.dedup();
    options
}

/// A file, a statement that draws the question, and what holds after each `load` line that the message offers.
const QUESTIONS: [(&str, &str, &[&str]); 14] = [
    ("id,mark\n1,14\n2,-99\n3,17\n4,12\n", "mean(mark)", &["n(mark) == 3", "min(mark) == -99"]),
    (
        "id,Age (years),mark\n99,21,99\n2,999,70\n3,25,85\n4,23,90\n",
        "mean(age_years)",
        &["n(age_years) == 3 and n(id) == 4 and max(mark) == 99", "max(age_years) == 999"],
    ),
    (
        "q1,q2,q3\n1,2,3\n-1,4,5\n2,-1,1\n5,1,-1\n3,3,2\n4,2,4\n",
        "mean(q2) + n(q1) + n(q3)",
        &["n(q1) + n(q3) == 10", "min(q3) == -1"],
    ),
    ("id,mark,note\n1,14,absent\n2,absent,\n3,17,\n", "mean(mark)", &["n(mark) == 2 and n(note) == 1"]),
    ("id,pay\n1,\"1,250\"\n2,900\n", "mean(pay)", &["pay == [1.25, 900]", "pay == [1250, 900]"]),
    ("id;pay\n1;1.250\n2;900\n", "mean(pay)", &["pay == [1.25, 900]", "pay == [1250, 900]"]),
    ("name,mark\nAnn,085\nBo,100\n", "mean(mark)", &["mark == [85, 100]"]),
    ("region,x\nEU,1\nNA,2\nAS,3\n", "freq(region)", &["region[2] == \"NA\"", "n(region) == 2"]),
    ("1,2\n3,4\n", "", &["c1 == [1, 3]", "n(data) == 1"]),
    ("form,1,2,3\nA,0,1,1\nB,1,0,1\n", "", &["n(data) == 3", "`1` == [0, 1]"]),
    ("name,mark\nAnn,12\nBob,15\nCy,9\nDi,18\nAverage,16.2\n", "", &["n(data) == 4", "n(data) == 5"]),
    (
        "name,a,b\nAnn,12,3\nBob,15,8\nCy,9,4\nDi,18,6\nTotal,54,21\nEd,11,5\n",
        "",
        &["name[4] == \"Di\" and n(data) == 4", "name[5] == \"Ed\" and n(data) == 5"],
    ),
    (
        "name,mark\nAnn,12\nBob,15\nCy,9\n\nResits,\nDi,11\nEd,13\n",
        "",
        &["mark == [12, 15, 9]", "mark == [12, 15, 9, 11, 13]", "n(data) == 6"],
    ),
    ("0001AABCD\n0002BABDD\n0003ACBCD\n0004BBBCA\n", "", &["n(data) == 4", "n(data) == 3"]),
];

#[test]
fn every_load_line_that_a_message_offers_gives_what_it_promises() {
    for (content, statement, promises) in QUESTIONS {
        let folder = Folder::new().with("marks.csv", content);
        let ran = folder.run(&["-e", &format!("load marks.csv\n{statement}")]);
        let said = ran.said();
        let (_, help) = said.split_once("elp: ").unwrap_or_else(|| panic!("{content}: {said}"));
        let options = offered(help);
        assert_eq!(options.len(), promises.len(), "{content}: {said}");
        for (option, promise) in options.iter().zip(promises) {
            let script = format!("load marks.csv, {option}\n{statement}\nexpect {promise}");
            folder.run(&["-e", &script]).assert_success();
        }
    }
}
