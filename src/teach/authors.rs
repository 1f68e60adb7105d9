//! Whose a submission is, and so which numbers it is marked against.

use std::path::Path;

use super::exercise::Exercise;
use super::handout::{Versions, addressee, stated_version};
use super::roster::{Roster, Student, is_named_for};

/// What the teacher knows of who wrote the submissions.
pub enum Authors {
    /// Each copy says whom it was made for.
    AsStated,
    Among(Roster),
    Only(Student),
}

pub(super) struct Origin {
    pub student: Option<Student>,
    /// Whether it is marked against the student's own numbers.
    pub is_personal: bool,
    /// Why it may have been made with other numbers than those.
    pub doubt: Option<&'static str>,
    pub note: Option<String>,
}

const CHANGED: &str = "The exercise's givens have changed since this copy was made. Mark it against the file that the handouts came from.";
const NAMELESS: &str =
    "This is a personal copy that no longer says whose it is. Mark it with `--roster` or `--student`.";

impl Authors {
    /// `versions` are those of `exercise`, and `label` is what the file is called.
    pub(super) fn origin(
        &self,
        exercise: &Exercise,
        versions: &Versions,
        file: &Path,
        label: &str,
        text: &str,
    ) -> Origin {
        let version = stated_version(text);
        let is_shared = version == Some(&versions.shared);
        let is_personal = version == Some(&versions.personal);
        // A student may damage the first line, and keep the seed.
        let has_seed_of = |student: &&Student| text.contains(&exercise.seed_for(&student.id));
        let stated = addressee(text);
        let known = match self {
            Self::Only(student) => Some(student),
            Self::Among(roster) => {
                roster.owner_of(file, stated.as_ref()).or_else(|| roster.students.iter().find(has_seed_of))
            }
            Self::AsStated => None,
        };
        let note = match (known, &stated, self) {
            (Some(known), Some(stated), _) if known.id != stated.id => Some(format!(
                "This file was made for {}. It is marked against the numbers that {} was given.",
                stated.name, known.name
            )),
            (None, _, Self::Among(_)) => {
                Some("Neither the file's name nor its first line matches anyone on the roster.".into())
            }
            (_, Some(stated), Self::AsStated | Self::Among(_)) if !is_named_for(file, stated) => {
                Some(format!(
                    "This is the copy that was made for {}, though the file's name doesn't say so.",
                    stated.name
                ))
            }
            _ => None,
        };
        let by_label = || Student::new(label, label).filter(|student| has_seed_of(&student));
        let student = known.cloned().or(stated).or_else(by_label);
        let doubt = match version {
            Some(_) if !is_shared && !is_personal => Some(CHANGED),
            _ => (is_personal && student.is_none()).then_some(NAMELESS),
        };
        Origin { is_personal: student.is_some() && !is_shared, student, doubt, note }
    }
}
