//! What must hold for every built-in that takes data. The calls come from the registry, so a new one is covered at once.

mod calls;
mod designs;
mod equal_scores;
mod shortcuts;

use serde_json::Value as Json;
use truescore::Engine;
use truescore::diagnostic::{Code, Diagnostic};
use truescore::present::Block;
use truescore::present::plot::{Mark, Plot};
use truescore::present::terminal::Terminal;

fn engine() -> Engine {
    calls::engine_with_table(tempfile::tempdir().unwrap().path(), 80)
}

fn after(engine: &Engine, change: &str) -> Engine {
    let mut engine = engine.clone();
    engine.outputs("change", change).unwrap_or_else(|errors| panic!("{change}: {errors:?}"));
    engine
}

/// What a call prints, as text and as JSON.
fn printed(engine: &mut Engine, call: &str) -> Result<(String, Json), Diagnostic> {
    let output = engine.outputs("call", call).map_err(|errors| errors[0].clone())?.remove(0);
    let mut json = vec![];
    output.write_json(engine.sources(), false, &mut json).unwrap();
    Ok((Terminal::PLAIN.render(&output.document(false)), serde_json::from_slice(&json).unwrap()))
}

/// Fails with every call for which `problem` finds one.
fn for_every_call(mut problem: impl FnMut(&str) -> Option<String>) {
    let problems: Vec<String> =
        calls::calls().iter().filter_map(|call| Some(format!("{call}: {}", problem(call)?))).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The single numbers of a result: its headline and its fields, without its columns and tables.
fn figures(result: &Json) -> Vec<(String, f64)> {
    let fields = result["fields"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, field)| (name.clone(), field.get("value").unwrap_or(field)));
    fields
        .chain([("value".into(), &result["value"])])
        .filter_map(|(name, value)| Some((name, value.as_f64()?)))
        .collect()
}

fn difference(a: &Json, b: &Json) -> Option<String> {
    let (a, b) = (figures(a), figures(b));
    let differs =
        |((_, a), (_, b)): (&(String, f64), &(String, f64))| (a - b).abs() > 1e-8 * a.abs().max(1e-3);
    (a.len() != b.len() || a.iter().zip(&b).any(differs)).then(|| format!("{a:?} against {b:?}"))
}

fn is_random(call: &str) -> bool {
    call.split('(')
        .next()
        .and_then(truescore::library::find)
        .unwrap()
        .forms
        .iter()
        .any(|form| form.is_random())
}

#[test]
fn ordinary_data_gives_a_result() {
    let mut engine = engine();
    for_every_call(|call| printed(&mut engine, call).err().map(|error| error.message.clone()));
}

/// Engines whose table is degenerate in one way or another, each with the line that made it so.
fn degenerate_engines() -> Vec<(String, Engine)> {
    let all = |value: &str| {
        ["x", "y", "w", "a", "b", "i1", "i2", "i3", "i4"].map(|name| format!("{name} = {value}")).join(", ")
    };
    let changes = [
        "use data where id < 0".to_string(),
        "use data where id == 1".into(),
        "use data where id <= 2".into(),
        "use data where id <= 3".into(),
        "use [data, x = 1, a = 1, i1 = 1, c1 = \"A\"]".into(),
        "use [data, y = 1, b = 0]".into(),
        format!("use [data, {}]", all("1")),
        format!("use [data, {}]", all("0")),
        "use [data, x = missing, a = missing, i1 = missing]".into(),
        format!("use [data, {}, g = if id < 0 then g else missing]", all("missing")),
        "use data where g == \"one\"".into(),
        "use data where g == \"one\" or id == max(id where g == \"two\")".into(),
        "use data where not (a == 1 and b == 0)".into(),
        "use [data, y = 2 * x + 1, b = a, i2 = i1, i3 = i1, i4 = i1]".into(),
        "use [data, y = -x, w = x, b = 1 - a, i2 = 1 - i1, i4 = 1 - i3]".into(),
    ];
    let start = engine();
    changes.into_iter().map(|change| (change.clone(), after(&start, &change))).collect()
}

#[test]
fn degenerate_data_gives_a_result_or_names_the_cause() {
    let mut engines = degenerate_engines();
    for_every_call(|call| {
        engines.iter_mut().find_map(|(change, engine)| {
            let words = match printed(engine, call) {
                Ok((text, _)) => text,
                Err(error) if !matches!(error.code, Code::Undefined | Code::OutOfRange) => {
                    return Some(format!("after `{change}`: {error:?}"));
                }
                // This is what the frame says for a built-in that has named no cause.
                Err(error) if error.message.contains("undefined for these values") => {
                    return Some(format!("after `{change}`, no cause is named"));
                }
                Err(error) => error.message.clone(),
            };
            // `undefined` may stand for a figure, but not for a number inside a sentence.
            let sentences = printed(engine, call)
                .map_or(String::new(), |(_, json)| format!("{} {}", json["reading"], json["cautions"]));
            let is_garbled = [
                "undefined and",
                "and undefined",
                "of undefined",
                "to undefined",
                "= undefined",
                "undefined to",
            ]
            .iter()
            .any(|slip| sentences.contains(slip) && !sentences.contains(&format!("is {slip}")));
            let has_no_number =
                words.split(|c: char| !c.is_alphabetic()).any(|word| word == "NaN" || word == "inf");
            (has_no_number || is_garbled).then(|| format!("after `{change}`:\n{words}"))
        })
    });
}

#[test]
fn the_order_of_rows_changes_no_figure() {
    let mut engine = engine();
    let mut shuffled = after(&engine, "use sort(data, on=shuffle)");
    for_every_call(|call| {
        difference(&printed(&mut engine, call).ok()?.1, &printed(&mut shuffled, call).ok()?.1)
            .filter(|_| !is_random(call))
    });
}

#[test]
fn the_order_of_items_changes_no_figure() {
    let mut engine = engine();
    // Odd and even items stay so, for the sake of `split_half`.
    for_every_call(|call| {
        difference(
            &printed(&mut engine, call).ok()?.1,
            &printed(&mut engine, &call.replace("i1..i4", "[i3, i4, i1, i2]")).ok()?.1,
        )
        .filter(|_| !is_random(call))
    });
}

#[test]
fn a_change_of_units_changes_no_coefficient_or_test() {
    const UNITLESS: [&str; 12] =
        ["n", "p", "t", "f", "d", "df", "r2", "eta2", "omega2", "partial_eta2", "statistic", "slopes_p"];
    let mut engine = engine();
    let mut rescaled = after(&engine, "use [data, x = x * 1000, y = y * 1000, w = w * 1000]");
    for_every_call(|call| {
        let unitless = |engine: &mut Engine| {
            let (_, mut result) = printed(engine, call).ok()?;
            if result["type"] != "Correlation" {
                result["value"] = Json::Null;
                result["fields"].as_object_mut()?.retain(|name, _| UNITLESS.contains(&name.as_str()));
            }
            Some(result)
        };
        difference(&unitless(&mut engine)?, &unitless(&mut rescaled)?).filter(|_| !call.contains("mu="))
    });
}

#[test]
fn where_and_by_equal_a_table_of_those_rows_alone() {
    let mut engine = engine();
    let mut alone = after(&engine, "use sort((data where half), on=id)");
    for_every_call(|call| {
        // `scale_pairs` reads a square matrix, whose rows aren't people.
        let expected = printed(&mut alone, call)
            .ok()
            .filter(|_| !is_random(call) && !call.starts_with("scale_pairs"))?
            .1;
        let by = printed(&mut engine, &format!("{call} by half")).map_err(|error| error.message.clone());
        let chosen =
            printed(&mut engine, &format!("{call} where half")).map_err(|error| error.message.clone());
        let (by, chosen) = match (by, chosen) {
            (Ok((_, by)), Ok((_, chosen))) => (by, chosen),
            (Err(message), _) | (_, Err(message)) => return Some(message),
        };
        let in_group = |(name, value): &(String, f64)| {
            by["value"][name][1]
                .as_f64()
                .is_some_and(|own| (own - value).abs() <= 1e-8 * value.abs().max(1e-3))
        };
        // A result whose only figure is its n stands for its first table, in which each group has several rows.
        let mut figures = figures(&expected);
        if let [(only, _)] = &figures[..]
            && only == "n"
            && by["value"]["n"].is_null()
        {
            let tables = expected["fields"].as_object()?.values();
            let own = tables
                .filter_map(|table| {
                    table
                        .get("value")
                        .unwrap_or(table)
                        .as_object()?
                        .iter()
                        .find(|(name, _)| by["value"][name].is_array() && *name == "p")
                })
                .next();
            let (own, all) = (own.and_then(|(_, own)| own.as_array()), by["value"]["p"].as_array());
            if !own.zip(all).is_some_and(|(own, all)| {
                difference(&own[..].into(), &all[all.len() - own.len()..].into()).is_none()
            }) {
                return Some("by: its table's p-values differ".into());
            }
            figures.clear();
        }
        let unlike = figures.into_iter().find(|figure| !in_group(figure));
        difference(&expected, &chosen).or(unlike.map(|figure| format!("by: {figure:?}")))
    });
}

#[test]
fn every_picture_has_finite_coordinates_or_names_the_cause() {
    let mut engines = degenerate_engines();
    let huge = "use [data, x = x * 1e200, y = y * -1e200, w = w * 1e-200]";
    engines.extend([huge, "use data"].map(|change| (change.into(), after(&engine(), change))));
    for_every_call(|call| {
        let call = if call.starts_with("plot(") { call.into() } else { format!("plot({call})") };
        engines.iter_mut().find_map(|(change, engine)| {
            let problem = match engine.outputs("call", &call) {
                Ok(outputs) => outputs[0].document(false).iter().find_map(|block| match block {
                    Block::Plot(plot) => unfit_for_drawing(plot),
                    _ => None,
                }),
                Err(errors) => (errors[0].message.contains("undefined for these values") && change != huge)
                    .then(|| "no cause is named".into()),
            };
            problem.map(|problem| format!("after `{change}`: {problem}"))
        })
    });
}

fn unfit_for_drawing(plot: &Plot) -> Option<String> {
    let marks = plot.panels.iter().flat_map(|panel| &panel.layers).map(|layer| &layer.mark);
    // A tile may be blank.
    let drawn = marks.filter(|mark| !matches!(mark, Mark::Tiles(_))).map(|mark| format!("{mark:?}"));
    let axes = plot.panels.iter().map(|panel| format!("{:?} {:?}", panel.x, panel.y));
    let lacks_a_number =
        |text: &String| text.split(|c: char| !c.is_alphabetic()).any(|word| word == "NaN" || word == "inf");
    drawn
        .chain(axes)
        .chain([plot.caption.to_string()])
        .find(lacks_a_number)
        .map(|text| text.chars().take(200).collect())
}
