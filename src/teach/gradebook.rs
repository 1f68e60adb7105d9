//! Marks as a document, a CSV gradebook and Gradescope's `results.json`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use super::class::Marked;
use super::handout::points;
use super::marking::{Mark, Standing};
use crate::data::write::write_delimited;
use crate::data::{Cell, Cells, Kind};
use crate::present::digits::exact;
use crate::present::terminal::harmless;
use crate::present::{Block, Digits, Grid};
use crate::rounding::round;
use crate::words::{count, counted};

const OWN_HEADERS: [&str; 8] =
    ["student", "name", "file", "total", "possible", "percent", "notes", "feedback"];

impl Mark {
    fn in_words(&self) -> String {
        match self.given.as_ref().filter(|_| self.standing != Standing::Right) {
            Some(given) => format!("You gave {given}. {}", self.feedback),
            None => self.feedback.clone(),
        }
    }
}

impl Marked {
    pub fn document(&self) -> Vec<Block> {
        let file = self.file.as_ref().map_or(String::new(), |file| format!(" ({file})"));
        let total = if self.is_marked {
            format!("{} of {}", exact(self.total()), points(self.possible()))
        } else {
            "not marked".into()
        };
        let heading = format!("{}{file}: {total}", self.name);
        let widest = self.marks.iter().map(|mark| mark.task.chars().count()).max().unwrap_or(0);
        let line = |mark: &Mark| {
            (
                format!("{:widest$}  {}/{}", mark.task, exact(mark.points), exact(mark.possible)),
                mark.in_words(),
            )
        };
        let marks = self.is_marked.then(|| Block::Terms(self.marks.iter().map(line).collect()));
        [Block::Heading(heading)]
            .into_iter()
            .chain(self.notes.iter().cloned().map(Block::Note))
            .chain(marks)
            .collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let mut object = json!(self);
        (object["total"], object["possible"]) = (json!(self.total()), json!(self.possible()));
        object
    }

    /// Gradescope reads the whole submission's output as HTML unless it is told otherwise.
    pub fn gradescope(&self) -> serde_json::Value {
        let test = |(place, mark): (usize, &Mark)| {
            json!({
                "name": mark.task,
                "number": (place + 1).to_string(),
                "score": mark.points,
                "max_score": mark.possible,
                "status": if mark.standing == Standing::Right { "passed" } else { "failed" },
                "output": harmless(&mark.in_words()),
            })
        };
        json!({
            "score": self.total(),
            "output": self.notes.iter().map(|note| harmless(note)).collect::<Vec<_>>().join("\n"),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "tests": self.marks.iter().enumerate().map(test).collect::<Vec<_>>(),
        })
    }
}

/// How the class did on each task, and the mistakes worth taking up in the next lesson.
pub fn summary(class: &[Marked]) -> Vec<Block> {
    let handed_in: Vec<&Marked> = class.iter().filter(|marked| marked.is_marked).collect();
    let [first, _, ..] = handed_in[..] else { return vec![] };
    let mean = handed_in.iter().map(|marked| marked.total()).sum::<f64>() / handed_in.len() as f64;
    let mut grid =
        Grid::labelled(["task", "right", "foreseen mistake", "other wrong", "error", "unanswered"]);
    let mut common = vec![];
    for (place, Mark { task, .. }) in first.marks.iter().enumerate() {
        let with = |standing| {
            handed_in.iter().map(|marked| &marked.marks[place]).filter(move |mark| mark.standing == standing)
        };
        let standings =
            [Standing::Right, Standing::Mistake, Standing::Wrong, Standing::Error, Standing::Unanswered];
        grid.row([task.clone()].into_iter().chain(standings.map(|standing| count(with(standing).count()))));
        let mut made: BTreeMap<&str, usize> = BTreeMap::new();
        with(Standing::Mistake).for_each(|mark| *made.entry(&mark.feedback).or_default() += 1);
        let most = made.into_iter().max_by_key(|(_, times)| *times).filter(|(_, times)| *times > 1);
        common.extend(
            most.map(|(words, times)| {
                Block::Note(format!("In `{task}`, {} were told: {words}", count(times)))
            }),
        );
    }
    let mean = Digits::default().measure(mean);
    let heading = format!(
        "{}, with a mean of {mean} of {}",
        counted(handed_in.len(), "submission"),
        points(first.possible())
    );
    [Block::Heading(heading), Block::Grid(grid)].into_iter().chain(common).collect()
}

/// One row for each submission. One that wasn't marked has empty marks, not zeros.
pub fn write_csv(class: &[Marked], file: &mut dyn Write) -> io::Result<()> {
    let texts = |text: &dyn Fn(&Marked) -> String| {
        let cell =
            |text: String| if text.is_empty() { Cell::Missing } else { Cell::Text(harmless(&text).into()) };
        Cells::collect(Kind::Text, class.iter().map(text).map(cell))
    };
    let numbers = |number: &dyn Fn(&Marked) -> f64| {
        Cells::from(
            class
                .iter()
                .map(|marked| if marked.is_marked { number(marked) } else { f64::NAN })
                .collect::<Vec<_>>(),
        )
    };
    // Ids that are plain numbers stay so, since a learning platform matches them as they are written.
    let as_number = |marked: &Marked| {
        marked.student.parse::<u64>().ok().filter(|id| id.to_string() == marked.student && *id < 1 << 49)
    };
    let ids = class.iter().map(|marked| Some(as_number(marked)? as f64)).collect::<Option<Vec<f64>>>();
    let feedback = |marked: &Marked| {
        let lost = marked.marks.iter().filter(|mark| mark.standing != Standing::Right && marked.is_marked);
        lost.map(|mark| format!("{}: {}", mark.task, mark.in_words())).collect::<Vec<_>>().join(" | ")
    };
    let own = [
        ids.map_or_else(|| texts(&|marked| marked.student.clone()), Cells::from),
        texts(&|marked| marked.name.clone()),
        texts(&|marked| marked.file.clone().unwrap_or_default()),
        numbers(&Marked::total),
        numbers(&Marked::possible),
        numbers(&|marked| round(100.0 * marked.total() / marked.possible(), 1)),
        texts(&|marked| marked.notes.join(" ")),
        texts(&feedback),
    ];
    let header = |mark: &Mark| {
        if OWN_HEADERS.contains(&&*mark.task) { format!("task {}", mark.task) } else { mark.task.clone() }
    };
    let headers: Vec<String> = class.iter().take(1).flat_map(|marked| &marked.marks).map(header).collect();
    let tasks = headers
        .iter()
        .enumerate()
        .map(|(place, header)| (&**header, numbers(&|marked| marked.marks[place].points)));
    let mut columns: Vec<(&str, Cells)> = OWN_HEADERS.into_iter().zip(own).collect();
    columns.splice(3..3, tasks);
    write_delimited(file, b',', &columns)
}
