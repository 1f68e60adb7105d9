//! Marks as a document, as JSON and as Gradescope's `results.json`.

use std::collections::BTreeMap;

use serde_json::json;

use super::attempts::Marked;
use super::handout::points;
use super::marking::{Mark, Standing};
use crate::present::digits::exact;
use crate::present::{Block, Digits, Grid};
use crate::text::text;
use crate::text::words::{count, counted, harmless};

const STANDINGS: [(Standing, &str); 5] = [
    (Standing::Right, "right"),
    (Standing::Mistake, "foreseen mistake"),
    (Standing::Wrong, "other wrong"),
    (Standing::Error, "error"),
    (Standing::Unanswered, "unanswered"),
];

impl Mark {
    pub(super) fn in_words(&self) -> String {
        match (self.given.as_ref().filter(|_| self.standing != Standing::Right), &self.figure) {
            (Some(given), Some(figure)) => {
                format!("In your result, {figure} is {given}. {}", self.feedback)
            }
            (Some(given), None) => format!("You gave {given}. {}", self.feedback),
            (None, _) => self.feedback.clone(),
        }
    }
}

impl Marked {
    pub fn document(&self, has_tasks: bool) -> Vec<Block> {
        let file = self.file.as_ref().map_or(String::new(), |file| format!(" ({file})"));
        let total = if self.is_marked {
            format!("{} of {}", exact(self.total()), points(self.possible()))
        } else {
            "not marked".into()
        };
        let heading = format!("{}{file}: {total}", self.name);
        let heading = if has_tasks { Block::Heading(heading) } else { Block::Paragraph(heading.into()) };
        let widest = self.marks.iter().map(|mark| mark.task.chars().count()).max().unwrap_or(0);
        let line = |mark: &Mark| {
            (
                format!("{:widest$}  {}/{}", mark.task, exact(mark.points), exact(mark.possible)),
                mark.in_words(),
            )
        };
        let marks =
            (self.has_task_marks() && has_tasks).then(|| Block::Terms(self.marks.iter().map(line).collect()));
        [heading]
            .into_iter()
            .chain(self.notes.iter().map(|note| Block::Note(note.into())))
            .chain(marks)
            .chain(
                self.adjustment
                    .in_words()
                    .into_iter()
                    .filter(|_| has_tasks)
                    .map(|it| Block::Paragraph(it.into())),
            )
            .collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let mut object = json!(self);
        (object["total"], object["possible"]) = (json!(self.total()), json!(self.possible()));
        object["needs_review"] = json!(self.needs_review());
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
    let by_task = Vec::from_iter(handed_in.iter().filter(|marked| marked.has_task_marks()));
    let is_pending = |marked: &&&Marked| marked.marks.iter().any(|mark| mark.standing == Standing::Pending);
    let pending = by_task.iter().any(is_pending).then_some((Standing::Pending, "for you to read"));
    let standings = Vec::from_iter(STANDINGS.into_iter().chain(pending));
    let mut grid = Grid::labelled(["task"].into_iter().chain(standings.iter().map(|(_, header)| *header)));
    let mut common = vec![];
    for (place, Mark { task, .. }) in first.marks.iter().enumerate() {
        let with = |standing| {
            by_task.iter().map(|marked| &marked.marks[place]).filter(move |mark| mark.standing == standing)
        };
        grid.row([task.clone()].into_iter().chain(standings.iter().map(|&(it, _)| count(with(it).count()))));
        let mut made: BTreeMap<&str, usize> = BTreeMap::new();
        with(Standing::Mistake).for_each(|mark| *made.entry(&mark.feedback).or_default() += 1);
        let most = made.into_iter().max_by_key(|(_, times)| *times).filter(|(_, times)| *times > 1);
        common.extend(
            most.map(|(words, times)| Block::Note(text!("In `{task}`, {} were told: {words}", count(times)))),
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

/// The files that the teacher must look at, each with the reason. Those that have marks keep them.
pub fn for_review(class: &[Marked]) -> Vec<Block> {
    let waiting =
        class.iter().filter(|marked| marked.needs_review()).flat_map(|marked| marked.document(false));
    let waiting = Vec::from_iter(waiting);
    (!waiting.is_empty())
        .then(|| Block::Heading("For you to review".into()))
        .into_iter()
        .chain(waiting)
        .collect()
}
