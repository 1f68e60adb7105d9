use super::{parse, shown};

fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> =
        cases.iter().map(|&(text, tree)| (text, tree, shown(text))).filter(|case| case.1 != case.2).collect();
    assert!(wrong.is_empty(), "(text, wanted, got): {wrong:#?}");
}

#[test]
fn precedence() {
    check(&[
        ("1 + 2 * 3 - 4 / 5", "(- (+ 1 (* 2 3)) (/ 4 5))"),
        ("8 / 4 / 2", "(/ (/ 8 4) 2)"),
        ("-2^2", "(- (^ 2 2))"),
        ("2^-1 * 3", "(* (^ 2 (- 1)) 3)"),
        ("2^3^2", "(^ 2 (^ 3 2))"),
        ("-a.b[1]^2", "(- (^ (index (.b a) 1) 2))"),
        ("a + 1..b * 2 in c", "(in (.. (+ a 1) (* b 2)) c)"),
        ("not a == b and c or not not d", "(or (and (not (== a b)) c) (not (not d)))"),
        ("a or b and c", "(or a (and b c))"),
        ("if a then b else if c then d else e or f", "(if a b (if c d (or e f)))"),
        ("if a then b else c where d or e", "(where (if a b c) (or d e))"),
        ("x where c by g", "(where-by x c g)"),
        ("x by [g, h] where c", "(where-by x c (list g h))"),
        ("f(x where c, k=[y by g])[i where d]", "(index (f: (where x c) k=(list (by y g))) (where i d))"),
        ("f(x<-5)", "(f: (< x (- 5)))"),
        ("x < -5", "(< x (- 5))"),
    ]);
}

#[test]
fn literals_and_names() {
    check(&[
        (
            "[.7, 5., 1e-3, 4e+06, 1..5, 1.5..2.5, 1...5,]",
            "(list 0.7 5 0.001 4000000 (.. 1 5) (.. 1.5 2.5) (.. 1 0.5))",
        ),
        ("wave2.q1..wave2.q10", "(.. (.q1 wave2) (.q10 wave2))"),
        (
            r#"["C:\new #1", 'a "b"', "it’s", true, missing, TRUE, NA]"#,
            r#"(list <C:\new #1> <a "b"> <it’s> #true #missing TRUE NA)"#,
        ),
        ("`Math Score` + größe + 数学 + _1", "(+ (+ (+ `Math Score` größe) 数学) _1)"),
        ("f(fn=25, to=1, by=2, missing=[],).if.pe", "(.pe (.if (f: fn=25 to=1 by=2 missing=(list))))"),
        ("[t = a, b]", "(list t=a b)"),
        ("f(0,7, k=2)", "(f: 0 7 k=2)"),
        ("OR * 2 + f(IF, BY)", "(+ (* OR 2) (f: IF BY))"),
    ]);
}

#[test]
fn pasted_text_means_what_it_looks_like() {
    check(&[
        ("\u{feff}a\u{a0}+\u{200b}1\r\nb\rc", "(+ a 1); b; c"),
        ("f(“a”, ‘b’, „c“, \"d”)", "(f: <a> <b> <c> <d>)"),
        ("−1 – 2 × 3 ÷ 1e−1", "(- (- 1) (/ (* 2 3) 0.1))"),
        ("[a ≤ b, a ≥ b, a ≠ b]", "(list (<= a b) (>= a b) (!= a b))"),
    ]);
}

#[test]
fn prefix_words() {
    check(&[
        ("pe mean(x) * 2", "(* (pe: (mean: x)) 2)"),
        ("pe mean(x).sensitivity", "(pe: (.sensitivity (mean: x)))"),
        ("pe (x).low", "(.low (pe: x))"),
        ("plot ci x^2", "(plot: (ci: (^ x 2)))"),
        ("pe -1", "(- pe 1)"),
        ("pe [1,2]", "(pe: (list 1 2))"),
        ("pe[1]", "(index pe 1)"),
        ("se 0.7", "(se: 0.7)"),
        ("r(pe, math) by se", "(by (r: pe math) se)"),
        ("expect a == se within 1", "(expect (== a se) 1)"),
        ("save plot to a.svg", "(save <a.svg> plot)"),
    ]);
}

#[test]
fn statements() {
    check(&[
        (
            "load ../my-data/it's_1.csv as pre, missing=[-99], sheet=2 # c",
            "(load <../my-data/it's_1.csv> as pre missing=(list (- 99)) sheet=2)",
        ),
        (
            "load \"my scores.csv\"; load /a/b.csv;load 2024.csv",
            "(load <my scores.csv>); (load </a/b.csv>); (load <2024.csv>)",
        ),
        (
            r"load C:\a\b.csv; load ~/a.csv; load by.csv; load //host/a.csv",
            r"(load <C:\a\b.csv>); (load <~/a.csv>); (load <by.csv>); (load <//host/a.csv>)",
        ),
        ("use [a, b]; use data where x", "(use (list a b)); (use (where data x))"),
        ("save [a,\n b] by g to out/a.csv", "(save <out/a.csv> (by (list a b) g))"),
        ("save to to 'a b.csv'", "(save <a b.csv> to)"),
        ("let let = x by g; set level = .9", "(let let=(by x g)); (set level=0.9)"),
        ("fn f(a, b,) = a; fn g() = 1", "(fn (f a b) a); (fn (g) 1)"),
        (
            "expect (a) == b; expect -2^2 == -4 within 0",
            "(expect (== (group a) b)); (expect (== (- (^ 2 2)) (- 4)) 0)",
        ),
        ("explain (a)", "(explain (group a))"),
        (
            "help; help where; help(sem); help sem(); help +",
            "(help); (help <where>); (help <sem>); (help <sem>); (help <+>)",
        ),
        (
            "help standard  error # c\nhelp \"x\"\nhelp Cronbach's alpha",
            "(help <standard error>); (help <x>); (help <Cronbach's alpha>)",
        ),
    ]);
}

#[test]
fn statement_words_are_names_where_no_statement_fits() {
    check(&[
        (
            "set + 1; use by school; help by school; load by school",
            "(+ set 1); (by use school); (by help school); (by load school)",
        ),
        (
            "load / 2; load.x; load; save[1]; use - 1; fn / n",
            "(/ load 2); (.x load); load; (index save 1); (- use 1); (/ fn n)",
        ),
        ("r(load,\nhelp\n)", "(r: load help)"),
        ("1 +\nuse [1]", "(+ 1 (index use 1))"),
    ]);
}

#[test]
fn line_breaks() {
    check(&[
        ("1 + # c\n\n 2\n-3", "(+ 1 2); (- 3)"),
        ("f(a\n, b\n+ c)\n(d)", "(f: a (+ b c)); (group d)"),
        ("let a =\nx where\nc", "(let a=(where x c))"),
        ("if a\nthen b\nelse c", "(if a b c)"),
        ("x.by\ny", "(.by x); y"),
        (
            "fn f(a) = {\n\nlet m = a +\n 1\n let n = m;\n -n\n}\nb",
            "(fn (f a) (block m=(+ a 1) n=m (- n))); b",
        ),
        ("f({\nlet a = 1\na\n})", "(f: (block a=1 a))"),
        (";;\n## prose\n", ""),
    ]);
}

#[test]
fn a_broken_statement_costs_only_itself() {
    check(&[
        ("let a = mean(x\nb\nc + 1)", "value a!; b; nothing!"),
        ("f(a,\nb\nuse [c]", "nothing!; b; (use (list c))"),
        ("f(a,\n  b\nc", "nothing!; c"),
        ("f(a; b", "nothing!; b"),
        ("let a = \"x\nb", "value a!; b"),
        ("let a =\nlet b = 2", "(let a=?)!; (let b=2)"),
        ("fn f(a) = {\n  let m = g(a\n  m\n}\nb", "function f!; b"),
        ("x = 5; y <- 5; f(a) = a + 1", "(let x=5)!; (let y=5)!; function f!"),
        ("load my a.csv; load my a.csv as t; use a b; load(\"a\")", "table!; value t!; table!; table!"),
        ("for (i in 1:3) {\n  print(i)\n}\na", "nothing!; a"),
        ("f(2x, b, [1 +], k=0,5)", "(f: ? b (list (+ 1 ?)) k=?)!"),
        ("a && b", "(and a b)!"),
    ]);
}

#[test]
fn span_and_fingerprint_ignore_layout() {
    let text = "  let a={\n let b=1 # c\n b\n}  # d\nlet a = { let b = 1; b; };";
    let statements = parse(text);
    assert_eq!(&text[statements[0].span.range()], "let a={\n let b=1 # c\n b\n}");
    assert_eq!(statements[0].fingerprint, "let a = { let b = 1 ; b }");
    assert_eq!(statements[1].fingerprint, statements[0].fingerprint);
}

#[test]
fn exercises() {
    check(&[
        ("task a = f(1), points=2,\n  within=b", "(task a=(f: 1) points=2 within=b)"),
        ("hint 'a \"b\"'; let a = ???? + 1", "(hint <a \"b\">); (let a=(+ ??? 1))"),
        ("mistake -r,\n  \"a\", points=1", "(mistake (- r) <a> points=1)"),
        ("mistake (a + b) / 2, \"a\"", "(mistake (/ (group (+ a b)) 2) <a>)"),
        ("mistake [1, 2], \"a\"", "(mistake (list 1 2) <a>)"),
    ]);
}

#[test]
fn an_empty_answer_takes_no_other_let() {
    check(&[
        ("let a =\n\n## Next\nlet b = 1", "(let a=?)!; (let b=1)"),
        ("let a =\n\nf(b)", "(let a=(f: b))"),
    ]);
}

#[test]
fn a_broken_answer_spares_the_next() {
    let pieces = [
        "", "(", "[", "{", ")", "]", "}", "\"", "`", "1", "a", "+", ",", ".", "=", "if", "then", "where",
        "not", "???", "?", "#", ";", "let", "fn", "load", "save", "to", "help", "task", "mistake", "\n",
    ];
    for answer in pieces
        .iter()
        .flat_map(|a| pieces.iter().flat_map(move |b| ["", "(", "+", "a"].map(|c| format!("{a} {b} {c}"))))
    {
        for gap in ["\n", "\n\n## It's (the next) one.\n"] {
            let shown = shown(&format!("let x = {answer}{gap}let y = f(1)\nlet z = {{ 2 }}"));
            assert!(shown.ends_with("; (let y=(f: 1)); (let z=(block 2))"), "{answer}: {shown}");
        }
    }
}
