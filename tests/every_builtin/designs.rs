//! Each built-in either refuses a design or honours it.

use serde_json::Value as Json;
use truescore::diagnostic::Code;

use super::{after, engine, for_every_call, is_random, printed};

fn name(call: &str) -> &str {
    call.split('(').next().unwrap()
}

/// Whether its result depends on no row but its own, or only rearranges rows.
fn is_unweighted(call: &str) -> bool {
    truescore::library::find(name(call)).unwrap().is_unweighted
}

/// Every number of a result, with its place. Columns with a value for each row are left out.
fn numbers(json: &Json, place: &str, rows: &[usize]) -> Vec<(String, f64)> {
    match json {
        // That is the number of a row.
        _ if place.ends_with("most_influential") => vec![],
        Json::Number(number) => vec![(place.into(), number.as_f64().unwrap())],
        Json::Array(all) if !rows.contains(&all.len()) => all
            .iter()
            .enumerate()
            .flat_map(|(at, own)| numbers(own, &format!("{place}[{at}]"), rows))
            .collect(),
        Json::Object(fields) => {
            fields.iter().flat_map(|(name, own)| numbers(own, &format!("{place}.{name}"), rows)).collect()
        }
        _ => vec![],
    }
}

/// The first number in which two results differ.
fn difference(a: &Json, b: &Json, rows: &[usize]) -> Option<String> {
    let [a, b] = [a, b]
        .map(|json| [numbers(&json["value"], "value", rows), numbers(&json["fields"], "", rows)].concat());
    let differs =
        |((_, a), (_, b)): &(&(String, f64), &(String, f64))| (a - b).abs() > 1e-4 * a.abs().max(1e-2);
    let unequal = (a.len() != b.len()).then(|| format!("{} numbers against {}", a.len(), b.len()));
    unequal.or_else(|| a.iter().zip(&b).find(differs).map(|(a, b)| format!("{a:?} against {b:?}")))
}

#[test]
fn counts_give_the_results_of_the_table_written_out() {
    let start = after(&engine(), "use [data, times = id - 3 * floor(id / 3) + 1]");
    let mut counted = after(&start, "design counts=times");
    let copies = "use stack(data, data where times > 1, data where times > 2); use sort(data, on=id)";
    let mut written_out = after(&start, copies);
    for_every_call(|call| {
        if is_unweighted(call) || is_random(call) {
            return None;
        }
        match (printed(&mut counted, call), printed(&mut written_out, call)) {
            (Ok((_, own)), Ok((_, other))) => difference(&own, &other, &[80, 161]),
            (Err(_), Err(_)) => None,
            (own, other) => Some(format!("{:?} against {:?}", own.err(), other.err())),
        }
    });
}

#[test]
fn sampling_weights_count_or_are_refused_and_their_scale_changes_nothing() {
    let start = after(&engine(), "use [data, weight = exp(shuffle + x / 20), school = ceil(id / 4)]");
    let with_weight = |weight: &str| after(&start, &format!("design weight={weight}, cluster=school"));
    let (mut weighted, mut rescaled, mut equal) =
        (with_weight("weight"), with_weight("weight * 37"), with_weight("weight / weight"));
    let mut plain = start.clone();
    for_every_call(|call| {
        let (text, own) = match printed(&mut weighted, call) {
            Err(error) if error.code == Code::Design => return None,
            Err(error) => return Some(error.message.clone()),
            Ok(printed) => printed,
        };
        // It reads no column of the table.
        if name(call) == "scale_pairs" {
            return None;
        }
        if !text.contains("weighted by") {
            // It must then give each row what that row would get alone.
            let is_by_row =
                is_unweighted(call) || difference(&own, &printed(&mut plain, call).ok()?.1, &[]).is_none();
            let is_each = truescore::library::find(name(call))
                .unwrap()
                .forms
                .iter()
                .any(|form| form.keeps_rows_apart());
            return (!is_by_row || !(is_each || is_unweighted(call)))
                .then(|| "it doesn't name the design".into());
        }
        let has_numbers =
            own["type"] != "Plot" && !["n", "min", "max", "range", "mode"].contains(&name(call));
        if has_numbers && difference(&own, &printed(&mut equal, call).ok()?.1, &[]).is_none() {
            return Some("the weights change nothing".into());
        }
        // A total is in the units of the weights.
        let rescaled =
            printed(&mut rescaled, call).ok().filter(|_| !is_random(call) && name(call) != "sum")?;
        difference(&own, &rescaled.1, &[])
    });
}

#[test]
fn degenerate_data_under_a_design_gives_a_result_or_an_error_and_never_nan() {
    let start = after(&engine(), "design weight=shuffle, cluster=ceil(id / 4)");
    let changes = [
        "keep id == 1",
        "keep id <= 4",
        "keep id <= 6",
        "use [data, x = 1, a = 1, i1 = 1]",
        "use [data, y = 2 * x, b = a]",
    ];
    let mut engines = changes.map(|change| after(&start, change));
    for_every_call(|call| {
        let mut texts = engines.iter_mut().filter_map(|engine| Some(printed(engine, call).ok()?.0));
        texts.find(|text| text.split(|c: char| !c.is_alphabetic()).any(|word| word == "NaN" || word == "inf"))
    });
}

#[test]
fn plausible_values_that_are_all_alike_give_the_results_of_their_column() {
    let start = after(&engine(), "design weight=shuffle, cluster=ceil(id / 4)");
    let (mut plain, mut pooled) =
        (start.clone(), after(&start, "let pv = plausible([one = x, two = x, three = x])"));
    for_every_call(|call| {
        let other =
            call.replace("(x)", "(pv)").replace("(x,", "(pv,").replace("=x,", "=pv,").replace("=x)", "=pv)");
        match (
            printed(&mut plain, call).ok().filter(|_| other != call && !is_unweighted(call))?,
            printed(&mut pooled, &other),
        ) {
            (_, Err(error)) => (error.code != Code::Design).then(|| error.message.clone()),
            ((_, own), Ok((_, other))) => {
                let figure = |json: &Json| (json["value"].as_f64(), json["fields"]["se"].as_f64());
                let is_close =
                    |a: Option<f64>, b: Option<f64>| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-8);
                let (a, b) = (figure(&own), figure(&other));
                (!is_close(a.0, b.0) || !is_close(a.1, b.1)).then(|| format!("{a:?} against {b:?}"))
            }
        }
    });
}
