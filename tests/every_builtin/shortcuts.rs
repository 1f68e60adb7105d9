//! A built-in's shortcut changes nothing but the time. A function of the script's own hides a call from it.

use serde_json::Value as Json;
use truescore::Engine;

use super::{after, printed};

/// 700 groups of unequal sizes, some with one row, with nothing but gaps or with equal values, and one large one.
const TABLE: &str = r#"let size = 8000
let g = if (1..size) > 2800 then 300 else ceil(uniform(size) * 700)
let measured = if uniform(size) < 0.2 then missing else normal(size, mean=50, sd=10)
use [g, measured, marks = round(measured / 20), thirds = round(measured) / 3, answer = if measured > 50 then "yes" else "no"]"#;

fn with_shortcuts() -> Vec<&'static str> {
    let all = truescore::library::builtins().filter(|builtin| builtin.shortcut.is_some());
    all.map(|builtin| builtin.name).collect()
}

/// The value, and the notes without the code that they quote.
fn result(engine: &mut Engine, line: &str) -> (Json, String) {
    let (text, json) = printed(engine, line).unwrap_or_else(|error| panic!("{line}: {error:?}"));
    let notes = text.split_once("Note:").map_or("", |(_, notes)| notes);
    (json["value"].clone(), notes.split('`').step_by(2).flat_map(str::split_whitespace).collect())
}

#[test]
fn many_groups_give_what_each_group_gives() {
    let engine = after(&Engine::in_folder(tempfile::tempdir().unwrap().path()).interactive(), TABLE);
    assert!(with_shortcuts().contains(&"mean"));
    for name in with_shortcuts() {
        let mut engine = after(&engine, &format!("fn own(x) = {name}(x)"));
        for data in ["measured", "marks", "thirds", "answer", "measured > 55"] {
            let [quick, ordinary] =
                [name, "own"].map(|called| result(&mut engine, &format!("{called}({data}) by g")));
            assert!(!quick.0.is_null());
            assert!(quick == ordinary, "{name}({data}): {} against {}", quick.1, ordinary.1);
        }
    }
}

#[test]
fn a_simulation_gives_what_each_round_gives() {
    let engine = after(&Engine::in_folder(tempfile::tempdir().unwrap().path()).interactive(), TABLE);
    for name in with_shortcuts() {
        // The same statement draws the same numbers, so only the function's definition differs.
        let of = |body: &str| {
            let mut engine = after(&engine, &format!("fn same(x) = x\nfn own(x) = {body}"));
            printed(&mut engine, "repeat(200, own(sample(thirds, 9)))").unwrap().1["value"].clone()
        };
        assert!(of(&format!("{name}(x).value")).is_array());
        assert_eq!(of(&format!("{name}(x).value")), of(&format!("same({name}(x)).value")), "{name}");
    }
}
