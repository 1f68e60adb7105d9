//! The methods and the references at the end of a report.

use std::sync::Arc;

use truescore::Engine;
use truescore::host::InMemory;
use truescore::report::{Options, ReportDocument};

use super::paper::{assert_has, markdown};
use crate::support::assert_in_order;

fn methods(script: &str) -> String {
    let page = markdown(script, &["--methods"]);
    page.split("## Statistical Methods\n\n").nth(1).unwrap().lines().next().unwrap().into()
}

#[test]
fn a_report_ends_with_what_it_cites_and_nothing_else() {
    let script = "## As Youden (1950) says.\nspearman_brown(0.7, k=2)\nr(x, y)\nr(x, g)";
    let page = markdown(script, &["--methods"]);
    assert_eq!(
        page.split("## References\n\n").nth(1).unwrap(),
        "Cohen, J. (1988). *Statistical power analysis for the behavioral sciences* (2nd ed.). Erlbaum.\n\n\
         Fisher, R. A. (1921). On the “probable error” of a coefficient of correlation deduced from a small sample. \
         *Metron, 1*, 3–32.\n\n\
         Nunnally, J. C. (1978). *Psychometric theory* (2nd ed.). McGraw-Hill.\n"
    );
    assert!(!markdown(script, &["--brief"]).contains("References"));
    let own = markdown("## # T\nr(x, y)\n## ## References\n## Mine.", &[]);
    assert_eq!(own.matches("# References").count(), 1);
    assert_in_order(&own, &["Mine.", "Cohen, J."]);
}

#[test]
fn live_results_have_no_references() {
    let (text, host) = ("spearman_brown(0.7, k=2)", Arc::new(InMemory::default()));
    let mut engine = Engine::new(host.clone());
    let (statements, outputs) = (engine.parse("a", text), engine.outputs("a", text).unwrap());
    let report = ReportDocument::new("a", text, &statements, &outputs, &*host, Options::default());
    assert!(report.html().contains("<i>Psychometric theory</i>") && !report.body().contains("Psychometric"));
}

#[test]
fn the_methods_are_those_that_ran() {
    assert_has(
        &methods("drop x == 1, \"a pilot\"\nkeep x < 99\nset level = 0.9\nr(x, y)\nregress(y, on=x)"),
        &[
            "We dropped 1 of the 7 rows (a pilot), which leaves 6. The analyses were run in Truescore",
            env!("CARGO_PKG_VERSION"),
            "correlation and regression",
            "ordinary least squares",
            "For the correlation, the 90% confidence interval comes from Fisher’s (1921) *z* transformation.",
            "incomplete rows",
        ],
    );
    let plain = methods("let m = mean(x)\nm.value\npe mean(x)");
    assert!(
        ["interval", "incomplete", "dropped", "seed"].iter().all(|word| !plain.contains(word)),
        "{plain}"
    );
}

#[test]
fn estimates_of_one_kind_are_told_apart_if_their_intervals_differ() {
    assert_has(
        &methods("mean(x)\nmean(y, level=0.99)"),
        &["For the mean of x, the 95%", "For the mean of y, the 99%"],
    );
}

#[test]
fn the_methods_name_analyses_and_hold_no_advice() {
    let text = methods("let both = total([x, y])\n## It was `= mean(x).value`.\nicc([x, y])");
    assert_has(&text, &["They included the following: intraclass correlation."]);
    assert!(!text.contains(['⟦', '⟧']) && !text.contains("method="), "{text}");
}
