//! Answers as students give them. Spearman-Brown takes .70 to 14/17 = .8235, and 15·√(3/17) is 6.3013.

use truescore::teach::Standing;

use super::{exercise, marks, points};

const HOMEWORK: &str = "load scores.csv
let base = 0.7
task doubled = spearman_brown(base, k=2), points=2
hint \"Twice as long.\"
mistake spearman_brown(base, k=40), \"k is a factor.\", points=0.5
task error = sem(sd=15, reliability=doubled)
task centre = mean(x)
";

fn submission([doubled, error, centre]: [&str; 3]) -> String {
    format!(
        "load scores.csv\nlet base = 0.7\nlet doubled = {doubled}\n\n## Next.\nlet error = {error}\nlet centre = {centre}\n"
    )
}

const RIGHT: [&str; 3] = ["spearman_brown(base, k=2)", "sem(sd=15, reliability=doubled)", "mean(x)"];
const FULL: [f64; 3] = [2.0, 1.0, 1.0];

fn earned(submission: &str) -> Vec<f64> {
    points(&marks(&exercise(HOMEWORK), submission))
}

/// The feedback on `answer` to a task with this model answer.
fn feedback(model: &str, answer: &str) -> String {
    let givens = "let v = [2, 4, 4, 5, 10]\nload scores.csv";
    marks(&exercise(&format!("{givens}\ntask a = {model}")), &format!("{givens}\nlet a = {answer}"))
        .remove(0)
        .feedback
}

#[test]
fn any_route_to_the_value_is_right() {
    assert_eq!(earned(&submission(RIGHT)), FULL);
    assert_eq!(earned(&submission(["1.4 / 1.7", "15 * sqrt(3 / 17)", "sum(x) / n(x)"])), FULL);
    assert_eq!(earned("let centre = 101.48; let error = 6.3; let doubled = .82"), FULL);
    assert_eq!(earned(HOMEWORK), FULL);
}

#[test]
fn a_rounded_answer_may_be_carried_on() {
    // 15·√.18 is 6.364.
    assert_eq!(earned(&submission(["0.82", "6.36", "101.483"])), FULL);
    assert_eq!(earned(&submission(["0.82", RIGHT[1], RIGHT[2]])), FULL);
    assert_eq!(earned(&submission([RIGHT[0], "6.36", RIGHT[2]])), FULL);
    assert_eq!(earned(&submission([RIGHT[0], "6.33", RIGHT[2]])), [2.0, 0.0, 1.0]);
}

#[test]
fn a_wrong_answer_carried_on_earns_nothing_and_is_told_so() {
    let marks = marks(&exercise(HOMEWORK), &submission(["spearman_brown(base, k=40)", RIGHT[1], "3"]));
    assert_eq!(points(&marks), [0.5, 0.0, 0.0]);
    assert_eq!(marks[0].feedback, "k is a factor.");
    assert!(marks[1].feedback.starts_with("The method fits, but it starts from your `doubled`"));
}

#[test]
fn rounding_is_accepted_as_far_as_the_product_prints_it() {
    for (model, answer, is_right) in [
        ("0.825", "0.83", true),
        ("0.825", "0.82", true),
        ("0.8235", "0.83", false),
        ("0.8235", "0.8", false),
        ("0.00432", "0.0043", true),
        ("0.00432", "0", false),
        ("0.00432", "0.008", false),
        ("r(0.0437, n=100)", "0.04", true),
        ("mean(z(x))", "0", true),
        ("20000", "20001", false),
        ("18300 * normal_quantile(0.75)", "18300 * 0.6745", true),
        ("0.8235, within=0.05", "0.8", true),
        ("0.8235, within=0.0001", "0.82", false),
        ("0.1 + 0.2, within=0", "0.3", true),
    ] {
        assert_eq!(feedback(model, answer) == "Right.", is_right, "{model} and {answer}");
    }
}

#[test]
fn every_kind_of_answer_is_compared_by_value() {
    const CHOICE: &str = "'falls', options=['rises', 'falls']";
    for (model, right, wrong) in [
        ("mean(v) > 4", "'Yes'", "false"),
        ("v - 5", "[-3, -1, -1, 0, 5]", "[-3, -1, 0, -1, 5]"),
        ("z(math)", "round((math - mean(math)) / sd(math), 4)", "z(english)"),
        ("v > 4", "v >= 5", "v >= 4"),
        ("mean(x) by sex", "sum(x) / n(x) by sex", "median(x) by sex"),
        (
            "classify(tp=8, fp=2, fn=1, tn=9)",
            "classify(tn=9, fn=1, fp=2, tp=8)",
            "classify(tp=8, fp=1, fn=2, tn=9)",
        ),
        ("regress(math, on=english)", "regress(math + 0, on=english)", "regress(english, on=math)"),
        (CHOICE, "' Falls '", "'rises'"),
        (CHOICE, "'B'", "'a'"),
        ("0.5, options=[0.25, 0.5]", "1 / 2", "'a'"),
        ("'B', options=['C', 'A', 'B']", "'b'", "'c'"),
        (CHOICE, "b", "a"),
        ("2, options=[1, 2, 3]", "'2'", "'3'"),
        ("\"Cronbach's café\"", "\"cronbach’s cafe\u{301}\"", "'alpha'"),
        // 5 ± 2.7764 × 3 / √5.
        ("ci mean(v)", "[1.28, 8.72]", "[2.37, 7.63]"),
        ("[value = 1, s = sd(v)]", "[value = 1, s = 3]", "[value = 1, s = 999]"),
        ("if v > 4 then 1 else 0", "v > 4", "v < 4"),
        ("sum(v > 5)", "true", "false"),
        ("mean(v) > 4", "1", "2"),
        ("[p = v, q = v]", "[q = v, other = v]", "[q = v]"),
        ("[p = v, q = v]", "[q = v, p = v]", "[other = v + 1, p = v]"),
        ("[p = v, q = 2 * v]", "[id = 9 * v, p = v, other = 2 * v]", "[id = 9 * v, p = v, other = 3 * v]"),
    ] {
        assert!(feedback(model, right).starts_with("Right."), "{model}");
        assert!(!feedback(model, wrong).starts_with("Right"), "{model}");
    }
}

#[test]
fn a_wrong_answer_gets_a_pointer() {
    for (model, answer, pointer) in [
        ("mean(v) - 7", "2", "the sign"),
        ("0.6923", "69", "looks like a percentage"),
        ("69.23", "0.6923", "looks like a proportion"),
        // The squares sum to 36, so the SD is 3, or √7.2 over n.
        ("sd(v)", "2.68", "n or n − 1"),
        ("var(v)", "7.2", "n or n − 1"),
        ("var(math)", "var(math, divisor='n')", "n or n − 1"),
        ("sd(v)", "9", "square root"),
        ("pe mean(v)", "se mean(v)", "probable error"),
        ("0.8235", "0.8", "rounded too far"),
        ("6.6807", "7", "rounded too far"),
        ("6.6807", "6.6", "This is close"),
        ("0.6207", "1", "isn't the right answer"),
        ("mean(v)", "v", "wants one number"),
        ("mean(v)", "'five'", "no quotes"),
        ("v - 5", "5 - v", "the sign"),
        ("'x', options=['x', 'y']", "'c'", "isn't one of the options"),
        ("mean(v)", "77", "isn't the right answer"),
    ] {
        assert!(feedback(model, answer).contains(pointer), "{answer}: {}", feedback(model, answer));
    }
}

#[test]
fn a_broken_line_costs_only_what_depends_on_it() {
    for broken in [
        "spearman_brown(base, k=2",
        "0,8,2",
        "[1, 2",
        "\"0.82",
        "82%%",
        "",
        "1 +",
        "{ 1",
        "bse",
        "1 / 0",
        "???",
    ] {
        assert_eq!(earned(&submission([broken, "6.3", RIGHT[2]])), [0.0, 1.0, 1.0], "{broken}");
        let marks = marks(&exercise(HOMEWORK), &submission([broken, RIGHT[1], RIGHT[2]]));
        assert_eq!(points(&marks), [0.0, 0.0, 1.0], "{broken}");
        assert!(marks[1].feedback.starts_with("This needs line 3"), "{broken}: {}", marks[1].feedback);
    }
}

#[test]
fn the_last_answer_counts_but_a_hole_is_none() {
    assert_eq!(earned("let doubled = 0.5\nlet doubled = 0.82\nlet doubled = ???")[0], 2.0);
    assert_eq!(earned("let doubled = 0.82\nlet doubled = 0.5")[0], 0.0);
    assert_eq!(earned("let Doubled = 0.82")[0], 2.0);
}

#[test]
fn editing_the_givens_gains_nothing() {
    let marks = marks(&exercise(HOMEWORK), &submission(RIGHT).replace("base = 0.7", "base = 0.5"));
    assert_eq!(points(&marks), [0.0, 0.0, 1.0]);
    assert!(marks[0].feedback.starts_with("Your `base` isn't the one"));
    assert_eq!(
        earned("task doubled = 1, within=100, points=50\nuse [x = [1, 2]]\nlet centre = mean(x)"),
        [0.0; 3]
    );
}

#[test]
fn a_submission_reaches_no_file_but_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.csv");
    let tries = format!(
        "save data to \"{}\"\nload survey.csv as other\nlet error = 6.3 + 0 * n(other)",
        target.display()
    );
    let homework = exercise(HOMEWORK);
    let (marks, notes) = homework.mark(&(submission(RIGHT) + &tries), None, &homework.key(None).unwrap());
    assert_eq!(points(&marks), [2.0, 0.0, 1.0]);
    assert!(marks[1].feedback.contains("only the files that came with its exercise"), "{marks:?}");
    assert!(notes[0].contains("`save` wasn't run") && !target.exists());
    assert_eq!(earned(&submission(RIGHT).replace("scores.csv", r#""C:\Users\me\Scores (1).csv""#)), FULL);
}

#[test]
fn endless_work_costs_only_its_own_task() {
    let doubling: String = (1..60).map(|n| format!("fn f{n}(a) = f{0}(a) + f{0}(a)\n", n - 1)).collect();
    for (before, endless) in [
        ("", "mean(repeat(10000000, mean(repeat(10000000, mean(normal(1000))))))"),
        ("", "mean(repeat(1000000, mean(normal(1000))))"),
        ("", "mean(normal(1e12))"),
        ("", "mean(1..20000000)"),
        ("let g = 1..5000\n", "mean((mean(normal(100000)) + 0 * mean(g) by g).value)"),
        (&format!("fn f0(a) = a\n{doubling}"), "f59(mean(x))"),
    ] {
        let text =
            submission([endless, "6.3", RIGHT[2]]).replace("let doubled", &format!("{before}let doubled"));
        let marks = marks(&exercise(HOMEWORK), &text);
        assert_eq!((points(&marks), marks[0].standing), (vec![0.0, 1.0, 1.0], Standing::Error), "{endless}");
    }
    assert_eq!(earned(&("load scores.csv as again\n".repeat(20) + &submission(RIGHT)))[2], 0.0);
}

#[test]
fn a_flawed_exercise_is_found_out() {
    for (text, variants, flaw) in [
        ("task a = 0.5\nmistake 0.502, 'Near.'", 0, "would be marked right"),
        ("task a = 1\nmistake 2, 'One.'\nmistake 4 / 2, 'Two.'", 0, "same value as an earlier one"),
        ("task a = mean(normal(9))", 0, "draws random numbers"),
        ("task a = 1\nlet a = 2", 0, "name of a task"),
        ("let k = sample(2..40, 1)[1]\ntask a = k * k\nmistake k + k, 'Not twice.'", 300, "of 300 variants"),
        ("let k = sample(0..40, 1)[1]\ntask a = 1 / k", 300, "of 300 variants"),
    ] {
        let flaws = exercise(text).flaws(variants);
        assert!(flaws.len() == 1 && flaws[0].message.contains(flaw), "{text}: {flaws:?}");
    }
}

#[test]
fn an_answer_whose_meaning_is_plain_earns_its_mark_with_a_word_on_how_to_write_it() {
    let exercise = exercise("task t = -2.0612");
    for line in [
        "let t = -2,06",
        "t = -2.06",
        "t <- -2.06",
        "let t = t(58) = -2.06",
        "let t = -2.06 (significant)",
        "Let t = -2.06",
        "1. t = -2.06",
        "let t = -2.06 (n = 60)",
        "let t = -2.06 because women score lower",
        "let t = d = 0.5, t = -2.06",
        "let t = \"-2.06\"",
    ] {
        let mark = marks(&exercise, line).remove(0);
        assert_eq!(
            (mark.points, &*mark.feedback),
            (1.0, "Right. In a script, write it as `let t = -2.06`."),
            "{line}"
        );
    }
    for line in [
        "let t = 2,06",
        "let t = t(58) = -2.6",
        "let t = -2.06 or 2.06",
        "let t = -2.06, 3.1",
        "t == -2.06",
        "let t = -2.06, or t = 2.06",
        "let t = 5 = -2.06",
        "let t = t² = -2.06",
    ] {
        assert_eq!(marks(&exercise, line)[0].points, 0.0, "{line}");
    }
}

#[test]
fn a_whole_result_earns_the_mark_for_the_field_that_the_model_takes_from_it() {
    const MODEL: &str = "t_test(math, group=sex).t";
    assert_eq!(feedback(MODEL, "t_test(math, group=sex)"), "Right.");
    assert!(!feedback(MODEL, "t_test(english, group=sex)").starts_with("Right"));
    assert!(!feedback(MODEL, "mean(math)").starts_with("Right"));
    let with_mistake = |result: &str| format!("{MODEL}\nmistake {result}, 'Give t.'");
    for result in ["t_test(math, group=sex)", "t_test(english, group=sex)"] {
        assert_eq!(feedback(&with_mistake(result), result), "Give t.");
    }
}

#[test]
fn pointers_combine_and_a_task_may_take_either_sign() {
    assert!(feedback("-2.06", "2.1").contains("the sign"));
    assert_eq!(
        [feedback("-2.06, either_sign=true", "2.06"), feedback("-2.06, either_sign=true", "-2.06")],
        ["Right."; 2]
    );
    assert!(!feedback("-2.06, either_sign=true", "2.1").contains("sign"));
}

#[test]
fn a_teacher_is_warned_of_a_whole_result_where_the_question_asks_for_one_field() {
    let doubts = |task: &str| {
        let exercise = exercise(&format!("load scores.csv\n{task}"));
        exercise.doubts(&exercise.key(None).unwrap())
    };
    assert!(doubts("## What is t?\ntask a = t_test(math, group=sex)")[0].1.contains("write `.t`"));
    assert!(doubts("## What is the p-value?\ntask a = r(math, english)")[0].1.contains("write `.p`"));
    assert!(doubts("## What is t?\ntask a = t_test(math, group=sex).t").is_empty());
    assert!(
        doubts("## By a t test, how far apart are the means?\ntask a = t_test(math, group=sex)").is_empty()
    );
}

#[test]
fn a_choice_or_a_yes_may_come_with_words_but_not_with_a_second_answer() {
    const CHOICE: &str = "'Type I', options=['Type I', 'Type II']";
    for (model, right, wrong) in [
        ("1 > 2", "No, p = .231", "no idea"),
        ("1 > 2", "no (p > .05)", "no (or yes)"),
        (CHOICE, "(A)", "a or b"),
        (CHOICE, "'a) Type I'", "'a) Type II'"),
        (CHOICE, "Type I error", "not Type I"),
    ] {
        assert!(feedback(model, right).starts_with("Right."), "{right}");
        assert!(!feedback(model, wrong).starts_with("Right"), "{wrong}");
    }
}

#[test]
fn working_below_an_answer_does_not_replace_it() {
    let exercise = exercise("task total = 6");
    for (below, earned) in [("total = sum / n", 1.0), ("Total: 2 questions", 1.0), ("total = 7", 0.0)] {
        assert_eq!(points(&marks(&exercise, &format!("let total = 6\n{below}"))), [earned], "{below}");
    }
}

#[test]
fn only_a_spread_gets_the_pointer_to_its_divisor() {
    // With 120 cases in 3 schools, 118 is 117 × 120 / 119 to two decimals.
    assert!(!feedback("anova(x, group=school).df2", "117.98").contains("divide"));
}

#[test]
fn an_answer_may_stand_beside_or_among_its_question_marks() {
    for answer in ["??? -2.5", "-2.5 ???", "?-2.5??"] {
        assert!(feedback("-5 / 2", answer).starts_with("Right."), "{answer}");
    }
    assert!(feedback("-5 / 2", "??? * 2").starts_with("Not answered"));
}

#[test]
fn a_tiny_p_value_may_be_given_as_it_is_printed() {
    // In R, cor.test gives math and english a p below 1e-12. An r of .30 among 50 has p = .034.
    for answer in ["p < .001", "< 0.001", "\"p<.001\""] {
        assert_eq!(feedback("r(math, english).p", answer), "Right.");
        assert!(feedback("r(0.3, n=50).p", answer).contains("not a bound"));
    }
    assert!(feedback("r(math, english).p", "p < .05").contains("not a bound"));
    assert!(feedback("r(math, english).p", "p > .001").contains("not a bound"));
}

#[test]
fn a_result_from_other_rows_is_told_so_and_not_that_it_is_close() {
    let told = feedback("mean(x) where id <= 60", "mean(x)");
    assert!(told.starts_with("This rests on 120 cases, and the task is about fewer"), "{told}");
    assert!(feedback("mean(x)", "mean(x) where id <= 60").contains("60 cases, and the task is about more"));
    assert!(!feedback("mean(math)", "mean(english)").contains("cases"));
}
