//! `truescore learn`, with piped input.

#[cfg(unix)]
mod terminal;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Folder, assert_in_order, unwrapped};
use serde_json::Value;

const PROGRESS: &str = ".local/state/truescore/progress.json";
const VERSION_1: &str = include_str!("../data/progress-1.json");

const MEANS: &str = r#"## # Means
## Here are *five* scores.
let x = [2, 4, 6, 8, 15]
let seven = 7
sum(x) / 5

## What is the mean of `x`?
task centre = mean(x)
hint "Add them up."
hint "Then divide."
mistake median(x), "That is the median."
mistake x, "Those are the scores."
#: The mean is the balance point.

## Which is larger?
task larger = "the mean", options=["the median", "the mean", "neither"]
mistake "neither", "They differ."

## What is twice `centre`, plus the SD?
task twice = 2 * centre + sd(x)

## That is all on means.
"#;

const TABLES: &str = r#"## # Tables
load marks.csv
let drawn = round(uniform(1, min=10, max=99)[1])
## Is the mean of `a` above that of `b`?
task above = mean(a) > mean(b)
## Which column is higher?
task higher = "the second", options=["the first", "the second"]
## What is the sum of `b`?
task total = sum(b)
"#;

fn class() -> Folder {
    let folder = Folder::new().with("class/1-means.stat", MEANS).with("class/2-tables.stat", TABLES);
    folder.with("class/marks.csv", "a,b\n1,10\n2,20\n3,40\n")
}

fn command(folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = folder.command(&[&["learn"], arguments].concat());
    command.env("NO_COLOR", "1");
    command
}

/// Both streams as one line, however they were wrapped.
fn piped(mut command: Command, input: &str) -> String {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child =
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let text = std::io::read_to_string(reader).unwrap();
    assert!(matches!(child.wait().unwrap().code(), Some(0..=2)), "{text}");
    unwrapped(&text)
}

fn learn(folder: &Folder, input: &str) -> String {
    piped(command(folder, &["class"]), input)
}

fn list(folder: &Folder) -> String {
    piped(command(folder, &["class", "--list"]), "")
}

#[test]
fn a_lesson_shows_its_prose_and_statements_and_takes_answers_by_value() {
    let folder = class();
    let text = learn(&folder, "35 / 5\nB\nlet twice = 19\nno\nb\n70\n");
    assert_in_order(
        &text,
        &["Welcome.", "Lesson 1 of 2: Means", "Here are *five* scores.", "> sum(x) / 5 7", "Task 1 of 3."],
    );
    assert_in_order(
        &text,
        &["Right. The mean is the balance point.", "a) the median b) the mean c) neither", "> B Right."],
    );
    assert_in_order(
        &text,
        &["That is all on means.", "Lesson 2 of 2: Tables", "[1]) drawn = ", "Type `yes` or `no`."],
    );
    assert_in_order(&text, &["The end of the course", "6 of 6 solved. Nothing is left."]);
    let again = learn(&folder, "");
    assert!(again.starts_with("The end of the course"), "{again}");
}

#[test]
fn wrong_answers_get_their_words_and_a_second_miss_gets_the_offer_of_a_hint() {
    let text = learn(&class(), "median(x)\n-7\nlet centre = 100\nb\n7\nneither\nq\n1\nthe median\n(b)\n");
    assert_in_order(
        &text,
        &["Not yet. That is the median. > -7", "Look at the sign", "Type `:hint`", "Have another go."],
    );
    assert_in_order(
        &text,
        &[
            "This task wants one number.",
            "They differ.",
            "> q Not yet. That isn't one",
            "> 1 Not yet. That isn't one",
        ],
    );
    assert_in_order(&text, &["> the median Not yet.", "`:solution` shows the answer", "> (b) Right."]);
}

/// What a course of one task says to `input`.
fn reply(lesson: &str, input: &str) -> String {
    let text = learn(&Folder::new().with("class/one.stat", lesson), &format!("{input}\n"));
    text.split_once(&format!("> {input} ")).unwrap_or_else(|| panic!("{text}")).1.into()
}

#[test]
fn a_number_may_be_written_as_people_write_it() {
    for (model, inputs) in [
        (
            "80",
            &["80%", "80 per cent", "answer = 80", "let answer = 80", "let t = 80%", "It is about 80."][..],
        ),
        ("4.6", &["4.6 to 1", "4.6:1", "4,6", "4.6 points", "4.6 P.E.s"]),
        ("-0.86", &["-0,86", "r = −.86"]),
        ("1983", &["1,983"]),
        ("1.983", &["1,983"]),
    ] {
        for input in inputs {
            let said = reply(&format!("task t = {model}"), input);
            assert!(said.starts_with("Right."), "{input}: {said}");
        }
    }
    for (input, words) in
        [("80%", "Give a proportion"), ("0.8%", "Give a proportion"), ("7 points", "Not yet.")]
    {
        assert_in_order(&reply("task t = 0.8", input), &[words]);
    }
    assert!(reply("## What percentage?\ntask t = 0.8", "0.8%").starts_with("Right."));
    for input in ["5 to 2", "5 thousand", "x = 3", "2 x", "let y = 5%"] {
        assert!(reply("let x = 1\ntask t = 5", input).starts_with("error"), "{input}");
    }
}

#[test]
fn part_of_an_option_chooses_it_if_it_fits_no_other() {
    let lesson = r#"let spread = 3
task t = "About 15, a little more", options=["About 12, back a little less", "About 15, a little more", "no spread"]"#;
    for (input, words) in [
        ("15", "You chose: About 15, a little more Right."),
        ("a little more", "You chose: About 15, a little more Right."),
        ("option b", "Right."),
        ("b) about 15", "Right."),
        ("LESS", "You chose: About 12, back a little less Not yet."),
        ("a little", "That fits more than one option."),
        ("5", "Not yet. That isn't one of the options."),
        ("spread", "3"),
        ("back", "Lesson 1 of 1"),
    ] {
        let said = reply(lesson, input);
        assert!(said.starts_with(words), "{input}: {said}");
    }
}

#[test]
fn sentences_and_times_signs_get_advice() {
    for input in ["what do I do?", "I don't know"] {
        assert_in_order(&reply("task t = 36", input), &["Type one number", "`:hint`"]);
    }
    assert_in_order(&reply("task t = 36", "12 x 3"), &["Type `12 * 3`."]);
    assert_in_order(&reply("task t = 36", "12x3"), &["Type `12*3`."]);
    assert!(reply("let x = [1]\ntask t = 36", "mean x").starts_with("error"));
}

#[test]
fn a_calculation_is_judged_if_it_is_close_or_reuses_a_name() {
    assert_in_order(&reply("task t = 12.473", "1.96 * 6.36"), &["Not yet. This is close."]);
    let lesson = Folder::new().with("class/one.stat", "let x = [1, 3]\nmean(x)\ntask t = mean([4, 6])");
    assert_in_order(&learn(&lesson, "let x = [4, 6]\nmean(x)\n"), &["You have changed `x`", "Right."]);
}

#[test]
fn the_learners_digits_last_until_a_reset() {
    let text = learn(&class(), "set digits = 4\n7\n:lesson 2\nmean(b)\n:reset\nmean(b)\n");
    assert_in_order(&text, &["mean = 23.3333 ", "> :reset", "mean = 23.33 "]);
    assert!(!text.contains("You have changed"), "{text}");
}

#[test]
fn load_looks_in_the_lessons_folder_too_and_save_does_not() {
    let folder = class();
    let before = folder.read("class/marks.csv");
    let text = learn(
        &folder,
        "load marks.csv\nsum(b)\nsave [c = [1]] to marks.csv\n:reset\nload marks.csv\nsum(c)\n",
    );
    assert_in_order(&text, &["sum = 70", "sum = 1 "]);
    assert_eq!(folder.read("class/marks.csv"), before);
}

#[test]
fn a_broken_lesson_is_no_work_left() {
    let folder =
        Folder::new().with("class/1-bad.stat", "task t = maen([1])").with("class/2-good.stat", "task t = 1");
    for input in ["1\n", ""] {
        assert_in_order(&learn(&folder, input), &["Tasks: 1 of 1 solved. Nothing is left."]);
    }
    assert_in_order(&list(&folder), &["bad has a fault", "Tasks: 1 of 1 solved."]);
}

#[test]
fn options_that_are_letters_get_no_letters() {
    let text =
        learn(&Folder::new().with("class/forms.stat", r#"task form = "A", options=["B", "A"]"#), "b\na\n");
    assert_in_order(
        &text,
        &["- B - A Task 1 of 1. Type the option as it stands.", "> b Not yet.", "> a Right."],
    );
}

#[test]
fn exploring_is_neither_scolded_nor_taken_for_an_answer() {
    let folder = class();
    let text = learn(
        &folder,
        "x\nseven\nsum(x) / 5\nmax(x)\nlet mine = 7\n1 + 1\nexplain median(x)\nhelp mean\nmaen(x)\n",
    );
    assert!(!text.contains("Not yet") && !text.contains("Right."), "{text}");
    assert_in_order(&list(&folder), &["Means 3 tasks"]);
}

#[test]
fn hints_come_one_at_a_time_and_a_solution_shows_its_working() {
    let text = learn(&class(), ":hint\nhint\n:hint\nsolution\n:hint\n:solution\n");
    assert_in_order(
        &text,
        &["Hint 1 of 2: Add them up. > hint Hint 2 of 2: Then divide.", "There are no more hints."],
    );
    assert_in_order(&text, &["Solution > mean(x) mean = 7", "> explain mean(x)", "35 / 5", "balance point"]);
    assert_in_order(&text, &["This task has no hint.", "Solution b) the mean"]);
}

#[test]
fn skipped_and_shown_tasks_are_told_apart_and_can_be_redone() {
    let folder = class();
    let text = learn(&folder, "skip\nb\n:solution\n:skip\n:skip\n:skip\n");
    assert!(!text.contains("balance point"));
    assert_in_order(
        &text,
        &["The end of the course", "1 of 6 solved, 1 shown, 4 skipped", "lessons 1 and 2"],
    );
    let text = piped(command(&folder, &["class", "--lesson", "1"]), "7\n19\n");
    assert_in_order(
        &text,
        &["Task 1 of 3", "Right.", "From earlier in the lesson: > let x", "Task 3 of 3", "Right."],
    );
    assert!(!text.contains("Task 2 of 3"));
    assert_in_order(&list(&folder), &["Means 3 of 3 solved", "Tables 0 of 3 solved, 3 skipped"]);
}

#[test]
fn the_commands_move_about_and_lose_nothing() {
    let folder = class();
    let text = learn(&folder, "7\nback\n:skip\n:lesson 2\n:back\n:task\n:restart\n:lessons\n:help\n");
    assert_in_order(
        &text,
        &["> back", "solved this one before", "Task 2 of 3", "Lesson 2 of 2", "> :back", "Task 3 of 3"],
    );
    assert_in_order(
        &text,
        &[
            "> :task > let x",
            "> let centre = mean(x) centre = 7",
            "What is twice",
            "> :restart",
            "Task 1 of 3",
        ],
    );
    assert_in_order(&text, &["→ 1 Means 1 of 3 solved 2 Tables 3 tasks", ":hint", ":restart", ":type EXPR"]);
}

#[test]
fn nothing_that_the_learner_does_falsifies_a_later_step() {
    let meddling =
        "let mine = x * 2\nfn half(v) = v / 2\nlet x = [0, 1]\nlet centre = 1\nset divisor = \"n\"\n";
    let text = learn(
        &class(),
        &format!("{meddling}load scores.csv\n:skip\nb\nhalf(sum(mine))\n2 * centre + sd(x)\n"),
    );
    assert_in_order(
        &text,
        &["You have changed `x`", "the setting `divisor`", "the current table", "(mine)) 35", "19 Right."],
    );
    let folder = class();
    let input = "load scores.csv\n:task\nsum(a)\n:reset\nmean(a) > mean(b)\nlet above = mean(a) > mean(b)\nb\nuse data where a > 1\n:task\nsum(b)\n";
    let text = piped(command(&folder, &["class", "--lesson", "2"]), input);
    assert_in_order(
        &text,
        &[
            "> sum(a) sum = 6",
            "The lesson's are in place.",
            "> mean(a) > mean(b) false To answer the task: type `yes` or `no`. > let above = mean(a) > mean(b) Right.",
            "> b Right.",
            "sum = 70 n = 3 Right.",
        ],
    );
}

#[test]
fn a_saved_script_holds_the_givens_and_a_name_outranks_a_bare_command() {
    let folder = class();
    let text = learn(&folder, "let hint = 41\nhint\n7\nmax(x)\n:save mine.stat\n");
    assert_in_order(&text, &["> hint 41"]);
    assert_in_order(
        &folder.read("mine.stat"),
        &["let x = [", "let hint = 41", "let centre = mean(x)", "max(x)"],
    );
}

#[test]
fn bad_commands_and_calls_say_what_to_type() {
    let folder = class().with("empty/notes.txt", "");
    let text = learn(&folder, ":lesson 9\n:lesson 1 2\n:hnit\n:skip 3\n\u{1b}[2J\n(1 +");
    assert_in_order(
        &text,
        &[
            "There is no lesson `9`",
            "needs one number",
            "no command `:hnit`",
            ":hint",
            "takes nothing after it",
        ],
    );
    for (arguments, message) in [
        (&["--lesson", "0"][..], "There is no lesson `0`"),
        (&["clas"], "Did you mean `class`?"),
        (&["empty"], "has no lessons"),
        (&["scores.csv"], "is a data file"),
        (&["--format", "json"], "neither `--format`"),
    ] {
        let output = command(&folder, arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_in_order(&String::from_utf8_lossy(&output.stderr), &[message]);
    }
}

#[test]
fn a_broken_lesson_is_reported_and_the_course_goes_on() {
    let folder =
        class().with("class/0-bad.stat", "task t = maen([1])").with("class/0-binary.stat", [0xff, 0xfe, 0]);
    let text = learn(&folder.with("class/0-blank.stat", ""), "7\n");
    assert_in_order(
        &text,
        &[
            "passed over",
            "maen",
            "passed over",
            "isn't UTF-8",
            "Lesson 3 of 5",
            "Lesson 4 of 5: Means",
            "Right.",
        ],
    );
}

#[test]
fn progress_survives_a_change_to_the_lessons() {
    let folder = class();
    learn(&folder, "7\nb\n");
    fs::remove_file(folder.path("class/1-means.stat")).unwrap();
    let edited = MEANS.replace("# Means", "# Averages").replace("## Which is", "task new = 1\n## Which is");
    let folder = folder.with("class/10-means.stat", edited).with("class/1-first.stat", "task one = 1");
    assert_in_order(&learn(&folder, ""), &["Lesson 3 of 3: Averages", "Task 4 of 4"]);
    assert_in_order(&list(&folder), &["Averages 2 of 4 solved"]);
    let folder = folder.with("class/10-means.stat", MEANS.replace("twice", "doubled"));
    assert_in_order(&learn(&folder, "19\n"), &["Task 3 of 3", "Right.", "lessons 1 and 2"]);
}

#[test]
fn a_version_1_file_is_read_and_what_is_unknown_in_it_is_kept() {
    let folder = class().with(PROGRESS, VERSION_1);
    assert_in_order(
        &piped(command(&folder, &["--list"]), ""),
        &["1 of ", " solved, 1 shown, 1 skipped", "→ 2 Spread 1 of "],
    );
    assert_in_order(&piped(command(&folder, &[]), ""), &["Lesson 2 of", "Task 2 of"]);
    learn(&folder, "7\n");
    let mut now: Value = serde_json::from_str(&folder.read(PROGRESS)).unwrap();
    let own = folder.path("class").canonicalize().unwrap();
    let added = now["courses"].as_object_mut().unwrap().remove(own.to_str().unwrap()).unwrap();
    assert_eq!(added["lessons"]["means"]["tasks"]["centre"], "solved");
    assert_eq!(now, serde_json::from_str::<Value>(VERSION_1).unwrap());
}

#[test]
fn a_file_that_cannot_be_used_gets_one_warning_and_stays_as_it_is() {
    let cut_short = &VERSION_1[..100];
    for (content, reason) in
        [(cut_short, "is damaged"), ("[1]", "is damaged"), (r#"{"version": 2, "courses": 0}"#, "a newer")]
    {
        let folder = class().with(PROGRESS, content);
        let text = learn(&folder, "7\nb\n:lessons\n");
        assert_in_order(&text, &[reason, "Means 2 of 3 solved"]);
        assert_eq!((text.matches("won't be saved").count(), &*folder.read(PROGRESS)), (1, content));
    }
    let text = learn(&class().with(".local", "a file, where a folder must be"), "7\nb\n");
    assert_eq!((text.matches("won't be saved").count(), text.matches("Right.").count()), (1, 2));
}

#[test]
fn a_variable_moves_the_file_and_each_course_has_its_own_progress() {
    let folder = class();
    let mut moved = command(&folder, &["class"]);
    moved.env("TRUESCORE_PROGRESS", "mine.json");
    piped(moved, "7\n");
    assert!(folder.read("mine.json").contains("\"centre\": \"solved\"") && !folder.path(PROGRESS).exists());
    assert_in_order(&piped(command(&folder, &["class/1-means.stat"]), "7\n"), &["Lesson 1 of 1", "Right."]);
    assert_in_order(&list(&folder), &["0 of 6 solved"]);
}

#[test]
fn two_learners_on_one_file_lose_nothing() {
    let tasks: String = (0..40).map(|task| format!("task t{task} = 1\n")).collect();
    let folder = Folder::new().with("class/1-one.stat", &tasks).with("class/2-two.stat", &tasks);
    std::thread::scope(|scope| {
        for lesson in ["1", "2"] {
            let command = command(&folder, &["class", "--lesson", lesson]);
            scope.spawn(|| piped(command, &"1\n".repeat(40)));
        }
    });
    assert_in_order(&list(&folder), &["80 of 80 solved"]);
}

#[test]
fn every_attempt_gets_a_verdict_or_a_nudge() {
    const MEAN: &str = "let x = [12, 8, 13, 9, 8]\ntask centre = mean(x)";
    assert_in_order(&reply(MEAN, "12+8+13+9+8/5"), &["43.6", "Not yet.", "Put the sum in brackets."]);
    assert_in_order(&reply(MEAN, "max(x)"), &["13", "If that was your answer, it isn't right yet."]);
    const F: &str = "use [y = [1, 2, 4, 5, 7, 9], g = [1, 1, 2, 2, 3, 3]]\ntask f = anova(y, group=g).f";
    assert_in_order(&reply(F, "anova(y, group=g)"), &["Right."]);
    assert_in_order(&reply(F, "anova(y^2, group=g)"), &["isn't right yet"]);
    for input in ["t(58) = -2.06", "-2,06", "-2.06 (significant)", "t = -2.06"] {
        assert!(reply("task t = -2.0612", input).starts_with("Right."), "{input}");
    }
}

#[test]
fn a_question_states_its_precision() {
    let asked = |lesson: &str| learn(&Folder::new().with("class/one.stat", lesson), "");
    assert_in_order(&asked("task t = 1.234"), &["keep at least two decimals"]);
    assert_in_order(&asked("task t = 1.234, within=0.001"), &["to within 0.001"]);
    assert_in_order(&asked("task t = 480.4, within=2"), &["to within 2."]);
    // This tolerance would be a right answer.
    assert_in_order(&asked("task t = 1.234, within=2"), &["keep at least two decimals"]);
}

#[test]
fn a_student_can_export_what_they_have_completed() {
    let folder = class();
    learn(&folder, "7\n:solution\n:skip\n");
    piped(command(&folder, &["class", "--export", "record.csv"]), "");
    let record =
        "lesson,title,tasks,solved,shown,skipped,finished\n1,Means,3,1,1,1,yes\n2,Tables,3,0,0,0,no\n";
    // A saved title that could pass for a summary row's label has an apostrophe before it.
    assert_eq!(folder.read("record.csv").replace('\'', ""), record);
}
