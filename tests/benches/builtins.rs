//! Times every built-in that takes data, in each way that it can be used: `cargo bench --bench builtins [-- ROWS] [TEXT]`.
//!
//! With `TEXT`, only the calls that contain it are timed.
#![allow(clippy::disallowed_types, clippy::disallowed_macros)]

#[path = "../every_builtin/calls.rs"]
mod calls;

use std::hint::black_box;
use std::time::Instant;

use truescore::Engine;
use truescore::present::terminal::Terminal;
use truescore::report::{Options, ReportDocument};
use truescore::teach::Exercise;

const FEW_ROWS: usize = 100;

/// Each gives `None` if the call is refused there, as a plot is for very many groups.
type Interface = fn(Engine, &str) -> Option<()>;

/// As a script and the REPL show it.
fn printed(mut engine: Engine, call: &str) -> Option<()> {
    let output = engine.outputs("bench", call).ok()?.pop()?;
    black_box(Terminal::PLAIN.render(&output.document(false)));
    Some(())
}

fn json(mut engine: Engine, call: &str) -> Option<()> {
    let output = engine.outputs("bench", call).ok()?.pop()?;
    output.write_json(engine.sources(), false, std::io::sink()).ok()
}

/// With the working and the methods, as the browser page and a paper have them.
fn report(mut engine: Engine, call: &str) -> Option<()> {
    let (statements, outputs) = (engine.clone().parse("bench", call), engine.outputs("bench", call).ok()?);
    let options = Options { offers_working: true, states_methods: true, ..Options::default() };
    black_box(ReportDocument::new("bench", call, &statements, &outputs, &**engine.host(), options).html());
    Some(())
}

/// What an editor does at each keystroke.
fn checked(mut engine: Engine, call: &str) -> Option<()> {
    engine.check("bench", call).is_empty().then_some(())
}

/// The key of a task, and one student's answer to it.
fn marked(engine: Engine, call: &str) -> Option<()> {
    let exercise = Exercise::read(engine, "bench", &format!("task answer = {call}"));
    black_box(exercise.mark(&format!("let answer = {call}"), None, &exercise.key(None).ok()?));
    Some(())
}

fn milliseconds(interface: Interface, engine: &Engine, call: &str) -> Option<f64> {
    let (engine, start) = (engine.clone(), Instant::now());
    interface(engine, call).map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn after(engine: &Engine, script: &str) -> Engine {
    let mut engine = engine.clone();
    engine.outputs("change", script).unwrap_or_else(|errors| panic!("{errors:?}"));
    engine
}

fn line(label: &str, times: impl Iterator<Item = Option<f64>>) {
    let cells = Vec::from_iter(times.map(|time| time.map_or(String::new(), |time| format!("{time:.1}"))));
    println!("| {label} | {} |", cells.join(" | "));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    let rows = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    let wanted = arguments.iter().find(|argument| argument.parse::<usize>().is_err());
    let folder = tempfile::tempdir()?;
    let [few, all] = [FEW_ROWS, rows].map(|rows| calls::engine_with_table(folder.path(), rows));
    let gapped = |name| format!("{name} = if uniform({rows}) < 0.05 then missing else {name}");
    let gapped = ["x", "y", "w", "i1", "i2", "i3", "i4"].map(gapped).join(", ");
    let gapped = after(&all, &format!("use [data, {gapped}]"));
    let surveyed = after(&all, "design weight=shuffle, cluster=ceil(id / 100)");

    let (each, grouped) = ("((CALL) where id > turn) for turn in 0..1", "(CALL) by ceil(id / 10)");
    let ways: [(&str, Interface, &Engine, &str); 12] = [
        ("100 rows", printed, &few, "CALL"),
        ("report of 100", report, &few, "CALL"),
        ("marking of 100", marked, &few, "CALL"),
        ("all rows", printed, &all, "CALL"),
        ("with gaps", printed, &gapped, "CALL"),
        ("JSON", json, &all, "CALL"),
        ("report", report, &all, "CALL"),
        ("marking", marked, &all, "CALL"),
        ("editor", checked, &all, "CALL"),
        ("twice by `for`", printed, &all, each),
        ("design", printed, &surveyed, "CALL"),
        ("groups of 10", printed, &all, grouped),
    ];
    println!("| call, in ms | {} |\n|{}", ways.map(|way| way.0).join(" | "), " --- |".repeat(1 + ways.len()));
    let mut columns = vec![vec![]; ways.len()];
    for call in calls::calls().iter().filter(|call| wanted.is_none_or(|text| call.contains(text))) {
        // Resampling or fitting a model in each of so many groups is minutes of honest work.
        let is_quick = milliseconds(printed, &few, call).is_some_and(|time| time < 0.5);
        let times = ways.map(|(_, interface, engine, form)| {
            (is_quick || form != grouped)
                .then(|| milliseconds(interface, engine, &form.replace("CALL", call)))?
        });
        columns.iter_mut().zip(times).for_each(|(column, time)| column.extend(time));
        line(&format!("`{call}`"), times.into_iter());
    }
    columns.iter_mut().for_each(|column| column.sort_by(f64::total_cmp));
    for (label, tenths) in [("median", 5), ("nine in ten", 9), ("slowest", 10)] {
        line(label, columns.iter().map(|all| all.get(all.len().saturating_sub(1) * tenths / 10).copied()));
    }
    Ok(())
}
