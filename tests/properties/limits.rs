//! Past a limit comes a refusal, and just below it an answer, on the small stack of a test's thread.

use truescore::diagnostic::Code;
use truescore::limits::{CALL_DEPTH, ERRORS_SHOWN, EXPRESSION_DEPTH, NESTING, SCRIPT_BYTES};

use super::{engine, transcript};

fn codes(script: &str) -> Vec<Code> {
    engine().outputs("test", script).err().unwrap_or_default().iter().map(|error| error.code).collect()
}

/// `f0` to `f{count}`, each of which has `body` with the one before it in place of `f`.
fn chain(count: usize, body: &str) -> String {
    let link = |at: usize| format!("fn f{}(x) = {}\n", at + 1, body.replace('f', &format!("f{at}")));
    format!("fn f0(x) = x + 1\n{}", (0..count).map(link).collect::<String>())
}

#[test]
fn nesting() {
    let nested = |depth: usize| format!("expect {}1{} == 1", "abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(codes(&nested(NESTING)), []);
    assert_eq!(codes(&nested(200_000)), [Code::Limit]);
}

#[test]
fn expression_depth() {
    let sum =
        |terms: usize| format!("let x = normal(3)\nlet y = x{}\nmean(y) by x > 0", " + x".repeat(terms - 1));
    assert_eq!(codes(&sum(EXPRESSION_DEPTH - 1)), []);
    assert_eq!(codes(&sum(300_000)), [Code::Limit]);
    let long_body = format!("f(x){}", " + x".repeat(900));
    assert_eq!(codes(&(chain(10, &long_body) + "f10(normal(1))")), [Code::Limit]);
}

#[test]
fn call_depth() {
    let calls = |depth: usize| chain(depth - 1, "f(x)") + &format!("expect f{}(1) == 2", depth - 1);
    assert_eq!(codes(&calls(CALL_DEPTH)), []);
    assert_eq!(codes(&calls(CALL_DEPTH + 1)), [Code::Limit]);
}

#[test]
fn checking_steps() {
    assert_eq!(codes(&(chain(10, "f(x) + f(x)") + "expect f10(0) == 1024")), []);
    assert_eq!(codes(&(chain(60, "f(x) + f(x)") + "f60(normal(1))")), [Code::Limit]);
}

#[test]
fn script_size() {
    assert_eq!(codes(&" ".repeat(SCRIPT_BYTES + 1)), [Code::Limit]);
}

#[test]
fn errors_shown() {
    assert_eq!(codes(&"1 + true[1]\n".repeat(50_000)).len(), ERRORS_SHOWN + 1);
}

#[test]
fn an_error_in_an_enormous_line_stays_short() {
    let printed = transcript(&format!("[{}nothing, {}1]", "1, ".repeat(20_000), "1, ".repeat(20_000)));
    assert!(printed.contains("nothing") && printed.len() < 3_000, "{}", printed.len());
}
