//! Each limit has a test of its name, which meets the refusal. They run on the small stack of a test's thread.

use std::sync::Arc;

use crate::support::Folder;
use rust_xlsxwriter::Workbook;
use truescore::Engine;
use truescore::diagnostic::limits::*;
use truescore::diagnostic::{Code, Diagnostic};
use truescore::host::Progress;
use truescore::teach::Exercise;

fn errors(mut engine: Engine, script: &str) -> Vec<Diagnostic> {
    engine.outputs("test", script).err().unwrap_or_default()
}

fn codes(script: &str) -> Vec<Code> {
    errors(Engine::in_folder("examples"), script).iter().map(|error| error.code).collect()
}

#[track_caller]
fn assert_limit(errors: &[Diagnostic], words: &str) {
    assert!(
        matches!(errors, [only] if only.code == Code::Limit && only.message.contains(words)),
        "{errors:?}"
    );
}

#[track_caller]
fn assert_refused(script: &str, words: &str) {
    assert_limit(&errors(Engine::in_folder("examples"), script), words);
}

#[track_caller]
fn assert_unloaded(name: &str, content: impl AsRef<[u8]>, words: &str) {
    let folder = Folder::new().with(name, content);
    assert_limit(&errors(Engine::in_folder(folder.path("")).interactive(), &format!("load {name}")), words);
}

const EXERCISE: &str = "task answer = 1\n";

/// What a student is told of a submission that doesn't earn its mark.
fn feedback(submission: &str) -> Option<String> {
    let exercise =
        Exercise::read(Engine::in_folder("examples"), "exercise", &format!("load scores.csv\n{EXERCISE}"));
    let mark = exercise.mark(submission, None, &exercise.key(None).unwrap()).0.remove(0);
    (mark.points == 0.0).then_some(mark.feedback)
}

#[test]
fn every_limit_has_a_test() {
    let constants = include_str!("../src/diagnostic/limits.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("pub const ")?.split(':').next());
    let tests = include_str!("limits.rs").replace('\r', "");
    let untested: Vec<_> =
        constants.filter(|name| !tests.contains(&format!("#[test]\nfn {}()", name.to_lowercase()))).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

/// `f0` to `f{count}`, each of which has `body` with the one before it in place of `f`.
fn chain(count: usize, body: &str) -> String {
    let link = |at: usize| format!("fn f{}(x) = {}\n", at + 1, body.replace('f', &format!("f{at}")));
    format!("fn f0(x) = x + 1\n{}", (0..count).map(link).collect::<String>())
}

#[test]
fn entries() {
    assert_eq!(codes(&format!("k + 1 for k in 1..{ENTRIES}")), []);
    assert_refused(&format!("k + 1 for k in 0..{ENTRIES}"), "10,000 entries");
    assert_refused("a + b + c for a in 1..1000 for b in 1..1000 for c in 1..1000", "pieces");
}

#[test]
fn the_entries_of_a_for_count_together() {
    let folder = Folder::new().with("long.csv", format!("x\n{}", "1\n2\n".repeat(50_000)));
    let refused = |code: &str| errors(Engine::in_folder(folder.path("")), &format!("load long.csv; {code}"));
    assert_limit(&refused("x * k for k in 1..2001"), "2001 columns of 100,000 values");
    assert_limit(&refused("[x, y = x * k] for k in 1..300"), "the limit is 50,000,000");
}

#[test]
fn includes() {
    let folder = Folder::new().with("one.stat", "let one = 1");
    let script =
        |times: usize| errors(Engine::in_folder(folder.path("")), &"include one.stat\n".repeat(times));
    assert!(script(INCLUDES).is_empty());
    assert_limit(&script(INCLUDES + 1), "100 scripts");
}

#[test]
fn table1_groups() {
    assert_refused(&format!("table1(0..{TABLE1_GROUPS}, group=0..{TABLE1_GROUPS})"), "room for 12");
}

#[test]
fn table1_categories() {
    assert_refused(&format!("table1(category(0..{TABLE1_CATEGORIES}))"), "room for 50");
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
fn script_bytes() {
    assert_eq!(codes(&" ".repeat(SCRIPT_BYTES + 1)), [Code::Limit]);
}

#[test]
fn errors_shown() {
    assert_eq!(codes(&"1 + true[1]\n".repeat(50_000)).len(), ERRORS_SHOWN + 1);
}

#[test]
fn an_error_in_an_enormous_line_stays_short() {
    let script = format!("[{}nothing, {}1]", "1, ".repeat(20_000), "1, ".repeat(20_000));
    let printed = Folder::new().with("a.stat", script).run(&["a.stat"]).err;
    assert!(printed.contains("nothing") && printed.len() < 3_000, "{}", printed.len());
}

#[test]
fn generated_values() {
    let over = GENERATED_VALUES + 1;
    for script in
        ["normal(N)", "1..N", "rep(1, times=N)", "rep(1, each=N)", "sample([1, 2], N, replace=true)"]
    {
        assert_refused(&script.replace('N', &over.to_string()), "50,000,000");
    }
    assert_refused("wide([i = 1..8000, k = 1..8000, v = 1..8000], id=i, names=k, values=v)", "64,000,000");
    assert_refused("sample([a = [1, 2], b = [3, 4]], 3e7, replace=true)", "60,000,000");
}

#[test]
fn held_values() {
    // Item responses take a byte each, so these are cheap to hold.
    let header = (0..1000).map(|item| format!("q{item}")).collect::<Vec<_>>().join(",");
    let folder = Folder::new().with("items.csv", format!("{header}\n{}7\n", "7,".repeat(999)));
    let draws = format!("let drawn = sample(data, {}, replace=true)\n", GENERATED_VALUES / 1000);
    let fitting = draws.repeat(HELD_VALUES / GENERATED_VALUES);
    let script = format!("load items.csv\n{fitting}let same = drawn\n{draws}");
    let found = errors(Engine::in_folder(folder.path("")), &script);
    assert_limit(&found, "at once");
    assert_eq!(found[0].span.end, script.len() - 1);
}

#[test]
fn generated_groups() {
    assert_refused(&format!("let id = 1..{}\nmean(id) by id", GENERATED_GROUPS + 1), "2,000,000 groups");
}

#[test]
fn groups_are_judged_by_what_all_would_come_to() {
    assert_refused("let id = 1..10000\nnormal(20000 * n(id)) by id", "give about 2.0e8");
    assert_refused("let id = 1..100000\nmean(normal(300000 + n(id))) by id", "generate about 3.0e10");
    // One large group doesn't stand for the many small ones.
    assert_eq!(
        codes("let g = rep(0..5000, times=if (0..5000) == 0 then 100000 else 1)\nnormal(2 * n(g)) by g"),
        []
    );
}

#[test]
fn simulated_items() {
    let test = |items: usize| format!("let test = simulate_test(3, items={items}, reliability=0.9)");
    assert_eq!(codes(&test(SIMULATED_ITEMS)), []);
    assert_refused(&test(SIMULATED_ITEMS + 1), "`items`");
}

/// A table of `columns` columns, each of which is `x`.
fn table(columns: usize) -> String {
    format!("[{}]", (0..columns).map(|place| format!("c{place} = x")).collect::<Vec<_>>().join(", "))
}

#[test]
fn specimens() {
    assert_refused(&format!("let x = [0.5, 0.5]\nscale_pairs({})", table(SPECIMENS + 1)), "specimens");
}

#[test]
fn counted_cases() {
    assert_refused(&format!("use [x = [1, 2], k = [{COUNTED_CASES}, 1]]; design counts=k"), "cases");
}

#[test]
fn replicates() {
    let columns = Vec::from_iter((0..=REPLICATES).map(|at| format!("r{at} = w"))).join(", ");
    let script = format!("use [w = [1, 2]]; design weight=w, replicates=[{columns}], method=\"brr\"");
    assert_refused(&script, "replicate weights");
}

#[test]
fn combined_estimates() {
    let doubled = |times: u32| {
        let steps = (0..times).map(|at| format!("let d{} = difference(d{at}, d{at}, r=0)\n", at + 1));
        format!("let d0 = estimate(1, se=1)\n{}d{times}", steps.collect::<String>())
    };
    assert_eq!(codes(&doubled(COMBINED_ESTIMATES.ilog2())), []);
    assert_refused(&doubled(60), "estimates");
}

#[test]
fn rounds() {
    assert_refused(&format!("repeat({}, mean(normal(2)))", ROUNDS + 1), "10,000,000");
}

#[test]
fn repeated_work() {
    let length = REPEATED_WORK / ROUNDS as f64;
    assert_refused(&format!("repeat({ROUNDS}, mean(normal({length})))"), "over all its rounds");
    assert_refused(
        &format!("repeat({ROUNDS}, mean(repeat({ROUNDS}, mean(normal(2)))))"),
        "over all its rounds",
    );
}

#[test]
fn the_resamples_of_a_model_count_as_repeated_work() {
    let data = "let x = normal(2000); let m = x + normal(2000); let y = m + normal(2000)";
    let mediation = "mediation(y, on=x, through=m, given=category(rep(1..100, 20)))";
    assert_refused(&format!("{data}; {mediation}"), "101 slopes would take too long");
    assert_refused("equate(0..1999, to=0..1999, times=1000000)", "would take too long");
}

#[test]
fn a_cheap_first_round_does_not_hide_costly_later_ones() {
    // One round in a hundred is costly, and under most of these seeds the first isn't.
    for seed in 1..=3 {
        let round = "mean(normal(2 + 400000 * floor(1.01 * uniform(1)[1])))";
        assert_refused(&format!("set seed = {seed}\nrepeat({ROUNDS}, {round})"), "over all its rounds");
    }
}

#[test]
fn crosstab_cells() {
    assert_refused(&format!("let x = 1..{}\ncrosstab(x, x)", CROSSTAB_CELLS.isqrt() + 1), "cells");
}

#[test]
fn design_cells() {
    assert_refused(&format!("use [x = 1..{}]\ndesign weight=x\nfreq(x)", DESIGN_CELLS + 1), "limit");
}

#[test]
fn exact_ranks() {
    let test = |n: usize| format!("wilcoxon(1..{n}, mu=0, exact=true)");
    assert_eq!(codes(&test(EXACT_RANKS)), []);
    assert_refused(&test(EXACT_RANKS + 1), "exact test");
}

#[test]
fn exact_steps() {
    assert_refused("fisher(rep(1..6, each=600), ceil(6 * uniform(3600)))", "steps");
    assert_refused("goodness_of_fit(counts=[9000, 8000, 7000], exact=true)", "steps");
}

#[test]
fn binomial_trials() {
    assert_refused(&format!("binomial_test(1, n={})", BINOMIAL_TRIALS + 1), "binomial test");
}

#[test]
fn raw_scores() {
    assert_refused(&format!("equate([1, 2], to=[1, 3], range=0..{RAW_SCORES})"), "possible scores");
    assert_refused(
        &format!("let x = 0..{RAW_SCORES}\nconditional_sem([a = x, b = 2 * x])"),
        "different totals",
    );
}

#[test]
fn smoothing_degree() {
    assert_refused(&format!("equate(1..20, to=1..20, smooth={})", SMOOTHING_DEGREE + 1), "smooth");
}

#[test]
fn item_points() {
    assert_refused(&format!("dif([a = [0, {}], b = [0, 1]], group=[1, 2])", ITEM_POINTS + 1), "whole points");
}

#[test]
fn panels() {
    let plot =
        |panels: usize| format!("let g = rep(1..{panels}, each=9)\nlet x = normal(n(g))\nplot(x) by g");
    assert_eq!(codes(&plot(PANELS)), []);
    assert_refused(&plot(PANELS + 1), "panels");
}

#[test]
fn correlated_columns() {
    assert_refused(&format!("let x = [1, 2, 4]\nr({})", table(CORRELATED_COLUMNS + 1)), "columns");
}

#[test]
fn weighted_correlated_columns() {
    let columns = table(WEIGHTED_CORRELATED_COLUMNS + 1);
    assert_refused(&format!("use [x = [1, 2, 4]]\ndesign weight=x\nr({columns})"), "columns");
}

#[test]
fn model_terms() {
    assert_refused(
        &format!("let x = normal(300)\nlet y = normal(300)\nregress(y, on={})", table(MODEL_TERMS + 1)),
        "slopes",
    );
}

#[test]
fn weighted_model_work() {
    let table =
        "use [w = rep(1..2, 200000), y = normal(400000), g = category(rep(1..200, 2000))]; design weight=w";
    assert_refused(&format!("{table}; regress(y, on=g)"), "400,000 cases is 158");
    assert_refused(&format!("{table}; logistic(y > 0, on=g)"), "400,000 cases is 158");
}

#[test]
fn confirmed_items() {
    assert_refused(&format!("let x = normal(300)\ncfa({})", table(CONFIRMED_ITEMS + 1)), "items");
}

#[test]
fn invariance_groups() {
    let script = format!(
        "invariance([a = normal(505), b = normal(505), c = normal(505)], group=rep(1..{}, times=5))",
        INVARIANCE_GROUPS + 1
    );
    assert_refused(&script, "groups");
}

/// So many ratings of five points.
fn ratings(items: usize) -> String {
    format!(
        "[{}]",
        Vec::from_iter((0..items).map(|item| format!("q{item} = ceil(5 * uniform(400))"))).join(", ")
    )
}

#[test]
fn ordered_statistics() {
    let items = (3..).find(|items| items * (items - 1) / 2 + 4 * items > ORDERED_STATISTICS).unwrap();
    assert_refused(&format!("cfa({}, ordered=true)", ratings(items)), "thresholds");
}

#[test]
fn ordered_parameters() {
    let script = format!(
        "invariance({}, group=rep(1..20, times=20), ordered=true)",
        ratings(ORDERED_PARAMETERS / 100 + 1)
    );
    assert_refused(&script, "thresholds");
}

#[test]
fn factorial_cells() {
    let groups = format!("let g = rep(1..{}, times=2)\nlet y = normal(n(g))", FACTORIAL_CELLS + 1);
    assert_refused(&format!("{groups}\nanova(y, group=[g])"), "means");
    assert_refused(&format!("{groups}\npost_hoc(anova(y, group=g), control=1)"), "means");
}

#[test]
fn crossed_factors() {
    let factors = Vec::from_iter((0..=CROSSED_FACTORS).map(|place| format!("f{place} = uniform(50) > 0.5")));
    assert_refused(&format!("anova(normal(50), group=[{}])", factors.join(", ")), "factors");
}

#[test]
fn compared_pairs() {
    let levels = (2..).find(|levels| levels * (levels - 1) / 2 > COMPARED_PAIRS).unwrap();
    assert_refused(
        &format!("post_hoc(anova(normal({}), group=rep(1..{levels}, times=2)))", 2 * levels),
        "pairs",
    );
}

#[test]
fn irt_parameters() {
    assert_refused(
        &format!("irt(simulate_test(40, items={}, reliability=0.9, binary=true))", IRT_PARAMETERS),
        "parameters",
    );
}

#[test]
fn irt_groups() {
    assert_refused(
        &format!(
            "let test = simulate_test({0} + 1, items=4, reliability=0.7, binary=true)\nirt(test, group=0..{0})",
            IRT_GROUPS
        ),
        &IRT_GROUPS.to_string(),
    );
}

#[test]
fn plausible_values() {
    assert_refused(
        &format!(
            "plausible_values(irt(simulate_test(300, items=8, reliability=0.8, binary=true)), n={PLAUSIBLE_VALUES} + 1)"
        ),
        &PLAUSIBLE_VALUES.to_string(),
    );
}

#[test]
fn irt_categories() {
    assert_refused(
        &format!("let v = 0..{IRT_CATEGORIES}\nirt([a = v, b = v, c = v], model=\"graded\")"),
        &IRT_CATEGORIES.to_string(),
    );
}

#[test]
fn raw_score_points() {
    assert_refused(&format!("score_table([item = 0..{RAW_SCORE_POINTS}, b = 0])"), "points");
}

#[test]
fn row_bytes() {
    assert_unloaded("a.csv", "x".repeat(2 * ROW_BYTES), "limit for a row");
}

#[test]
fn columns() {
    assert_unloaded("a.csv", "q,".repeat(COLUMNS + 1), "columns");
}

#[test]
fn cells_per_byte() {
    assert_unloaded("a.csv", "q,".repeat(40 * CELLS_PER_BYTE) + &"\n1".repeat(5_000), "hardly any");
}

/// A workbook with a header, and one number at this place.
fn workbook(row: usize, column: u16) -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "x").unwrap().write(row as u32, column, 1).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn unpacked_bytes() {
    let mut book = workbook(1, 0);
    let stated_size = memchr::memmem::find(&book, b"PK\x01\x02").unwrap() + 24;
    book[stated_size..][..4].copy_from_slice(&(UNPACKED_BYTES as u32 + 1).to_le_bytes());
    assert_unloaded("a.xlsx", book, "unpacks");
}

#[test]
fn spss_bytes() {
    // The index at the end of a compressed file gives the size of each block.
    let block = [[1; 16].as_slice(), &(SPSS_BYTES as u32 + 1).to_le_bytes(), &[0; 4]].concat();
    assert_unloaded("a.zsav", [b"$FL3".as_slice(), &[2; 92], &[0; 24], &block].concat(), "unpacks");
}

#[test]
fn sheet_cells() {
    assert_unloaded("a.xlsx", workbook(SHEET_CELLS / 1000, 999), "spans");
}

#[test]
fn image_bytes() {
    let folder =
        Folder::new().with("a.stat", "## ![A photo](a.png)\n").with("a.png", vec![0; IMAGE_BYTES + 1]);
    assert!(folder.run(&["report", "a.stat"]).said().contains("left as a link: it has more than"));
    assert!(folder.read("a.html").len() < IMAGE_BYTES);
}

#[test]
fn submission_bytes() {
    for (bytes, is_refused) in [(SUBMISSION_BYTES, false), (SUBMISSION_BYTES + 1, true)] {
        let answer = "let answer = 1\n";
        let folder = Folder::new()
            .with("hw.stat", EXERCISE)
            .with("s.stat", answer.to_owned() + &"#".repeat(bytes - answer.len()));
        assert_eq!(
            folder.run(&["grade", "hw.stat", "s.stat"]).said().contains("longer than the limit"),
            is_refused
        );
    }
}

fn zipped(files: impl Iterator<Item = (String, usize)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        std::io::Write::write_all(&mut zip, &vec![0; bytes]).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// What is said of a student's own zip.
fn said_of(upload: Vec<u8>) -> String {
    let folder = Folder::new().with("hw.stat", EXERCISE).with("in/s.zip", upload);
    folder.run(&["grade", "hw.stat", "in", "--student", "s"]).said()
}

#[test]
fn upload_bytes() {
    // The zip's own bytes count too.
    for (bytes, is_refused) in [(UPLOAD_BYTES * 9 / 10, false), (UPLOAD_BYTES, true)] {
        let said = said_of(zipped([("a.png".into(), bytes)].into_iter()));
        assert_eq!(said.contains("once it is unpacked"), is_refused, "{said}");
    }
}

#[test]
fn upload_files() {
    // The zip itself is one of them.
    for (files, is_refused) in [(UPLOAD_FILES - 1, false), (UPLOAD_FILES, true)] {
        let said = said_of(zipped((0..files).map(|number| (format!("{number}.png"), 1))));
        assert_eq!(said.contains("more than the limit"), is_refused, "{said}");
    }
}

#[test]
fn class_bytes() {
    let one = zipped([("a".into(), UPLOAD_BYTES)].into_iter());
    let mut one = zip::ZipArchive::new(std::io::Cursor::new(one)).unwrap();
    let mut class = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    for number in 0..=CLASS_BYTES / UPLOAD_BYTES {
        class.raw_copy_file_rename(one.by_index(0).unwrap(), format!("{number}.stat")).unwrap();
    }
    let folder =
        Folder::new().with("hw.stat", EXERCISE).with("class.zip", class.finish().unwrap().into_inner());
    assert_eq!(
        folder.run(&["grade", "hw.stat", "class.zip"]).said().matches("The class's zip has more").count(),
        1
    );
}

#[test]
fn submission_loads() {
    let loads = |more: usize| "load scores.csv\n".repeat(1 + more) + "let answer = n(math) * 0 + 1";
    assert_eq!(feedback(&loads(SUBMISSION_LOADS)), None);
    assert!(feedback(&loads(SUBMISSION_LOADS + 1)).unwrap().contains("`load` lines"));
}

#[test]
fn submission_work() {
    let answer = format!("let answer = 1 + 0 * mean(repeat({}, mean(normal(1000))))", SUBMISSION_WORK / 1000);
    assert!(feedback(&answer).unwrap().contains("over all its rounds"));
}

#[test]
fn submission_values() {
    let answer = format!("let answer = 1 + 0 * n(1..{})", SUBMISSION_VALUES + 100_000);
    assert!(feedback(&answer).unwrap().contains("than marking allows"));
}

/// Waiting out the seconds would be slow, so this starts at the deadline that marking sets with them.
#[test]
fn submission_seconds() {
    let engine = Engine::in_folder(".").reporting_to(Arc::new(Progress::until(|| true)));
    assert_eq!(errors(engine, "repeat(1000, mean(normal(5)))")[0].code, Code::Interrupted);
}

#[test]
fn variants() {
    let roster: String = (0..=VARIANTS).map(|id| format!("s{id}\n")).collect();
    let folder = Folder::new().with("hw.stat", EXERCISE).with("roster.csv", format!("id\n{roster}"));
    assert!(
        folder
            .run(&["handout", "hw.stat", "-o", "out", "--roster", "roster.csv"])
            .said()
            .contains("from 1 to 100,000")
    );
    assert!(
        folder.run(&["test", "--variants", &(VARIANTS + 1).to_string()]).said().contains("invalid value")
    );
}

#[test]
fn an_exercise_may_be_a_long_chain() {
    let links: String = (0..20_000).map(|link| format!("let a{} = a{link}\n", link + 1)).collect();
    let exercise =
        Exercise::read(Engine::in_folder("."), "chain", &format!("let a0 = 1\n{links}task last = a20000"));
    let (marks, _) = exercise.mark("let last = 1", None, &exercise.key(None).unwrap());
    assert_eq!(marks[0].points, 1.0);
}

#[test]
fn factored_items() {
    assert_refused(&format!("let x = normal(9)\nfactors({}, n=1)", table(FACTORED_ITEMS + 1)), "items");
}

#[test]
fn factors() {
    assert_refused(&format!("let x = normal(9)\nfactors({}, n={})", table(90), FACTORS + 1), "limit");
}

#[test]
fn polychoric_columns() {
    assert_refused(&format!("let x = [1, 2, 3]\npolychoric({})", table(POLYCHORIC_COLUMNS + 1)), "columns");
}

#[test]
fn ratio_values() {
    let script = format!("let x = 1..{}\nkrippendorff([x, y = x], metric=\"ratio\")", RATIO_VALUES + 1);
    assert_refused(&script, "different values");
}

#[test]
fn facets() {
    let facets: Vec<String> = (0..=FACETS).map(|place| format!("f{place} = 1..4")).collect();
    assert_refused(&format!("g_study(1..4, person=1..4, facets=[{}])", facets.join(", ")), "facets");
}

#[test]
fn polychoric_categories() {
    assert_refused(&format!("let x = 1..{}\npolychoric(x, x)", POLYCHORIC_CATEGORIES + 1), "values");
}
