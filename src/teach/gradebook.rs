//! Marks as a table: Truescore's own, or one that Moodle or Canvas imports.

use std::io::{self, Write};

use super::attempts::Marked;
use super::marking::{Mark, Standing};
use crate::arithmetic::rounding::{round, tidied};
use crate::data::write::{Format, format_of, replace, write, write_as_written, write_delimited};
use crate::data::{Cell, Cells, Kind};
use crate::diagnostic::Fault;
use crate::host::Host;
use crate::present::digits::exact;
use crate::present::html::escaped;
use crate::text::words::harmless;

const OWN_HEADERS: [&str; 9] =
    ["student", "name", "file", "total", "possible", "percent", "notes", "feedback", "email"];
/// The column that makes the tasks' points add up to the total, if the teacher has changed that.
const ADJUSTMENT: &str = "adjustment";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Own,
    Moodle,
    Canvas,
}

pub struct Gradebook {
    layout: Layout,
    columns: Vec<(String, Cells)>,
    /// The names of the students who have marks, but whom the site couldn't find.
    pub left_out: Vec<String>,
    /// Why the site would misread the marks.
    pub caution: Option<String>,
}

impl Gradebook {
    /// `title` heads the marks for Canvas, which finds the assignment by it.
    pub fn new(class: &[Marked], layout: Layout, title: &str) -> Self {
        // A site takes an empty cell as a wish to delete the mark that it has.
        let can_be_found = |marked: &&Marked| {
            let (listing, canvas) = (&marked.listing, &marked.listing.canvas);
            match layout {
                Layout::Moodle => {
                    [&listing.participant, &listing.email, &listing.id].iter().any(|it| !it.is_empty())
                }
                _ => [&canvas.id, &canvas.sis_user_id, &canvas.sis_login_id].iter().any(|it| !it.is_empty()),
            }
        };
        let (found, lost): (Vec<&Marked>, Vec<&Marked>) =
            class.iter().filter(|it| it.is_marked).partition(can_be_found);
        let (columns, lost) = match layout {
            Layout::Own => (own(&Vec::from_iter(class)), vec![]),
            Layout::Moodle => (moodle(&found), lost),
            Layout::Canvas => (canvas(&found, title), lost),
        };
        let caution = found.iter().filter(|_| layout == Layout::Moodle).find_map(|it| other_maximum(it));
        let left_out = lost.into_iter().map(|marked| marked.name.clone()).collect();
        Self { layout, columns, left_out, caution }
    }

    fn columns(&self) -> Vec<(&str, Cells)> {
        self.columns.iter().map(|(header, cells)| (&**header, cells.clone())).collect()
    }

    pub fn write_csv(&self, file: &mut dyn Write) -> io::Result<()> {
        match self.layout {
            Layout::Own => write_delimited(file, b',', &self.columns()),
            _ => write_as_written(file, &self.columns()),
        }
    }

    /// Whether the ending of `path` names a format that [`Gradebook::save`] writes.
    pub fn check_name(path: &str) -> Result<(), Fault> {
        format_of(path).map(drop)
    }

    /// In the format that the ending of `path` names.
    pub fn save(&self, host: &dyn Host, path: &str) -> Result<(), Fault> {
        match format_of(path)? {
            Format::Delimited(b',') => replace(host, path, &mut |file| self.write_csv(file)),
            _ => write(host, path, &self.columns()),
        }
    }
}

/// Moodle takes each grade as points out of the assignment's maximum, which is 100 unless the teacher has set it.
fn other_maximum(marked: &Marked) -> Option<String> {
    let maximum = exact(marked.listing.maximum.filter(|&it| it != marked.possible())?);
    let possible = exact(marked.possible());
    Some(format!(
        "The roster gives the assignment a maximum grade of {maximum}, so Moodle would show full marks as {possible} \
         out of {maximum}. Set the maximum to {possible} before you upload the marks."
    ))
}

pub(super) fn texts(texts: impl IntoIterator<Item = String>) -> Cells {
    let cell =
        |text: String| if text.is_empty() { Cell::Missing } else { Cell::Text(harmless(&text).into()) };
    Cells::collect(Kind::Text, texts.into_iter().map(cell))
}

fn each(class: &[&Marked], text: fn(&Marked) -> String) -> Cells {
    texts(class.iter().map(|marked| text(marked)))
}

/// One that wasn't marked has empty marks, not zeros.
fn numbers(class: &[&Marked], number: impl Fn(&Marked) -> f64) -> Cells {
    Vec::from_iter(class.iter().map(|marked| if marked.is_marked { number(marked) } else { f64::NAN })).into()
}

/// What the teacher said, and what is said of each task that lost points.
fn feedback(marked: &Marked) -> Vec<String> {
    let lost = marked.marks.iter().filter(|mark| mark.standing != Standing::Right || mark.is_adjusted);
    let lost =
        lost.filter(|_| marked.has_task_marks()).map(|mark| format!("{}: {}", mark.task, mark.in_words()));
    marked.adjustment.in_words().into_iter().chain(lost).collect()
}

fn own(class: &[&Marked]) -> Vec<(String, Cells)> {
    // Ids that are plain numbers stay so, since a learning platform matches them as they are written.
    let as_number = |marked: &&Marked| match marked.student.parse::<u64>() {
        _ if marked.student.is_empty() => Some(f64::NAN),
        Ok(id) if id.to_string() == marked.student && id < 1 << 49 => Some(id as f64),
        _ => None,
    };
    let ids = class.iter().map(as_number).collect::<Option<Vec<f64>>>();
    let cells = [
        ids.map_or_else(|| each(class, |marked| marked.student.clone()), Cells::from),
        each(class, |marked| marked.name.clone()),
        each(class, |marked| marked.file.clone().unwrap_or_default()),
        numbers(class, Marked::total),
        numbers(class, Marked::possible),
        numbers(class, |marked| round(100.0 * marked.total() / marked.possible(), 1)),
        each(class, |marked| marked.notes.join(" ")),
        each(class, |marked| feedback(marked).join(" | ")),
        each(class, |marked| marked.email.clone()),
    ];
    let task = |(place, Mark { task, .. }): (usize, &Mark)| {
        let header = if OWN_HEADERS.contains(&&**task) || task == ADJUSTMENT {
            format!("task {task}")
        } else {
            task.clone()
        };
        let points = |it: &Marked| if it.has_task_marks() { it.marks[place].points } else { f64::NAN };
        (header, numbers(class, points))
    };
    let mut columns = Vec::from_iter(OWN_HEADERS.map(String::from).into_iter().zip(cells));
    if class.iter().any(|marked| marked.total() != marked.of_tasks()) {
        columns.insert(3, (ADJUSTMENT.into(), numbers(class, |it| tidied(it.total() - it.of_tasks()))));
    }
    columns.splice(3..3, class.iter().take(1).flat_map(|marked| &marked.marks).enumerate().map(task));
    columns
}

/// The assignment's "Upload grading worksheet" needs the first column and the last three. The gradebook's import can
/// use any of the ids.
fn moodle(class: &[&Marked]) -> Vec<(String, Cells)> {
    let participant = |marked: &Marked| match &*marked.listing.participant {
        "" => String::new(),
        number => format!("Participant {number}"),
    };
    // Moodle shows this column as HTML.
    let comments =
        |marked: &Marked| Vec::from_iter(feedback(marked).iter().map(|it| escaped(it))).join("<br>");
    let columns = [
        ("Identifier", each(class, participant)),
        ("Full name", each(class, |marked| marked.name.clone())),
        (
            "ID number",
            each(
                class,
                |Marked { listing, .. }| {
                    if listing.id == listing.email { String::new() } else { listing.id.clone() }
                },
            ),
        ),
        ("Email address", each(class, |marked| marked.email.clone())),
        ("Grade", numbers(class, Marked::total)),
        ("Last modified (grade)", each(class, |_| String::new())),
        ("Feedback comments", each(class, comments)),
    ];
    columns.map(|(header, cells)| (header.into(), cells)).into()
}

/// Canvas wants these first five columns in this order, and the points possible in the first row.
fn canvas(class: &[&Marked], title: &str) -> Vec<(String, Cells)> {
    let below = |first: &str, text: fn(&Marked) -> &String| {
        texts([first.into()].into_iter().chain(class.iter().map(|marked| text(marked).clone())))
    };
    let possible = class.first().map_or(f64::NAN, |marked| marked.possible());
    let columns = [
        ("Student", below("Points Possible", |marked| &marked.name)),
        ("ID", below("", |marked| &marked.listing.canvas.id)),
        ("SIS User ID", below("", |marked| &marked.listing.canvas.sis_user_id)),
        ("SIS Login ID", below("", |marked| &marked.listing.canvas.sis_login_id)),
        ("Section", below("", |marked| &marked.listing.canvas.section)),
        (
            title,
            Vec::from_iter([possible].into_iter().chain(class.iter().map(|marked| marked.total()))).into(),
        ),
    ];
    columns.map(|(header, cells)| (header.into(), cells)).into()
}
