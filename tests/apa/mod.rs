//! The APA sentence of each result, with figures from R.

mod banks;
mod calibration;
mod compare;
mod confirmatory;
mod describing;
mod design_describing;
mod design_measuring;
mod design_relating;
mod equating;
mod factorial;
mod factors;
mod latent;
mod measurement;
mod models;
mod planning;
mod ranks;
mod regression;

use truescore::Engine;
use truescore::text::Span;

/// The sentence for the last statement of `script`, whose files are those in tests/acceptance/data.
fn apa(script: &str) -> Option<String> {
    let outputs = Engine::in_folder("tests/acceptance/data").outputs("apa", script);
    let defined = outputs.unwrap().pop().unwrap().defined.unwrap();
    let marked = |span: &Span| match span {
        Span::Symbol(symbol) => format!("⟨{symbol}⟩"),
        span => truescore::text::Prose::from(span.clone()).to_string(),
    };
    Some(defined.outcome.report?.apa(defined.digits)?.spans().iter().map(marked).collect())
}

#[track_caller]
fn assert_apa(script: &str, expected: &str) {
    assert_eq!(apa(script).as_deref(), Some(expected), "for {script}");
}
