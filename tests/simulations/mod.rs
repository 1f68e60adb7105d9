//! Seeded simulations of how often intervals cover and cautions appear.
//!
//! Each line of a `.txt` file beside this one is a scenario: `kind | name | sizes | expected | script`. The script
//! draws a sample of `size` cases and ends in a result. `expected` is the true value for the kinds `covers`,
//! `covers_at_least` and `covers_or_cautions`, the caution's code for `planted`, and `-` for the others. For `level` and
//! `level_at_most`, the script ends in a p-value of data in which there is nothing to find. An interval in a table has `-`
//! as its true value, and its script ends in whether it covers.
//!
//! `cargo test` runs each scenario's first size, up to 1,000, on a tenth of the samples. `UPDATE_DOCS=1`, best with
//! `--release`, runs them in full and writes the tables of `docs/simulations.md`. `SIMULATE=name` runs only `name.txt`,
//! and prints its tables without writing them.

use std::ops::RangeInclusive;
use std::path::Path;

use rayon::prelude::*;
use truescore::Engine;
use truescore::engine::{Effect, Ending, Output};
use truescore::text::words::count;
use truescore::value::Value;

const QUICK_SIZES: usize = 1_000;
const PAGE: &str = "docs/simulations.md";
const TABLES_START: &str = "## Intervals";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Covers,
    /// For an interval that is conservative by construction.
    CoversAtLeast,
    /// For data that strain an interval's assumptions: where it misses, a caution should say so.
    CoversOrCautions,
    Level,
    /// For an exact test, which can't reach its level with counts that move in steps.
    LevelAtMost,
    Clean,
    Planted,
    /// For a search, whose script ends in whether it came to the right answer.
    Found,
}

struct Scenario {
    kind: Kind,
    name: String,
    sizes: Vec<usize>,
    expected: String,
    script: String,
}

struct Measured {
    size: usize,
    /// The share that the scenario's kind is judged by.
    rate: f64,
    /// The share of intervals that cover, where `rate` counts cautions too.
    covered: Option<f64>,
}

fn is_full() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

/// The one file of scenarios to run, if not all of them.
fn chosen_file() -> Option<String> {
    std::env::var("SIMULATE").ok()
}

impl Scenario {
    fn samples(&self, size: usize) -> usize {
        let full = match self.kind {
            Kind::Covers | Kind::CoversAtLeast | Kind::Level | Kind::LevelAtMost => 4_000,
            Kind::CoversOrCautions => 2_000,
            Kind::Found => 1_000,
            Kind::Clean | Kind::Planted => (20_000_000 / size).clamp(20, 400),
        };
        if is_full() { full } else { full / 10 }
    }

    /// A quick run may miss by what its few samples explain: three standard errors.
    fn is_met(&self, Measured { size, rate, .. }: &Measured) -> bool {
        let slack = if is_full() { 0.0 } else { 3.0 * (0.05 * 0.95 / self.samples(*size) as f64).sqrt() };
        (self.allowed().start() - slack..=self.allowed().end() + slack).contains(rate)
    }

    fn parse(line: &str) -> Self {
        let [kind, name, sizes, expected, script] =
            line.splitn(5, " | ").map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("a scenario has five parts: {line}")
        };
        let kind = match kind {
            "covers" => Kind::Covers,
            "covers_at_least" => Kind::CoversAtLeast,
            "covers_or_cautions" => Kind::CoversOrCautions,
            "level" => Kind::Level,
            "level_at_most" => Kind::LevelAtMost,
            "clean" => Kind::Clean,
            "planted" => Kind::Planted,
            "found" => Kind::Found,
            _ => panic!("no such kind: {line}"),
        };
        let sizes = sizes.split_whitespace().map(|size| size.parse::<f64>().unwrap() as usize).collect();
        Self { kind, name: name.into(), sizes, expected: expected.into(), script: script.into() }
    }

    fn allowed(&self) -> RangeInclusive<f64> {
        match self.kind {
            Kind::Covers => 0.93..=0.97,
            Kind::CoversAtLeast => 0.93..=1.0,
            Kind::CoversOrCautions => 0.92..=1.0,
            Kind::Level => 0.035..=0.065,
            Kind::LevelAtMost => 0.0..=0.065,
            Kind::Clean => 0.0..=0.05,
            Kind::Planted | Kind::Found => 0.9..=1.0,
        }
    }

    fn start(&self, size: usize) -> String {
        format!("let size = {size}\nfn sample_result() = {{ {} }}\n", self.script)
    }

    fn measure(&self, size: usize) -> Measured {
        if self.kind != Kind::CoversOrCautions {
            return Measured { size, rate: self.rate(size), covered: None };
        }
        let script = format!(
            "{}{}\n{}",
            self.start(size),
            self.expected,
            "sample_result()\n".repeat(self.samples(size))
        );
        // A sample that the function refuses, such as one without the rare category, gives no result to judge.
        let endings = Engine::in_folder(".").run_each("simulation", &script).into_iter();
        let mut results = endings.filter_map(|(_, ending)| match ending {
            Ending::Done(Output { effect: Effect::Result { value, page, .. }, .. }) => Some((value, page)),
            _ => None,
        });
        let truth = results.next().unwrap().0.as_cell().unwrap().number();
        let (mut samples, mut covered, mut either) = (0.0, 0.0, 0.0);
        for (value, page) in results {
            let Value::Record(record) = value else { panic!("{} gives no estimate", self.name) };
            let (low, high) = record.estimate().interval(0.95);
            let covers = low <= truth && truth <= high;
            samples += 1.0;
            covered += f64::from(covers);
            either += f64::from(covers || !page.cautions.is_empty());
        }
        assert!(samples > 0.8 * self.samples(size) as f64, "{} at {size} gave {samples} results", self.name);
        Measured { size, rate: either / samples, covered: Some(covered / samples) }
    }

    fn rate(&self, size: usize) -> f64 {
        let (start, rounds) = (self.start(size), self.samples(size));
        let mut engine = Engine::in_folder(".");
        let mut results = |script: &str| {
            let outputs = engine.outputs("simulation", &(start.clone() + script));
            let outputs =
                outputs.unwrap_or_else(|errors| panic!("{} at {size}: {}", self.name, errors[0].message));
            outputs.into_iter().filter_map(|output| match output.effect {
                Effect::Result { value, page, .. } => Some((value, page)),
                _ => None,
            })
        };
        let holds = match self.kind {
            Kind::Covers | Kind::CoversAtLeast | Kind::Found if self.expected == "-" => {
                Some("sample_result()".into())
            }
            Kind::Covers | Kind::CoversAtLeast => Some(format!(
                "{{ let e = sample_result(); e.low <= ({0}) and ({0}) <= e.high }}",
                self.expected
            )),
            Kind::Level | Kind::LevelAtMost => Some("sample_result() < 0.05".into()),
            _ => None,
        };
        if self.script.contains("; design ") {
            return self.rate_under_design(size, holds.as_deref());
        }
        if let Some(holds) = holds {
            let (share, _) = results(&format!("sum(repeat({rounds}, {holds})) / {rounds}")).next().unwrap();
            return share.as_cell().unwrap().number();
        }
        let raised = results(&"sample_result()\n".repeat(rounds)).filter(|(_, page)| {
            page.cautions.iter().any(|caution| self.kind == Kind::Clean || caution.code == self.expected)
        });
        raised.count() as f64 / rounds as f64
    }

    /// No block can hold a `design` line, so each sample is a script of its own.
    fn rate_under_design(&self, size: usize, holds: Option<&str>) -> f64 {
        let (table, rest) = self.script.split_once("; design ").unwrap();
        let (design, result) = rest.split_once("; ").unwrap();
        let holds_in = |seed: &usize| {
            let start = format!("set seed = {seed}; let size = {size}; {table}; design {design}");
            let script = format!(
                "{start}; fn sample_result() = {{ {result} }}; {}",
                holds.unwrap_or("sample_result()")
            );
            match Engine::in_folder(".").outputs("simulation", &script).map(|mut outputs| outputs.pop()) {
                Ok(Some(Output { effect: Effect::Result { page, .. }, .. })) if holds.is_none() => page
                    .cautions
                    .iter()
                    .any(|caution| self.kind == Kind::Clean || caution.code == self.expected),
                Ok(Some(Output { effect: Effect::Result { value, .. }, .. })) => {
                    value.as_cell().unwrap().number() == 1.0
                }
                other => panic!("{} at {size}: {:?}", self.name, other.err()),
            }
        };
        let samples = self.samples(size);
        (0..samples).into_par_iter().filter(holds_in).count() as f64 / samples as f64
    }
}

fn scenarios() -> Vec<Scenario> {
    let only = chosen_file();
    let mut files: Vec<_> =
        Path::new("tests/simulations").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "txt")
            && only.as_ref().is_none_or(|only| file.file_stem().unwrap() == only.as_str())
    });
    files.sort();
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap() + "\n").collect();
    text.lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .map(Scenario::parse)
        .collect()
}

fn table(heading: &str, header: &str, kinds: &[Kind], measured: &[(Scenario, Vec<Measured>)]) -> String {
    let row = |(scenario, rates): &(Scenario, Vec<Measured>)| {
        let shown = |Measured { size, rate, covered }: &Measured| {
            let covered = covered.map_or(String::new(), |covered| format!("{:.1}% / ", covered * 100.0));
            format!("{covered}{:.1}% ({})", rate * 100.0, count(*size))
        };
        let rates: Vec<_> = rates.iter().map(shown).collect();
        let remark = match scenario.kind {
            Kind::Planted => format!(": `{}`", scenario.expected),
            Kind::CoversAtLeast | Kind::LevelAtMost => " (conservative)".into(),
            _ => String::new(),
        };
        format!("| {}{remark} | {} |\n", scenario.name, rates.join(", "))
    };
    let rows: String =
        measured.iter().filter(|(scenario, _)| kinds.contains(&scenario.kind)).map(row).collect();
    format!("{heading}\n\n| {header} (n) |\n| --- | --- |\n{rows}")
}

#[test]
fn intervals_cover_and_cautions_are_apt() {
    let measure = |scenario: Scenario| {
        let most = scenario.sizes[0].min(QUICK_SIZES);
        let sizes = scenario.sizes.iter().filter(|&&size| is_full() || size <= most);
        let rates: Vec<_> = sizes.map(|&size| scenario.measure(size)).collect();
        (scenario, rates)
    };
    let measured: Vec<_> = scenarios().into_par_iter().map(measure).collect();
    let tables = [
        table(
            TABLES_START,
            "estimate | share of 95% intervals that cover",
            &[Kind::Covers, Kind::CoversAtLeast],
            &measured,
        ),
        table(
            "## Intervals on tied, skewed and rare data",
            "estimate and data | share that cover / share that cover or carry a caution",
            &[Kind::CoversOrCautions],
            &measured,
        ),
        table(
            "## Tests where there is nothing to find",
            "test | share with p below .05",
            &[Kind::Level, Kind::LevelAtMost],
            &measured,
        ),
        table("## Planted faults", "fault and caution | share caught", &[Kind::Planted], &measured),
        table("## Searches", "search | share with the right answer", &[Kind::Found], &measured),
        table("## Clean data", "result | share with any caution", &[Kind::Clean], &measured),
    ]
    .join("\n");
    println!("{tables}");
    if is_full() && chosen_file().is_none() {
        let page = std::fs::read_to_string(PAGE).unwrap();
        std::fs::write(PAGE, page.split(TABLES_START).next().unwrap().to_string() + &tables).unwrap();
    }
    let misses: Vec<_> = measured
        .iter()
        .flat_map(|(scenario, rates)| {
            rates
                .iter()
                .filter(|it| !scenario.is_met(it))
                .map(move |Measured { size, rate, .. }| format!("{} at n = {size}: {rate}", scenario.name))
        })
        .collect();
    assert!(!measured.is_empty() && misses.is_empty(), "{misses:#?}");
}
