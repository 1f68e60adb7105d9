//! `truescore test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::scripts::{Script, Unread, files_under, unreadable};
use super::stopping::{guarded, watched};
use super::{Console, Status};
use crate::Engine;
use crate::host::Host;
use crate::present::errors;
use crate::present::terminal::{Terminal, Tone, harmless};
use crate::present::words::{clipped, counted};
use crate::progress::Progress;
use crate::source::{Sources, Span};
use crate::teach::{self, Exercise, Failure};

pub(super) fn test(paths: &[PathBuf], update: bool, variants: usize, console: &mut Console) -> Status {
    let mut files = vec![];
    let here = [PathBuf::from(".")];
    for path in if paths.is_empty() { &here } else { paths } {
        if let Err(error) = path.metadata() {
            return unreadable(path, &error).report(console);
        }
        match path.is_dir() {
            true => files.extend(
                files_under(path)
                    .into_iter()
                    .filter(|file| file.extension().is_some_and(|ending| ending == "stat")),
            ),
            false => files.push(path.clone()),
        }
    }
    let (mut passed, mut failed) = (0, 0);
    let (_, progress, host, bar) = watched(Engine::in_folder("."));
    host.end_on_interrupt(&bar);
    for file in files {
        let (report, own_passed, own_failed) =
            test_file(&file, update.then_some(&*host), variants, console.terminal(), &progress)
                .unwrap_or_else(|Unread(_, message)| (harmless(&message) + "\n", 0, 1));
        host.end_if_stopped(&bar);
        let _ = bar.making_way(|| console.print(&report));
        (passed, failed) = (passed + own_passed, failed + own_failed);
    }
    bar.clear();
    if passed + failed == 0 {
        console.complain("No tests were found. A test is a statement in a file whose name ends in `.stat`.");
    }
    let _ = console.print(&format!("{passed} passed, {failed} failed\n"));
    if failed == 0 && passed > 0 { Status::Success } else { Status::Fault }
}

/// What there is to say about one file, and how many of its tests passed and failed. `updater` writes its snapshots.
fn test_file(
    file: &Path,
    updater: Option<&impl Host>,
    variants: usize,
    terminal: Terminal,
    progress: &Arc<Progress>,
) -> Result<(String, usize, usize), Unread> {
    let Script { name, text, engine: unused } = Script::read(file)?;
    let (mut engine, _) = guarded(unused.clone(), progress);
    let mut tested = teach::test(&mut engine, &name, &text);
    let mut report = String::new();
    if let Some(host) = updater.filter(|_| tested.updated != text) {
        let written =
            host.replace(&host.locate(&name), &mut |file| file.write_all(tested.updated.as_bytes()));
        written.map_err(|error| Unread(Status::Fault, format!("`{name}` can't be updated: {error}.")))?;
        report += &format!("{}: wrote {}\n", harmless(&name), counted(tested.updates, "snapshot"));
        tested.passed += tested.failures.extract_if(.., |(_, is_updated)| *is_updated).count();
    }
    report.extend(
        tested.failures.iter().map(|(failure, _)| described(failure, engine.sources(), terminal) + "\n"),
    );
    let mut failed = tested.failures.len();
    // A statement that fails has been reported, and would only fail again.
    if tested.has_tasks
        && tested.failures.iter().all(|(failure, _)| matches!(failure, Failure::Differs { .. }))
    {
        let exercise = Exercise::read(unused, &name, &text);
        let flaws = exercise.flaws(variants);
        report.extend(flaws.iter().map(|flaw| errors::full(flaw, exercise.sources(), terminal) + "\n"));
        (tested.passed, failed) = (tested.passed.saturating_sub(flaws.len()), failed + flaws.len());
    }
    Ok((report, tested.passed, failed))
}

fn described(failure: &Failure, sources: &Sources, terminal: Terminal) -> String {
    let heading = |span: Span, problem: &str| {
        let source = sources.get(span.source);
        let place = terminal
            .paint(Tone::Red, &harmless(&format!("{}:{}: {problem}", source.name, source.line(span.start))));
        format!("{place}\n  {}\n", harmless(&clipped(sources.text(span), 200)))
    };
    match failure {
        Failure::Errors(found) => found.iter().map(|error| errors::full(error, sources, terminal)).collect(),
        Failure::Blocked(span) => heading(*span, "not run, since it depends on a statement that failed"),
        Failure::Stray(span) => heading(*span, "a snapshot must stand directly under its statement"),
        Failure::Differs { statement, expected, printed } => {
            let operations = capture_diff_slices(Algorithm::Myers, expected, printed);
            let lines = operations
                .iter()
                .flat_map(|operation| operation.iter_changes(expected, printed))
                .map(|change| {
                    let line = harmless(&format!("  {} {}", change.tag(), change.value()));
                    match change.tag() {
                        ChangeTag::Equal => line + "\n",
                        ChangeTag::Delete => terminal.paint(Tone::Red, &line) + "\n",
                        ChangeTag::Insert => terminal.paint(Tone::Green, &line) + "\n",
                    }
                });
            heading(*statement, "the output differs (- snapshot, + printed)") + &lines.collect::<String>()
        }
    }
}
