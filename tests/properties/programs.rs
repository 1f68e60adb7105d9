//! Random well-formed programs. Most are well typed, and calls come from the registry, so they cover every built-in.

use crate::support::random::Random;
use truescore::library::frame::{Accepts, Form};
use truescore::library::{self};

#[derive(Clone, Copy, PartialEq)]
enum Want {
    Number,
    Numbers,
    Bools,
    Texts,
    Table,
    Result,
}

use Want::*;

const WANTS: [Want; 6] = [Number, Numbers, Bools, Texts, Table, Result];

/// `N`, `X`, `B`, `S`, `T` and `R` stand for a number, numbers, bools, texts, a table and a result; `C` for a call.
fn shapes(want: Want, leaf: bool) -> &'static [&'static str] {
    match (want, leaf) {
        (Number, true) => {
            &["0", "1", "2", "3", "0.5", "0.9", "-1", "15", "1e300", "1e-300", "true", "missing", "m"]
        }
        (Numbers, true) => &[
            "id",
            "english",
            "math_score",
            "math_score",
            "grade",
            "flag",
            "v",
            "short",
            "older",
            "later.q1",
            "(1..6)",
            "[1, 1, 1, 1, 1, 1]",
            "[2, missing, 4, 1, 0, 9]",
            "[]",
            "passed",
            "normal(6)",
            "t.english",
        ],
        (Bools, true) => &[
            "passed",
            "(grade == 8)",
            "(sex == \"male\")",
            "(id > 9)",
            "(id == 2)",
            "[true, false, missing]",
            "(v > 2)",
        ],
        (Texts, true) => &["sex", "school", "passed", "[\"a\", \"b\", \"a\", \"b\", missing, \"a\"]"],
        (Table, true) => &[
            "data",
            "t",
            "later",
            "later.q1..later.q3",
            "grade..english",
            "[id, english, flag]",
            "[a = 1, b = 2]",
            "columns(\"*s*\")",
        ],
        (Result, true) => &["fit", "mean(english)", "estimate(3, se=1)"],
        (Number, false) => &[
            "(N + N)",
            "(N / N)",
            "(N ^ N)",
            "X[N]",
            "mean(X)",
            "n(T)",
            "sum(X)",
            "(N where B)",
            "R",
            "R.value",
            "R.low",
            "C",
            "C",
            "f(X)",
            "(if N > N then N else N)",
            "{ let a = X; mean(a) - N }",
            "(se bootstrap(N, times=20))",
            "(pe R)",
        ],
        (Numbers, false) => &[
            "(X - X)",
            "(X / X)",
            "(N * X)",
            "(-X)",
            "(X where B)",
            "(X by S)",
            "(if B then X else X)",
            "(if B then N else X)",
            "[N, N, N]",
            "(N..N)",
            "X[X]",
            "(N by S).value",
            "repeat(6, N)",
            "g(X)",
            "log(X)",
            "rank(X)",
            "C",
            "{ let a = X; a / a }",
            "(if N > 1 then X else N)",
            "rep(X, times=2)",
            "normal(n(X))",
            "T.english",
            "T.value",
        ],
        (Bools, false) => &[
            "(X > N)",
            "(X == X)",
            "(B and B)",
            "(B or B)",
            "(not B)",
            "(X in X)",
            "(S == S)",
            "(S in S)",
            "is_missing(X)",
            "(B where B)",
            "(B by B)",
        ],
        (Texts, false) => {
            &["(if B then S else \"x\")", "(S where B)", "(S by B)", "S[X]", "(N by school).school"]
        }
        (Table, false) => &[
            "[a = X, b = X]",
            "[T, extra = X]",
            "[T, k = N]",
            "[S, b = B]",
            "(T where B)",
            "(T by S)",
            "(N by S)",
            "(R by B)",
            "(N by [S, b = B])",
            "(N by S where B)",
            "((N by S) where value > N)",
            "C",
            "(C by S)",
        ],
        (Result, false) => &["C", "C", "(R where B)", "bootstrap(N, times=20)", "r(X, X)", "mean(X)"],
    }
}

struct Writer(Random);

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len() as u32) as usize]
    }

    fn expr(&mut self, want: Want, depth: u32) -> String {
        let want = if self.0.below(40) == 0 { self.pick(&WANTS) } else { want };
        let leaf = depth == 0 || self.0.below(3) == 0;
        let shape = self.pick(shapes(want, leaf));
        self.fill(shape, depth.saturating_sub(1))
    }

    fn fill(&mut self, shape: &str, depth: u32) -> String {
        let piece = |c: char| match "NXBSTR".find(c) {
            Some(place) => self.expr(WANTS[place], depth),
            None if c == 'C' => self.call(depth),
            None => c.to_string(),
        };
        shape.chars().map(piece).collect()
    }

    fn call(&mut self, depth: u32) -> String {
        let forms: Vec<(&str, &Form)> = library::builtins()
            .flat_map(|builtin| builtin.forms.iter().map(|form| (builtin.name, form)))
            .collect();
        let (name, form) = self.pick(&forms);
        let mut arguments = vec![];
        for parameter in form.visible() {
            if parameter.is_required()
                || matches!(parameter.spec.accepts, Accepts::Rounds)
                || self.0.below(4) == 0
            {
                arguments.push(format!(
                    "{}={}",
                    parameter.name,
                    self.argument(parameter.spec.accepts, form.each, depth)
                ));
            }
        }
        format!("{name}({})", arguments.join(", "))
    }

    fn argument(&mut self, accepts: Accepts, each: bool, depth: u32) -> String {
        let shapes: &[&str] = match accepts {
            Accepts::Choice(choices) => return format!("\"{}\"", self.pick(&choices())),
            Accepts::Number(_) if each && self.0.below(4) == 0 => &["X"],
            Accepts::Number(domain) if self.0.below(5) > 0 => {
                let inside: Vec<f64> = [-1.0, 0.0, 0.3, 0.95, 1.0, 2.0, 3.0, 40.0]
                    .into_iter()
                    .filter(|&x| domain.contains(x))
                    .collect();
                return if inside.is_empty() { "N".into() } else { self.pick(&inside).to_string() };
            }
            Accepts::Number(_) | Accepts::Single | Accepts::Repeated | Accepts::Resampled => &["N"],
            Accepts::Rounds => &["1", "20"],
            Accepts::Bool => &["true", "false"],
            Accepts::Text => &["\"ab\"", "\"\""],
            Accepts::Numbers(_) => &["X"],
            Accepts::List(..) => &["N", "[0.2, 0.7]", "(1..6)", "X"],
            Accepts::Bools => &["B"],
            Accepts::Column | Accepts::Values => &["X", "B", "S"],
            Accepts::Table | Accepts::Items(_) => &["T", "[a = X, b = X, c = X]", "[a = B, b = B]"],
            Accepts::TableOr(_) => &["T", "[item = [\"a\", \"b\"], b = [0, 1]]"],
            Accepts::Battery => &["[p = T, q = T]", "T"],
            Accepts::Columns => &["T", "X", "S"],
            Accepts::Result(_) => &["R", "regress(english, on=X)"],
            Accepts::Names => &["id", "\"english\"", "[a, b]"],
            Accepts::Pattern => &["\"*\"", "\"g*\""],
            Accepts::Random | Accepts::RunProgress | Accepts::Exclusions | Accepts::Version => &[""],
            Accepts::Pictured | Accepts::Anything => &["spearman_brown(0.7)", "R"],
        };
        let shape = self.pick(shapes);
        self.fill(shape, depth)
    }
}

const START: &str = "load pupils.csv
load later.csv as later
let v = [3, 1, 4, 1, 5, 9]
let short = [1, 2, 3]
let older = math_score where grade == 8
let t = data where passed
let m = mean(english)
let fit = r(id, english)
fn f(a) = max(a) - mean(a)
fn g(a) = (a - mean(a)) / a
";

/// One statement to a line.
pub fn program(seed: u64) -> String {
    let mut writer = Writer(Random::seeded(seed));
    let statements = [
        "N",
        "X",
        "B",
        "S",
        "T",
        "R",
        "C",
        "C",
        "C",
        "C",
        "explain C",
        "expect B",
        "expect N == N within 1",
        "let w = X; w",
        "use data where B",
        "task a1 = N, points=2, within=N; hint \"a\"; mistake N, \"b\", points=1; a1",
        "task a2 = X; mistake X, \"b\"",
        "task a3 = R; mistake -N, \"b\"",
        "task a4 = (if N > N then \"a\" else \"b\"), options=[\"a\", \"b\"]",
        "let open = N + ???; open * X",
    ];
    let mut statement = |_| {
        let (shape, depth) = (writer.pick(&statements), writer.0.below(4));
        writer.fill(shape, depth) + "\n"
    };
    START.to_string() + &(0..12).map(&mut statement).collect::<String>()
}
