//! Times every built-in that takes data, slowest first: `cargo bench --bench builtins [-- ROWS]`.

#[path = "../tests/every_builtin/calls.rs"]
mod calls;

use std::time::Instant;

use truescore::Engine;
use truescore::present::terminal::Terminal;

/// Milliseconds to compute and print `call`, or its error.
fn time(engine: &Engine, call: &str) -> Result<f64, String> {
    let (mut engine, start) = (engine.clone(), Instant::now());
    let outputs = engine.outputs("bench", call).map_err(|errors| errors[0].message.clone())?;
    std::hint::black_box(Terminal::PLAIN.render(&outputs[0].document(false)));
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rows = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    let folder = tempfile::tempdir()?;
    let engines = [rows / 10, rows].map(|rows| calls::engine_with_table(folder.path(), rows));
    let mut times = vec![];
    for call in calls::calls() {
        match (time(&engines[0], &call), time(&engines[1], &call)) {
            (Ok(tenth), Ok(all)) => times.push((all, tenth, call)),
            (Err(error), _) | (_, Err(error)) => eprintln!("{call}: {error}"),
        }
    }
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("| call | {} rows | {rows} rows |\n| --- | --- | --- |", rows / 10);
    times.iter().for_each(|(all, tenth, call)| println!("| `{call}` | {tenth:.1} ms | {all:.1} ms |"));
    Ok(())
}
