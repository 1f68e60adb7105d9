//! Lines as beginners type them, each with what it must lead to. A model wrote the lines and their answers.
//!
//! In the files here, a `load` line gives the data for the lines below it. Each of those is `typed → answer`:
//!
//! - One or more right lines, with ` | ` between them. The `try:` line must be one, or give the same values.
//! - `runs`: the line is right as it stands.
//! - `lacks WORDS`: the error says that Truescore doesn't have the method, and offers no line.
//! - `says WORDS`: no one line is sure to be meant, so the error offers none, and has these words.
//! - `missed ANSWER`: the line doesn't lead to its answer yet. At most 15% of a file's lines may be of this kind.

mod quoted_calls;

use truescore::Engine;
use truescore::diagnostic::Diagnostic;
use truescore::engine::{Ending, Output};

/// The values and fields that a line prints. It is `None` for a line that prints no result, or a picture.
fn values(engine: &Engine, line: &str) -> Option<Vec<[serde_json::Value; 2]>> {
    let mut engine = engine.clone();
    let outputs = engine.outputs("line", line).ok()?;
    let result = |output: &Output| {
        let mut json = vec![];
        output.write_json(engine.sources(), true, &mut json).unwrap();
        let mut json: serde_json::Value = serde_json::from_slice(&json).ok()?;
        (json["type"] != "Plot").then(|| [json["value"].take(), json["fields"].take()])
    };
    outputs.iter().map(result).collect()
}

fn is_right(engine: &Engine, errors: &[Diagnostic], answer: &str) -> bool {
    let Some(error) = errors.first() else { return answer == "runs" };
    let words = format!("{} {}", error.message, error.help.as_deref().unwrap_or_default());
    let line = errors.iter().find_map(|error| error.corrected.as_deref());
    match (answer.split_once(' '), line) {
        (Some(("lacks", method)), None) => {
            words.starts_with("Truescore doesn't have") && words.contains(method)
        }
        (Some(("says", expected)), None) => words.contains(expected),
        (_, Some(line)) => {
            let given = values(engine, line);
            let is_same = |right: &str| right == line || (given.is_some() && given == values(engine, right));
            engine.clone().outputs("line", line).is_ok() && answer.split(" | ").any(is_same)
        }
        _ => false,
    }
}

/// Each line is typed in a REPL, and is also run as the last line of a script, which reads fewer columns.
fn leads_to_the_answers(file: &str) {
    let (mut engine, mut load) = (Engine::in_folder("examples").interactive(), "");
    let (mut lines, mut missed, mut wrong) = (0, 0, vec![]);
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((typed, answer)) = line.split_once(" → ") else {
            engine = Engine::in_folder("examples").interactive();
            engine.outputs("load", line).unwrap();
            load = line;
            continue;
        };
        let in_repl = engine.clone().outputs("typed", typed).err().unwrap_or_default();
        let in_script = Engine::in_folder("examples")
            .outputs("script", &format!("{load}\n{typed}"))
            .err()
            .unwrap_or_default();
        lines += 1;
        let (is_missed, answer) =
            answer.strip_prefix("missed ").map_or((false, answer), |answer| (true, answer));
        missed += usize::from(is_missed);
        if let Some(errors) =
            [in_repl, in_script].iter().find(|errors| is_right(&engine, errors, answer) == is_missed)
        {
            let said = errors.iter().map(|error| (&error.corrected, &error.message, &error.help));
            wrong.push(format!("{line}\n    {:?}", said.take(2).collect::<Vec<_>>()));
        }
    }
    assert!(100 * missed <= 15 * lines, "{missed} of {lines} are missed");
    assert!(wrong.is_empty(), "{} of {lines} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn first_lines() {
    leads_to_the_answers(include_str!("first.txt"));
}

#[test]
fn other_names_for_arguments_and_fields() {
    leads_to_the_answers(include_str!("names.txt"));
}

#[test]
fn second_lines() {
    leads_to_the_answers(include_str!("second.txt"));
}

#[test]
fn third_lines() {
    leads_to_the_answers(include_str!("third.txt"));
}

#[test]
fn fourth_lines() {
    leads_to_the_answers(include_str!("fourth.txt"));
}

#[test]
fn fifth_lines() {
    leads_to_the_answers(include_str!("fifth.txt"));
}

/// Advice is given within a fixed amount of work, after which errors only lose their lines.
#[test]
fn a_wide_table_and_thousands_of_errors_are_still_checked() {
    let folder = tempfile::tempdir().unwrap();
    let row = |cell: fn(usize) -> String| (1..=5000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let table =
        [row(|at| format!("item{at}")), row(|at| (at % 5).to_string()), row(|at| (at % 7).to_string())];
    std::fs::write(folder.path().join("wide.csv"), table.concat()).unwrap();
    let script = format!("load wide.csv\n{}", "average of item4999\n".repeat(2000));
    let endings = Engine::in_folder(folder.path()).run_each("script", &script);
    let line = |at: usize| match &endings[at].1 {
        Ending::Failed(errors) => errors[0].corrected.clone(),
        _ => panic!("line {at} should fail"),
    };
    assert_eq!([1, 50, 2000].map(line), [Some("mean(item4999)".into()), Some("mean(item4999)".into()), None]);
}

#[test]
fn lines_whose_meaning_is_easily_lost() {
    leads_to_the_answers(include_str!("meaning.txt"));
}

#[test]
fn designs_in_the_wrong_form() {
    leads_to_the_answers(include_str!("designs.txt"));
}

#[test]
fn an_outcome_coded_1_and_2_is_compared_with_2() {
    let script = "load scores.csv\nlet status = if post > 60 then 2 else 1\nlogistic(status, on=[math, sex])";
    let errors = Engine::in_folder("examples").outputs("script", script).err().unwrap();
    assert_eq!(errors[0].corrected.as_deref(), Some("logistic(status == 2, on=[math, sex])"));
}
