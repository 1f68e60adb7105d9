//! What a student's copy holds, and what it never does.

use super::class::totals;
use super::{exercise, handout, marks, points};
use crate::support::{Folder, assert_in_order, run_here};

#[test]
fn nothing_gives_an_answer_away() {
    let exercise = exercise(
        "## The reliability is `base`.
let base = 0.7 # so SECRET
let unrelated = [1, # SECRET
  2]
fn secret_method(r) = 2 * r / (1 + r)
let secret_value = spearman_brown(base, k=2)
let secret_slip = 2 * base
task doubled = secret_value  ## SECRET
mistake secret_slip, \"SECRET\"
#: SECRET
expect doubled == 0.8235 within 0.001
explain spearman_brown(base, k=2)
1.4 / 1.7
#> 0.8235294
doubled
task again = secret_method(doubled)
",
    );
    let copy = handout(&exercise);
    for secret in ["SECRET", "secret", "spearman", "0.82", "1.7", "#>"] {
        assert!(!copy.contains(secret), "{secret} in\n{copy}");
    }
    for given in ["let base = 0.7\n", "let unrelated = [1,\n  2]\n", "let doubled = ???\n", "\ndoubled\n"] {
        assert!(copy.contains(given), "{given} not in\n{copy}");
    }
}

#[test]
fn a_function_that_the_prose_names_is_handed_out() {
    assert!(
        handout(&exercise("## Use `half(x)`.\nfn half(x) = x / 2\ntask a = half(3)")).contains("fn half")
    );
}

#[test]
fn the_teacher_hears_of_an_answer_in_the_prose() {
    let warnings = exercise("## It is about .67.\ntask a = 2 / 3").copy(None).unwrap().warnings;
    assert_eq!(warnings, ["The prose or a hint holds .67, which would be marked right for `a`."]);
}

#[test]
fn a_figure_in_the_prose_keeps_its_sign() {
    for (prose, figure, task) in
        [("-0.67", "-0.67", "low"), ("r = −.67", "−.67", "low"), ("0.55-0.67", "0.67", "high")]
    {
        let exercise = exercise(&format!("## About {prose}.\ntask low = -2 / 3\ntask high = 2 / 3"));
        let warning =
            format!("The prose or a hint holds {figure}, which would be marked right for `{task}`.");
        assert_eq!(exercise.copy(None).unwrap().warnings, [warning]);
    }
}

#[test]
fn a_copy_has_the_numbers_that_it_is_marked_against() {
    const MODELS: [&str; 3] = ["sum(few) * one", "mean(many) + mean(later)", "mean(normal(50))"];
    let [a, b, c] = MODELS;
    let exercise = exercise(&format!(
        "let one = uniform(1)[1]\nlet few = round(normal(20, mean=50, sd=9))\nlet many = normal(500, sd=90)
set seed = 7\nlet later = normal(500, sd=90)\ntask a = {a}\ntask b = {b}\ntask c = {c}, within=0"
    ));
    let student = truescore::teach::Student::new("s1", "Student A").unwrap();
    let copy = exercise.copy(Some("s1")).unwrap();
    let text = exercise.handout(&copy, Some(&student), "s1.stat");
    assert!(!text.contains("mean=50"), "{text}");
    let text = MODELS.iter().fold(text, |text, model| text.replacen("???", model, 1));
    assert_eq!(points(&exercise.mark(&text, Some("s1"), &copy.key).0), [1.0; 3]);
    assert_eq!(points(&marks(&exercise, &text)), [0.0; 3]);
}

#[test]
fn no_original_and_no_work_is_replaced() {
    let folder = Folder::new().with("hw.stat", "load scores.csv\ntask a = mean(math)\n");
    let write = |more: &[&str]| folder.run(&[&["handout", "hw.stat", "-o"], more].concat()).status == 0;
    assert!(!write(&[".", "--force"]));
    assert!(folder.read("hw.stat").contains("task a"));
    assert!(write(&["out"]));
    assert_eq!(folder.read("out/scores.csv"), folder.read("scores.csv"));
    folder.write("hw.stat", "task b = 3\n");

    assert!(write(&["out"]));
    let work = folder.read("out/hw.stat") + "let b = 41\n";
    folder.write("out/hw.stat", &work);
    assert!(!write(&["out"]));
    assert_eq!(folder.read("out/hw.stat"), work);
    assert!(write(&["out", "--force"]));
}

#[test]
fn a_roster_that_cannot_tell_students_apart_is_refused() {
    for (roster, cause) in [
        ("name\nA B\na-b\n", "both get the copy `a-b`"),
        ("s1\ns2\ns3\n", "headed `id` or `name`"),
        ("id,name\n..,A\n", "no id"),
    ] {
        let folder = Folder::new().with("hw.stat", "task a = 1\n").with("roster.csv", roster);
        let ran = folder.run(&["handout", "hw.stat", "-o", "out", "--roster", "roster.csv"]);
        assert!(ran.err.contains(cause), "{ran:?}");
        assert!(ran.status == 1 && !folder.path("out").exists());
    }
}

#[test]
fn a_line_is_judged_by_what_the_tasks_need() {
    let exercise = exercise(
        "load survey.csv as secret\nlet v = [2, 4, 4, 5, 9]\nlet m = 4\nlet secret_truth = 87
let seen = round(normal(5, mean=secret_truth))\nlet secret_check = mean(v) > 4\nround(mean(v) + 100)\ndescribe(v)
task middle = median(v)\ntask gap = max(v) - m\ntask is_high = mean(v) > 4\ntask centre = mean(v)
task spread = sd(v)\ntask guess = mean(seen)\nexpect n(secret) > 0",
    );
    let copy = handout(&exercise);
    assert!(copy.contains("let m = 4") && !copy.contains("secret") && !copy.contains("mean"), "{copy}");
    assert!(exercise.data_files().is_empty());
    // The squares sum to 26.8, so the SD is √6.7.
    let warning = "The output of `describe(v)` holds 2.59, which would be marked right for `spread`.";
    assert!(exercise.answers_printed_by(&exercise.copy(None).unwrap()).contains(&warning.into()));
}

#[test]
fn options_that_are_letters_get_no_letters() {
    assert!(handout(&exercise("task a = 'B', options=['C', 'B']")).contains("#   \"C\"\n#   \"B\"\n"));
}

#[test]
fn a_filled_copy_shows_each_answer_and_its_form_and_says_the_same_if_it_is_wrong() {
    let homework = "load scores.csv\ntask centre = mean(math)\ntask spread = sd(math)\ntask pick = 'up', options=['up', 'down']\n";
    let folder = Folder::new().with("hw.stat", homework);
    folder.run(&["handout", "hw.stat", "-o", "out"]).assert_success();
    let tried = |answers: [&str; 3]| {
        let filled = answers.iter().fold(folder.read("out/hw.stat"), |text, it| text.replacen("???", it, 1));
        folder.write("out/mine.stat", filled.replace('_', "???"));
        folder.run(&["out/mine.stat"]).said()
    };
    let right = tried(["25", "math", "\"a\""]);
    let said = [
        "`centre` is 25",
        "right form",
        "`spread` is a column of 4 values",
        "asks for one number",
        "option a) up",
    ];
    assert_in_order(&right, &said);
    assert_eq!(tried(["99", "math", "\"a\""]), right.replace("25", "99"));
    assert_in_order(&tried(["25", "_", "\"z\""]), &["`centre` is 25", "isn't one of the options"]);
}

/// The first release wrote these copies. Their answers were then worked out from the numbers in each.
#[test]
fn copies_from_the_first_release_are_marked_as_they_were() {
    let ran = run_here(&[
        "grade",
        "tests/data/handouts-1/homework.stat",
        "tests/data/handouts-1/filled",
        "--roster",
        "tests/data/handouts-1/roster.csv",
        "--format",
        "json",
    ]);
    let marked = ran.assert_success().objects();
    assert_eq!(totals(&marked), [("s103", 4.5), ("s101", 7.0), ("s102", 6.0), ("s104", 7.0)]);
}

#[test]
fn a_note_that_holds_for_many_copies_is_given_once() {
    let homework = "let k = sample([1, 3], 1)[1]\ntask square = k^2 / 7\nmistake k / 7, 'Square it.'\n";
    let roster = String::from_iter((1..=30).map(|id| format!("s{id}\n")));
    let folder = Folder::new().with("hw.stat", homework).with("roster.csv", format!("id\n{roster}"));
    let ran = folder.run(&["handout", "hw.stat", "-o", "out", "--roster", "roster.csv"]).assert_success();
    let said = crate::support::unwrapped(&ran.said());
    assert_eq!(said.matches("would be marked right: it").count(), 1, "{said}");
    assert!(said.contains("That is so in `s"), "{said}");
}
