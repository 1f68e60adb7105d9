//! A bank of items as a stored file: it scores everyone the same after a spreadsheet has had it.

use crate::support::Folder;

/// Simulated answers. The items have names that also label summaries, two are left out of any model, and the answers
/// to `mean` skip a number.
const ANSWERS: &str = "let ability = normal(300)
    fn rating() = min(max(round(ability + normal(300)), -2), 2)
    let ratings = [
      total = 1, calm = rating(), mean = recode(rating(), from=-2..2, to=[-1, -1, 0, 2, 2]), max = rating(),
      difficulty = rating(), average = 2
    ]
    fn mark() = if ability + normal(300) > 0 then 1 else 0
    let marks = [total = 1, calm = mark(), mean = mark() + 1, max = 2 * mark(), difficulty = mark(), average = 0]\n";

/// As a German spreadsheet saves a sheet: 15 digits, decimal commas, semicolons, and no marks before texts.
fn resaved(csv: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(number) => format!("{number:.14e}").parse::<f64>().unwrap().to_string().replace('.', ","),
        Err(_) => {
            // A spreadsheet would make a date, a number or a formula of anything else.
            let text = cell.trim_start_matches('\'');
            assert!(text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'), "{cell}");
            text.to_string()
        }
    };
    csv.lines().map(|line| line.split(',').map(cell).collect::<Vec<_>>().join(";") + "\r\n").collect()
}

#[test]
fn a_saved_bank_gives_the_same_scores() {
    for (items, model) in [
        ("marks", "rasch"),
        ("marks", "2pl"),
        ("marks", "3pl"),
        ("ratings", "graded"),
        ("ratings", "pcm"),
        ("ratings", "gpcm"),
        ("ratings", "rsm"),
    ] {
        let (folder, fit) = (Folder::new(), format!("{ANSWERS}let fit = irt({items}, model=\"{model}\")\n"));
        let saving = format!("{fit}save fit.items to bank.csv\nsave fit.items to bank.xlsx");
        folder.run(&["-e", &saving]).assert_success();
        folder.write("resaved.csv", resaved(&folder.read("bank.csv")));
        let scoring = |(place, file): (usize, &&str)| {
            format!(
                "load {file} as bank{place}
                expect n(bank{place}.item) == 6
                expect max(abs(score({items}, bank=bank{place}).theta - fit.theta)) == 0 within 1e-7\n"
            )
        };
        let script: String =
            ["bank.csv", "bank.xlsx", "resaved.csv"].iter().enumerate().map(scoring).collect();
        folder.run(&["-e", &(fit + &script)]).assert_success();
    }
}

#[test]
fn an_item_is_never_taken_for_a_summary() {
    let items =
        "item;model;b\nmedian;rasch;0\nsleep;rasch;-0,6\ncalm;rasch;0,6\nworry;rasch;0\nmean;rasch;0\n";
    let folder = Folder::new().with("bank.csv", items);
    folder.run(&["-e", "load bank.csv as bank; expect n(bank.item) == 5"]).assert_success();
}

#[test]
fn a_summary_below_the_items_is_still_left_out() {
    let items = "item,model,a,b\nq1,2pl,1.2,-1.1\nq2,2pl,0.9,0.2\nq3,2pl,1.5,1.5\nAverage,,1.2,0.2\n";
    let folder = Folder::new().with("bank.csv", items);
    folder.run(&["-e", "load bank.csv as bank; expect n(bank.item) == 3"]).assert_success();
}

#[test]
fn scores_are_the_same_on_any_number_of_threads() {
    let script = "let bank = [item = [\"q1\", \"q2\", \"q3\", \"q4\"], a = [1, 2, 1.5, 1], b = [-1, 0, 0.5, 1], c = 0.2]
        let answers = simulate_test(7000, items=4, reliability=0.6, binary=true)
        score(answers.q1..answers.q4, bank=bank); score(answers.q1..answers.q4, bank=bank, method=\"wle\")
        score_table(bank); decisions(bank, cut=3)";
    let on = |threads: &str| {
        let folder = Folder::new();
        let ran =
            folder.command(&["--format", "json", "-e", script]).env("RAYON_NUM_THREADS", threads).output();
        crate::support::Ran::from(ran.unwrap()).assert_success().out
    };
    assert!(on("1") == on("2") && on("1") == on("8"));
}
