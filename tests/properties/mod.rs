//! Seeded property tests of the language as a whole.

mod cleaning;
mod each;
mod programs;
mod reshaping;
mod suggestions;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use truescore::Engine;
use truescore::diagnostic::Code;
use truescore::engine::{Ending, error_json};
use truescore::present::errors;
use truescore::present::terminal::Terminal;

fn engine() -> Engine {
    Engine::in_folder("tests/language/data")
}

/// `PROPTEST_CASES` asks for a longer run.
fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1926),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

/// Everything that a script prints, in every format, going on past its errors.
fn transcript(script: &str) -> String {
    let mut engine = engine();
    let endings = engine.run_each("test", script);
    let sources = engine.sources();
    let mut all = vec![];
    for (_, ending) in endings {
        match ending {
            Ending::Done(output) => {
                all.extend(Terminal::PLAIN.render(&output.document(false)).bytes());
                output.write_json(sources, false, &mut all).unwrap();
            }
            Ending::Failed(found) => all.extend(found.iter().flat_map(|error| {
                [
                    errors::full(error, sources, Terminal::PLAIN),
                    errors::placeless(error, sources),
                    error_json(error, sources),
                ]
                .concat()
                .into_bytes()
            })),
            Ending::Blocked => {}
        }
    }
    String::from_utf8(all).unwrap()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_bytes_give_harmless_text(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        let printed = transcript(&String::from_utf8_lossy(&bytes));
        prop_assert!(!printed.contains(['\x1b', '\x07', '\r', '\0']), "{printed:?}");
    }

    #[test]
    fn a_damaged_program_gives_harmless_text(seed: u64, cuts in prop::collection::vec((any::<prop::sample::Index>(), any::<char>()), 1..6)) {
        let mut program: Vec<char> = programs::program(seed).chars().collect();
        for (at, replacement) in cuts {
            let at = at.index(program.len());
            program[at] = replacement;
        }
        let printed = transcript(&String::from_iter(program));
        prop_assert!(!printed.contains(['\x1b', '\x07', '\r', '\0']), "{printed:?}");
    }
}

proptest! {
    #![proptest_config(config(600))]

    /// The evaluator also asserts, in a test build, that each node's value has the type that the checker gave it.
    #[test]
    fn what_passes_the_checker_meets_only_faults_of_its_values(seed: u64) {
        let mut engine = engine().interactive();
        for statement in programs::program(seed).lines() {
            if !engine.check("test", statement).is_empty() {
                continue;
            }
            match engine.outputs("test", statement) {
                Ok(outputs) => for output in outputs {
                    let printed = Terminal::PLAIN.render(&output.document(false));
                    let mut words = printed.split(|c: char| !c.is_alphabetic());
                    prop_assert!(!words.any(|word| word == "NaN" || word == "inf"), "{statement}\n{printed}");
                    output.write_json(engine.sources(), false, std::io::sink()).unwrap();
                },
                Err(errors) => {
                    use Code::*;
                    let of_values = [Undefined, OutOfRange, NotTwoValued, RowsDiffer, Limit, ExpectFailed, NoWorking, UnknownValue, Exercise, FilterInUse, Design];
                    let of_open_table = errors[0].code == UnknownField && !errors[0].message.contains("no field");
                    prop_assert!(of_values.contains(&errors[0].code) || of_open_table, "{statement}\n{errors:?}");
                }
            }
        }
    }

    #[test]
    fn parsing_only_the_mentioned_columns_changes_nothing(seed: u64) {
        let program = programs::program(seed);
        let results = |mut engine: Engine| -> Vec<Option<String>> {
            let printed = |ending| match ending {
                Ending::Done(output) => Some(Terminal::PLAIN.render(&output.document(false))),
                _ => None,
            };
            engine.run_each("test", &program).into_iter().map(|(_, ending)| printed(ending)).collect()
        };
        prop_assert_eq!(results(engine()), results(engine().interactive()), "{}", program);
    }
}

#[test]
fn most_generated_statements_pass_the_checker() {
    let endings: Vec<_> =
        (0..50).flat_map(|seed| engine().run_each("test", &programs::program(seed))).collect();
    let done = endings.iter().filter(|(_, ending)| matches!(ending, Ending::Done(_))).count();
    assert!(done * 2 > endings.len(), "{done} of {}", endings.len());
}

#[test]
fn threads_change_no_digit() {
    let script = "let x = normal(300000, mean=1000000)
        let y = x + normal(300000)
        let g = floor(uniform(300000) * 50)
        r(x, y)
        r(x, y) by g
        sum(x - mean(x) by g)
        mean(x + normal(n(x))) by g
        sd(repeat(20000, median(normal(11))))
        bootstrap(sd(x), times=20)";
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| transcript(script))
    };
    let one = on(1);
    assert!(!one.contains("error["), "{one}");
    assert_eq!(one, on(2));
    assert_eq!(one, on(8));
}

#[test]
fn cleaning_steps_leave_the_rows_of_one_filter() {
    (0..u64::from(config(150).cases)).for_each(cleaning::check);
}

#[test]
fn every_corrected_line_of_a_damaged_program_passes_the_checker() {
    suggestions::in_generated_programs(config(20).cases.into());
}

#[test]
fn every_corrected_line_of_a_damaged_request_passes_the_checker() {
    suggestions::in_beginners_lines(config(450).cases.into());
}
