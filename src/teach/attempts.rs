//! Chooses the one of a student's files that counts.

use super::adjustments::Adjustment;
use super::authors::Origin;
use super::intake::Upload;
use super::marking::{Mark, Standing};
use super::roster::Listing;
use super::sites::{Sender, Site};
use crate::arithmetic::rounding::tidied;
use crate::text::words::{code, some_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// The latest that answers anything.
    Latest,
    Best,
}

/// One upload, marked.
pub(super) struct Work<'a> {
    pub upload: &'a Upload,
    pub origin: &'a Origin,
    pub marked: Marked,
    pub has_answers: bool,
}

fn is_answered(mark: &Mark) -> bool {
    mark.standing != Standing::Unanswered
}

impl Work<'_> {
    /// Work that can't be read may hold the answers, so it comes before a copy that was left blank.
    fn standing(&self) -> [bool; 5] {
        let Self { upload, has_answers, .. } = *self;
        [
            has_answers,
            !upload.is_data(),
            self.origin.is_confirmed,
            has_answers || upload.text.is_err(),
            has_answers || !self.marked.is_marked,
        ]
    }

    /// A file from outside the site's zip is one that the teacher has added, so it comes last.
    fn attempt(&self) -> u64 {
        self.origin.sender.as_ref().map_or(u64::MAX, |sender| sender.order)
    }

    /// Moodle and Blackboard keep the files of one attempt together. Of those, the fullest is the homework.
    fn fullness(&self) -> usize {
        let is_together = self.origin.sender.as_ref().is_some_and(|sender| sender.site != Site::Canvas);
        self.marked.marks.iter().filter(|mark| is_together && is_answered(mark)).count()
    }

    fn order(&self) -> (u64, usize, &[u64]) {
        (self.attempt(), self.fullness(), &self.upload.times)
    }
}

impl Keep {
    /// With a note on the other files.
    pub(super) fn choose(self, mut works: Vec<Work>) -> Marked {
        works.sort_by(|a, b| {
            let (later, better) = (a.order().cmp(&b.order()), a.marked.total().total_cmp(&b.marked.total()));
            a.standing().cmp(&b.standing()).then(if self == Self::Best {
                better.then(later)
            } else {
                later.then(better)
            })
        });
        let chosen = works.pop().expect("a student has a file");
        let (mut marked, paths) = (chosen.marked.clone(), |works: &[&Work]| {
            some_of(works.iter().map(|it| code(&it.upload.path)), 3)
        });
        let rivals = Vec::from_iter(works.iter().rev().filter(|work| work.has_answers));
        if let Some(next) = rivals.first() {
            let why = match () {
                _ if !marked.is_marked => "",
                _ if next.standing() != chosen.standing() => {
                    "This file counts, since it is named for the student. "
                }
                _ if self == Self::Best || next.order() == chosen.order() => {
                    "This file counts, since it has the most points. "
                }
                _ if next.attempt() == chosen.attempt() && next.fullness() != chosen.fullness() => {
                    "This file counts, since it answers the most tasks. "
                }
                _ => "This file counts, since it is the latest. ",
            };
            let fills_gap = |rival: &&Work| {
                rival
                    .marked
                    .marks
                    .iter()
                    .zip(&marked.marks)
                    .any(|(other, own)| other.points > 0.0 && !is_answered(own))
            };
            let has_gap = marked.is_marked && rivals.iter().any(fills_gap);
            let gap = if has_gap { ", with answers that this file lacks" } else { "" };
            marked.notes.push(format!("{why}There is also {}{gap}.", paths(&rivals)));
            marked.is_in_doubt |= has_gap;
        }
        let unread =
            Vec::from_iter(works.iter().filter(|work| work.upload.text.is_err() && !work.upload.is_data()));
        if !unread.is_empty() {
            marked.notes.push(format!("There is also {}, which couldn't be read.", paths(&unread)));
            marked.is_in_doubt |= marked.total() < marked.possible();
        }
        if let Some(from_site) =
            works.iter().find(|work| marked.sender.is_none() && work.marked.sender.is_some())
        {
            (marked.sender, marked.listing) =
                (from_site.marked.sender.clone(), from_site.marked.listing.clone());
        }
        marked
    }
}

/// One student's row.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Marked {
    /// Their id, or else what their file is called. It is empty if a file's owner is in doubt.
    pub student: String,
    pub name: String,
    pub email: String,
    /// `None` for a student on the roster who handed in nothing.
    pub file: Option<String>,
    /// False if there was nothing to mark, or the marks couldn't be trusted.
    pub is_marked: bool,
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Adjustment::is_empty")]
    pub adjustment: Adjustment,
    /// Whether the marks stand only until the teacher has read the notes.
    #[serde(skip)]
    pub(super) is_in_doubt: bool,
    #[serde(skip)]
    pub(super) listing: Listing,
    #[serde(skip)]
    pub(super) sender: Option<Sender>,
}

impl Marked {
    pub fn total(&self) -> f64 {
        tidied(self.adjustment.total.unwrap_or(self.of_tasks()) + self.adjustment.change).max(0.0)
    }

    pub(super) fn of_tasks(&self) -> f64 {
        tidied(self.marks.iter().map(|mark| mark.points).sum())
    }

    /// False too if the teacher gave a total for work in which no answer was read.
    pub(super) fn has_task_marks(&self) -> bool {
        self.is_marked && (self.adjustment.total.is_none() || self.marks.iter().any(is_answered))
    }

    pub fn possible(&self) -> f64 {
        tidied(self.marks.iter().map(|mark| mark.possible).sum())
    }

    /// Whether something was handed in that the teacher must look at.
    pub fn needs_review(&self) -> bool {
        let is_open = !self.is_marked || self.is_in_doubt || self.marks.iter().any(|it| it.to_read.is_some());
        self.file.is_some() && is_open && self.adjustment.total.is_none()
    }
}
