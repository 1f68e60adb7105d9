//! A call on data for every form in the registry that takes data, and the simulated table that the calls read.

use truescore::Engine;
use truescore::library::frame::{Accepts, Form, Parameter};
use truescore::library::{self};

/// An engine whose current table has `size` simulated people, saved and loaded so that its columns are a file's.
pub fn engine_with_table(folder: &std::path::Path, size: usize) -> Engine {
    let script = format!(
        r#"let size = {size}
        let ability = normal(size)
        fn score() = round(50 + 7 * (ability + normal(size)), 2)
        fn passed() = if ability + normal(size) > 0 then 1 else 0
        fn option() = if ability + normal(size) > 0 then "A" else if uniform(size) > 0.5 then "B" else "C"
        save [
          id = 1..size, x = score(), y = score(), w = score(), a = passed(), b = passed(),
          g = if uniform(size) > 0.5 then "one" else "two", half = uniform(size) > 0.5, shuffle = uniform(size),
          i1 = passed(), i2 = passed(), i3 = passed(), i4 = passed(), c1 = option(), c2 = option(), c3 = option()
        ] to people.csv"#
    );
    // The script's own `score` would hide the built-in, so it has an engine to itself.
    Engine::in_folder(folder).outputs("table", &script).unwrap_or_else(|errors| panic!("{errors:?}"));
    let mut engine = Engine::in_folder(folder).interactive();
    engine.outputs("table", "load people.csv").unwrap_or_else(|errors| panic!("{errors:?}"));
    engine
}

/// Calls that the types alone don't spell out. Each stands for all the forms of its function.
const WRITTEN: &[&str] = &[
    "recode(a, from=[0, 1], to=[\"no\", \"yes\"])",
    "recode(c1..c3, from=[\"A\", \"B\", \"C\"], to=1..3)",
    "band(x, from=[-1e9, 50], to=[\"low\", \"high\"])",
    "sort([id, g, x], on=[g, x])",
    "distinct(data, on=x)",
    "join([id, x], [id, y], on=id)",
    "wide([person = ceil(id / 2), rater = id - 2 * floor(id / 2), x], id=person, names=rater, values=x)",
    "join([person = ceil(id / 2), x], [person = id, y], on=person, many=true)",
    "long([id, x, y], id=id)",
    "stack([id, x], [id, y], [g, x], label=\"part\")",
    "without(i1..i4, i2)",
    "as_missing(a, 0)",
    "as_missing(c1..c3, \"B\")",
    "lookup([x_to = [50, missing], x_from = [missing, 51], level = [1, 2]], [x = round(x)])",
    "ticked(c2)",
    "ticked(g, choices=[\"one\", \"two\"])",
    "contains(g, \"o\")",
    "replace(g, \"o\", \"0\")",
    "lower(c1)",
    "trim(c1)",
    "date(20240101 + a)",
    "days(20240101 + a, \"1 May 2024\")",
    "years(\"2001-05-01\", 20240101 + a)",
    "scale(c1..c3, answers=[\"A\", \"B\", \"C\"], reverse=[c1])",
    "scale_pairs([p = [0.5, 0.25], q = [0.75, 0.5]])",
    "regress(y, on=x, after=w)",
    "regress(y, on=[x, w], robust=true)",
    "regress(y, on=[x, w, interaction(x, w)])",
    "regress(y, on=[x, g, interaction(x, g)])",
    "regress(y, on=x).diagnostics",
    "logistic(a, on=x, after=w)",
    "logistic(a, on=[x, b, interaction(x, b)], robust=true)",
    "compare(regress(y, on=x), regress(y, on=[x, w, g]))",
    "compare(regress(y, on=x, robust=true), regress(y, on=[x, w], robust=true))",
    "compare(logistic(a, on=x), logistic(a, on=[x, w]))",
    "compare(irt(i1..i4, model=\"rasch\"), irt(i1..i4))",
    "irt(i1..i4, model=\"3pl\")",
    "irt(i1..i4, model=\"rasch\", group=g)",
    "item_fit(irt(i1..i4, model=\"rasch\"))",
    "local_dependence(irt(i1..i4, model=\"rasch\"))",
    "person_fit(irt(i1..i4, model=\"rasch\"))",
    "plausible_values(irt(i1..i4, model=\"rasch\"), n=2)",
    "compare(cfa(i1..i4), cfa(i1..i4, correlated=[\"i1:i2\"]))",
    "levene(x, group=g)",
    "levene(x, group=[g, half])",
    "goodness_of_fit(a)",
    "goodness_of_fit(g, expected=[one = 0.4, two = 0.6])",
    "predict(logistic(a, on=x), 60)",
    "predict(regress(y, on=x), 60)",
    "predict(regress(y, on=x), w)",
    "predict(regress(y, on=[x, w]), [x, w])",
    "anova(y, group=g)",
    "anova(y, group=[g, half])",
    "anova([x, y, w])",
    "anova([x, y, w], group=g)",
    "anova(i1..i4, within=[time = 2, task = 2])",
    "ancova(y, group=g, covariate=x)",
    "ancova(y, group=[g, half], covariate=x)",
    "post_hoc(anova(y, group=c1))",
    "post_hoc(anova([x, y, w], group=g), of=measure, at=g)",
    "post_hoc(kruskal(y, group=c1))",
    "contrast(anova(y, group=g), weights=[1, -1])",
    "contrast(anova([x, y, w]), weights=[x = 1, w = -1])",
    "cfa([x, y, w])",
    "cfa([scores = [x, y, w], items = i1..i4], robust=true, fiml=true)",
    "cfa(i1..i4, ordered=true)",
    "invariance([x, y, w], group=g)",
    "plot(x)",
    "plot(g)",
    "plot(x, bins=7)",
    "plot(x, group=g)",
    "plot(x, y)",
    "plot(g, c1)",
    "plot(x, y, group=g)",
    "plot(i1..i4)",
    "plot(r(x, y))",
    "plot(mean(x) by g)",
    "plot(a, y, line=true, group=g)",
    "style(plot(x, y), width=85, x_range=[40, 60], theme=\"grey\")",
    "score_interval(x, reliability=0.7, sd=10)",
    "score_interval(x, reliability=(a + 8) / 10, sd=10, mean=50, names=id)",
    "reliable_change(x, y, sd=10, reliability=0.7)",
    "reliable_change(50, y, sd=10, reliability=0.7, names=id)",
    "score_difference(x, y, sd=10, reliability=0.7)",
    "composite(x, reliabilities=0.8, r=0.5, mean=50, sd=10)",
    "polychoric(i1 + i2, i3 + i4)",
    "polychoric(i1..i4)",
    "kr21(i1..i4)",
    "equate(i1 + i2 + i3, to=i2 + i3 + i4, range=0..3, times=20)",
    "equate(i1 + i2 + i3, to=i2 + i3 + i4, anchor=i2 + i3, anchor_to=i2 + i3, method=\"levine\", times=20)",
    "equate(i1 + i2 + i3, to=i2 + i3 + i4, anchor=i2 + i3, anchor_to=i2 + i3, smooth=2, times=20)",
    "equated(a, using=equate(i1 + i2, to=i3 + i4, range=0..2, method=\"linear\"))",
    "conditional_sem(i1..i4)",
    "conditional_sem([p = i1 + i2, i3, i4, a, b])",
    "angoff(i1..i4, judges=\"columns\")",
    "dif(i1..i4, group=g)",
    "dif([p = i1 + i2, i3, i4, a], group=g, purify=true)",
    "dif([i1, i2, i3, i4, a, b], group=g, method=\"logistic\")",
    "scales([one = i1..i3, other = i3..i4])",
    "table1([x, c1], group=g, tests=true)",
    "category(c1)",
    "kappa(a, b)",
    "kappa(i1..i4, weights=\"quadratic\")",
    "krippendorff(i1..i4)",
    "krippendorff([x, y, w], metric=\"interval\")",
    "krippendorff([x, y, w], metric=\"ordinal\")",
    "gwet(a, b)",
    "gwet(i1..i4, weights=\"linear\")",
    "g_study(x, person=ceil(id / 8), facets=[task = id - 8 * floor(id / 8)])",
    "d_study(g_study(x, person=ceil(id / 8), facets=[task = id - 8 * floor(id / 8)]), n=6)",
    "convert(x, from=\"t\", to=\"percentile\")",
    "scale(i1..i4, range=0..1, reverse=[i1])",
    "reverse(a, range=0..1)",
    "score(i1..i4, bank=[item = [\"i1\", \"i2\", \"i3\", \"i4\"], a = 1.2, b = [-1, 0, 0.5, 1]])",
    "score(i1..i4, bank=irt(i1..i4), method=\"wle\")",
    "expected_score([item = [\"i1\", \"i2\", \"i3\", \"i4\"], a = 1.2, b = [-1, 0, 0.5, 1]], theta=a)",
    "information([item = [\"i1\", \"i2\", \"i3\", \"i4\"], a = 1.2, b = [-1, 0, 0.5, 1]], theta=a)",
    "score_table(irt(i1..i4))",
    "decisions(irt(i1..i4), cut=2)",
    "link(irt(i1..i4), to=[item = [\"i1\", \"i2\", \"i3\", \"i4\"], a = 1.2, b = [-1, 0, 0.5, 1]])",
    "mark(c1..c3, key=\"AAA\")",
    "distractors(c1..c3, key=\"AAA\")",
];

pub fn calls() -> Vec<String> {
    let is_written = |name: &str| WRITTEN.iter().any(|call| call.split('(').next() == Some(name));
    let builtins = library::builtins().filter(|builtin| !is_written(builtin.name));
    // Its column can't be printed. `designs.rs` gives one to every other call.
    let builtins = builtins.filter(|builtin| builtin.name != "plausible");
    let mut calls: Vec<String> = builtins
        .flat_map(|builtin| builtin.forms.iter().filter_map(|form| call(builtin.name, form)))
        .collect();
    calls.extend(WRITTEN.iter().map(|call| call.to_string()));
    calls.dedup();
    calls
}

fn call(name: &str, form: &Form) -> Option<String> {
    let (mut numbers, mut flags) = (["x", "y", "w"].into_iter(), ["a", "b"].into_iter());
    let mut has_data = false;
    let mut argument = |parameter: &Parameter| {
        let data = match parameter.spec.accepts {
            Accepts::Number(domain) if form.each && !has_data => {
                Some(if domain.contains(50.0) { "abs(x) / 10 + 3" } else { "(a + 1) / 3" })
            }
            Accepts::Numbers(_) => numbers.next(),
            Accepts::Bools => flags.next(),
            Accepts::Column | Accepts::Values if parameter.name == "group" => Some("g"),
            Accepts::Column | Accepts::Values => flags.next(),
            Accepts::Columns => numbers.next_back(),
            Accepts::Table | Accepts::Items(_) => Some("i1..i4"),
            Accepts::Resampled => Some("mean(x)"),

            Accepts::Result(declaration) => Some(match declaration.name {
                "Estimate" => "mean(x)",
                "Regression" => "regress(y, on=x)",
                "Logistic" => "logistic(a, on=x)",
                "Correlation" => "r(x, y)",
                _ => "sem(repeated=x)",
            }),
            _ => None,
        };
        has_data |= data.is_some();
        let figure = || match parameter.spec.accepts.domain() {
            Some(_) if name == "factors" => "1".into(),
            Some(domain) => [0.7, 20.0, 3.0]
                .into_iter()
                .find(|&number| domain.contains(number))
                .unwrap_or(1.0)
                .to_string(),
            None => "true".into(),
        };
        format!("{}={}", parameter.name, data.map_or_else(figure, String::from))
    };
    let given = form
        .visible()
        .filter(|parameter| parameter.is_required() || matches!(parameter.spec.accepts, Accepts::Rounds));
    let arguments: Vec<String> = given.map(&mut argument).collect();
    has_data.then(|| format!("{name}({})", arguments.join(", ")))
}
