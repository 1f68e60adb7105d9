//! The teacher's own marks and comments. They are kept in a table, so that they outlast each new marking.

use std::collections::HashSet;

use super::attempts::Marked;
use super::gradebook::texts;
use super::handout::points;
use super::marking::{Mark, Standing};
use super::names::{key, slug, spellings};
use crate::arithmetic::rounding::tidied;
use crate::data::Cells;
use crate::data::read::{Options, read};
use crate::data::write::write;
use crate::diagnostic::{Code, Fault};
use crate::host::{Host, Progress};
use crate::present::digits::exact;
use crate::text::words::{code, listed};

/// What the teacher has said of a student's work as a whole.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Adjustment {
    /// It stands in place of the sum of the tasks' points.
    pub total: Option<f64>,
    /// It is added to the total.
    pub change: f64,
    pub comments: Vec<String>,
}

impl Adjustment {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// For the student.
    pub(super) fn in_words(&self) -> Vec<String> {
        let total = self.total.map(|total| format!("Your teacher gave this work {}.", points(total)));
        let verb = if self.change < 0.0 { "took off" } else { "added" };
        let change =
            (self.change != 0.0).then(|| format!("Your teacher {verb} {}.", points(self.change.abs())));
        total.into_iter().chain(change).chain(self.comments.clone()).collect()
    }
}

/// A row of the table in which something is filled in.
struct Entry {
    student: String,
    task: Option<String>,
    points: Option<f64>,
    change: Option<f64>,
    comment: Option<String>,
}

/// The table to fill in: a row for each student, and one for each answer that the teacher must read.
pub fn write_adjustments(class: &[Marked], host: &dyn Host, path: &str) -> Result<(), Fault> {
    let mut rows: Vec<(&Marked, Option<&Mark>)> = vec![];
    for marked in class.iter().filter(|marked| !marked.student.is_empty()) {
        let unread = marked.marks.iter().filter(|mark| mark.to_read.is_some()).map(Some);
        rows.extend([None].into_iter().chain(unread).map(|mark| (marked, mark)));
    }
    let each = |text: fn(&Marked, Option<&Mark>) -> Option<String>| {
        texts(rows.iter().map(|&(marked, mark)| text(marked, mark).unwrap_or_default()))
    };
    let so_far = |marked: &Marked, mark: Option<&Mark>| {
        let (earned, possible) =
            mark.map_or((marked.total(), marked.possible()), |it| (it.points, it.possible));
        Some(format!("{} of {}", exact(earned), exact(possible)))
    };
    let to_read = |marked: &Marked, mark: Option<&Mark>| match mark {
        Some(mark) => mark.to_read.clone(),
        None => {
            let of_tasks = Vec::from_iter(marked.marks.iter().filter_map(Mark::note));
            let own = marked.notes.iter().filter(|note| !of_tasks.contains(note));
            Some(Vec::from_iter(own.cloned()).join(" "))
        }
    };
    let columns: [(&str, Cells); 8] = [
        ("student", each(|marked, _| Some(marked.student.clone()))),
        ("name", each(|marked, _| Some(marked.name.clone()))),
        ("task", each(|_, mark| Some(mark?.task.clone()))),
        ("to read", each(to_read)),
        ("so far", each(so_far)),
        ("points", each(|_, _| None)),
        ("change", each(|_, _| None)),
        ("comment", each(|_, _| None)),
    ];
    write(host, path, &columns)
}

/// Applies the table at `path`, and gives how many of its rows were filled in.
pub fn adjust(class: &mut [Marked], host: &dyn Host, path: &str) -> Result<usize, Fault> {
    let bad = |student: &str, message: String| {
        Fault::new(Code::BadData, format!("In `{path}`, the row for `{student}` {message}."))
    };
    let (entries, mut given) = (entries(host, path, &bad)?, HashSet::new());
    for entry in &entries {
        let refused = |message| bad(&entry.student, message);
        let place = whose(class, &entry.student).map_err(refused)?;
        if entry.points.is_some() && !given.insert((place, &entry.task)) {
            return Err(refused("gives points that an earlier row has given".into()));
        }
        match &entry.task {
            Some(task) => class[place].adjust_task(task, entry),
            None => class[place].adjust_total(entry),
        }
        .map_err(refused)?;
    }
    match class.iter().find(|marked| !marked.is_marked && marked.adjustment.change != 0.0) {
        Some(marked) => Err(bad(&marked.student, "has a `change`, but there is no mark to change".into())),
        None => Ok(entries.len()),
    }
}

fn entries(host: &dyn Host, path: &str, bad: &dyn Fn(&str, String) -> Fault) -> Result<Vec<Entry>, Fault> {
    let options = Options { is_roster: true, ..Options::default() };
    let loaded = read(host, path, &options, &|headers| vec![true; headers.len()], &Progress::default())
        .map_err(|problem| problem.fault)?;
    let [student, task, points, change, comment] = ["student", "task", "points", "change", "comment"]
        .map(|header| loaded.columns.iter().find(|column| slug(&column.header) == header)?.cells.as_ref());
    if student.is_none() || points.or(change).or(comment).is_none() {
        let message = format!(
            "`{path}` needs a column headed `student`, and one headed `points`, `change` or `comment`."
        );
        return Err(Fault::new(Code::BadData, message));
    }
    let mut entries = vec![];
    for row in 0..loaded.rows {
        let text = |cells: Option<&Cells>| cells?.get(row).text().map(String::from);
        let student = text(student).unwrap_or_default();
        let number = |typed: String| {
            let number =
                typed.replace(',', ".").replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite());
            number.ok_or_else(|| bad(&student, format!("has `{typed}` where a number belongs")))
        };
        let (points, change) = (text(points).map(number).transpose()?, text(change).map(number).transpose()?);
        let (task, comment) = (text(task), text(comment));
        if points.or(change).is_some() || comment.is_some() {
            entries.push(Entry { student, task, points, change, comment });
        }
    }
    Ok(entries)
}

/// The place in the class of the one student who has this id or else this address or name.
fn whose(class: &[Marked], called: &str) -> Result<usize, String> {
    let (id, name) = (slug(called), key(called));
    let those = |fits: &dyn Fn(&Marked) -> bool| {
        let is_meant =
            |&place: &usize| !id.is_empty() && !class[place].student.is_empty() && fits(&class[place]);
        Some(Vec::from_iter((0..class.len()).filter(is_meant))).filter(|places| !places.is_empty())
    };
    let places = those(&|it| slug(&it.student) == id)
        .or_else(|| those(&|it| slug(&it.email) == id || spellings(&it.name).contains(&name)));
    match places.as_deref() {
        Some([place]) => Ok(*place),
        Some(places) => {
            Err(format!("could mean {}", listed(places.iter().map(|&it| code(&class[it].student)), "or")))
        }
        None => Err("names nobody in the class".into()),
    }
}

fn at_most(given: f64, possible: f64) -> Result<f64, String> {
    let refusal = || format!("gives {}, where 0 to {} are possible", points(given), exact(possible));
    (0.0..=possible).contains(&given).then_some(given).ok_or_else(refusal)
}

impl Marked {
    fn adjust_task(&mut self, task: &str, entry: &Entry) -> Result<(), String> {
        let mark = self.marks.iter_mut().find(|mark| mark.task == task);
        let mark = mark.ok_or(format!("names the task `{task}`, which the exercise doesn't have"))?;
        if entry.points.or(entry.change).is_none() {
            mark.feedback += &format!(" {}", entry.comment.as_deref().unwrap_or_default());
            return Ok(());
        }
        let earned = tidied(entry.points.unwrap_or(mark.points) + entry.change.unwrap_or(0.0));
        let with_change = |refusal: String| match entry.change {
            Some(_) => format!("changes the mark so that it {refusal}"),
            None => refusal,
        };
        mark.points = at_most(earned, mark.possible).map_err(with_change)?;
        mark.standing = if earned == mark.possible { Standing::Right } else { Standing::Wrong };
        mark.feedback = entry.comment.clone().unwrap_or("Your teacher marked this.".into());
        mark.is_adjusted = true;
        self.notes.retain(|note| Some(note) != mark.note().as_ref());
        (mark.to_read, self.is_marked) = (None, true);
        Ok(())
    }

    fn adjust_total(&mut self, entry: &Entry) -> Result<(), String> {
        if let Some(total) = entry.points {
            self.adjustment.total = Some(at_most(total, self.possible())?);
            self.is_marked = true;
        }
        self.adjustment.change = tidied(self.adjustment.change + entry.change.unwrap_or(0.0));
        self.adjustment.comments.extend(entry.comment.clone());
        Ok(())
    }
}
