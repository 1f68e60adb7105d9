//! No built-in may split equal scores, or merge different ones.

use truescore::Engine;
use truescore::engine::Effect;
use truescore::value::Value;

use super::{after, engine, for_every_call, is_random};

/// Far more than binary error, and far less than the gaps between the fractions that are tried.
const NEAR: f64 = 2e-13;
const LARGEST_DENOMINATOR: u32 = 3_000;

/// The fraction that `x` just misses, if there is one.
fn missed_fraction(x: f64) -> Option<String> {
    // A far tail truly is that near to none or all.
    if x.abs() < NEAR || (1.0 - NEAR..1.0).contains(&x) || (100.0 - NEAR..100.0).contains(&x) {
        return None;
    }
    (1..=LARGEST_DENOMINATOR).map(f64::from).find_map(|bottom| {
        let top = (x * bottom).round();
        let gap = (top / bottom - x).abs();
        (gap > 0.0 && gap < NEAR).then(|| format!("{x} for {top}/{bottom}"))
    })
}

/// The numbers of a value, and of those of its fields that `is_wanted` takes by their names and values.
fn numbers(value: &Value, is_wanted: fn(&str, &Value) -> bool) -> Vec<f64> {
    match value {
        Value::Table(table) => table.cells().flat_map(|cells| cells.numbers().to_vec()).collect(),
        Value::Record(record) => (record.declaration().all_fields())
            .filter_map(|field| (field.get)(&**record).ok().filter(|own| is_wanted(field.name, own)))
            .flat_map(|own| numbers(&own, is_wanted))
            .collect(),
        _ => value.cells().numbers().to_vec(),
    }
}

fn result(engine: &mut Engine, call: &str) -> Option<Value> {
    let effect = engine.outputs("call", call).ok().filter(|_| !is_random(call))?.remove(0).effect;
    if let Effect::Result { value, .. } = effect { Some(value) } else { None }
}

/// Two scores that are equal in exact arithmetic differ only if one misses its fraction by binary error.
#[test]
fn a_result_that_is_a_fraction_is_exactly_that_fraction() {
    let start = engine();
    let mut engines = ["1", "3", "7", "10", "0.37"].map(|unit| {
        let scores = ["x", "y", "w"].map(|name| format!("{name} = round({name} - 45) / {unit}"));
        let items = ["i1", "i2", "i3", "i4"].map(|name| format!("{name} = ({name} + a) / 2 / {unit}"));
        [scores.join(", "), items.join(", ")].map(|columns| after(&start, &format!("use [data, {columns}]")))
    });
    let is_score = |name: &str, value: &Value| name == "value" || matches!(value, Value::Column(_));
    for_every_call(|call| {
        (engines.as_flattened_mut().iter_mut()).find_map(|engine| {
            numbers(&result(engine, call)?, is_score).into_iter().find_map(missed_fraction)
        })
    });
}

/// A built-in that gives back one of its scores must declare it `Unsettled`.
#[test]
fn a_score_that_is_passed_on_keeps_its_last_digit() {
    let mut start = after(&engine(), "use [data, x = x + 0.00123]");
    let mut nudged = after(&start, "use [data, x = x + 1e-14]");
    let [tidy, untidy] =
        [&mut start, &mut nudged].map(|engine| numbers(&result(engine, "abs(x)").unwrap(), |_, _| true));
    assert!(untidy.iter().all(|score| !tidy.contains(score)));
    for_every_call(|call| {
        let result = result(&mut nudged, &call.replace("abs(x) / 10 + 3", "x"))?;
        let moved = numbers(&result, |_, _| true).into_iter().find(|number| tidy.contains(number));
        moved.map(|number| format!("a score became {number}"))
    });
}

#[test]
fn binary_error_is_told_from_a_fraction_and_from_a_root() {
    assert_eq!(missed_fraction(7.0 / 3.0 - 2.0).as_deref(), Some("0.3333333333333335 for 1/3"));
    assert_eq!([1.0 / 3.0, 2.0_f64.sqrt()].map(missed_fraction), [None, None]);
}

/// Small tables of small whole numbers have fractions that a search can find.
#[test]
fn residuals_and_matrices_of_few_cases_are_exact() {
    let table =
        "use [y = [2, 5, 1, 4, 3, 3, 5, 1], x = [1, 3, 2, 2, 1, 3, 3, 1], w = [0, 1, 0, 1, 1, 0, 0, 1]]";
    let mut engine = after(&engine(), table);
    for call in [
        "regress(y, on=[x, w]).residuals",
        "regress(y, on=[x, w, interaction(x, w)]).residuals",
        "regress(y, on=[x, w, interaction(x, w)]).fitted",
        "r([y, x, w, z = 0.7 * x + 0.1 * w, v = w / 3])",
    ] {
        let all = numbers(&result(&mut engine, call).unwrap(), |_, _| true);
        assert_eq!(all.into_iter().find_map(missed_fraction), None, "for {call}");
    }
}
