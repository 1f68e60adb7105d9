//! What the fuzz targets share.

mod files;
mod mutate;

use std::hint::black_box;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use files::{ReadOnly, named_file};
pub use mutate::mutate_script;
use truescore::Engine;
use truescore::diagnostic::Diagnostic;
use truescore::engine::{Cost, Ending, Output, error_json};
use truescore::host::Progress;
use truescore::present::terminal::Terminal;
use truescore::present::{errors, html, markdown};
use truescore::diagnostic::source::Sources;
use truescore::report::{Options, ReportDocument};

const NARROW: Terminal = Terminal { width: 30, color: true };

/// The engine with little work and time to spend, and the `Progress` that says whether its time ran out.
pub fn bounded(mut engine: Engine) -> (Engine, Arc<Progress>) {
    let start = Instant::now();
    let progress = Arc::new(Progress::until(move || start.elapsed() > Duration::from_secs(2)));
    engine.allow(Cost { work: 200_000.0, values: 50_000.0 });
    (engine.reporting_to(progress.clone()), progress)
}

/// Checks and runs each statement, and shows how it ended in every format.
pub fn run_and_render(engine: Engine, script: &str) {
    let (mut engine, _) = bounded(engine);
    for (_, ending) in engine.run_each("fuzz", script) {
        match ending {
            Ending::Done(output) => render_output(&output, engine.sources()),
            Ending::Failed(errors) => errors.iter().for_each(|error| render_error(error, engine.sources())),
            Ending::Blocked => {}
        }
    }
}

/// Weaves a script that runs into a report, in each format.
pub fn weave(engine: Engine, script: &str) {
    let (mut engine, _) = bounded(engine);
    engine.run_quotes();
    let statements = engine.parse_with_quotes("fuzz", script);
    let Ok(outputs) = engine.outputs("fuzz", script) else { return };
    let hides_code = script.len().is_multiple_of(2);
    let options = Options { hides_code, offers_working: true, states_methods: true, ..Options::default() };
    let report = ReportDocument::new("fuzz", script, &statements, &outputs, &**engine.host(), options);
    black_box((report.html(), report.markdown(Path::new(""), "plots")));
    // A Word file holds its plots as PNG, which takes too long to draw.
    if !script.contains("plot") {
        report.docx().expect("any report can be written for Word");
    }
}

fn render_output(output: &Output, sources: &Sources) {
    let document = output.document(false);
    black_box([Terminal::PLAIN.render(&document), NARROW.render(&document), markdown::render(&document, 1)]);
    for block in &document {
        black_box([html::block(block), markdown::typeset(block, 1)]);
    }
    if let Some(defined) = &output.defined {
        black_box(defined.outcome.report.as_ref().map(|report| report.apa_sentences(defined.digits)));
    }
    output.write_json(sources, false, io::sink()).expect("any result can be written as JSON");
}

/// Panics if one of the error's spans isn't valid, or if it can't be shown.
pub fn render_error(error: &Diagnostic, sources: &Sources) {
    let others = error.also.iter().map(|also| also.0).chain(error.fix.as_ref().map(|fix| fix.span));
    for span in others.chain([error.span]) {
        assert!(sources.get(span.source).text.get(span.range()).is_some(), "a bad span in {error:?}");
    }
    black_box([errors::full(error, sources, NARROW), errors::placeless(error, sources)]);
    black_box(error_json(error, sources));
}
