//! Rows above, below and among the data that aren't people.

use super::*;
use crate::data::Kind;

const CLASS: &str = "name,mark\nAnn,12\nBob,15\nCy,9\nDi,18\n";

fn refusal(content: &str) -> Problem {
    load_with(content, Options::default()).unwrap_err()
}

#[test]
fn a_summary_is_left_out_from_its_first_sum_or_mean() {
    for ending in [
        "Average,13.5\nStd Dev,3.87\nHighest,18\nLowest,9",
        "Average,13.5\nPass rate,75%",
        "Total,54\nSat the test,4",
        ",54",
        ",54\n,13.5",
        "\n,14",
        "Total (n=4),54",
        "Media,13.5",
        "All,54",
        "Overall,13.5",
    ] {
        let loaded = load(format!("{CLASS}{ending}\n"));
        assert_eq!(loaded.rows, 4, "{ending}");
        assert!(loaded.notes[0].starts_with("Left out the summary"), "{ending}");
    }
}

#[test]
fn people_who_resemble_a_summary_stay() {
    for ending in [
        "Ed,13.5",
        ",14",
        ",11",
        "Media,17",
        "All,17",
        "All,14",
        "Overall,Overall satisfaction",
        "Suma,both",
        "Mean,14\nEd,11",
        "Average,3\nGood,7",
    ] {
        assert_eq!(load(format!("{CLASS}{ending}\n")).rows, 4 + ending.lines().count(), "{ending}");
    }
}

#[test]
fn a_summary_may_say_whom_it_covers() {
    const CLASSES: &str = "name,class,mark\nAnn,A,12\nBob,B,15\nCy,A,9\nDi,B,18\n";
    for (ending, rows) in [("Total,All,54", 4), ("Mean,all classes,13.5", 4), ("Suma,All Saints,17", 5)] {
        assert_eq!(load(format!("{CLASSES}{ending}\n")).rows, rows, "{ending}");
    }
}

#[test]
fn a_summary_is_found_below_cells_of_many_lines() {
    let essay = "one\ntwo\n".repeat(12);
    for people in 50..54 {
        let rows: String = (0..people).map(|n| format!("p{n},{n},\"{essay}\"\n")).collect();
        assert_eq!(
            load(format!("name,mark,essay\n{rows}Total,{},\n", people * (people - 1) / 2)).rows,
            people
        );
    }
}

#[test]
fn a_summary_is_checked_however_long_the_file() {
    const CLASSES: usize = 4_000;
    let remark = "x".repeat(300);
    let class = CLASS.lines().skip(1).map(|person| format!("{person},{remark}\n")).collect::<String>();
    let people = format!("name,mark,remark\n{}", class.repeat(CLASSES));
    assert!(people.len() > 4 << 20);
    let total = 54 * CLASSES;
    for (ending, kept) in [(format!("Total,{total}"), 0), (format!(",{total}"), 0), ("Suma,17".into(), 1)] {
        let (_folder, host) = folder_with(format!("{people}{ending},\n"));
        let loaded = read(&host, "marks.csv", &Options::default(), &|_| vec![], &Default::default()).unwrap();
        assert_eq!(loaded.rows, 4 * CLASSES + kept, "{ending}");
    }
}

#[test]
fn subtotals_stop_the_load() {
    let problem = refusal("class,name,mark\nA,Ann,10\nA Total,,10\nB,Cy,14\nB Total,,14\nGrand Total,,24\n");
    assert!(problem.fault.message.ends_with("Line 5 reads `B Total,,14`."), "{}", problem.fault.message);
}

#[test]
fn the_marks_available_are_no_person() {
    for (label, rows) in [("Max marks", 4), ("Out of", 4), ("Maximum", 4), ("Max", 5)] {
        assert_eq!(load(CLASS.replacen('\n', &format!("\n{label},20\n"), 1)).rows, rows, "{label}");
    }
    assert_eq!(load("statistic,value\nMaximum,18\nMinimum,9\n").rows, 2);
}

#[test]
fn years_and_item_numbers_are_offered_as_names() {
    for content in ["name,2022,2023\nA,10,12\nB,11,13\n", "name,1,2,3\nA,0,1,1\nB,1,0,1\n"] {
        assert_eq!(refusal(content).option.unwrap(), "header=true");
    }
    assert_eq!(refusal("Ann,2001\nBob,2003\n").option.unwrap(), "header=false");
}

#[test]
fn a_header_can_follow_a_wide_title_or_have_two_rows() {
    assert_reads("Class 7B,Autumn\nname,mark\nA,1\nB,2\n", "name: <A> <B> | mark: 1 2");
    assert_eq!(load("who,test\nAnn,absent\nBob,1\nCy,2\n").rows, 3);
    assert_reads(
        "Name,Maths,,English,\n,T1,T2,T1,T2\nAnn,1,2,3,4\n",
        "Name: <Ann> | Maths T1: 1 | Maths T2: 2 | English T1: 3 | English T2: 4",
    );
}

#[test]
fn saved_rows_that_resemble_margins_load_back() {
    for names in [["Maximum", "A", "B", "C", ""], ["A", "B", "C", "Total (all)", "Other"]] {
        let cell = |name: &str| if name.is_empty() { Cell::Missing } else { Cell::Text(name.into()) };
        let marks = vec![10.0, 10.0, 10.0, 30.0, 60.0];
        let marks = if names[4].is_empty() { vec![10.0, 10.0, 10.0, 10.0, 40.0] } else { marks };
        let columns = [("name", Cells::collect(Kind::Text, names.map(cell))), ("mark", marks.into())];
        let (_folder, host) = folder_with("");
        crate::data::write::write(&host, "out.csv", &columns).unwrap();
        assert_eq!(values(&load_from(&host, "out.csv").unwrap().columns[0]), names.map(cell));
    }
}
