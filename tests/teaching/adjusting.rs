//! What the teacher must read, and the points that they give themselves.

use serde_json::Value;

use super::class::totals;
use crate::support::{Folder, Ran, assert_in_order, unwrapped};

const HOMEWORK: &str = "task third = 10 / 3, points=2\ntask is_large = false\ntask why = 'A longer test has less error.', points=3\n";
const WORKSHEET: &str = "Identifier,Full name,Email address,Maximum Grade\nParticipant 1,Ann Lee,ann@x.org,100.00\n\
    Participant 2,Bo Wu,bo@x.org,100.00\nParticipant 3,Bo Wu,wu@x.org,100.00\n";

fn class() -> Folder {
    Folder::new()
        .with("hw.stat", HOMEWORK)
        .with("roster.csv", WORKSHEET)
        .with("in/ann.stat", "let third = 3.33\nlet is_large = false\nlet why = \"Errors cancel out.\"\n")
        .with("in/bo.pdf", b"%PDF-1.4\n\0\x01")
}

fn grade(class: &Folder, more: &[&str]) -> Ran {
    class.run(&[&["grade", "hw.stat", "in", "--roster", "roster.csv"], more].concat())
}

fn adjusted(class: &Folder, rows: &str, more: &[&str]) -> Ran {
    class.write("own.csv", format!("student;task;points;change;comment\n{rows}\n"));
    grade(class, &[&["--adjust", "own.csv"], more].concat())
}

fn first(class: &Folder) -> Value {
    grade(class, &["--format", "json"]).objects().remove(0)
}

#[test]
fn an_answer_in_own_words_is_left_for_the_teacher_and_is_not_called_wrong() {
    let ann = first(&class());
    assert_eq!((&ann["total"], &ann["needs_review"]), (&3.0.into(), &true.into()));
    assert_eq!(ann["marks"][2]["standing"], "pending");
    assert_eq!(ann["notes"][0], "`why` is in the student's own words: \"Errors cancel out.\"");
}

#[test]
fn right_answers_that_name_no_task_are_listed_for_review() {
    for (text, words) in [
        (
            "let is_large = false\nI got M = 3.33 for the first.",
            "`third` has no points, but the file has `I got M = 3.33",
        ),
        ("third = 3.33\n2. No\n", "`is_large` has no points, but the file has `2. No`"),
        ("let third = ???\nround(10 / 3, digits=4)\nlet is_large = false", "`third` has no points"),
    ] {
        let ann = first(&class().with("in/ann.stat", text));
        assert_eq!(ann["needs_review"], true, "{text}");
        assert!(ann["notes"].to_string().contains(words), "{ann}");
    }
    let wrong = first(&class().with("in/ann.stat", "let third = ???\n10 / 4\nlet is_large = false\n1. 2.5"));
    assert_eq!(wrong["needs_review"], false, "{wrong}");
}

#[test]
fn the_table_is_written_once_and_changes_nothing_until_it_is_filled_in() {
    let class = class();
    let before = grade(&class, &["--adjust", "own.csv", "--format", "json"]).objects();
    let table = class.read("own.csv");
    assert_in_order(&table, &["ann-x-org,Ann Lee,why,Errors cancel out.,0 of 3", "bo-x-org", "wu-x-org"]);
    assert_eq!(grade(&class, &["--adjust", "own.csv", "--format", "json"]).objects(), before);
    assert_eq!(class.read("own.csv"), table);
    assert_eq!(grade(&class, &["--adjust", "own.csv", "-o", "own.csv"]).status, 2);
}

#[test]
fn the_teachers_points_reach_the_gradebook_and_the_feedback() {
    let class = class();
    let rows = "ann@x.org;;;-1;A day late.\nLee, Ann;why;2,5;;Say which errors.\nbo-x-org;;4;;";
    let marked = adjusted(&class, rows, &["--format", "json", "-o", "marks.csv", "--feedback", "pages"]);
    let marked = marked.assert_success().objects();
    // Ann has 2 + 1 + 2.5 − 1.
    assert_eq!(totals(&marked), [("ann-x-org", 4.5), ("bo-x-org", 4.0), ("wu-x-org", 0.0)]);
    assert!(marked.iter().all(|it| it["needs_review"] == false));
    assert_in_order(
        &class.read("marks.csv"),
        &["why,adjustment,total", "2,1,2.5,-1,4.5,6,75", ",,,4,4,6,66.7"],
    );
    let page = class.read("pages/ann-x-org-feedback.html");
    assert_in_order(
        &page,
        &["4.5 of 6 points", "took off 1 point.", "A day late.", "2.5 of 3", "Say which errors."],
    );
    assert!(!class.read("pages/bo-x-org-feedback.html").contains("Not answered"));
}

#[test]
fn a_row_that_cannot_be_applied_stops_the_gradebook() {
    for (rows, words) in [
        ("Cy;;1;;", "names nobody in the class"),
        ("Bo Wu;;1;;", "could mean `bo-x-org` or `wu-x-org`"),
        ("Ann Lee;how;1;;", "names the task `how`"),
        ("Ann Lee;why;4;;", "gives 4 points, where 0 to 3 are possible"),
        ("Ann Lee;;full;;", "has `full` where a number belongs"),
        ("Ann Lee;why;1;;\nann@x.org;why;2;;", "an earlier row has given"),
        ("wu@x.org;;;-1;", "no mark to change"),
    ] {
        let class = class();
        let ran = adjusted(&class, rows, &["-o", "marks.csv"]);
        assert!(ran.status == 1 && unwrapped(&ran.said()).contains(words), "{ran:?}");
        assert!(!class.path("marks.csv").exists());
    }
}

#[test]
fn a_worksheet_with_another_maximum_gets_a_caution() {
    let said = |class: &Folder| unwrapped(&grade(class, &["-o", "marks.csv", "--layout", "moodle"]).said());
    assert!(said(&class()).contains("full marks as 6 out of 100"));
    assert!(!said(&class().with("roster.csv", WORKSHEET.replace("100.00", "6.00"))).contains("maximum"));
}
