//! The command as a shell meets it: arguments, streams and exit statuses.

use crate::support::{Folder, Ran, SCORES};
use serde_json::{Value, json};

const SUM: &str = "load scores.csv\nsum(math)\n";

#[test]
fn every_way_to_run_a_script_keeps_results_apart_from_notes() {
    let folder = Folder::new().with("a.stat", SUM);
    for ran in [
        folder.run(&["a.stat"]),
        folder.run(&["run", "a.stat"]),
        folder.run(&["-e", "load scores.csv", "-e", "sum(math)"]),
        folder.pipe(&[], SUM),
        folder.pipe(&["-"], SUM.trim_end()),
    ] {
        assert_eq!((ran.status, ran.err.as_str()), (0, "Loaded scores.csv: 4 rows, 3 columns.\n"));
        assert!(ran.out.contains("100") && !ran.out.contains("Loaded"), "{ran:?}");
    }
}

#[test]
fn check_runs_nothing_and_reports_every_file() {
    let folder =
        Folder::new().with("good.stat", "load scores.csv\nsave data to out.csv\n1").with("bad.stat", "nope");
    let good = folder.run(&["check", "good.stat"]);
    assert_eq!((good.status, good.out.as_str(), folder.path("out.csv").exists()), (0, "", false));
    let both = folder.run(&["check", "bad.stat", "good.stat"]);
    assert!(both.status == 1 && both.err.contains("bad.stat:1:1"), "{both:?}");
}

#[test]
fn a_type_error_on_the_last_line_prints_nothing_from_the_first() {
    let ran = Folder::new().run(&["-e", "1 + 1\nload scores.csv\nmean(school)"]);
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
    assert!(ran.err.starts_with("error[wrong_type]"), "{ran:?}");
}

#[test]
fn a_wrong_call_has_the_status_2() {
    let folder = Folder::new().with("a.stat", "1");
    let calls: [&[&str]; 8] = [
        &["--nope"],
        &["b.stat"],
        &["scores.csv"],
        &["."],
        &["check"],
        &["a.stat", "-e", "1"],
        &["check", "-i", "a.stat"],
        &["--format", "xml", "a.stat"],
    ];
    for call in calls {
        let ran = folder.run(call);
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains("error"), "{call:?}: {ran:?}");
    }
}

#[test]
fn a_command_lists_only_the_flags_that_it_heeds() {
    let folder = Folder::new().with("a.stat", "spearman_brown(0.7, k=2)").with("b.stat", "nope");
    for (command, heeded) in [
        ("run", "--format --brief --echo"),
        ("check", "--format"),
        ("grade", "--format"),
        ("learn", "--brief"),
        ("report", "--brief"),
        ("test", ""),
        ("handout", ""),
        ("lsp", ""),
        ("completions", ""),
    ] {
        for help in [folder.run(&[command, "-h"]).out, folder.run(&["help", command]).out] {
            let listed = ["--format", "--brief", "--echo"].into_iter().filter(|flag| help.contains(flag));
            assert_eq!(listed.collect::<Vec<_>>().join(" "), heeded, "{command}");
        }
    }
    assert!(folder.run(&["help"]).out.contains("Usage: truescore"));
    assert_eq!(folder.run(&["help", "pass", "mark"]).out, folder.run(&["-e", "help pass mark"]).out);
    assert!(folder.run(&["help", "table1"]).out.starts_with("table1\n"));
    assert_eq!(folder.run(&["--brief", "run", "a.stat"]).out, "reliability = .82\n");
    assert_eq!(folder.run(&["test", "--brief", "a.stat"]).out, "1 passed, 0 failed\n");
    for call in [["--format", "json", "report", "b.stat"], ["report", "b.stat", "--format", "json"]] {
        assert_eq!(folder.run(&call).objects().len(), 1, "{call:?}");
    }
}

#[test]
fn only_a_run_offers_to_stay_in_the_repl() {
    let folder = Folder::new().with("a.stat", "let a = 6");
    for call in [["run", "-i", "a.stat"], ["-i", "run", "a.stat"]] {
        assert_eq!(folder.pipe(&call, "a * 7").out, "42\n");
    }
    assert!(!folder.run(&["grade", "-h"]).out.contains("--interactive"));
}

#[test]
fn what_is_no_script_is_told_for_what_it_is() {
    for (typed, words) in
        [("hnadout", "Did you mean `handout`?"), ("a.zsav", "data file"), ("a.XLSM", "data file")]
    {
        assert!(Folder::new().run(&[typed]).err.contains(words), "{typed}");
    }
}

#[test]
fn json_has_one_object_for_each_result() {
    let ran = Folder::new().run(&[
        "--format",
        "json",
        "-e",
        "load scores.csv\nmean(math)\n[1, missing]\n[math, school]",
    ]);
    let [mean, column, table] = &ran.objects()[..] else { panic!("{ran:?}") };
    assert_eq!((&mean["line"], &mean["source"]), (&json!(2), &json!("mean(math)")));
    assert_eq!((mean["value"].as_f64(), mean["fields"]["n"].as_f64()), (Some(25.0), Some(4.0)));
    assert!(mean["reading"].is_string() && mean["cautions"].is_array());
    assert_eq!((&column["type"], &column["value"][1]), (&json!("Numbers"), &Value::Null));
    assert_eq!(table["value"]["school"], json!(["North", "North", "South", "South"]));
}

#[test]
fn json_errors_have_a_code_and_a_place() {
    let folder = Folder::new();
    let ran = folder.run(&["--format", "json", "-e", "load scores.csv\nr(math, englsh)"]);
    let error = &ran.objects()[0]["error"];
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    assert_eq!(
        (&error["code"], &error["line"], &error["column"]),
        (&json!("unknown_name"), &json!(2), &json!(9))
    );
    assert_eq!(error["fix"], "r(math, english)");
    assert!(error["message"].is_string() && error["help"].is_string());
}

#[test]
fn brief_leaves_out_the_reading() {
    let (folder, code) = (Folder::new(), "spearman_brown(0.7, k=2)");
    assert!(folder.run(&["-e", code]).out.contains("Doubling"));
    assert_eq!(folder.run(&["--brief", "-e", code]).out, "reliability = .82\n");
    assert_eq!(folder.run(&["--brief", "--format", "json", "-e", code]).objects()[0].get("reading"), None);
}

#[test]
fn a_plot_is_svg_in_json_and_stays_when_brief() {
    let (folder, code) = (Folder::new(), "plot([1, 2, 2], title=\"Marks\")");
    let plot = &folder.run(&["--format", "json", "-e", code]).objects()[0];
    assert_eq!((&plot["type"], &plot["title"]), (&json!("Plot"), &json!("Marks")));
    assert!(plot["value"].as_str().unwrap().contains("</svg>"));
    assert!(plot["reading"].as_str().unwrap().starts_with("Each bar"));
    let brief = folder.run(&["--brief", "-e", code]).out;
    assert!(brief.contains('█') && !brief.contains("Each bar"), "{brief}");
}

#[test]
fn a_pipe_gets_colour_only_when_asked() {
    let (folder, code) = (Folder::new(), "spearman_brown(0.7, k=2)");
    assert!(!folder.run(&["-e", code]).out.contains('\x1b'));
    assert!(!folder.run(&["-e", "nope"]).err.contains('\x1b'));
    assert!(folder.run(&["--color", "always", "-e", "nope"]).err.contains('\x1b'));
    let forced = folder.command(&["--color", "always", "-e", code]).env("NO_COLOR", "1").output().unwrap();
    assert!(forced.stdout.contains(&0x1b));
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // More than a pipe holds, in case another test's child has the reading end for a moment.
    let folder = Folder::new().with("a.stat", "1..100000");
    let ran: Ran = folder.command(&["--format", "json", "a.stat"]).stdout(writer).output().unwrap().into();
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_fault() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let ran: Ran = Folder::new().command(&["-e", "1"]).stdout(full).output().unwrap().into();
    assert!(ran.status == 1 && ran.err.contains("The results can't be written"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_limits_of_a_shell_end_in_an_error() {
    let folder = Folder::new().with("old.csv", "kept");
    let under = |limit: &str, script: &str| -> Ran {
        let mut shell = std::process::Command::new("sh");
        let line = format!("ulimit {limit}; exec \"$0\" -e \"$1\"");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_truescore"), script]);
        shell.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "1").output().unwrap().into()
    };
    let ran = under("-f 1", "save [n = 1..1000] to old.csv");
    assert!(ran.status == 1 && ran.err.contains("can't be saved"), "{ran:?}");
    assert_eq!((folder.read("old.csv"), folder.path("").read_dir().unwrap().count()), ("kept".into(), 2));
    let ran = under("-v 390000", "normal(50000000)");
    assert!(ran.status == 1 && ran.err.contains("enough memory"), "{ran:?}");
}

#[test]
fn paths_are_relative_to_the_script() {
    let folder = Folder::new()
        .with("in/own.csv", "x,y\n1,2\n")
        .with("in/a.stat", "load own.csv\nsave data to out.csv");
    assert_eq!(folder.run(&["in/a.stat"]).status, 0);
    assert_eq!(folder.read("in/out.csv"), "x,y\n1,2\n");
}

#[test]
fn save_overwrites_neither_loaded_data_nor_the_script() {
    let folder = Folder::new();
    for target in ["./scores.csv", "own.stat"] {
        let script = format!("load scores.csv\nsave [math] to {target}");
        folder.write("own.stat", &script);
        let ran = folder.run(&["own.stat"]);
        assert!(ran.status == 1 && ran.err.starts_with("error[file]"), "{ran:?}");
        assert_eq!((folder.read("scores.csv"), folder.read("own.stat")), (SCORES.into(), script));
    }
}

#[test]
fn an_error_points_at_its_span_after_text_that_is_not_ascii() {
    let ran =
        Folder::new().with("a.stat", "let größe = 1\n[\"é\" == \"ü\", größe + grösse]\n").run(&["a.stat"]);
    let lines: Vec<&str> = ran.err.lines().collect();
    let source = lines.iter().position(|line| line.contains("2 │")).unwrap();
    let column = |line: &str, part: &str| line[..line.find(part).unwrap()].chars().count();
    assert!(lines[0].starts_with("error[unknown_name]") && lines[1].contains("a.stat:2:22"), "{}", ran.err);
    assert_eq!(column(lines[source], "grösse"), column(lines[source + 1], "─"), "{}", ran.err);
}

#[test]
fn piped_input_after_i_goes_on_past_an_error() {
    let ran = Folder::new().pipe(&["-i", "-e", "let a = 20"], "nope\n(a +\n\n1)\nans * 2");
    assert_eq!((ran.status, ran.out.as_str()), (1, "21\n42\n"));
    let unfinished = Folder::new().pipe(&["-i"], "(1 +");
    assert!(unfinished.status == 1 && unfinished.err.contains("error["), "{unfinished:?}");
}

#[test]
fn test_shows_a_diff_and_counts() {
    let ran = Folder::new().with("a.stat", "1 + 1\n#> 2\n2 + 2\n#> 5\nexpect 1 == 2\n").run(&["test"]);
    assert!(ran.status == 1 && ran.out.contains("a.stat:3: the output differs"), "{ran:?}");
    assert!(ran.out.contains("  - 5\n  + 4\n") && ran.out.ends_with("1 passed, 2 failed\n"), "{ran:?}");
}

#[test]
fn a_snapshot_may_hold_dots_or_an_error() {
    let script = "spearman_brown(0.7, k=2)\n#> reliability = .82\n#> ...\n1 / 0\n#> ...\n1\n#> 1\n";
    let folder = Folder::new().with("a.stat", script);
    assert!(folder.run(&["test"]).out.ends_with("2 passed, 1 failed\n"), "dots alone hide no error");
    assert_eq!(folder.run(&["test", "--update"]).status, 0);
    assert!(folder.read("a.stat").contains("#> ...\n1 / 0\n#> error[undefined]"));
    assert_eq!(folder.run(&["test", "a.stat"]).out, "3 passed, 0 failed\n");
}

#[test]
fn finding_no_test_is_a_failure() {
    let ran = Folder::new().with("a.stat", "# nothing\n").run(&["test"]);
    assert!(ran.status == 1 && ran.err.contains("No tests were found"), "{ran:?}");
}

#[test]
fn update_leaves_every_other_byte_and_is_idempotent() {
    for (before, after) in [
        (
            "\u{feff}1+1  # é \r\n#> 3\r\n\r\n\r\nlet a=2\t\r\na*2",
            "\u{feff}1+1  # é \r\n#> 2\r\n\r\n\r\nlet a=2\t\r\na*2\r\n#> 4",
        ),
        ("  1;2\n\nlet a = 1\n#> stale\n", "  1;2\n  #> 1\n  #> 2\n\nlet a = 1\n"),
        ("1\n#>1\n2\r\n3\n", "1\n#>1\n2\n#> 2\r\n3\n#> 3\n"),
    ] {
        let folder = Folder::new().with("a.stat", before);
        for _ in 0..2 {
            assert_eq!(folder.run(&["test", "--update"]).status, 0);
            assert_eq!(folder.read("a.stat"), after);
        }
    }
}

#[test]
fn update_does_not_accept_a_false_expect() {
    for script in ["expect 1 == 2\n", "expect 1 == 2\n#> stale\n"] {
        let folder = Folder::new().with("a.stat", script);
        assert_eq!((folder.run(&["test", "--update"]).status, folder.read("a.stat")), (1, script.into()));
    }
}

#[test]
fn echo_prints_the_script_between_its_results() {
    let ran = Folder::new().pipe(&["--echo"], "## Two sums\n\nlet a = 1\na + 1; a + 2\n#> 2\n#> 3\n\na\n");
    assert_eq!(ran.out, "Two sums\n\n> let a = 1\n> a + 1; a + 2\n2\n3\n\n> a\n1\n");
}

#[test]
fn update_leaves_an_expect_that_cannot_be_judged_failing() {
    let folder = Folder::new().with("a.stat", "expect nothing == 1\n");
    assert_eq!(folder.run(&["test", "--update"]).status, 1);
    assert_eq!(folder.run(&["test"]).status, 1);
}

#[test]
fn an_error_is_drawn_beside_its_own_line_number() {
    let ran = Folder::new().pipe(&[], "1\n\n\n\nmean(nothing)\n");
    assert!(ran.err.contains(":5:6") && ran.err.contains(" 5 │ mean(nothing)"), "{}", ran.err);
}

const HANDOUT: &str = "let given = 3\nlet answer = ???\nanswer + 1\ngiven * 2\n";

#[test]
fn a_script_with_a_hole_runs_what_does_not_depend_on_it() {
    let folder = Folder::new().with("a.stat", HANDOUT);
    for ran in [folder.run(&["run", "a.stat"]), folder.run(&["-e", HANDOUT]), folder.pipe(&[], HANDOUT)] {
        assert_eq!((ran.status, ran.out.trim()), (0, "6"), "{ran:?}");
        assert!(ran.err.contains("Line 2: `answer` is still to be filled in."), "{ran:?}");
        assert!(ran.err.contains("Line 3: `answer + 1` waits for a `???`"), "{ran:?}");
    }
    let checked = folder.run(&["check", "a.stat"]);
    assert_eq!((checked.status, checked.out.as_str()), (0, ""));
    assert_eq!(folder.run(&["test", "a.stat"]).status, 1);
}

#[test]
fn a_hole_leaves_json_to_the_results() {
    let ran = Folder::new().run(&["--format", "json", "-e", HANDOUT]);
    let [result] = &ran.objects()[..] else { panic!("{ran:?}") };
    assert_eq!((ran.status, &result["line"], result["value"].as_f64()), (0, &json!(4), Some(6.0)));
    assert!(ran.err.contains("`answer` is still to be filled in"), "{ran:?}");
}

#[test]
fn a_real_error_stops_a_script_with_holes() {
    for wrong in ["givne", "let other = givne + ???"] {
        let folder = Folder::new().with("a.stat", format!("{HANDOUT}{wrong}"));
        for ran in [folder.run(&["a.stat"]), folder.run(&["check", "a.stat"])] {
            assert_eq!(
                (ran.status, ran.out.as_str(), ran.err.matches("error[").count()),
                (1, "", 1),
                "{ran:?}"
            );
            assert!(ran.err.contains("givne"), "{ran:?}");
        }
    }
}

#[test]
fn nothing_stale_stands_in_for_a_hole() {
    let scripts = [
        "let a = 1; let a = ???; a",
        "fn f(x) = x * ???; f(2)",
        "load scores.csv; use data where ???; sum(math)",
        "load scores.csv; save [math, more = ???] to out.csv",
    ];
    for script in scripts {
        let folder = Folder::new();
        let ran = folder.run(&["-e", script]);
        assert!(ran.status == 0 && ran.err.contains("still to be filled in"), "{script}: {ran:?}");
        assert!(ran.out.is_empty() && !folder.path("out.csv").exists(), "{script}: {ran:?}");
    }
}

#[test]
fn shells_get_completions() {
    let script = Folder::new().run(&["completions", "zsh"]).out;
    assert!(
        script.starts_with("#compdef truescore")
            && script.contains(":_files")
            && script.contains("(handout)")
    );
}
