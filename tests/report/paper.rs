//! What a report gives a paper: APA's layout and sentences, and nothing to type once the code is hidden.

use super::page;
use crate::support::Folder;

/// `y` is `x` reversed but for one swap, and the last row is incomplete.
const DATA: &str = "x,y,g,kind\n1,6,1,a\n2,5,1,b\n3,3,1,a\n4,4,2,b\n5,2,2,a\n6,1,2,b\n7,,2,:smile:\n";

fn report(script: &str, name: &str, options: &[&str]) -> (Folder, String) {
    let folder = Folder::new().with("d.csv", DATA).with("a.stat", format!("load d.csv\n{script}"));
    let page = page(&folder, name, options);
    (folder, page)
}

pub(super) fn markdown(script: &str, options: &[&str]) -> String {
    report(script, "a.md", options).1
}

#[track_caller]
pub(super) fn assert_has(page: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(page.contains(piece), "no `{piece}` in\n{page}");
    }
}

#[test]
fn a_figure_has_its_number_and_title_above_and_its_note_below() {
    let (folder, page) = report("plot(x, y, title=\"Two scores\")", "a.md", &[]);
    assert_has(&page, &["**Figure 1**\n\n*Two scores*\n\n![Two scores](a_files/figure-1.svg)\n\n*Note.* "]);
    assert!(!folder.read("a_files/figure-1.svg").contains("Two scores</text>"));
    let (_, html) = report("plot(x, y, title=\"Two scores\")", "a.html", &["--hide-code"]);
    assert_has(&html, &["<b>Figure 1</b><br><i>Two scores</i>"]);
    assert!(!html.contains("Two scores</text>"));
}

#[test]
fn tables_are_numbered_and_titled_with_symbols_in_italics() {
    let script = "let both = describe([x, y])\nboth\nexplain sd(x)\nr(x, y) by g\nfreq(kind)";
    let titles = [
        "**Table 1**\n\n*Descriptive statistics of x and y*\n\n|",
        "**Table 2**\n\n*Correlation of x and y by g*\n\n|",
        "**Table 3**\n\n*Frequencies of kind*\n\n|",
    ];
    let page = markdown(script, &[]);
    assert_has(&page, &titles);
    assert_has(&page, &["| *n* |", ":&#8288;smile:"]);
    assert_has(&report(script, "a.html", &[]).1, &["<b>Table 2</b>", "><i>n</i></th>"]);
}

#[test]
fn each_of_a_few_groups_gets_a_sentence() {
    let page = markdown("mean(x) by g", &[]);
    assert_has(
        &page,
        &["with g = 1, the mean of x was 2.00", "with g = 2, the mean of x was 5.50", "*n* = 4."],
    );
    assert!(!markdown("mean(g) by x", &[]).contains("APA"));
}

#[test]
fn sentences_are_set_for_a_paper() {
    // r = −16.5 / 17.5.
    let script = "r(x, y)\nmean(x) where kind==\"a\"\nci(mean(x), level=0.9)\nalpha(x..g)\nroc(x, g==2)\n\
                  mean(102, sd=15, n=2709)\ncrosstab(g, kind) where x<7";
    assert_has(
        &markdown(script, &[]),
        &[
            "*r*(4) = −.94",
            "*n* = 3 (cases where kind was “a”).",
            "The estimate of the mean of x was *M* = 4.00, 90% CI",
            "the three items (the variables from x to g)",
            "as a predictor of g being 2 (four cases, three non-cases)",
            "*N* = 2,709.",
            "Among cases where x was below 7, the association",
            "χ²(1, *n* = 6)",
            "Cramér’s",
        ],
    );
}

#[test]
fn hidden_code_leaves_nothing_to_type() {
    let script = "plot(x, y) where x>1\nr(x, y) by g\nr(x, y) by x > 4\nplot(r(x, y) by g)\npartial_r(r_xy=0.5, r_xz=0, r_yz=0)\nr(x, y) + 1";
    assert_has(&markdown(script, &[]), &["`where`", "`n=`", "`r(x, y)`"]);
    let page = markdown(script, &["--hide-code"]);
    assert_has(&page, &["Caution for", "left out 1 incomplete row"]);
    for code in ["`where`", "`by`", "`n=`", "`r(", "plot("] {
        assert!(!page.contains(code), "`{code}` in\n{page}");
    }
}

#[test]
fn hidden_code_keeps_a_figure_that_came_with_advice() {
    // `x` is 1 to 3 in the first group and 4 to 7 in the second, so the area is 0 one way round and 1 the other.
    let page = markdown("roc(x, g == 1)", &["--hide-code"]);
    assert_has(&page, &["With the scores reversed, the area is 1.00."]);
    assert!(!page.contains("roc("), "{page}");
}

#[test]
fn a_named_result_shows_its_cautions_once() {
    let printed = markdown("r(x, y)", &[]).matches("**Caution").count();
    assert!(printed > 0);
    for script in ["let fit = r(x, y)\nfit.n", "let fit = r(x, y)\nlet same = fit", "let fit = r(x, y)\nfit"]
    {
        assert_eq!(markdown(script, &[]).matches("**Caution").count(), printed, "for {script}");
    }
}

#[test]
fn a_paper_tells_of_exclusions_but_not_of_files() {
    let script =
        "drop x > 6\nkeep kind == \"a\", \"the first kind\"\nsave data to out.csv\nhelp mean\nmean(x)";
    let page = markdown(script, &["--hide-code"]);
    assert_has(
        &page,
        &[
            "We dropped 1 of the 7 rows (those where x was above 6), which leaves 6.",
            "We dropped 3 of the 6 rows (the first kind), which leaves 3.",
        ],
    );
    assert!(!page.contains(".csv") && !page.contains('`'), "{page}");
}

#[test]
fn a_paper_has_words_in_its_titles_and_headers() {
    let script = "let both_scores = scale([x, y], range=1..7, reverse=[y])\ndescribe(both_scores)\n\
                  freq(round(x / 3))\ncrosstab(kind == \"a\", g)\nx[2]\nregress(y, on=x)";
    assert_has(
        &markdown(script, &["--hide-code"]),
        &[
            "*Descriptive statistics of both scores*",
            "| *M* | *SD* |",
            "*Frequencies of the round of x / 3*",
            "Kind = “a”",
            "x in row 2:",
            "| β |",
        ],
    );
}

#[test]
fn no_example_leaves_code_in_a_paper() {
    let folder = Folder::new();
    let files = Vec::from_iter(std::fs::read_dir("examples").unwrap().map(|file| file.unwrap().path()));
    let having =
        |kind: &'static str| files.iter().filter(move |file| file.extension().is_some_and(|it| it == kind));
    having("csv").for_each(|file| {
        folder.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(file).unwrap())
    });
    for script in having("stat") {
        let text = std::fs::read_to_string(script).unwrap();
        folder
            .write("a.stat", Vec::from_iter(text.lines().filter(|line| !line.starts_with("##"))).join("\n"));
        let page = page(&folder, "a.md", &["--hide-code"]);
        // What lies between fences is a worked solution or a column's values.
        let words = String::from_iter(page.split("```").step_by(2));
        let calls =
            truescore::library::builtins().map(|it| format!(" {}(", it.name)).filter(|call| call.len() > 6);
        for code in calls.chain(["`", "==", "Loaded ", "Caution ("].map(String::from)) {
            assert!(!words.contains(&code), "`{code}` in the report of {}", script.display());
        }
    }
}

#[test]
fn a_title_and_a_note_replace_the_usual_ones() {
    let script = "let t = titled(mean(x) by g, \"Means *by* Group\", note=\"Invented.\")\nt\n\
                  titled(r(x, y), \"Agreement\")\ntitled(plot(x, y), \"Both Scores\", note=\"Mine.\")";
    crate::support::assert_in_order(
        &markdown(script, &["--hide-code"]),
        &[
            "**Table 1**\n\n*Means \\*by\\* Group*\n\n|",
            "|\n\n*Note.* Invented.",
            "the mean of x was 2.00",
            "Agreement:\n\n**r = -.94**",
            "*r*(4) = −.94",
            "**Figure 1**\n\n*Both Scores*",
            " Mine.",
        ],
    );
}

#[test]
fn each_further_grid_of_a_result_has_a_title() {
    let script = "anova(x, group=g)\nclassify(x > 3, g == 2)\nr([x, y, g])";
    let page = markdown(script, &["--hide-code"]);
    assert_has(&page, &["|\n\n*Sources of variance*\n\n| Source |", "*Accuracy*", "*Cases for each pair*"]);
    assert!(!page.contains("|\n\n|") && !page.contains("Table 4"), "{page}");
    assert_has(&report(script, "a.html", &[]).1, &["<i>Sources of variance</i></p><div class=\"table\""]);
}

#[test]
fn a_matrix_keeps_the_case_of_its_names_and_its_symbol() {
    let page =
        markdown("let first = x\nlet second = y\nlet third = g\nr([first, second, third])", &["--hide-code"]);
    assert_has(&page, &["| *r* | first | second |", "*Note.* r for 3 variables"]);
}

#[test]
fn a_page_has_true_minus_signs() {
    // The slope is −16.5 / 17.5, as r is.
    let (_, html) = report("regress(y, on=x)\nr(x, y)", "a.html", &["--hide-code"]);
    assert_has(&html, &["<td class=\"number\">−0", "<span>r = −.94</span>"]);
    assert!(!html.contains("\"number\">-"), "{html}");
}

#[test]
fn rows_that_a_use_loses_are_dropped_once_and_for_a_reason() {
    let page = markdown(
        "use distinct(data, on=kind)\nuse head(data, 2)\nexclusions()",
        &["--hide-code", "--methods"],
    );
    let account =
        "We dropped 4 of 7 rows, for having the same *kind* as an earlier row. We kept 3 of the 7 rows.";
    assert_has(
        &page,
        &[account, "| repeats of another row | 4 | 3 |", "| not among the first rows | 1 | 2 |"],
    );
    assert_eq!(page.matches("We dropped").count(), 2, "once in the text and once in the methods:\n{page}");
}

#[test]
fn a_letter_has_readings_and_cautions_but_nothing_for_a_journal() {
    // Φ(−11 / 15) = .232.
    let script =
        "drop x == 7\nr(x, y)\n## Her percentile is `= convert(89, from=\"iq\", to=\"percentile\")`.";
    let page = markdown(script, &["--letter"]);
    assert_has(&page, &["Higher x goes with lower y", "**Caution:**", "Her percentile is 23."]);
    assert!(["APA", "dropped", "r(x"].iter().all(|words| !page.contains(words)), "{page}");
}

#[test]
fn a_column_named_in_words_is_written_in_words() {
    let page =
        markdown("use [data, post_test_1 = x, q1_1 = y]\nregress(post_test_1, on=q1_1)", &["--hide-code"]);
    assert_has(&page, &["*Regression of post test 1 on q1_1*"]);
    assert!(!page.contains("post_test"), "{page}");
}
