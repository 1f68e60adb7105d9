//! The progress bar and Ctrl-C, through a pseudo-terminal. Each step waits for an event, never for a time.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::Folder;
use rexpect::process::{Signal, WaitStatus};
use rexpect::session::{PtySession, spawn_command};

const ENDLESS: &str = "repeat(100000, median(normal(10000)))";
const ERASE_LINE: &str = "\x1b[2K";

fn spawn(mut command: Command) -> PtySession {
    // A shell starts a background job with Ctrl-C ignored, and the program would inherit that from the tests.
    let heed_ctrl_c = || {
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure calls nothing else.
    unsafe { command.pre_exec(heed_ctrl_c) };
    spawn_command(command, Some(60_000)).unwrap()
}

/// Presses Ctrl-C, and gives what is printed from then until the program has ended by it.
fn interrupt(mut terminal: PtySession) -> String {
    terminal.send_control('c').unwrap();
    let printed = terminal.exp_eof().unwrap();
    assert!(matches!(terminal.process().wait().unwrap(), WaitStatus::Signaled(_, Signal::SIGINT, _)));
    printed
}

#[test]
fn a_long_script_shows_its_share_and_ctrl_c_erases_it() {
    let folder = Folder::new();
    let mut terminal = spawn(folder.command(&["-e", ENDLESS]));
    terminal.exp_regex(r"Repeating \[[=> ]{24}\] [1-9]\d?%").unwrap();
    let printed = interrupt(terminal);
    assert!(!printed.rsplit_once(ERASE_LINE).unwrap().1.contains("Repeating"), "{printed:?}");
}

#[test]
fn the_repl_shows_the_outermost_task_and_erases_it_before_it_speaks() {
    let folder = Folder::new();
    let code = format!("load scores.csv; mean(math) + mean({ENDLESS}) by school");
    let mut terminal = spawn(folder.command(&["--color", "never", "-i", "-e", &code]));
    terminal.exp_string("Going through the groups [").unwrap();
    terminal.send_control('c').unwrap();
    let printed = terminal.exp_string("Stopped.").unwrap();
    assert!(!printed.contains("Repeating"), "{printed:?}");
    assert!(!printed.rsplit_once(ERASE_LINE).unwrap().1.contains("groups"), "{printed:?}");
}

#[test]
fn a_short_script_prints_only_its_result() {
    let folder = Folder::new();
    assert_eq!(spawn(folder.command(&["--color", "never", "-e", "6 * 7"])).exp_eof().unwrap(), "42\r\n");
}

#[test]
fn ctrl_c_in_a_save_leaves_only_the_old_file() {
    let folder = Folder::new().with("out/big.csv", "old");
    let files = || folder.path("out").read_dir().unwrap().count();
    let code = "let x = normal(1000000); save [x, a = x, b = x, c = x, d = x, e = x] to out/big.csv";
    let terminal = spawn(folder.command(&["-e", code]));
    while files() == 1 {
        assert_eq!(terminal.process().status(), Some(WaitStatus::StillAlive));
        std::thread::yield_now();
    }
    interrupt(terminal);
    assert_eq!((files(), folder.read("out/big.csv").as_str()), (1, "old"));
}

#[test]
fn test_shows_the_time_left_and_ctrl_c_updates_nothing() {
    let script = format!("{ENDLESS}\n#> old\n");
    let folder = Folder::new().with("tests/a.stat", &script);
    let mut terminal = spawn(folder.command(&["test", "--update", "tests"]));
    terminal.exp_regex(r"Repeating \[.{24}\] \d+% \w+, \w+ left").unwrap();
    assert!(!interrupt(terminal).contains("failed"));
    assert_eq!((folder.path("tests").read_dir().unwrap().count(), folder.read("tests/a.stat")), (1, script));
}

/// The first line on standard error, and all of standard output until then.
fn first_said(folder: &Folder, arguments: &[&str]) -> (String, String) {
    let mut command = folder.command(arguments);
    command.env("RAYON_NUM_THREADS", "1").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    (said, String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap())
}

#[test]
fn without_a_terminal_long_work_says_how_long_it_will_take() {
    let folder = Folder::new();
    for (code, task) in [
        ("repeat(500000, median(normal(10000)))", "Repeating"),
        ("let x = normal(2000); bootstrap(kendall(x, x^2), times=1000000)", "Resampling"),
        (
            "let x = 1..20000; mean(x) + mean(repeat(50, median(normal(5000)))) by x",
            "Going through the groups",
        ),
    ] {
        let (said, printed) = first_said(&folder, &["--format", "json", "-e", code]);
        assert!(said.starts_with(&format!("{task} will take about ")), "{said}");
        assert!(said.ends_with(" minutes.") || said.ends_with(" hours."), "{said}");
        assert!(
            printed.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()),
            "{printed}"
        );
    }
}

#[test]
fn the_work_inside_one_report_of_many_is_not_the_progress() {
    let script = "param who = 1\nlet id = 1..20000\nmean(repeat(200, who + median(normal(10000))))\n";
    let folder = Folder::new().with("a.stat", script);
    let (said, _) = first_said(&folder, &["report", "a.stat", "--each", "who=id", "-o", "out/{who}.md"]);
    assert!(said.starts_with("Writing the reports will take about "), "{said}");
}
